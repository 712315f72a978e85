find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.80 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_path(PROTOZERO_HEADERS protozero/pbf_reader.hpp REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)

# Every call pays for each shared library that it loads, so on Linux a static archive is taken where there is one.
if(NOT APPLE)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
endif()
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libnghttp2 libturbojpeg libutf8proc minizip pugixml re2 spng yaml-0.1 zlib)
set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_SHARED_LIBRARY_SUFFIX} .tbd .a)

# A debug build takes fmt's shared library, which saves compiling it again in each file.
add_library(tapsight_dependencies INTERFACE)
target_include_directories(tapsight_dependencies SYSTEM INTERFACE ${PROTOZERO_HEADERS})
target_link_libraries(tapsight_dependencies INTERFACE
  Boost::headers CLI11::CLI11 $<IF:$<CONFIG:Debug>,fmt::fmt,fmt::fmt-header-only> Iconv::Iconv nlohmann_json::nlohmann_json PkgConfig::libraries Threads::Threads
  tl::expected)

if(TAPSIGHT_TESTS)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()
