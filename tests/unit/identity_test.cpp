#include <rapidcheck.h>

#include <map>

#include "screen/diff.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

/// What each ref on screen really is: its row's name, and which part of the row.
std::map<int, std::string> meanings(const Screen& screen) {
  std::map<int, std::string> found;
  for (const Entry& entry : screen.entries) {
    if (entry.ref != 0) {
      found[entry.ref] = entry.parent < 0 ? entry.label : screen.entry_of(entry.parent)->label + "/" + entry.label;
    }
  }
  return found;
}

TEST(Identity, NoNumberEverPassesToAnotherElement) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::string> names = contact_names(*rc::gen::inRange(1, 30));
    Identities identities;
    std::map<int, std::string> promised;
    double offset = 0;
    for (int step = 0; step < 25 && !names.empty(); ++step) {
      for (const auto& meaning : meanings(identified(list_tree(names, offset), identities))) {
        RC_ASSERT(promised.insert(meaning).first->second == meaning.second);
      }
      const auto place = names.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(names));
      switch (*rc::gen::inRange(0, 5)) {
        case 0:
          names.insert(place, "Contact " + std::to_string(100 + step));
          break;
        case 1:
          names.erase(place);
          break;
        case 2:
          std::iter_swap(place, names.begin());
          break;
        case 3:
          *place = "Contact " + std::to_string(200 + step);
          break;
        default:
          offset = 40.0 * *rc::gen::inRange<int>(0, static_cast<int>(names.size()) * 2);
      }
    }
  }));
}

TEST(Identity, RecycledRowsKeepTheirNumbersThroughScrollsAndBack) {
  Identities identities;
  const std::vector<std::string> names = contact_names(40);
  const auto first = meanings(identified(list_tree(names, 0), identities));
  const auto nearby = meanings(identified(list_tree(names, 160), identities));
  EXPECT_EQ(nearby.at(5), "Contact 2");
  EXPECT_EQ(nearby.at(6), "Contact 2/Delete");
  identified(list_tree(names, 2000), identities);
  EXPECT_EQ(meanings(identified(list_tree(names, 0), identities)), first);
}

TEST(Diff, SaysWhatCameWentAndMoved) {
  Identities identities;
  std::vector<std::string> names = {"Apple", "Banana", "Cherry", "Date", "Elder", "Fig"};
  auto next = [&, shown = remember_shown(identified(list_tree(names, 0), identities))]() mutable {
    const Screen now = identified(list_tree(names, 0), identities);
    return describe_change(std::exchange(shown, remember_shown(now)), now).text;
  };
  EXPECT_EQ(next(), "no change");
  names[5] = "Grape";
  EXPECT_EQ(next(), "- @11 Cell \"Fig\"\n- @12 Button \"Delete\"\n+ @13 #6 Cell \"Grape\"\n+ @14 Button \"Delete\"");
  std::rotate(names.begin(), names.begin() + 1, names.end());
  EXPECT_EQ(next(), "~ @1 #6 Cell \"Apple\" moved\n~ @2 Button \"Delete\" moved");
  names = contact_names(6);
  EXPECT_THAT(next(), testing::StartsWith("App: Test"));
}

}  // namespace
}  // namespace tapsight
