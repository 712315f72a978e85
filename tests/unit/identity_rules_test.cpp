#include "screen/identity/identity_rules.hpp"

#include <map>

#include "trees.hpp"

namespace tapsight {
namespace {

struct Drawing {
  Role role = Role::text;
  std::string label;
  Rect frame;
  uint64_t handle = 0;
};

struct ListRow {
  std::vector<std::string> texts;
  uint64_t handle = 0;
  std::vector<std::string> buttons = {"Delete"};
};

Tree screen_with(const std::vector<Drawing>& elements, const std::string& title = "Inbox") {
  Tree tree = blank_tree(k_android_conventions);
  tree.add({.role = Role::text, .frame = {10, 60, 200, 30}, .label = title}, 0);
  tree.add({.role = Role::text, .frame = {10, 600, 200, 30}, .label = "Small print"}, 0);
  tree.add({.role = Role::text, .frame = {10, 640, 200, 30}, .label = "Version"}, 0);
  for (const Drawing& one : elements) {
    tree.add({.role = one.role, .frame = one.frame, .label = one.label, .handle = one.handle}, 0);
  }
  return tree;
}

Tree list_with(const std::vector<ListRow>& rows) {
  Tree tree = blank_tree(k_android_conventions);
  const int list = tree.add({.role = Role::list, .frame = {0, 120, 400, 560}, .scrollable = true}, 0);
  double top = 120;
  for (const ListRow& row : rows) {
    const int parent = tree.add({.frame = {0, top, 400, 80}, .handle = row.handle}, list);
    for (double y = top; const std::string& text : row.texts) {
      tree.add({.role = Role::text, .frame = {10, std::exchange(y, y + 20), 150, 20}, .label = text}, parent);
    }
    for (int at = 0; const std::string& label : row.buttons) {
      const uint64_t handle = row.handle == 0 ? 0 : row.handle * 10 + at;
      tree.add({.role = Role::button, .frame = {200.0 + 90 * at++, top, 80, 80}, .label = label, .handle = handle},
               parent);
    }
    top += 80;
  }
  return tree;
}

Tree with_header(bool in_list) {
  Tree tree = screen_with({});
  const int outer = tree.add({.role = in_list ? Role::list : Role::group, .frame = {0, 200, 400, 200}}, 0);
  const int row = tree.add({.frame = {0, 200, 400, 50}}, outer);
  tree.add({.role = Role::button, .frame = {0, 200, 400, 50}, .label = "Shipping", .handle = 7}, row);
  return tree;
}

Tree with_expanded_row(bool is_open, Role role = Role::button) {
  Tree tree = screen_with({});
  const int list = tree.add({.role = Role::list, .frame = {0, 200, 400, 300}}, 0);
  const int row = tree.add({.frame = {0, 200, 400, is_open ? 150.0 : 50.0}}, list);
  tree.add({.role = role, .frame = {0, 200, 400, 50}, .label = "Shipping", .handle = 7}, row);
  tree.nodes[row].key = is_open ? "open" : "closed";
  return tree;
}

constexpr Rect k_here{200, 300, 100, 40};
constexpr Rect k_there{200, 400, 100, 40};

Drawing drawn_button(const char* label, const Rect& frame, uint64_t handle = 0) {
  return {Role::button, label, frame, handle};
}

Drawing drawn_note(const char* label, double y = 250) {
  return {Role::text, label, {10, y, 150, 30}};
}

/// For each rule, screens in a row whose last needs that rule.
std::map<std::string_view, std::vector<Tree>> examples() {
  const ListRow ash{{"Ash"}};
  const ListRow elm{{"Elm"}};
  const ListRow oak{{"Oak"}};
  const auto twice = [](const Tree& tree) { return std::vector{tree, tree}; };
  return {
      {"live_object",
       {screen_with({drawn_button("Save", k_here, 5)}), screen_with({drawn_button("Save", k_there, 5)})}},
      {"row_of_last_read", twice(list_with({ash, elm, oak}))},
      {"row_with_same_object", twice(list_with({{{"Ash"}, 1}, {{"Ash"}, 2}, oak}))},
      {"row_with_same_content", {list_with({ash, elm}), list_with({oak, {{"Yew"}}}), list_with({ash, elm})}},
      {"identical_row_in_place", twice(list_with({ash, ash, ash}))},
      {"row_that_changed", {list_with({{{"Ash", "Away"}}, elm}), list_with({{{"Ash", "Online"}}, elm})}},
      {"live_row",
       {list_with({{{"Ash", "Gone for the weekend"}, 1}, elm, oak}),
        list_with({{{"Yew"}}, {{"Ash", "Typing a long message"}, 1}, {{"Fir"}}})}},
      {"only_one_in_row", twice(list_with({ash, elm}))},
      {"same_object_and_context",
       twice(screen_with({drawn_button("Add", k_here, 5), drawn_button("Add", k_there, 6)}))},
      {"relabelled_in_row", {list_with({{{"Ash"}, 1, {"Like"}}, elm}), list_with({{{"Ash"}, 1, {"Liked"}}, elm})}},
      {"same_context", twice(screen_with({drawn_button("Save", k_here)}))},
      {"same_object",
       {screen_with({drawn_button("Play", k_here, 5)}), screen_with({drawn_button("Pause", k_here, 5)})}},
      {"unique_after_redraw",
       {screen_with({drawn_note("Draft"), drawn_button("Save", k_here)}),
        screen_with({drawn_note("Edited"), drawn_button("Save", k_there)})}},
      {"identical_in_place", twice(screen_with({drawn_button("Add", k_here), drawn_button("Add", k_there)}))},
      {"identical_in_row",
       {list_with({{{"Ash"}, 0, {"Star", "Star"}}, elm}), list_with({elm, {{"Ash"}, 0, {"Star", "Star"}}})}},
      {"relabelled_in_place",
       {screen_with({drawn_button("Cart 1", k_here)}), screen_with({drawn_button("Cart 2", k_here)})}},
      {"relabelled_between_same_texts",
       {screen_with({drawn_button("Like", k_here), drawn_button("Like", k_there)}),
        screen_with({drawn_button("Liked", k_here), drawn_button("Like", k_there)})}},
      {"regrouped", {with_header(false), with_header(true)}},
      {"tab", {with_expanded_row(false, Role::tab), with_expanded_row(true, Role::tab)}},
      {"header_of_expanded_row", {with_expanded_row(false), with_expanded_row(true)}},
      {"textless_object",
       {screen_with({drawn_button("", k_here, 5)}), screen_with({drawn_button("", k_here, 5)}, "Sent")}},
      {"textless_in_place",
       {screen_with({drawn_note("Draft"), drawn_button("", k_here), drawn_button("", k_there)}),
        screen_with({drawn_note("Edited"), drawn_button("", k_here), drawn_button("", k_there)})}},
  };
}

TEST(IdentityRules, EachRecognisesSomethingThatNoEarlierRuleDoes) {
  std::vector<IdentityRule> rules{k_live_object_rule, k_regrouping_rule};
  for (const std::span<const IdentityRule> table : {k_row_rules, k_entry_rules, k_leftover_rules}) {
    rules.insert(rules.end(), table.begin(), table.end());
  }
  auto screens = examples();
  for (const IdentityRule& rule : rules) {
    Identities identities;
    for (const Tree& tree : screens[rule.name]) {
      identified(tree, identities);
    }
    std::vector<std::string_view> used;
    used.reserve(identities.known.size());
    for (const KnownElement& known : identities.known) {
      used.push_back(known.last_read == identities.reads ? known.paired_by : "");
    }
    EXPECT_THAT(used, testing::Contains(rule.name));
  }
}

}  // namespace
}  // namespace tapsight
