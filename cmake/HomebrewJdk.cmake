# Homebrew keeps its JDK off PATH, where a Mac has only stubs, so FindJava needs to be told its folder.
find_program(HOMEBREW brew)
if(HOMEBREW AND NOT JAVA_HOME AND "$ENV{JAVA_HOME}" STREQUAL "")
  execute_process(COMMAND ${HOMEBREW} --prefix openjdk OUTPUT_VARIABLE homebrew_jdk OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(homebrew_jdk AND EXISTS "${homebrew_jdk}/bin/javac")
    set(JAVA_HOME "${homebrew_jdk}")
  endif()
endif()
