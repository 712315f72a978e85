#include "screen/query/durable.hpp"

#include "base/text.hpp"
#include "screen/query/match.hpp"
#include "screen/query/target.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_durable_label_length = 60;
constexpr ptrdiff_t k_max_anchor_distance = 8;

/// A way to name an entry.
struct NameCandidate {
  std::string target;
  std::string name;  ///< The text, the icon or the id that it relies on. Empty if it is only a role.
};

std::vector<std::string> labels_of(const Screen& screen, const Entry& entry) {
  std::vector<std::string> labels = {entry.label, screen.node(entry).hint};
  labels.insert(labels.end(), entry.texts.begin(), entry.texts.end());
  std::erase_if(labels, [&](const std::string& label) {
    return label.empty() || entry.ticking || label.find(bullets(2)) != std::string::npos;
  });
  return labels;
}

/// In order of preference. Labels come first, since an app has the same labels on every platform. The last is always a
/// `role=` target.
std::vector<NameCandidate> name_candidates(const Screen& screen, const Entry& entry) {
  const std::vector<std::string> labels = labels_of(screen, entry);
  std::vector<NameCandidate> candidates;
  std::ranges::transform(labels, std::back_inserter(candidates), [](const std::string& label) {
    return NameCandidate{label_target(label), label};
  });
  if (entry.label.empty() && !entry.icon.empty()) {
    candidates.push_back({"icon=" + entry.icon, entry.icon});
  }
  if (const std::string& id = screen.node(entry).id; !id.empty()) {
    candidates.push_back({"id=" + id, id});
  }
  const std::string role = fmt::format("role={}", role_name(entry.role));
  candidates.push_back(labels.empty()
                           ? NameCandidate{role}
                           : NameCandidate{role + ":" + cut(labels[0], k_max_durable_label_length), labels[0]});
  return candidates;
}

/// Whether scrolling can bring another element with this name into view.
bool has_offscreen_namesake(const Screen& screen, const Entry& entry, const std::string& name) {
  return std::ranges::any_of(screen.entries, [&](const Entry& other) {
    const Place& place = screen.place(other);
    const Node& node = screen.node(other);
    return place.is_offscreen() && !place.closed && other.node != entry.node &&
           screen.structure.dialogs[other.node] == screen.structure.dialogs[entry.node] &&
           (other.label == name || other.icon == name || node.hint == name || node.id == name ||
            std::ranges::count(other.texts, name) > 0);
  });
}

/// Whether each row of a list has a control like this one, such as "Like 10" and "Like 3". Rows that are not loaded
/// may then have the very same label.
bool is_in_every_row(const Screen& screen, const Entry& entry) {
  const int row = row_around(screen, entry);
  if (row < 0 || row == entry.node || !is_control(entry.role) || screen.place(entry).scroller < 0) {
    return false;
  }
  const std::string stem = without_digits(entry.label);
  return std::ranges::any_of(screen.entries, [&](const Entry& other) {
    return other.role == entry.role && other.icon == entry.icon && !screen.tree.contains(row, other.node) &&
           screen.tree.contains(screen.tree.nodes[row].parent, other.node) && without_digits(other.label) == stem;
  });
}

/// The nearby entries, for a target such as `Pears >> Delete`. The longest is first, as the most likely to be unique.
std::vector<const Entry*> anchors_near(const Screen& screen, const Entry& entry) {
  const ptrdiff_t index = std::ranges::find(screen.entries, entry.node, &Entry::node) - screen.entries.begin();
  std::vector<const Entry*> anchors;
  for (ptrdiff_t i = std::max<ptrdiff_t>(0, index - k_max_anchor_distance);
       i < std::min(std::ssize(screen.entries), index + 3); ++i) {
    if (i != index) {
      anchors.push_back(&screen.entries[i]);
    }
  }
  std::ranges::stable_sort(anchors, std::greater(), [](const Entry* anchor) { return anchor->label.size(); });
  return anchors;
}

bool matches_only_entry(const Screen& screen, const Entry& entry, const std::string& spelling) {
  const Result<Target> target = parse_target(spelling);
  std::vector<Entry> matches = target ? match_target(screen, *target) : std::vector<Entry>();
  prefer_controls(screen, matches);
  return matches.size() == 1 && matches[0].node == entry.node;
}

}  // namespace

int row_around(const Screen& screen, const Entry& entry) {
  return screen.tree.closest(entry.node, [&](int node) { return screen.structure.is_row[node]; });
}

std::string label_target(const std::string& label) {
  const std::string shortened = cut(label, k_max_durable_label_length);
  const Result<Target> parsed = parse_target(shortened);
  const bool is_plain_label = parsed && parsed->kind == Target::Kind::label && parsed->text == shortened &&
                              !parsed->may_be_named_ref && !parse_number(shortened) && !shortened.starts_with('-');
  return is_plain_label ? shortened : "text=" + shortened;
}

std::vector<std::string> names_in_view(const Screen& screen) {
  std::set<std::string> names;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      std::ranges::copy(labels_of(screen, entry), std::inserter(names, names.end()));
      names.insert(screen.node(entry).id);
    }
  }
  names.erase("");
  return {names.begin(), names.end()};
}

DurableTarget durable_target(const Screen& screen, const Entry& entry, const std::set<std::string>& out_of_view) {
  // The page behind a dialog cannot be scrolled into view.
  const bool is_in_dialog = screen.structure.dialogs[entry.node] >= 0;
  const auto is_repeated = [&](const Entry& named, const NameCandidate& candidate) {
    return (!is_in_dialog && out_of_view.contains(candidate.name)) ||
           has_offscreen_namesake(screen, named, candidate.name);
  };
  const std::vector<NameCandidate> candidates = name_candidates(screen, entry);
  const bool needs_anchor = is_in_every_row(screen, entry);
  DurableTarget fallback;
  const auto offer = [&](const std::string& target, bool has_twin) {
    if (fallback.spelling.empty() || (fallback.is_repeated && !has_twin)) {
      fallback = {target, has_twin};
    }
  };
  for (const NameCandidate& candidate : candidates) {
    if (!candidate.name.empty() && matches_only_entry(screen, entry, candidate.target)) {
      offer(candidate.target, is_repeated(entry, candidate));
      if (!fallback.is_repeated && !needs_anchor) {
        return fallback;
      }
    }
  }
  const bool has_own_name = !fallback.spelling.empty() && !fallback.is_repeated;
  for (const Entry* anchor : anchors_near(screen, entry)) {
    const NameCandidate anchor_name = name_candidates(screen, *anchor)[0];
    const std::string target = anchor_name.target + " >> " + candidates[0].target;
    if (anchor_name.name.empty() || (has_own_name && anchor->label.size() <= entry.label.size()) ||
        !matches_only_entry(screen, entry, target)) {
      continue;
    }
    if (!is_repeated(*anchor, anchor_name)) {
      return {target};
    }
    offer(target, candidates[0].name.empty() || is_repeated(entry, candidates[0]));
  }
  if (fallback.spelling.empty() && matches_only_entry(screen, entry, candidates.back().target)) {
    return {candidates.back().target};
  }
  return fallback;
}

}  // namespace tapsight
