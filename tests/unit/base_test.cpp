#include <rapidcheck.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/base64.hpp"
#include "base/net/unix_socket.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

TEST(Text, EscapedTextHasNoControlsAndIsValid) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string text = escape(bytes);
    RC_ASSERT(!first_invalid_byte(text));
    RC_ASSERT(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }));
  }));
  EXPECT_EQ(quote("a\"\\\n\x1b\u2028"), R"("a\"\\\n\u{1b}\u{2028}")");
}

TEST(Text, CutKeepsGraphemesWhole) {
  EXPECT_EQ(cut("👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 2), "👩‍👩‍👧…");
  EXPECT_EQ(cut("größe", 5), "größe");
}

TEST(Text, FoldIgnoresCaseWidthAndDashes) {
  EXPECT_EQ(fold_case(" Ｗi‑Fi\n ON"), "wi-fi on");
}

TEST(Text, ShellWordsComeBackFromARealShell) {
  for (const std::string text : {"plain", "", "two words", "it's", "$(false) `false` \\ \"", "#3", "*"}) {
    Pipe out = make_pipe().value();
    const pid_t shell =
        spawn({{"/bin/sh", "-c", "printf '%s\\n' " + shell_quote(text)}, {-1, out.write.get(), -1}}).value();
    std::string line;
    EXPECT_EQ(MessageReader('\n', 100).read(out.read.get(), line, after(10s)), Io::done);
    EXPECT_EQ(line, text);
    EXPECT_EQ(wait_for_exit(shell, after(10s)), 0);
  }
}

TEST(Base64, RoundTrips) {
  EXPECT_EQ(to_base64("hello"), "aGVsbG8=");
  EXPECT_TRUE(rc::check([](const std::string& bytes) { RC_ASSERT(from_base64(to_base64(bytes)) == bytes); }));
}

TEST(Geometry, TheFreePartIsInsideAndTouchesNoHole) {
  EXPECT_EQ(largest_free_part({0, 0, 100, 100}, std::vector<Rect>{{0, 0, 100, 30}, {0, 90, 100, 10}}),
            (Rect{0, 30, 100, 60}));
  EXPECT_TRUE(rc::check([] {
    const auto any = [] { return static_cast<double>(*rc::gen::inRange(0, 100)); };
    const Rect area{10, 10, 80, 80};
    std::vector<Rect> holes(*rc::gen::inRange(0, 6));
    std::ranges::generate(holes, [&] { return Rect{any(), any(), any(), any()}; });
    const Rect free = largest_free_part(area, holes);
    RC_ASSERT(free.empty() || area.intersect(free) == free);
    RC_ASSERT(std::ranges::none_of(holes, [&](const Rect& hole) { return hole.overlaps(free); }));
  }));
}

TEST(Privacy, AnotherUsersFolderAndPeerAreRefused) {
  const Path folder = Path(testing::TempDir()) / fmt::format("tapsight-test-{}", getpid());
  EXPECT_TRUE(ensure_private_directory(folder, geteuid(), 0077));
  EXPECT_THAT(ensure_private_directory(folder, geteuid() + 1, 0077).error().message, HasSubstr("another user"));
  remove_path(folder);

  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const Fd ours(ends[0]);
  const Fd theirs(ends[1]);
  EXPECT_EQ(peer_of(ours).user, geteuid());
  EXPECT_EQ(peer_of(ours).process, getpid());
}

}  // namespace
}  // namespace tapsight
