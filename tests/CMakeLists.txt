file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${sources})
add_dependencies(unit_tests tapsight-javascript)
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE tapsight_core GTest::gmock GTest::gtest_main rapidcheck)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Many of the tests wait for a fake device, so they run in shards, side by side.
foreach(shard RANGE 5)
  add_test(NAME unit-${shard} COMMAND unit_tests --gtest_brief=1 --gtest_filter=-TouchModel.*)
  set_tests_properties(unit-${shard} PROPERTIES ENVIRONMENT
                       "RC_PARAMS=seed=1 max_success=200;GTEST_TOTAL_SHARDS=6;GTEST_SHARD_INDEX=${shard}")
  # The touch model takes longer than all the rest, so its seeds are split too. Each seed has eight cases.
  math(EXPR first_seed "${shard} * 63")
  add_test(NAME touch-model-${shard} COMMAND unit_tests --gtest_brief=1 --gtest_filter=TouchModel.*)
  set_tests_properties(touch-model-${shard} PROPERTIES ENVIRONMENT "MODEL_SEED=${first_seed};MODEL_CASES=504")
endforeach()

# The same test, optimised for its long run.
add_executable(touch_model EXCLUDE_FROM_ALL unit/touch_model_test.cpp)
target_link_libraries(touch_model PRIVATE tapsight_core GTest::gmock GTest::gtest_main)
set_target_properties(touch_model PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
target_include_directories(fuzz PRIVATE unit)
target_link_libraries(fuzz PRIVATE tapsight_core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
