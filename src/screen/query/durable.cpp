#include "screen/query/durable.hpp"

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_durable_label_length = 60;
constexpr ptrdiff_t k_max_anchor_distance = 8;

/// The targets that might name an entry, in order of preference. Labels come first, since an app has the same labels on
/// every platform. The last is always a `role=` target.
std::vector<std::string> candidate_targets(const Screen& screen, const Entry& entry) {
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
                                labels.empty() ? "" : ":" + cut(labels[0], k_max_durable_label_length)));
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
  const std::string shortened = cut(label, k_max_durable_label_length);
  const Result<Target> parsed = parse_target(shortened);
  const bool is_plain_label = parsed && parsed->kind == Target::Kind::label && parsed->text == shortened &&
                              !parsed->may_be_named_ref && !parse_number(shortened) && !shortened.starts_with('-');
  return is_plain_label ? shortened : "text=" + shortened;
}

std::string durable_target(const Screen& screen, const Entry& entry) {
  const std::vector<std::string> candidates = candidate_targets(screen, entry);
  const auto is_only_role = [](const std::string& target) {
    return target.starts_with("role=") && target.find(':') == std::string::npos;
  };
  for (const std::string& target : candidates) {
    if (!is_only_role(target) && matches_only_entry(screen, entry, target)) {
      return target;
    }
  }
  // Otherwise a nearby text is added, as in `Pears >> Delete`. The longest is the most likely to identify the row.
  const ptrdiff_t index = std::ranges::find(screen.entries, entry.node, &Entry::node) - screen.entries.begin();
  std::vector<const Entry*> anchors;
  for (ptrdiff_t i = std::max<ptrdiff_t>(0, index - k_max_anchor_distance);
       i < std::min(std::ssize(screen.entries), index + 3); ++i) {
    if (i != index) {
      anchors.push_back(&screen.entries[i]);
    }
  }
  std::ranges::stable_sort(anchors, std::greater(), [](const Entry* anchor) { return anchor->label.size(); });
  for (const Entry* anchor : anchors) {
    const std::string anchor_target = candidate_targets(screen, *anchor)[0];
    if (std::string anchored_target = anchor_target + " >> " + candidates[0];
        !is_only_role(anchor_target) && matches_only_entry(screen, entry, anchored_target)) {
      return anchored_target;
    }
  }
  return matches_only_entry(screen, entry, candidates.back()) ? candidates.back() : "";
}

}  // namespace tapsight
