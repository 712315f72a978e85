#include "screen/query/durable.hpp"

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_longest_durable_label = 60;
constexpr ptrdiff_t k_farthest_anchor = 8;

/// Labels come first, since the same app has the same ones on every platform.
std::vector<std::string> own_targets(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  std::vector<std::string> labels = {entry.label, node.hint};
  labels.insert(labels.end(), entry.texts.begin(), entry.texts.end());
  std::erase_if(labels, [&](const std::string& label) {
    return label.empty() || entry.ticking || label.find(bullets(2)) != std::string::npos;
  });
  std::vector<std::string> targets;
  std::ranges::transform(labels, std::back_inserter(targets), label_target);
  if (entry.label.empty() && !entry.icon.empty()) {
    targets.push_back("icon=" + entry.icon);
  }
  if (!node.id.empty()) {
    targets.push_back("id=" + node.id);
  }
  targets.push_back(fmt::format("role={}{}", role_name(entry.role),
                                labels.empty() ? "" : ":" + cut(labels[0], k_longest_durable_label)));
  return targets;
}

bool matches_only_entry(const Screen& screen, const Entry& entry, const std::string& spelling) {
  const Result<Target> target = parse_target(spelling);
  std::vector<Entry> matches = target ? match_target(screen, *target) : std::vector<Entry>();
  prefer_controls(screen, matches);
  return matches.size() == 1 && matches[0].node == entry.node;
}

}  // namespace

std::string label_target(const std::string& label) {
  const std::string shown = cut(label, k_longest_durable_label);
  const Result<Target> bare = parse_target(shown);
  const bool plain = bare && bare->kind == Target::Kind::label && bare->text == shown && !bare->may_be_name &&
                     !parse_number(shown) && !shown.starts_with('-');
  return plain ? shown : "text=" + shown;
}

std::string durable_target(const Screen& screen, const Entry& entry) {
  const std::vector<std::string> own = own_targets(screen, entry);
  const auto is_vague = [](const std::string& target) {
    return target.starts_with("role=") && target.find(':') == std::string::npos;
  };
  for (const std::string& target : own) {
    if (!is_vague(target) && matches_only_entry(screen, entry, target)) {
      return target;
    }
  }
  // The longest text nearby is the likeliest to say which row this is.
  const ptrdiff_t place = std::ranges::find(screen.entries, entry.node, &Entry::node) - screen.entries.begin();
  std::vector<const Entry*> anchors;
  for (ptrdiff_t i = std::max<ptrdiff_t>(0, place - k_farthest_anchor);
       i < std::min(std::ssize(screen.entries), place + 3); ++i) {
    if (i != place) {
      anchors.push_back(&screen.entries[i]);
    }
  }
  std::ranges::stable_sort(anchors, std::greater(), [](const Entry* anchor) { return anchor->label.size(); });
  for (const Entry* anchor : anchors) {
    const std::string beside = own_targets(screen, *anchor)[0];
    if (std::string pair = beside + " >> " + own[0]; !is_vague(beside) && matches_only_entry(screen, entry, pair)) {
      return pair;
    }
  }
  return matches_only_entry(screen, entry, own.back()) ? own.back() : "";
}

}  // namespace tapsight
