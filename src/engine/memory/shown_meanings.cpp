#include "engine/memory/shown_meanings.hpp"

#include <algorithm>

namespace tapsight {
namespace {

constexpr size_t k_most_records = 16;

}  // namespace

const Meaning* ShownMeanings::find(const std::string& caller, uint64_t uid) const {
  const auto found = records.find(uid);
  if (found == records.end() || found->second.empty()) {
    return nullptr;
  }
  const auto own = std::ranges::find(found->second, caller, &Record::caller);
  return own == found->second.end() ? &found->second.back().meaning : &own->meaning;
}

void ShownMeanings::record_shown(const std::string& caller, uint64_t uid, Meaning meaning) {
  std::vector<Record>& kept = records[uid];
  if (const auto own = std::ranges::find(kept, caller, &Record::caller); own != kept.end()) {
    kept.erase(own);
  } else if (kept.size() == k_most_records) {
    kept.erase(kept.begin());
  }
  kept.push_back({caller, std::move(meaning)});
}

void ShownMeanings::record_line(const std::string& caller, uint64_t uid, Meaning meaning) {
  if (const Meaning* before = find(caller, uid)) {
    Meaning kept = *before;
    kept.parts[Meaning::own] = std::move(meaning.parts[Meaning::own]);
    kept.state = meaning.state;
    meaning = std::move(kept);
  }
  record_shown(caller, uid, std::move(meaning));
}

void ShownMeanings::record_visible(const std::string& caller, const Screen& screen) {
  const Meanings meanings(screen);
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry) && (entry.ref != 0 || entry.row != 0 || records.contains(entry.uid))) {
      record_shown(caller, entry.uid, meanings.of(entry));
    }
  }
}

void ShownMeanings::follow(const std::string& caller, const Screen& before, const Screen& now,
                           const std::set<uint64_t>& aimed_at) {
  const Meanings old(before);
  const Meanings meanings(now);
  for (const Entry& entry : now.entries) {
    const Meaning* told = now.visible(entry) ? find(caller, entry.uid) : nullptr;
    const Entry* was = told == nullptr ? nullptr : before.entry_with_uid(entry.uid);
    if (was == nullptr) {
      continue;
    }
    const bool renamed = !aimed_at.contains(entry.uid) && phrase_of(was->label).stem != phrase_of(entry.label).stem;
    const Discrepancy earlier = old.compare(*told, *was);
    if (!(renamed && is_control(entry.role)) && earlier.worst() <= Rewording::ticked) {
      record_shown(caller, entry.uid, meanings.of(entry));
    }
  }
}

void ShownMeanings::forget_unknown(const Identities& identities) {
  std::erase_if(records, [&](const auto& record) { return identities.with_uid(record.first) == nullptr; });
}

}  // namespace tapsight
