option(TAPSIGHT_ANDROID_AGENT "Build the Android agent, if there is a JDK and a dexer" ON)

include(${CMAKE_CURRENT_LIST_DIR}/HomebrewJdk.cmake)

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

# jvm_device(VARIABLE) builds agents/jvm into a jar, and gives its path; or nothing, if it cannot.
function(jvm_device result)
  set(${result} "" PARENT_SCOPE)
  find_package(Java 17 QUIET COMPONENTS Development)
  set(framework ${PROJECT_SOURCE_DIR}/.jars/android-35.jar)
  file(GLOB libraries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.jars/jvm/*.jar)
  if(NOT TAPSIGHT_ANDROID_AGENT OR NOT Java_FOUND OR NOT EXISTS ${framework} OR NOT libraries)
    if(TAPSIGHT_SOURCES)
      message(FATAL_ERROR "A package must hold the built-in Android device, which needs JDK 17 and: scripts/setup.sh jars")
    endif()
    message(WARNING "Building without the built-in Android device. See docs/jvm.md.")
    return()
  endif()
  set(agents ${PROJECT_SOURCE_DIR}/agents)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${agents}/jvm/*.java ${agents}/android/*.java)
  list(FILTER sources EXCLUDE REGEX "agent/(DevicePlatform|Main)[.]java$")
  list(JOIN libraries ":" libraries)
  set(classes ${PROJECT_BINARY_DIR}/jvm-device/classes)
  set(jar ${PROJECT_BINARY_DIR}/jvm-device/device.jar)
  # Inline concatenation saves a slow link at each first use. The fixed time gives equal sources an equal jar.
  add_custom_command(OUTPUT ${jar} DEPENDS ${sources} ${agents}/jvm/jars.txt VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 -source 17 -target 17 -encoding UTF-8 -nowarn -Xlint:none
            -proc:none -XDstringConcat=inline -cp ${libraries}:${framework} -d ${classes} ${sources}
    COMMAND ${CMAKE_COMMAND} -E copy ${agents}/jvm/jars.txt ${classes}
    COMMAND ${CMAKE_COMMAND} -E chdir ${classes} ${CMAKE_COMMAND} -E tar cf ${jar} --format=zip --mtime=2020-01-01 dev jars.txt)
  set(${result} ${jar} PARENT_SCOPE)
endfunction()

# sample_apk(OUTPUT) builds lab/sample-apk, for the demo and the selftest. aapt2 runs only on x86-64 Linux and on macOS.
function(sample_apk apk)
  set(jars ${PROJECT_SOURCE_DIR}/.jars)
  set(folder ${PROJECT_BINARY_DIR}/sample-apk)
  find_package(Java 11 QUIET COMPONENTS Development)
  if(TAPSIGHT_ANDROID_AGENT AND Java_FOUND AND EXISTS ${jars}/aapt2.jar)
    file(ARCHIVE_EXTRACT INPUT ${jars}/aapt2.jar DESTINATION ${folder} PATTERNS aapt2)
    file(CHMOD ${folder}/aapt2 PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    execute_process(COMMAND ${folder}/aapt2 version RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  endif()
  if(NOT status STREQUAL 0)
    if(TAPSIGHT_SOURCES)
      message(FATAL_ERROR "A package must hold the sample APK, which needs aapt2: scripts/setup.sh jars")
    endif()
    message(WARNING "Building without the sample APK, so the demo and the selftest cannot use the device jvm.")
    return()
  endif()
  set(manifest ${PROJECT_SOURCE_DIR}/lab/sample-apk/AndroidManifest.xml)
  set(framework ${jars}/android-26.jar)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lab/sample-apk/*.java)
  add_custom_command(OUTPUT ${apk} DEPENDS ${sources} ${manifest} VERBATIM WORKING_DIRECTORY ${folder}
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -nowarn -Xlint:none -cp ${framework} -d classes ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} cf classes.jar -C classes .
    COMMAND ${Java_JAVA_EXECUTABLE} -XX:TieredStopAtLevel=1 -cp ${jars}/r8.jar com.android.tools.r8.D8 --min-api 26
            --lib ${framework} classes.jar
    COMMAND ${folder}/aapt2 link -I ${framework} --manifest ${manifest} -o ${apk}
    COMMAND ${Java_JAR_EXECUTABLE} uMf ${apk} classes.dex)
  add_custom_target(sample_apk ALL DEPENDS ${apk})
  install(FILES ${apk} DESTINATION share/tapsight)
endfunction()
