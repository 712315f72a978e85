#include "screen/identity/identities.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/identity/identity_rules.hpp"

namespace tapsight {
namespace {

/// Bounds memory. Beyond this many, the least recently seen elements are evicted, those without a ref first.
constexpr size_t k_most_known = 4000;

/// A rule gives up on a group that would take more comparisons than this. Its members then count as new.
constexpr size_t k_most_comparisons = 250'000;

/// A scroller that gives no offset has not moved if most of its unique texts are where they were in the last read.
bool is_mostly_unmoved(const Identities& identities, const std::vector<Sighting>& sightings) {
  const auto counts = [](const Fingerprint& print) { return print.rides && !print.is_row && print.twins == 1; };
  std::unordered_map<uint64_t, Rect> frames;
  for (const Known& old : identities.known) {
    if (old.seen == identities.reads && counts(old.print)) {
      frames[old.print.content] = old.print.frame;
    }
  }
  const auto is_unmoved = [&](const Sighting& seen) {
    const auto old = frames.find(seen.print.content);
    return counts(seen.print) && old != frames.end() && old->second == seen.print.frame;
  };
  return std::ranges::count_if(sightings, is_unmoved) * 2 > std::ssize(frames);
}

struct Pairing {
  int known = -1;  ///< The index of the known element that a sighting is.
  std::string_view rule;
};

/// Pairs the sightings of one read with known elements.
class Matcher {
 public:
  Matcher(const Identities& identities, const std::vector<Sighting>& sightings)
      : m_known(identities.known),
        m_previous_read(identities.reads),
        m_sightings(sightings),
        m_match(sightings.size(), -1),
        m_rules(sightings.size()),
        m_taken(m_known.size()),
        m_unmoved(is_mostly_unmoved(identities, sightings)) {
    std::unordered_set<uint64_t> now;
    std::unordered_set<uint64_t> before;
    size_t fresh = 0;
    size_t still_there = 0;
    for (const Sighting& seen : sightings) {
      now.insert(seen.print.content);
    }
    for (const Known& old : m_known) {
      if (old.seen == m_previous_read) {
        before.insert(old.print.content);
        m_previous_handles.insert(old.print.handle);
        ++fresh;
        still_there += now.count(old.print.content);
      }
    }
    m_all_known =
        std::ranges::all_of(sightings, [&](const Sighting& seen) { return before.contains(seen.print.content); });
    m_mostly_same = still_there * 2 >= fresh;
    m_rows_known = std::ranges::all_of(
        sightings, [&](const Sighting& seen) { return !seen.print.is_row || before.contains(seen.print.content); });
  }

  /// One for each sighting.
  std::vector<Pairing> run() && {
    std::unordered_map<uint64_t, std::vector<int>> known_in;
    for (size_t i = 0; i < m_known.size(); ++i) {
      known_in[mix(m_known[i].owner, m_known[i].print.is_row)].push_back(static_cast<int>(i));
    }
    std::vector<std::vector<int>> members(m_sightings.size() + 1);
    for (size_t i = 0; i < m_sightings.size(); ++i) {
      members[m_sightings[i].owner + 1].push_back(static_cast<int>(i));
    }
    pair_across_rows({&k_live_object_rule, 1});
    // A row comes before its contents, so it is matched before them.
    for (int owner = -1; owner < std::ssize(m_sightings); ++owner) {
      if (members[owner + 1].empty() || (owner >= 0 && m_match[owner] < 0)) {
        continue;
      }
      for (const bool rows : {true, false}) {
        std::vector<int> group = members[owner + 1];
        std::erase_if(group, [&](int i) { return m_sightings[i].print.is_row != rows; });
        for (const IdentityRule& rule : rows ? k_row_rules : k_entry_rules) {
          apply(rule, group, known_in[mix(owner < 0 ? 0 : m_known[m_match[owner]].uid, rows)], owner >= 0);
        }
      }
    }
    regroup(true);
    regroup(false);
    pair_across_rows(k_leftover_rules);
    std::vector<Pairing> pairings;
    std::ranges::transform(m_match, m_rules, std::back_inserter(pairings), [](int known, std::string_view rule) {
      return Pairing{known, rule};
    });
    return pairings;
  }

 private:
  /// The indexes of the entries, as opposed to the rows, that pass a test.
  template <typename Element, typename Test>
  static std::vector<int> entries_where(const std::vector<Element>& elements, Test test) {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(elements); ++i) {
      if (!elements[i].print.is_row && test(elements[i])) {
        found.push_back(i);
      }
    }
    return found;
  }

  /// Pairs the entries that have entered a list, or left one.
  void regroup(bool entering) {
    std::vector<int> sightings =
        entries_where(m_sightings, [&](const Sighting& now) { return (now.owner >= 0) == entering; });
    std::vector<int> known = entries_where(m_known, [&](const Known& old) { return (old.owner == 0) == entering; });
    apply(k_regrouping_rule, sightings, known, false);
  }

  /// Applies rules to the entries of this read and of the previous one, whatever rows they are in.
  void pair_across_rows(std::span<const IdentityRule> rules) {
    std::vector<int> sightings = entries_where(m_sightings, [](const Sighting&) { return true; });
    std::vector<int> known = entries_where(m_known, [&](const Known& old) { return old.seen == m_previous_read; });
    for (const IdentityRule& rule : rules) {
      apply(rule, sightings, known, false);
    }
  }

  /// Accepts a pair only if neither side has another candidate. Only the most recently seen known elements count.
  void apply(const IdentityRule& rule, std::vector<int>& sightings, std::vector<int>& known, bool in_row) {
    std::erase_if(sightings, [&](int i) { return m_match[i] >= 0; });
    if (sightings.empty()) {
      return;
    }
    std::erase_if(known, [&](int i) { return m_taken[i]; });
    std::unordered_map<uint64_t, std::pair<std::vector<int>, std::vector<int>>> groups;
    for (const int i : known) {
      groups[rule.key(m_known[i].print)].first.push_back(i);
    }
    for (const int i : sightings) {
      if (const auto group = groups.find(rule.key(m_sightings[i].print)); group != groups.end()) {
        group->second.second.push_back(i);
      }
    }
    for (const auto& [key, group] : groups) {
      if (group.first.size() * group.second.size() <= k_most_comparisons) {
        pair_group(rule, group.first, group.second, in_row);
      }
    }
  }

  void pair_group(const IdentityRule& rule, const std::vector<int>& olds, const std::vector<int>& nows, bool in_row) {
    std::unordered_map<int, int> claims;
    std::vector<std::pair<int, int>> pairs;
    for (const int now : nows) {
      std::vector<int> best;
      for (const int old : olds) {
        const Known& known = m_known[old];
        const uint64_t latest = best.empty() ? 0 : m_known[best[0]].seen;
        const Comparison both{known.print,
                              m_sightings[now].print,
                              known.seen == m_previous_read,
                              in_row,
                              m_mostly_same,
                              m_rows_known,
                              m_all_known,
                              m_unmoved,
                              (known.owner != 0 ? 1 : 0) + (m_sightings[now].owner >= 0 ? 1 : 0)};
        // An object that has only changed its words has not become another object from an older screen.
        const bool has_stayed = !both.fresh && !in_row && !both.now.is_row && !both.now.on_line &&
                                !both.now.whole_row && both.now.handle != both.old.handle && both.now.handle != 0 &&
                                m_previous_handles.contains(both.now.handle);
        if (known.seen >= latest && !has_stayed && !in_different_regions(both) && rule.accepts(both)) {
          best.resize(known.seen > latest ? 0 : best.size());
          best.push_back(old);
        }
      }
      for (const int old : best) {
        ++claims[old];
      }
      if (best.size() == 1) {
        pairs.emplace_back(now, best[0]);
      }
    }
    for (const auto& [now, old] : pairs) {
      if (claims[old] == 1) {
        m_match[now] = old;
        m_rules[now] = rule.name;
        m_taken[old] = true;
      }
    }
  }

  const std::vector<Known>& m_known;
  uint64_t m_previous_read;
  const std::vector<Sighting>& m_sightings;
  std::vector<int> m_match;
  std::vector<std::string_view> m_rules;
  std::vector<bool> m_taken;
  std::unordered_set<uint64_t> m_previous_handles;
  bool m_mostly_same = false;
  bool m_rows_known = false;
  bool m_all_known = false;
  bool m_unmoved = false;
};

/// Keeps everything in the latest read, and the rows that contain an element with a ref. `known` stays sorted by uid.
void forget_oldest(Identities& identities) {
  std::vector<Known>& known = identities.known;
  if (known.size() <= k_most_known) {
    return;
  }
  std::unordered_set<uint64_t> referred;
  std::for_each(known.rbegin(), known.rend(), [&](const Known& one) {
    if (one.ref != 0 || one.uid == identities.scroll_target || referred.contains(one.uid)) {
      referred.insert({one.uid, one.owner});
    }
  });
  const auto worth = [&](const Known& one) {
    return std::tuple(one.seen == identities.reads, referred.contains(one.uid), one.seen);
  };
  std::vector<decltype(worth(known[0]))> worths;
  std::ranges::transform(known, std::back_inserter(worths), worth);
  const auto cut_off = worths.end() - k_most_known * 3 / 4;
  std::ranges::nth_element(worths, cut_off);
  std::erase_if(known, [&](const Known& one) { return one.seen != identities.reads && worth(one) <= *cut_off; });
  known.shrink_to_fit();
}

void remember_name(Known& known, const Screen& screen, const Entry& entry) {
  known.name = entry_name(screen, entry);
  known.anchor = cut(entry.label, 40);
}

}  // namespace

void Identities::identify(Screen& screen) {
  std::vector<Sighting> sightings = take_fingerprints(screen);
  const std::vector<Pairing> matches = Matcher(*this, sightings).run();
  ++reads;
  std::vector<uint64_t> uids;
  for (size_t i = 0; i < sightings.size(); ++i) {
    Sighting& seen = sightings[i];
    Known& one = matches[i].known >= 0 ? known[matches[i].known] : known.emplace_back(Known{.uid = next_uid++});
    if (seen.print.heading.empty()) {
      seen.print.heading = std::move(one.print.heading);
    }
    one.print = std::move(seen.print);
    one.owner = seen.owner < 0 ? 0 : uids[seen.owner];
    one.seen = reads;
    one.paired_by = matches[i].rule;
    uids.push_back(one.uid);
    if (seen.entry >= 0) {
      Entry& entry = screen.entries[seen.entry];
      entry.uid = one.uid;
      entry.ref = one.ref;
      if (one.ref != 0) {
        remember_name(one, screen, entry);
      }
    }
  }
  forget_oldest(*this);
}

void Identities::number(const Screen& screen, Entry& entry) {
  const auto one = std::ranges::lower_bound(known, entry.uid, {}, &Known::uid);
  if (one != known.end() && one->uid == entry.uid) {
    one->ref = one->ref != 0 ? one->ref : next_ref++;
    entry.ref = one->ref;
    remember_name(*one, screen, entry);
  }
}

void Identities::number_listed(Screen& screen, const OutlineOptions& options, bool everything) {
  for (Entry& entry : screen.entries) {
    if (entry.ref == 0 && (everything || entry.takes_ref()) && is_listed(screen, entry, options)) {
      number(screen, entry);
    }
  }
}

void Identities::forget_dialogs() {
  std::erase_if(known, [](const Known& one) { return one.print.dialog != 0; });
}

const Known* Identities::with_ref(int ref) const {
  const auto found = std::ranges::find(known, ref, &Known::ref);
  return ref == 0 || found == known.end() ? nullptr : &*found;
}

const Known* Identities::with_uid(uint64_t uid) const {
  const auto found = std::ranges::lower_bound(known, uid, {}, &Known::uid);
  return found == known.end() || found->uid != uid ? nullptr : &*found;
}

}  // namespace tapsight
