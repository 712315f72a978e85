# Turns a .proto file with one service into C++ constants, so that the build needs neither protoc nor libprotobuf.
# The package, the service, and each message and enum become namespaces. A field or an enum's value becomes its number,
# and a call becomes its gRPC path.
function(generate_proto_constants output proto)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${proto})
  file(READ ${proto} text)
  set(name "[A-Za-z0-9_.]+")
  string(REGEX REPLACE "//[^\n]*|syntax = [^;]*;" "" text "${text}")
  string(REGEX MATCH "package (${name});[ \n]*service (${name})" header "${text}")
  set(package ${CMAKE_MATCH_1})
  set(service ${CMAKE_MATCH_2})
  string(REPLACE "package ${package};" "" text "${text}")
  string(REGEX REPLACE "(repeated )?(${name} )?(${name}) = ([0-9]+);" "inline constexpr int \\3 = \\4;" text "${text}")
  string(REGEX REPLACE "rpc (${name})[^;]*;" "inline constexpr const char* \\1 = \"/${package}.${service}/\\1\";"
         text "${text}")
  string(REGEX REPLACE "(service|message|enum) (${name}) {" "namespace \\2 {" text "${text}")
  string(REGEX REPLACE "oneof (${name}) {" "inline namespace \\1 {" text "${text}")
  file(CONFIGURE OUTPUT ${output} CONTENT "#pragma once\nnamespace ${package} {${text}}\n")
endfunction()
