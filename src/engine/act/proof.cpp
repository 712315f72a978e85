#include "engine/act/proof.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

const ShownLine* shown_line(const Session& session, const std::function<bool(const ShownLine&)>& passes) {
  if (session.baseline() == nullptr) {
    return nullptr;
  }
  const std::vector<ShownLine>& lines = session.baseline()->shown.lines;
  const auto found = std::ranges::find_if(lines, passes);
  return found == lines.end() ? nullptr : &*found;
}

}  // namespace

Proof::Proof(Session& session, const Screen& screen, const Entry& chosen)
    : m_session(session),
      m_uid(chosen.uid),
      m_name(entry_name(screen, chosen)),
      m_expected(Meanings(screen).of(chosen)) {
  m_expected.warned = true;
  std::fill(m_expected.parts.begin() + Meaning::beside, m_expected.parts.begin() + Meaning::title, Phrases());
}

Proof::Proof(Session& session, const Target& target, const Found& named, bool waits)
    : Proof(session, named.view.screen, named.entry) {
  if (!is_by_identity(session, target)) {
    m_selector = &target;
    const std::string label = quote(cut(named.entry.label, 40));
    const bool seen = shown_line(session, [&](const ShownLine& line) { return line.name.ends_with(label); }) != nullptr;
    if (seen && !waits && !m_expected.parts[Meaning::question].empty() && !session.baseline()->question.empty()) {
      m_expected.parts[Meaning::question] = session.baseline()->question;
    }
  } else if (const Meaning* told = session.memory().told.find(session.caller(), m_uid)) {
    m_expected = *told;
  } else if (const ShownLine* line = shown_line(session, [&](const ShownLine& one) { return one.uid == m_uid; });
             line != nullptr && line->name != m_name) {  // An earlier release stored only the line.
    m_expected.state = ~m_expected.state;
  }
}

Discrepancy Proof::compare(const Meanings& meanings, const Meaning& expected, const Entry& entry) const {
  if (m_selector == nullptr) {
    return meanings.compare(expected, entry);
  }
  Meaning now = meanings.of(entry);
  now.parts[Meaning::question] = expected.parts[Meaning::question];
  return meanings.compare(now, entry);
}

/// Whether this spot was seen to change by itself. Each number is tracked alone; nearby words, as in a chat, together.
bool Proof::changes_by_itself(const Discrepancy::Spot& spot) const {
  const auto in_part = m_self_changing.lower_bound({spot.first, -1});
  const bool feed = spot.first >= Meaning::beside && m_expected.warned && in_part != m_self_changing.end() &&
                    in_part->first == spot.first && (in_part->second < 0 || spot.second < 0);
  return feed || m_self_changing.contains(spot);
}

Proof::Verdict Proof::judge(const Screen& screen, bool last) {
  const Entry* entry = screen.entry_with_uid(m_uid);
  if (entry == nullptr) {  // The element has no outline line, or is a caption that has scrolled away from its field.
    return Verdict::holds;
  }
  const Meanings meanings(screen);
  if (m_watching) {
    m_self_changing.merge(compare(meanings, m_latest, *entry).spots);
  }
  m_mismatch = compare(meanings, m_expected, *entry);
  m_latest = meanings.of(*entry);
  if (m_selector != nullptr && m_selector->kind != Target::Kind::point && screen.visible(*entry) &&
      std::ranges::count(match_in(m_session, screen, *m_selector), m_uid, &Entry::uid) == 0) {
    m_mismatch = {.core = Rewording::words, .now = "has become " + entry_body(screen, *entry, {})};
  }
  if (m_mismatch.worst() == Rewording::cut_off && !last) {
    return Verdict::holds;
  }
  const bool is_significant = m_mismatch.core != Rewording::none || m_mismatch.nearby > Rewording::numbers;
  if (m_mismatch.core > Rewording::numbers || (is_significant && !m_expected.warned)) {
    return Verdict::fails;
  }
  if (std::ranges::all_of(m_mismatch.spots, [&](const Discrepancy::Spot& spot) { return changes_by_itself(spot); })) {
    return Verdict::holds;
  }
  m_watching = last;
  return Verdict::may_be_counter;
}

Failure Proof::refuse() {
  m_latest.warned = true;
  m_session.memory().told.record_shown(m_session.caller(), m_uid, m_latest);
  const bool ref_is_enough = m_mismatch.own && m_name.starts_with('@');
  return fail(Code::stale_ref,
              fmt::format("{} {}", ref_is_enough ? m_name.substr(0, m_name.find(' ')) : m_name, m_mismatch.now),
              "it has changed since you saw it; if you still want it, run the same command again");
}

}  // namespace tapsight
