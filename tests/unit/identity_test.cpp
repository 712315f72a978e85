#include <rapidcheck.h>
#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "screen/render/diff.hpp"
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

/// One-line rows as idb lists them: every part a child of the application, with no object behind it.
Tree flat_tree(const std::vector<std::string>& names) {
  Tree tree = blank_tree();
  double top = 100;
  for (const std::string& name : names) {
    tree.add({.role = Role::text, .frame = {10, top + 10, 200, 20}, .label = name}, 0);
    tree.add({.role = Role::button, .frame = {320, top, 70, 40}, .label = "Call"}, 0);
    top += 50;
  }
  return tree;
}

/// Inserts, removes, swaps or replaces a name, and leaves at least three.
void disturb(std::vector<std::string>& names, const std::string& fresh) {
  const auto place = names.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(names));
  const int kind = *rc::gen::inRange(0, 4);
  if (kind == 0 && names.size() < 7) {
    names.insert(place, fresh);
  } else if (kind == 1 && names.size() > 3) {
    names.erase(place);
  } else if (kind == 2) {
    std::iter_swap(place, names.begin());
  } else {
    *place = fresh;
  }
}

TEST(Identity, AButtonInAFlatListStaysWithTheNameOnItsLine) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::string> names = contact_names(6);
    Identities identities;
    std::map<std::string, int> ref_of;
    std::map<int, std::string> name_of;
    for (int step = 0; step < 15; ++step) {
      const Screen screen = identified(flat_tree(names), identities);
      for (size_t row = 0; row < names.size(); ++row) {
        const int ref = screen.entry_of(static_cast<int>(2 * row + 2))->ref;
        RC_ASSERT(ref_of.emplace(names[row], ref).first->second == ref);
        RC_ASSERT(name_of.emplace(ref, names[row]).first->second == names[row]);
      }
      disturb(names, "Contact " + std::to_string(100 + step));
    }
  }));
}

TEST(Identity, TheSameLineFurtherDownAFlatListIsAnotherRow) {
  Identities identities;
  const int first = identified(flat_tree({"Tea", "Coffee", "Cake"}), identities).entry_of(4)->ref;
  EXPECT_NE(identified(flat_tree({"Soup", "Bread", "Milk", "Coffee", "Pie"}), identities).entry_of(8)->ref, first);
  EXPECT_EQ(identified(flat_tree({"Tea", "Coffee", "Cake"}), identities).entry_of(4)->ref, first);
}

TEST(Identity, TheLastLineKeepsItsRefWhenAnInsertionMakesItsListScroll) {
  Identities identities;
  const int last = identified(flat_tree({"Tea", "Soup", "Milk", "Pie", "Cake"}), identities).entry_of(10)->ref;
  Tree longer = flat_tree({"Tea", "Soup", "Milk", "Pie", "Bread", "Cake"});
  longer.nodes[0].scrollable = true;
  EXPECT_EQ(identified(longer, identities).entry_of(12)->ref, last);
}

/// What a reader knows of each ref after reading an outline or a difference: its line, without its row's number.
void read_into(std::map<int, std::string>& known, const std::string& text) {
  static const RE2 line_with_ref(R"(([-+~] )?@(\d+)(?: #\d+)? (.*?)(?: moved(?: after .*)?)?)");
  if (text.starts_with("App:")) {
    known.clear();
  }
  for (const std::string& line : split(text, '\n')) {
    std::string sign;
    std::string body;
    if (int ref = 0; RE2::FullMatch(line, line_with_ref, &sign, &ref, &body)) {
      RC_ASSERT(known.contains(ref) == (sign == "- " || sign == "~ "));
      known[ref] = body;
      known.erase(sign == "- " ? ref : 0);
    }
  }
}

TEST(Diff, AppliedToTheLastOutlineGivesTheNewOne) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::string> names = contact_names(6);
    Identities identities;
    Shown shown;
    std::map<int, std::string> known;
    for (int step = 0; step < 15; ++step) {
      const Screen now = identified(list_tree(names, 0), identities);
      read_into(known, describe_change(std::exchange(shown, make_shown(now)), now).text);
      std::map<int, std::string> afresh;
      read_into(afresh, render_outline(now));
      RC_ASSERT(afresh.size() == 2 * names.size());
      RC_ASSERT(known == afresh);
      RC_ASSERT(!describe_change(shown, now).changed);
      disturb(names, "Contact " + std::to_string(100 + step));
    }
  }));
}

TEST(Diff, SaysWhatCameWentAndMoved) {
  Identities identities;
  std::vector<std::string> names = {"Apple", "Banana", "Cherry", "Date", "Elder", "Fig"};
  auto next = [&, shown = make_shown(identified(list_tree(names, 0), identities))]() mutable {
    const Screen now = identified(list_tree(names, 0), identities);
    return describe_change(std::exchange(shown, make_shown(now)), now).text;
  };
  EXPECT_EQ(next(), "no change");
  names[5] = "Grape";
  EXPECT_EQ(next(), "- @11 Cell \"Fig\"\n- @12 Button \"Delete\"\n+ @13 #6 Cell \"Grape\"\n+ @14 Button \"Delete\"");
  std::rotate(names.begin(), names.begin() + 1, names.end());
  EXPECT_EQ(next(), "~ @1 #6 Cell \"Apple\" moved after @14 Button \"Delete\"\n~ @2 Button \"Delete\" moved");
  names = contact_names(6);
  EXPECT_THAT(next(), testing::StartsWith("App: Test"));
}

}  // namespace
}  // namespace tapsight
