#include "engine/widgets/option_names.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "screen/query/purposes.hpp"

namespace tapsight {
namespace {

/// Whether a text only decorates the one after it, as a flag or an avatar's initials do.
bool is_badge_of(const std::string& text, const std::string& next) {
  std::string initials;
  for (const std::string& word : split(next, ' ')) {
    initials += word.substr(0, character_offset(word, 1));
  }
  return alphanumerics(initials).starts_with(alphanumerics(text));
}

/// The node of the first text that is drawn inside a control, or -1.
int title_node(const Tree& tree, int control) {
  int title = -1;
  for (int index = control + 1; index < tree.nodes[control].end; ++index) {
    const Node& node = tree.nodes[index];
    if (node.label.empty() || node.role == Role::image) {
      continue;
    }
    if (title >= 0 && !is_badge_of(tree.nodes[title].label, node.label)) {
      break;
    }
    title = index;
  }
  return title;
}

/// An option's label and its drawn title, which differ if the label is a tooltip. A subtitle's own line has none.
std::vector<std::string> option_titles(const Screen& popup, const Entry& entry) {
  const bool is_subtitle = !is_control(entry.role) && entry.parent >= 0 &&
                           entry.label != popup.tree.nodes[entry.parent].label &&
                           !popup.tree.contains(entry.node, title_node(popup.tree, entry.parent));
  if (entry.role == Role::text_field || is_subtitle) {
    return {};
  }
  std::vector titles{entry.label.empty() ? entry.icon : entry.label, popup.drawn_text(entry, 0),
                     popup.node(entry).text};
  if (const int title = title_node(popup.tree, entry.node); title >= 0) {
    titles.push_back(popup.tree.nodes[title].label);
  }
  std::erase(titles, "");
  return titles;
}

}  // namespace

bool is_wanted_text(const Choice& wanted, const std::string& text, bool loosely) {
  if (loosely && wanted.partial) {
    return fold_case(text).find(fold_case(wanted.label)) != std::string::npos;
  }
  return text_matches(wanted.label, text, loosely);
}

std::vector<Entry> options_named(const Screen& popup, const Choice& wanted) {
  std::vector<Entry> found;
  for (const bool loosely : {false, true}) {
    const auto is_wanted = [&](const std::string& text) { return is_wanted_text(wanted, text, loosely); };
    std::ranges::copy_if(popup.entries, std::back_inserter(found), [&](const Entry& entry) {
      return std::ranges::any_of(option_titles(popup, entry), is_wanted) ||
             (!entry.texts.empty() && text_matches(wanted.label, entry.label + " " + join(entry.texts, " "), loosely));
    });
    if (!found.empty()) {
      break;
    }
  }
  prefer_controls(popup, found);
  const auto out_of_view = std::ranges::stable_partition(found, [&](const Entry& one) { return popup.visible(one); });
  // A list may repeat its common options at the top.
  const auto is_repeat = [&](const Entry& one) { return full_text(popup, one) == full_text(popup, found[0]); };
  if (out_of_view.begin() != found.begin() && std::ranges::all_of(out_of_view, is_repeat)) {
    found.erase(out_of_view.begin(), found.end());
  }
  return found;
}

std::vector<Entry> suggestions_with(const Screen& popup, const std::string& words) {
  // A code or an address in brackets is a second name. Any other addition may make it another thing.
  static const RE2 two_names(R"((.+?) ?[(<]([A-Z]{3,4}|[^\s()<>]+@[^\s()<>]+)[)>])");
  const auto names_words = [&](const std::string& text) {
    std::string name;
    std::string code;
    return RE2::FullMatch(text, two_names, &name, &code) &&
           (fold_case(name) == fold_case(words) || fold_case(code) == fold_case(words));
  };
  std::vector<Entry> found;
  std::ranges::copy_if(popup.entries, std::back_inserter(found), [&](const Entry& entry) {
    return is_control(entry.role) && std::ranges::any_of(option_titles(popup, entry), names_words);
  });
  prefer_controls(popup, found);
  return found;
}

}  // namespace tapsight
