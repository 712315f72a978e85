#include "audit/steps.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

double slept(std::string_view script) {
  double total = 0;
  for (const Step& step : steps_of_script(script)) {
    total += step.seconds;
  }
  return total;
}

TEST(Audit, SleepsAreFoundByCommandAndNotBySubstring) {
  EXPECT_EQ(slept("sleep 2"), 2);
  EXPECT_EQ(slept("make 2>&1 && /bin/sleep 1m; (X=1 sleep .5) | cat"), 60.5);
  EXPECT_EQ(slept("for i in 1; do sleep 3; done"), 3);
  EXPECT_EQ(slept("bash -c 'true; sleep 4'"), 4);
  EXPECT_EQ(slept("cat > a.sh <<'END'\nsleep 9\nEND\nsleep 1"), 1);
  for (const char* none : {"echo 'a; sleep 9'", R"(echo "\"; sleep 9")", "true # ; sleep 9", "sleep 9 &", "sleepy 9",
                           "sleep $N", "echo \\", "'"}) {
    EXPECT_EQ(slept(none), 0) << none;
  }
}

}  // namespace
}  // namespace tapsight
