option(TAPSIGHT_ANDROID_AGENT "Build the Android agent, if there is a JDK and a dexer" ON)

# android_agent(VARIABLE) builds agents/android into a jar with a dex, and gives its path; or nothing, if it cannot.
# The tools are those that scripts/setup.sh fetches, or else an Android SDK's.
function(android_agent result)
  set(${result} "" PARENT_SCOPE)
  find_package(Java 11 QUIET COMPONENTS Development)
  set(framework ${PROJECT_SOURCE_DIR}/.jars/android-26.jar)
  set(r8 ${PROJECT_SOURCE_DIR}/.jars/r8.jar)
  file(GLOB sdk_frameworks $ENV{ANDROID_HOME}/platforms/android-*/android.jar)
  file(GLOB sdk_dexers $ENV{ANDROID_HOME}/build-tools/*/d8)
  set(folder ${PROJECT_BINARY_DIR}/android-agent)
  set(jar ${folder}/agent.jar)
  if(EXISTS ${framework} AND EXISTS ${r8})
    set(d8 ${Java_JAVA_EXECUTABLE} -cp ${r8} com.android.tools.r8.D8)
  elseif(sdk_frameworks AND sdk_dexers)
    list(GET sdk_frameworks -1 framework)
    list(GET sdk_dexers -1 d8)
  endif()
  if(NOT TAPSIGHT_ANDROID_AGENT OR NOT Java_FOUND OR NOT d8)
    if(TAPSIGHT_SOURCES)
      message(FATAL_ERROR "A package must hold the Android agent, which needs a JDK and: scripts/setup.sh jars")
    endif()
    message(WARNING "Building without the Android agent; Android's stock commands will be used. See docs/android.md.")
    return()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/agents/android/*.java)
  add_custom_command(OUTPUT ${jar} DEPENDS ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/classes
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -nowarn -Xlint:none -cp ${framework} -d ${folder}/classes ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} cf ${folder}/classes.jar -C ${folder}/classes .
    COMMAND ${d8} --release --min-api 26 --lib ${framework} --output ${jar} ${folder}/classes.jar)
  set(${result} ${jar} PARENT_SCOPE)
endfunction()
