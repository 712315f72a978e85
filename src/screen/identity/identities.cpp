#include "screen/identity/identities.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/identity/identity_rules.hpp"

namespace tapsight {
namespace {

/// Beyond this many, the least recently seen elements are evicted, those without a ref first.
constexpr size_t k_max_known = 4000;

/// A rule gives up on a group that would take more comparisons than this. Its members then count as new.
constexpr size_t k_max_comparisons = 250'000;

/// A scroller that reports no offset has not moved if most of its unique texts are where they were in the last read.
bool is_mostly_unmoved(const Identities& identities, const std::vector<Observation>& observations) {
  // Compose reports a list as a scroller only once its content overflows.
  const bool had_scroller = std::ranges::any_of(identities.known, [&](const KnownElement& old) {
    return old.last_read == identities.reads && old.fingerprint.in_scroller;
  });
  const auto is_unique_line = [](const Fingerprint& line) { return !line.is_row && line.identical_count == 1; };
  std::unordered_map<uint64_t, Rect> frames;
  for (const KnownElement& old : identities.known) {
    if (old.last_read == identities.reads && is_unique_line(old.fingerprint) &&
        old.fingerprint.in_scroller == had_scroller) {
      frames[old.fingerprint.content] = old.fingerprint.frame;
    }
  }
  const auto is_unmoved = [&](const Observation& observation) {
    const auto old = frames.find(observation.fingerprint.content);
    const Fingerprint& now = observation.fingerprint;
    return now.in_scroller && is_unique_line(now) && old != frames.end() && old->second == now.frame;
  };
  return std::ranges::count_if(observations, is_unmoved) * 2 > std::ssize(frames);
}

struct Pairing {
  int known = -1;  ///< An index into `Identities::known`, or -1 for a new element.
  std::string_view rule;
};

/// Pairs the observations of one read with known elements.
class Matcher {
 public:
  Matcher(const Identities& identities, const std::vector<Observation>& observations)
      : m_known(identities.known),
        m_previous_read(identities.reads),
        m_observations(observations),
        m_pairings(observations.size()),
        m_is_paired(m_known.size()) {
    std::unordered_set<uint64_t> current_contents;
    std::unordered_set<uint64_t> previous_contents;
    size_t previous_count = 0;
    size_t remaining_count = 0;
    for (const Observation& observation : observations) {
      current_contents.insert(observation.fingerprint.content);
    }
    for (const KnownElement& old : m_known) {
      if (old.last_read == m_previous_read) {
        previous_contents.insert(old.fingerprint.content);
        m_previous_handles.insert(old.fingerprint.handle);
        ++previous_count;
        remaining_count += current_contents.count(old.fingerprint.content);
      }
    }
    const auto is_new = [&](const Observation& item) { return !previous_contents.contains(item.fingerprint.content); };
    const auto is_new_row = [&](const Observation& item) { return item.fingerprint.is_row && is_new(item); };
    m_summary = {.mostly_same = remaining_count * 2 >= previous_count,
                 .no_new_rows = std::ranges::none_of(observations, is_new_row),
                 .no_new_lines = std::ranges::none_of(observations, is_new),
                 .lines_unmoved = is_mostly_unmoved(identities, observations)};
  }

  /// Returns one pairing for each observation.
  std::vector<Pairing> run() && {
    std::unordered_map<uint64_t, std::vector<int>> known_by_row;
    for (size_t i = 0; i < m_known.size(); ++i) {
      known_by_row[hash_of(m_known[i].owner, m_known[i].fingerprint.is_row)].push_back(static_cast<int>(i));
    }
    std::vector<std::vector<int>> observations_by_row(m_observations.size() + 1);  // Index 0 is for those in no row.
    for (size_t i = 0; i < m_observations.size(); ++i) {
      observations_by_row[m_observations[i].row + 1].push_back(static_cast<int>(i));
    }
    pair_across_rows({&k_live_object_rule, 1});
    // A row comes before its contents, so it is matched before them.
    for (int row = -1; row < std::ssize(m_observations); ++row) {
      if (observations_by_row[row + 1].empty() || (row >= 0 && m_pairings[row].known < 0)) {
        continue;
      }
      for (const bool is_row : {true, false}) {
        std::vector<int> group = observations_by_row[row + 1];
        std::erase_if(group, [&](int i) { return m_observations[i].fingerprint.is_row != is_row; });
        for (const IdentityRule& rule : is_row ? k_row_rules : k_entry_rules) {
          apply(rule, group, known_by_row[hash_of(row < 0 ? 0 : m_known[m_pairings[row].known].uid, is_row)], row >= 0);
        }
      }
    }
    pair_regrouped(true);
    pair_regrouped(false);
    pair_across_rows(k_leftover_rules);
    return std::move(m_pairings);
  }

 private:
  /// The indexes of the entries, as opposed to the rows, that pass a test.
  template <typename Element, typename Test>
  static std::vector<int> entries_where(const std::vector<Element>& elements, Test test) {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(elements); ++i) {
      if (!elements[i].fingerprint.is_row && test(elements[i])) {
        found.push_back(i);
      }
    }
    return found;
  }

  /// Pairs the entries that have entered a list, or left one.
  void pair_regrouped(bool entered_list) {
    std::vector<int> observations =
        entries_where(m_observations, [&](const Observation& now) { return (now.row >= 0) == entered_list; });
    std::vector<int> known =
        entries_where(m_known, [&](const KnownElement& old) { return (old.owner == 0) == entered_list; });
    apply(k_regrouping_rule, observations, known, false);
  }

  /// Applies rules to the entries of this read and of the previous one, whatever rows they are in.
  void pair_across_rows(std::span<const IdentityRule> rules) {
    std::vector<int> observations = entries_where(m_observations, [](const Observation&) { return true; });
    std::vector<int> known =
        entries_where(m_known, [&](const KnownElement& old) { return old.last_read == m_previous_read; });
    for (const IdentityRule& rule : rules) {
      apply(rule, observations, known, false);
    }
  }

  /// Pairs the unpaired elements by one rule. A pair is made only if neither side has another candidate. If several
  /// known elements match, only the most recently seen are candidates.
  void apply(const IdentityRule& rule, std::vector<int>& observations, std::vector<int>& known, bool in_same_row) {
    std::erase_if(observations, [&](int i) { return m_pairings[i].known >= 0; });
    if (observations.empty()) {
      return;
    }
    std::erase_if(known, [&](int i) { return m_is_paired[i]; });
    struct Group {
      std::vector<int> known;
      std::vector<int> observed;
    };
    std::unordered_map<uint64_t, Group> groups;
    for (const int i : known) {
      groups[rule.key(m_known[i].fingerprint)].known.push_back(i);
    }
    for (const int i : observations) {
      if (const auto group = groups.find(rule.key(m_observations[i].fingerprint)); group != groups.end()) {
        group->second.observed.push_back(i);
      }
    }
    for (const auto& [key, group] : groups) {
      if (group.known.size() * group.observed.size() <= k_max_comparisons) {
        pair_group(rule, group.known, group.observed, in_same_row);
      }
    }
  }

  void pair_group(const IdentityRule& rule, const std::vector<int>& known_indexes,
                  const std::vector<int>& observed_indexes, bool in_same_row) {
    std::unordered_map<int, int> claim_counts;
    std::vector<std::pair<int, int>> pairs;
    for (const int now : observed_indexes) {
      std::vector<int> best;
      for (const int old : known_indexes) {
        const KnownElement& known = m_known[old];
        const uint64_t latest = best.empty() ? 0 : m_known[best[0]].last_read;
        const Comparison pair{
            .old = known.fingerprint,
            .now = m_observations[now].fingerprint,
            .consecutive = known.last_read == m_previous_read,
            .in_same_row = in_same_row,
            .read = m_summary,
            .count_in_rows = static_cast<int>(known.owner != 0) + static_cast<int>(m_observations[now].row >= 0)};
        // An object that was in the previous read may have changed its label to that of an older element. It must not
        // be paired with that element.
        const bool is_relabelled_object =
            !pair.consecutive && !in_same_row && !pair.now.is_row && !pair.now.in_flat_row && !pair.now.whole_row &&
            pair.now.handle != pair.old.handle && pair.now.handle != 0 && m_previous_handles.contains(pair.now.handle);
        if (known.last_read >= latest && !is_relabelled_object && !in_different_regions(pair) && rule.accepts(pair)) {
          if (known.last_read > latest) {
            best.clear();
          }
          best.push_back(old);
        }
      }
      for (const int old : best) {
        ++claim_counts[old];
      }
      if (best.size() == 1) {
        pairs.emplace_back(now, best[0]);
      }
    }
    for (const auto& [now, old] : pairs) {
      if (claim_counts[old] == 1) {
        m_pairings[now] = {old, rule.name};
        m_is_paired[old] = true;
      }
    }
  }

  const std::vector<KnownElement>& m_known;
  uint64_t m_previous_read;
  const std::vector<Observation>& m_observations;
  std::vector<Pairing> m_pairings;
  std::vector<bool> m_is_paired;
  std::unordered_set<uint64_t> m_previous_handles;
  ReadSummary m_summary;
};

/// Evicts elements down to three quarters of the limit, but none of the latest read. Elements with a ref, and the rows
/// around them, are evicted last. `known` stays sorted by uid.
void forget_oldest(Identities& identities) {
  std::vector<KnownElement>& known = identities.known;
  if (known.size() <= k_max_known) {
    return;
  }
  std::unordered_set<uint64_t> in_use;
  std::for_each(known.rbegin(), known.rend(), [&](const KnownElement& element) {
    if (element.ref != 0 || element.uid == identities.scroll_target || in_use.contains(element.uid)) {
      in_use.insert({element.uid, element.owner});
    }
  });
  const auto priority = [&](const KnownElement& element) {
    return std::tuple(element.last_read == identities.reads, in_use.contains(element.uid), element.last_read);
  };
  std::vector<decltype(priority(known[0]))> priorities;
  std::ranges::transform(known, std::back_inserter(priorities), priority);
  const auto threshold = priorities.end() - k_max_known * 3 / 4;
  std::ranges::nth_element(priorities, threshold);
  std::erase_if(known, [&](const KnownElement& element) {
    return element.last_read != identities.reads && priority(element) <= *threshold;
  });
  known.shrink_to_fit();
}

void remember_name(KnownElement& known, const Screen& screen, const Entry& entry) {
  known.name = entry_name(screen, entry);
  known.anchor = cut(entry.label, 40);
}

}  // namespace

void Identities::identify(Screen& screen) {
  std::vector<Observation> observations = take_fingerprints(screen);
  const std::vector<Pairing> pairings = Matcher(*this, observations).run();
  ++reads;
  std::vector<uint64_t> uids;
  for (size_t i = 0; i < observations.size(); ++i) {
    Observation& observation = observations[i];
    KnownElement& element =
        pairings[i].known >= 0 ? known[pairings[i].known] : known.emplace_back(KnownElement{.uid = next_uid++});
    if (observation.fingerprint.heading.empty()) {  // The heading may only have scrolled out of view.
      observation.fingerprint.heading = std::move(element.fingerprint.heading);
    }
    element.fingerprint = std::move(observation.fingerprint);
    element.owner = observation.row < 0 ? 0 : uids[observation.row];
    element.last_read = reads;
    element.paired_by = pairings[i].rule;
    uids.push_back(element.uid);
    if (observation.entry >= 0) {
      Entry& entry = screen.entries[observation.entry];
      entry.uid = element.uid;
      entry.ref = element.ref;
      if (element.ref != 0) {
        remember_name(element, screen, entry);
      }
    }
  }
  forget_oldest(*this);
}

void Identities::assign_ref(const Screen& screen, Entry& entry) {
  const auto element = std::ranges::lower_bound(known, entry.uid, {}, &KnownElement::uid);
  if (element != known.end() && element->uid == entry.uid) {
    if (element->ref == 0) {
      element->ref = next_ref++;
    }
    entry.ref = element->ref;
    remember_name(*element, screen, entry);
  }
}

void Identities::assign_refs(Screen& screen, const OutlineOptions& options, bool include_texts) {
  for (Entry& entry : screen.entries) {
    if (entry.ref == 0 && (include_texts || entry.takes_ref()) && is_listed(screen, entry, options)) {
      assign_ref(screen, entry);
    }
  }
}

void Identities::forget_dialogs() {
  std::erase_if(known, [](const KnownElement& element) { return element.fingerprint.dialog != 0; });
}

const KnownElement* Identities::find_by_ref(int ref) const {
  const auto found = std::ranges::find(known, ref, &KnownElement::ref);
  return ref == 0 || found == known.end() ? nullptr : &*found;
}

const KnownElement* Identities::find_by_uid(uint64_t uid) const {
  const auto found = std::ranges::lower_bound(known, uid, {}, &KnownElement::uid);
  return found == known.end() || found->uid != uid ? nullptr : &*found;
}

}  // namespace tapsight
