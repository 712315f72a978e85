# Builds the libraries from the sources in packaging/sources.json, for a program that needs nothing but its system.
# It defines the same targets as SystemLibraries.cmake.
enable_language(C)
include(ExternalProject)

# Each library's name stands for its folder.
file(GLOB names RELATIVE ${TAPSIGHT_SOURCES} ${TAPSIGHT_SOURCES}/*)
foreach(name IN LISTS names)
  set(${name} ${TAPSIGHT_SOURCES}/${name})
endforeach()

add_library(tapsight_dependencies INTERFACE)

# static_library(NAME SOURCES PATTERN... HEADERS FOLDER... [DEFINES NAME...])
function(static_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;HEADERS;DEFINES")
  file(GLOB sources ${given_SOURCES})
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${given_HEADERS})
  target_compile_definitions(${name} PRIVATE ${given_DEFINES})
  target_compile_options(${name} PRIVATE -w -ffunction-sections -fdata-sections)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

function(header_library name folder)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${folder})
endfunction()

# system_library(NAME VERSION FUNCTION...) is an empty library to link against, in place of the one that the user's
# system has. It is not installed.
function(system_library name version)
  list(TRANSFORM ARGN REPLACE ".+" "void \\0(void) {}" OUTPUT_VARIABLE functions)
  list(JOIN functions "\n" source)
  file(CONFIGURE OUTPUT ${name}_stub.c CONTENT "${source}\n")
  add_library(${name} SHARED ${PROJECT_BINARY_DIR}/${name}_stub.c)
  set_target_properties(${name} PROPERTIES SOVERSION ${version} INSTALL_NAME_DIR /usr/lib
                        BUILD_WITH_INSTALL_NAME_DIR ON LIBRARY_OUTPUT_DIRECTORY stubs)
endfunction()
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

target_include_directories(tapsight_dependencies SYSTEM INTERFACE
                           ${boost} ${cli11}/include ${json}/include ${protozero}/include)
header_library(tl::expected ${expected}/include)
header_library(fmt::fmt-header-only ${fmt}/include)
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)

block()
  set(PACKAGE_VERSION pinned)
  set(PACKAGE_VERSION_NUM 0)
  configure_file(${nghttp2}/lib/includes/nghttp2/nghttp2ver.h.in nghttp2/nghttp2/nghttp2ver.h)
endblock()
static_library(nghttp2 SOURCES ${nghttp2}/lib/*.c HEADERS ${nghttp2}/lib/includes ${PROJECT_BINARY_DIR}/nghttp2
               DEFINES HAVE_ARPA_INET_H HAVE_NETINET_IN_H)
static_library(pugixml SOURCES ${pugixml}/src/*.cpp HEADERS ${pugixml}/src)
# Later releases of RE2 need Abseil. Debian's copy of this one lacks the Unicode tables, so those are a later one's.
static_library(re2 SOURCES ${re2}/re2/*.cc ${re2}/util/rune.cc ${re2}/util/strutil.cc ${re2-tables}/re2/*.cc
               HEADERS ${re2})
# zlib takes macOS for the old Mac OS, and would define fdopen away.
static_library(spng SOURCES ${spng}/spng/spng.c ${zlib}/adler32.c ${zlib}/compress.c ${zlib}/crc32.c ${zlib}/deflate.c
               ${zlib}/inf*.c ${zlib}/trees.c ${zlib}/zutil.c ${zlib}/contrib/minizip/unzip.c ${zlib}/contrib/minizip/ioapi.c
               HEADERS ${spng}/spng ${zlib} ${zlib}/contrib/minizip DEFINES fdopen=fdopen)
static_library(utf8proc SOURCES ${utf8proc}/utf8proc.c HEADERS ${utf8proc})
static_library(yaml SOURCES ${libyaml}/src/*.c HEADERS ${libyaml}/include
               DEFINES YAML_VERSION_STRING="pinned" YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=0)

# Its own build chooses the SIMD code, and refuses to be a subproject. On x86-64 that code needs nasm.
set(turbojpeg_archive ${PROJECT_BINARY_DIR}/turbojpeg/libturbojpeg.a)
ExternalProject_Add(turbojpeg SOURCE_DIR ${libjpeg-turbo} BINARY_DIR ${PROJECT_BINARY_DIR}/turbojpeg
  CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release -DENABLE_SHARED=OFF
             "-DCMAKE_C_FLAGS=-w -ffunction-sections -fdata-sections" -DREQUIRE_SIMD=${TAPSIGHT_REQUIRE_SIMD} -DBUILD=0
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target turbojpeg-static
  INSTALL_COMMAND "" BUILD_BYPRODUCTS ${turbojpeg_archive}
  LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON)
target_include_directories(tapsight_dependencies SYSTEM INTERFACE ${libjpeg-turbo})

target_link_libraries(tapsight_dependencies INTERFACE
                      fmt::fmt-header-only nghttp2 pugixml re2 spng tl::expected utf8proc yaml ${turbojpeg_archive})
if(APPLE)
  system_library(iconv 2 iconv iconv_close iconv_open)
  target_link_libraries(tapsight_dependencies INTERFACE iconv)
else()
  target_link_libraries(tapsight_dependencies INTERFACE -pthread)
endif()

# The system's own libcurl knows the system's certificates, and gets its security updates.
file(READ ${PROJECT_SOURCE_DIR}/src/https_module/https_module.cpp https_module)
string(REGEX MATCHALL "curl_(easy|multi|slist)_[a-z_]+" curl_functions "${https_module}")
list(REMOVE_DUPLICATES curl_functions)
system_library(curl 4 ${curl_functions})
target_include_directories(curl SYSTEM INTERFACE ${curl}/include)
add_library(CURL::libcurl ALIAS curl)

if(TAPSIGHT_TESTS)
  static_library(googletest SOURCES ${googletest}/google*/src/g*-all.cc ${googletest}/googletest/src/gtest_main.cc
                 HEADERS ${googletest}/googletest ${googletest}/googletest/include ${googletest}/googlemock
                 ${googletest}/googlemock/include)
  static_library(rapidcheck SOURCES ${rapidcheck}/src/*.cpp ${rapidcheck}/src/*/*.cpp ${rapidcheck}/src/gen/detail/*.cpp
                 HEADERS ${rapidcheck}/include ${rapidcheck}/extras/gtest/include)
  target_compile_options(googletest PRIVATE -O0)
  target_compile_options(rapidcheck PRIVATE -O0)
  add_library(GTest::gmock ALIAS googletest)
  add_library(GTest::gtest_main ALIAS googletest)
endif()
