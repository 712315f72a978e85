# embed_text(OUTPUT FILE...) joins the files into one C++ string literal, for a source file to #include.
if(CMAKE_SCRIPT_MODE_FILE)
  set(literal "R\"embedded(")
  foreach(input IN LISTS INPUTS)
    file(READ ${input} text)
    string(APPEND literal "${text}")
  endforeach()
  file(WRITE ${OUTPUT} "${literal})embedded\"\n")
  return()
endif()

function(embed_text output)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${ARGN}" -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
endfunction()
