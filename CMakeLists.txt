cmake_minimum_required(VERSION 3.22)
project(tapsight VERSION 0.2.0 LANGUAGES CXX)

option(TAPSIGHT_TESTS "Build the unit tests and the tests' helpers" OFF)
set(TAPSIGHT_SOURCES "" CACHE PATH "The libraries' pinned sources, to build in place of the system's libraries")
option(TAPSIGHT_REQUIRE_SIMD "In a pinned build, fail if JPEG would have no SIMD code" OFF)
option(TAPSIGHT_WERROR "Treat warnings as errors" OFF)
set(TAPSIGHT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/AndroidAgent.cmake)
include(cmake/Embed.cmake)
if(TAPSIGHT_SOURCES)
  include(cmake/PinnedLibraries.cmake)
else()
  include(cmake/SystemLibraries.cmake)
endif()
include(cmake/Proto.cmake)
include(cmake/QuickJs.cmake)
include(cmake/WebAgent.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections
                    $<$<BOOL:${TAPSIGHT_WERROR}>:-Werror>)
if(TAPSIGHT_SANITIZE)
  add_compile_options(-fsanitize=${TAPSIGHT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TAPSIGHT_SANITIZE})
endif()

add_subdirectory(src)

# `tapsight demo` finds the sample app under share/, beside the binary or beside its folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tapsight)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lab/sample-app ${PROJECT_BINARY_DIR}/share/tapsight/sample-app SYMBOLIC)
sample_apk(${PROJECT_BINARY_DIR}/share/tapsight/sample.apk)
include(cmake/Install.cmake)

add_executable(recovery_bench EXCLUDE_FROM_ALL bench/recovery.cpp bench/quadtree.cpp)
target_include_directories(recovery_bench PRIVATE tests/unit)
target_link_libraries(recovery_bench PRIVATE tapsight_core)

if(TAPSIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
