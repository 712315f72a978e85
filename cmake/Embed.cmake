# Each function makes one C++ string literal of its files, for a source file to #include.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(input IN LISTS INPUTS)
    file(READ ${input} part ${HEX})
    string(APPEND content "${part}")
  endforeach()
  if(HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" content "${content}")
    file(WRITE ${OUTPUT} "\"${content}\"\n")
  else()
    file(WRITE ${OUTPUT} "R\"embedded(${content})embedded\"\n")
  endif()
  return()
endif()

function(embed hex output)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${ARGN}" -DOUTPUT=${output} -DHEX=${hex} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
endfunction()

function(embed_text output)
  embed("" ${output} ${ARGN})
endfunction()

function(embed_bytes output)
  embed(HEX ${output} ${ARGN})
endfunction()
