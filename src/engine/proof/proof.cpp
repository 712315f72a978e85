#include "engine/proof/proof.hpp"

#include "base/text.hpp"
#include "screen/identity/fingerprint.hpp"
#include "screen/query/match.hpp"

namespace tapsight {
namespace {

/// A number or a line counts as live content once it has changed this often with no input.
constexpr int k_changes_to_be_live = 2;
constexpr Millis k_watch_before_refusal = 2500ms;
constexpr Millis k_watch_after_refusal = 6s;

/// The other elements with this entry's name that the caller believes are on screen, but that are gone or covered.
std::vector<const KnownLine*> hidden_namesakes(const Record& record, const Screen& screen, const Entry& entry) {
  const Line line = line_of(screen, entry);
  std::vector<const KnownLine*> found;
  for (const auto& [uid, known] : record.lines) {
    const bool same_name = line.texts.empty() ? !line.icon.empty() && known.line.icon == line.icon
                                              : !known.line.texts.empty() && known.line.texts[0] == line.texts[0];
    if (uid != entry.uid && known.in_view && !known.unseen && same_name && known.is_control == is_control(entry.role)) {
      const Entry* same = screen.entry_with_uid(uid);
      if (same == nullptr || !screen.place(*same).cover.empty()) {
        found.push_back(&known);
      }
    }
  }
  return found;
}

/// The first visible heading, if its words have changed although the caller has pressed nothing. Otherwise null.
const Entry* rewritten_heading(const Record& record, const Screen& screen) {
  const auto found = std::ranges::find_if(
      screen.entries, [&](const Entry& entry) { return entry.role == Role::heading && screen.visible(entry); });
  if (found == screen.entries.end() || !record.baseline || record.has_quiet_steps) {
    return nullptr;
  }
  const auto had_other_words = [&](const ShownLine& line) {
    const KnownLine* known = record.find(line.uid);
    return known != nullptr && (line.uid == found->uid || record.find(found->uid) == nullptr) &&
           line.body.starts_with("Heading") && line.centre.y == screen.node(*found).frame.centre().y &&
           split_numbers(known->line).words != split_numbers(line_of(screen, *found)).words;
  };
  return std::ranges::any_of(record.baseline->shown.lines, had_other_words) ? &*found : nullptr;
}

/// Whether a control is in a dialog that was never printed, and has the label of another control that was. The caller
/// probably means the printed control, unless a quiet step has already named that control or a line of the dialog.
bool shadows_printed_control(const Record& record, const ContextFinder& contexts, const Entry& control) {
  const int dialog = contexts.dialog_around(control.node);
  const KnownLine* own_line = record.find(control.uid);
  if (dialog < 0 || !record.baseline || !record.has_quiet_steps || (own_line != nullptr && own_line->refused)) {
    return false;
  }
  const std::vector<ShownLine>& printed = record.baseline->shown.lines;
  const auto is_known = [&](const Entry* entry) {
    return record.quiet_targets.contains(entry->uid) || std::ranges::count(printed, entry->uid, &ShownLine::uid) > 0;
  };
  if (std::ranges::any_of(contexts.within(dialog), is_known)) {
    return false;
  }
  const auto has_same_label = [&](uint64_t uid) {
    const KnownLine* known = record.find(uid);
    return known != nullptr && known->is_control && !known->line.texts.empty() &&
           fold_case(known->line.texts[0]) == fold_case(control.label);
  };
  return std::ranges::any_of(printed, has_same_label, &ShownLine::uid) &&
         std::ranges::none_of(record.quiet_targets, has_same_label);
}

}  // namespace

Proof::Proof(const Session& session, const Screen& screen, const Entry& chosen)
    : m_session(session),
      m_record(&session.record()),
      m_uid(chosen.uid),
      m_name(entry_name(screen, chosen)),
      m_expected(expected_from(screen, ContextFinder(screen).of(chosen))),
      m_was_refused_before(true) {}

Proof::Proof(const Session& session, const Target& target, const Found& named, Waiting waiting)
    : Proof(session, named.view.screen, named.entry) {
  if (!is_identity_target(session, target)) {
    m_selector = &target;
    m_target_is_label = target.kind == Target::Kind::label && text_matches(target.text, named.entry.label, true);
    expect_by_label(named, waiting);
  } else if (const KnownLine* own_line = session.record().find(m_uid); own_line != nullptr && own_line->alone) {
    expect_by_label(named, waiting);
  } else if (const Record* record = session.record_with(m_uid)) {
    expect(*record, *record->find(m_uid));
    m_is_unseen = record->find(m_uid)->renamed;
  }
}

void Proof::expect(const Record& record, const KnownLine& known) {
  m_record = &record;
  m_expected = expected_from(record, known);
  m_self_changes = known.self_changes;
  m_was_refused_before = known.refused;
  m_compares_nearby = true;
}

/// Chooses the recorded lines to compare with. A label means the element that the caller last saw with that label.
void Proof::expect_by_label(const Found& named, Waiting waiting) {
  const Record& record = m_session.record();
  const Screen& screen = named.view.screen;
  const ContextFinder contexts(screen);
  const bool may_wait = waiting != Waiting::no;
  const KnownLine* own_line = record.find(m_uid);
  std::vector<const KnownLine*> others;
  if (own_line == nullptr || !own_line->in_view || own_line->alone) {
    others = hidden_namesakes(record, screen, named.entry);
  }
  if (!others.empty()) {
    for (const KnownLine* other : others) {
      expect(record, *other);
      if (compare(m_expected, screen, contexts.of(named.entry)).empty()) {
        break;
      }
    }
  } else if (own_line != nullptr && own_line->current &&
             !(own_line->alone && contexts.dialog_around(named.entry.node) >= 0)) {
    expect(record, *own_line);
  } else if (contexts.dialog_around(named.entry.node) >= 0 && is_control(named.entry.role)) {
    // The caller must see a dialog that appeared by itself before answering it, unless the caller was waiting.
    const auto inside = contexts.within(contexts.dialog_around(named.entry.node));
    const bool contains_words =
        std::ranges::any_of(inside, [](const Entry* one) { return !is_control(one->role) && !one->label.empty(); });
    const auto is_known = [&](const Entry* one) {
      const KnownLine* known = record.find(one->uid);
      return known != nullptr && known->in_view && !(known->alone && known->is_control && contains_words);
    };
    if (own_line != nullptr && own_line->current) {
      expect(record, *own_line);
    }
    const auto seen = record.lines.find(m_uid);
    const bool is_expected =
        may_wait || (record.has_quiet_steps && (seen == record.lines.end() || !seen->second.unseen));
    m_is_unseen = record.baseline && !is_expected && std::ranges::none_of(inside, is_known);
  } else if (const Entry* heading = rewritten_heading(record, screen)) {
    // The element was never printed, and the screen has changed by itself since the caller saw it.
    m_is_unseen = !may_wait && heading->node < named.entry.node;
    m_changed_heading_uid = heading->uid;
  }
  if (m_target_is_label && shadows_printed_control(record, contexts, named.entry)) {
    m_is_unseen = true;
  }
  m_compares_nearby = m_compares_nearby && waiting != Waiting::done;
}

std::vector<LineChange> Proof::compare(const ExpectedLines& expected, const Screen& screen,
                                       const Context& context) const {
  ExpectedLines known = expected;
  const Line now = line_of(screen, *context.parts[Part::self][0]);
  if (std::vector<std::string>& texts = known.parts[Part::self][0].texts; m_target_is_label && !now.texts.empty()) {
    texts.resize(std::max<size_t>(texts.size(), 1));
    texts[0] = now.texts[0];
  }
  std::vector<LineChange> changes = changes_since(
      std::move(known), {screen, context, *m_record, m_session.memory().secrets, m_session.has_dragged()});
  std::erase_if(changes, [&](const LineChange& change) { return !encloses(change.part) && !m_compares_nearby; });
  return changes;
}

void Proof::count(const std::vector<LineChange>& changes) {
  std::set<uint64_t> keys;
  for (const LineChange& change : changes) {
    keys.insert(change.keys.begin(), change.keys.end());
    keys.insert(change.line_key);
    if (!change.only_numbers) {
      keys.insert(hash_of(change.part));
    }
  }
  for (const uint64_t key : keys) {
    ++m_self_changes[key];
  }
}

/// Whether the change has recurred with no input. Numbers are counted one by one, and nearby lines (a chat) together.
bool Proof::is_live(const LineChange& change) const {
  const auto has_kept_changing = [&](uint64_t key) {
    return m_self_changes.contains(key) && m_self_changes.at(key) >= k_changes_to_be_live;
  };
  if (change.identifies_target) {
    return false;
  }
  if (change.only_numbers) {
    return change.ticking || std::ranges::all_of(change.keys, has_kept_changing);
  }
  return has_kept_changing(encloses(change.part) ? change.line_key : hash_of(change.part));
}

void Proof::follow(const Found& found) {
  if (m_selector != nullptr && m_uid != 0 && found.view.screen.entry_with_uid(m_uid) == nullptr) {
    if (const std::vector<Entry> now = matching_entries(m_session, found.view.screen, *m_selector); now.size() == 1) {
      m_uid = now[0].uid;
    }
  }
}

Proof::Verdict Proof::check(const Screen& screen, bool last) {
  const Entry* entry = screen.entry_with_uid(m_uid);
  if (entry == nullptr) {  // The element has no outline line, or is a caption that has scrolled away from its field.
    return Verdict::holds;
  }
  const Context context = ContextFinder(screen).of(*entry);
  m_changes = compare(m_expected, screen, context);
  m_selector_mismatch = m_selector != nullptr && m_selector->kind != Target::Kind::point && screen.visible(*entry) &&
                        std::ranges::count(matching_entries(m_session, screen, *m_selector), m_uid, &Entry::uid) == 0;
  if (m_selector_mismatch || m_is_unseen) {
    return Verdict::fails;
  }
  if (!last) {
    std::erase_if(m_changes, [](const LineChange& change) { return change.cut_off; });
  }
  const auto must_be_reported = [](const LineChange& change) { return encloses(change.part) || !change.only_numbers; };
  if (!m_was_refused_before && std::ranges::any_of(m_changes, must_be_reported)) {
    return Verdict::fails;
  }
  if (last) {
    count(m_latest ? compare(*m_latest, screen, context) : m_changes);
    m_latest = expected_from(screen, context);
  }
  if (std::ranges::all_of(m_changes, [&](const LineChange& change) { return is_live(change); })) {
    return Verdict::holds;
  }
  // A rotating text, as in a carousel, may come back, but that is waited for only if the lines are from the record.
  return !m_compares_nearby && std::ranges::any_of(m_changes, &LineChange::identifies_target) ? Verdict::fails
                                                                                              : Verdict::may_be_live;
}

bool Proof::has_identity_changed() const {
  return std::ranges::any_of(m_changes, [&](const LineChange& change) {
    const bool is_title = change.part == Part::heading || change.part == Part::title;
    return (is_title && !change.only_numbers && !is_live(change)) ||
           (change.identifies_target && change.part != Part::self);
  });
}

Millis Proof::watch_time() const {
  return m_was_refused_before && m_compares_nearby ? k_watch_after_refusal : k_watch_before_refusal;
}

bool Proof::needs_whole_tree(const Screen& screen) const {
  const Entry* entry = screen.entry_with_uid(m_uid);
  return entry != nullptr && m_compares_nearby && screen.node(*entry).origin.web &&
         !m_expected.parts[Part::dialog].empty() && ContextFinder(screen).of(*entry).dialog_has_more;
}

void Proof::accept(Record& record) const {
  if (const auto known = record.lines.find(m_uid); known != record.lines.end()) {
    known->second.self_changes = m_self_changes;
    std::erase_if(known->second.self_changes, [](const auto& key) { return key.second < k_changes_to_be_live; });
  }
}

std::string Proof::describe(const Screen& screen, const Entry& entry) const {
  const std::string body = entry_body(screen, entry, {});
  if (m_selector_mismatch) {
    return m_name + " has become " + body;
  }
  const auto has_changed = [&](Part part) { return std::ranges::count(m_changes, part, &LineChange::part) > 0; };
  const Context context = ContextFinder(screen).of(entry);
  const bool reads_differently = has_changed(Part::self) || (m_is_unseen && m_selector == nullptr);
  const std::string name = reads_differently && m_name.starts_with('@') ? m_name.substr(0, m_name.find(' ')) : m_name;
  std::vector<std::string> clauses;
  if (reads_differently) {
    clauses.push_back("now reads " + body);
  }
  for (const Part part : std::span(k_parts).subspan(1)) {
    if (!encloses(part) && has_changed(Part::dialog)) {
      break;
    }
    if (has_changed(part) && context.parts[part].empty()) {
      clauses.push_back(fmt::format("{}no longer {} what you saw", clauses.empty() ? "is " : "", part_phrase(part)));
    } else if (has_changed(part) || (m_is_unseen && encloses(part) && !context.parts[part].empty())) {
      clauses.push_back(fmt::format("{}{}{}", clauses.empty() ? "is now " : "", part_phrase(part),
                                    quoted_texts(screen, context.parts[part])));
    }
  }
  if (const Entry* heading = screen.entry_with_uid(m_changed_heading_uid); heading != nullptr && m_is_unseen) {
    return fmt::format("{} is now on a screen headed {}", m_name, quote(heading->label));
  }
  return name + " " + (clauses.empty() ? "is in a dialog that you have not seen" : join(clauses, ", "));
}

Failure Proof::refuse(Record& record, const Screen& screen) {
  const Entry& entry = *screen.entry_with_uid(m_uid);
  Failure failure = fail(Code::stale_ref, describe(screen, entry),
                         "it has changed since you saw it; if you still want it, run the same command again");
  if (m_selector != nullptr || (record.find(m_uid) != nullptr && record.find(m_uid)->alone)) {
    for (const KnownLine* other : hidden_namesakes(record, screen, entry)) {
      record.lines[other->line.uid].in_view = false;
    }
  }
  record.add_with_context(screen, entry);
  if (const Entry* heading = screen.entry_with_uid(m_changed_heading_uid)) {
    record.add_with_context(screen, *heading);
  }
  record.lines[m_uid].refused = true;
  record.lines[m_uid].self_changes = m_self_changes;
  m_has_refused = true;
  // Nobody reads a flow's screens as it runs, so a flow may retry, unless the target or its dialog's text has changed.
  return as_transient(std::move(failure),
                      !m_selector_mismatch && std::ranges::none_of(m_changes, [](const LineChange& change) {
                        return change.identifies_target && change.part == Part::dialog;
                      }));
}

}  // namespace tapsight
