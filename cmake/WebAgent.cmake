# Bundles the page agent, and generates the host's reader of its wire format.
set(esbuild ${PROJECT_SOURCE_DIR}/build/sources/esbuild/esbuild)
set(agent_libraries ${PROJECT_SOURCE_DIR}/build/sources/npm)
if(NOT EXISTS ${esbuild} OR NOT EXISTS ${agent_libraries})
  message(FATAL_ERROR "esbuild or the page agent's libraries are missing. To fetch them, run: scripts/setup.sh build")
endif()

function(bundle_web_agent output)
  file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/web/*.js)
  add_custom_command(OUTPUT ${output} DEPENDS ${modules} ${PROJECT_SOURCE_DIR}/src/screen/words.json VERBATIM
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/agents/web
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${agent_libraries}
            ${esbuild} main.js --bundle --format=iife --minify-whitespace --log-level=warning --outfile=${output})
endfunction()

function(generate_wire_reader output)
  set(example ${PROJECT_SOURCE_DIR}/agents/web/wire.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
  file(READ ${example} members)
  string(JSON count LENGTH "${members}")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON name MEMBER "${members}" ${index})
    string(REGEX REPLACE "([A-Z])" "_\\1" field ${name})
    string(TOLOWER ${field} field)
    string(APPEND calls "read_wire_member(wire, \"${name}\", node.${field});\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${calls}")
endfunction()
