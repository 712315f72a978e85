# Debian 12 has no package of QuickJS, so every build takes it from the pinned source.
enable_language(C)
set(quickjs ${PROJECT_SOURCE_DIR}/build/sources/quickjs)
if(NOT EXISTS ${quickjs}/quickjs.c)
  message(FATAL_ERROR "The source of QuickJS is missing. To fetch it, run: scripts/setup.sh build")
endif()
add_library(quickjs STATIC EXCLUDE_FROM_ALL ${quickjs}/cutils.c ${quickjs}/dtoa.c ${quickjs}/libregexp.c
            ${quickjs}/libunicode.c ${quickjs}/quickjs.c)
target_include_directories(quickjs SYSTEM PUBLIC ${quickjs})
target_compile_definitions(quickjs PRIVATE _GNU_SOURCE CONFIG_VERSION="pinned")
# A flow's scripts are short, so outside the packages the time to compile counts for more than the time to run.
target_compile_options(quickjs PRIVATE -w -fwrapv $<IF:$<BOOL:${TAPSIGHT_SOURCES}>,-Os,-Og>)
set_target_properties(quickjs PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
