set(generated ${PROJECT_BINARY_DIR}/generated)
bundle_web_agent(${generated}/web_agent.js)
embed_text(${generated}/web_agent.inc ${generated}/web_agent.js)
generate_wire_reader(${generated}/wire_members.inc)

file(GLOB ios_kit CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kits/ios/*.m)
embed_text(${generated}/ios_kit.inc ${ios_kit})

embed_text(${generated}/words.inc ${CMAKE_CURRENT_SOURCE_DIR}/screen/words.json)
embed_text(${generated}/skill.inc ${PROJECT_SOURCE_DIR}/skills/tapsight/SKILL.md)
embed_text(${generated}/report_style.inc ${CMAKE_CURRENT_SOURCE_DIR}/flows/report.css)
embed_text(${generated}/viewer_page.inc ${CMAKE_CURRENT_SOURCE_DIR}/frontends/viewer/page.html)
embed_text(${generated}/viewer_style.inc ${CMAKE_CURRENT_SOURCE_DIR}/frontends/viewer/page.css)
file(GLOB viewer_script CONFIGURE_DEPENDS frontends/viewer/*.js)
embed_text(${generated}/viewer_script.inc ${viewer_script})
embed_text(${generated}/maestro_globals.inc ${CMAKE_CURRENT_SOURCE_DIR}/flows/maestro/globals.js)

android_agent(agent_jar)
embed_bytes(${generated}/android_agent.inc ${agent_jar})
set(embedded web_agent ios_kit android_agent words skill report_style viewer_page viewer_style viewer_script maestro_globals)
list(TRANSFORM embedded REPLACE "(.+)" "${generated}/\\1.inc")
add_custom_target(embedded DEPENDS ${embedded})

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^(frontends/cli/main.cpp|[a-z]+_module/)")

# A unity build compiles each of these groups as one file, which takes a fraction of the time. Names that are private
# to a file must therefore differ within its group. Each file goes to the first group that matches it.
function(unity_group part name pattern)
  set(group ${sources})
  list(FILTER group INCLUDE REGEX "^(${pattern})")
  list(FILTER sources EXCLUDE REGEX "^(${pattern})")
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${name})
  target_sources(${part} PRIVATE ${group})
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# Verbs and backends register themselves, so the parts are objects: a linker would leave them out of an archive.
add_library(tapsight_core INTERFACE)
foreach(part hot cold verbs)
  add_library(${part} OBJECT)
  add_dependencies(${part} embedded)
  target_include_directories(${part} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${generated})
  target_link_libraries(${part} PUBLIC tapsight_dependencies ${CMAKE_DL_LIBS})
  target_compile_definitions(${part} PRIVATE TAPSIGHT_VERSION="${PROJECT_VERSION}")
  set_target_properties(${part} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_link_libraries(tapsight_core INTERFACE ${part} "$<FILTER:$<TARGET_OBJECTS:${part}>,INCLUDE,[.]o$>")
endforeach()

# What takes no measurable time to run is optimised less, which is quicker to compile. Where the parts have copies of
# one inline function, the linker takes the first, which is the best optimised.
target_compile_options(cold PRIVATE $<$<CONFIG:Release>:-Os>)
target_compile_options(verbs PRIVATE $<$<CONFIG:Release>:$<IF:$<BOOL:${TAPSIGHT_SOURCES}>,-Os,-Og>>)
target_precompile_headers(verbs PRIVATE verbs/common/acting.hpp <fmt/ranges.h> <re2/re2.h>)

unity_group(verbs verbs_see "verbs/(see|check)/")
unity_group(verbs verbs_act "verbs/(act|app)/")
unity_group(verbs verbs_record "verbs/record/")
unity_group(verbs verbs_platforms "platforms/[^/]+/(verb|session.cpp|server.cpp)")
unity_group(verbs verbs_setup "verbs/setup/")
unity_group(verbs verbs_shared "verbs/|platforms/[^/]+/backend.cpp")
unity_group(cold remote "base/net/|platforms/(ios|webdriver)/|protocols/(w3c|xcuitest)/")
unity_group(cold fronts "audit/|bundle/|command_line/|compat/|flows/|frontends/")
unity_group(hot inspect "inspect/")
unity_group(hot screen "base/|device/|dumps/|gesture/|picture/|screen/")
unity_group(hot engine "daemon/|engine/")
unity_group(hot platforms ".")
# Alone, so that a change to the script is built in a moment.
set_source_files_properties(protocols/page_agent/agent_script.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(tapsight-https MODULE https_module/https_module.cpp)
target_include_directories(tapsight-https PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tapsight-https PRIVATE CURL::libcurl fmt::fmt-header-only tl::expected)
add_library(tapsight-javascript MODULE javascript_module/javascript_module.cpp)
target_include_directories(tapsight-javascript PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tapsight-javascript PRIVATE quickjs)
set_target_properties(tapsight-https tapsight-javascript PROPERTIES PREFIX "" SUFFIX .so CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(tapsight frontends/cli/main.cpp)
target_link_libraries(tapsight PRIVATE tapsight_core)
set_target_properties(tapsight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(APPLE)
  target_link_options(tapsight PRIVATE LINKER:-dead_strip)
elseif(TAPSIGHT_SOURCES)
  target_link_options(tapsight PRIVATE LINKER:--gc-sections)
elseif(NOT TAPSIGHT_SANITIZE)
  target_link_options(tapsight PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
endif()
