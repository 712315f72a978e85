#include "platforms/folder_swap.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <map>

namespace tapsight {
namespace {

class SwappingFolders : public testing::Test {
 protected:
  using Files = std::map<std::string, std::string>;

  void SetUp() override {
    std::filesystem::create_directories(folder);
    write(folder, old_files);
    write(swap.begin().value(), {{"a", "new"}, {"c", "new"}});
  }
  void TearDown() override { remove_path(folder); }

  static void write(const Path& to, const Files& files) {
    for (const auto& [name, text] : files) {
      ASSERT_TRUE(write_file(to / name, text));
    }
  }

  Files after_roll_back() const {
    EXPECT_TRUE(swap.roll_back().and_then([&] { return swap.roll_back(); }).and_then([&] { return swap.finish(); }));
    Files files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      files[entry.path().filename()] = read_file(entry.path(), 100).value_or("a folder");
    }
    return files;
  }

  Path folder = Path(testing::TempDir()) / fmt::format("tapsight-swap-{}", getpid());
  FolderSwap swap{folder, {"a", "b", "c"}};
  Files old_files = {{"a", "old"}, {"b", "old"}, {"other", "old"}};
};

TEST_F(SwappingFolders, IsUndoneBeforeTheSwap) {
  EXPECT_EQ(after_roll_back(), old_files);
}

TEST_F(SwappingFolders, IsUndoneWhileTheOldEntriesAreMoved) {
  std::filesystem::create_directory(swap.work_folder() / "moving");
  std::filesystem::rename(folder / "a", swap.work_folder() / "moving/a");
  EXPECT_EQ(after_roll_back(), old_files);
}

TEST_F(SwappingFolders, IsUndoneAfterTheSwap) {
  ASSERT_TRUE(swap.swap());
  EXPECT_EQ(after_roll_back(), old_files);
}

TEST_F(SwappingFolders, IsFinalOnceItIsFinished) {
  ASSERT_TRUE(swap.swap() && swap.finish());
  EXPECT_EQ(after_roll_back(), Files({{"a", "new"}, {"c", "new"}, {"other", "old"}}));
}

}  // namespace
}  // namespace tapsight
