#include "engine/memory/record.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"

namespace tapsight {
namespace {

using PrintedTest = std::function<bool(const Entry&)>;

/// Replaces an element's line, but keeps its counts of live changes.
void store(Record& record, KnownLine known) {
  KnownLine& slot = record.lines[known.line.uid];
  known.self_changes = std::move(slot.self_changes);
  slot = std::move(known);
}

uint64_t focus_uid(const Screen& screen) {
  const Entry* focus = focused_field(screen);
  return focus == nullptr ? 0 : focus->uid;
}

Context printed_part_of(Context context, const PrintedTest& is_printed) {
  for (const Part part : k_parts) {
    const size_t left_out = std::erase_if(context.parts[part], [&](const Entry* other) { return !is_printed(*other); });
    context.placement.clipped = context.placement.clipped || (left_out > 0 && part == Part::row);
  }
  return context;
}

std::string first_words(const Line& line) {
  return line.texts.empty() ? "" : split_numbers({.texts = {line.texts[0]}}).words;
}

/// The line that identifies a control's row: the first that has a letter, or else the first.
const KnownLine* row_name(const Record& record, const KnownLine& known) {
  const KnownLine* name = nullptr;
  for (const uint64_t uid : known.context[Part::row]) {
    const KnownLine* other = record.find(uid);
    if (other == nullptr || other->is_control || other->line.texts.empty()) {
      continue;
    }
    if (!alphanumerics(without_digits(other->line.texts[0])).empty()) {
      return other;
    }
    name = name == nullptr ? other : name;
  }
  return name;
}

/// Marks the controls whose context has changed. A ref means the row or dialog that it was printed with, so the control
/// itself must be printed again before it can be touched.
void mark_renamed(Record& record, const std::unordered_set<uint64_t>& changed, std::span<const Part> parts) {
  const auto has_changed = [&](uint64_t uid) { return changed.contains(uid); };
  for (auto& [uid, known] : record.lines) {
    for (const Part part : parts) {
      known.renamed = known.renamed || (known.is_control && std::ranges::any_of(known.context[part], has_changed));
    }
  }
}

/// Marks the lines that had changed with no input before the step began.
void mark_earlier_changes(Record& record, const LinesBefore& before, const Secrets& secrets) {
  for (auto& [uid, known] : record.lines) {
    const auto was = before.lines.find(uid);
    if (was == before.lines.end()) {
      known.outdated = known.outdated || known.in_view;
    } else {
      known.outdated = !known.line.has_same_content(was->second) &&
                       !redacted(known.line, secrets).has_same_content(redacted(was->second, secrets));
    }
  }
  if (record.baseline) {
    for (const uint64_t uid : before.first_view) {
      record.lines.try_emplace(uid, KnownLine{.line = before.lines.at(uid), .unseen = true});
    }
  }
}

/// Marks the repeated controls that now belong to another row, so that their old refs are refused.
void mark_changed_rows(Record& record, const Screen& after, const ContextFinder& contexts) {
  for (const Entry& entry : after.entries) {
    const auto known = record.lines.find(entry.uid);
    const KnownLine* name = known == record.lines.end() ? nullptr : row_name(record, known->second);
    if (name == nullptr || !known->second.is_control || !after.visible(entry)) {
      continue;
    }
    const Context context = contexts.of(entry);
    const auto is_name = [&](const Entry* other) { return other->label == name->line.texts[0]; };
    if (context.has_duplicates && !context.placement.clipped &&
        std::ranges::none_of(context.parts[Part::row], is_name)) {
      known->second.renamed = true;
    }
  }
}

/// Whether a row has lost a line and gained one from elsewhere, as when rows move and their controls stay.
bool has_swapped_lines(const KnownLine& known, const Context& context, const LinesBefore* before) {
  std::vector<uint64_t> old = known.context[Part::row];
  Context::Entries now = context.parts[Part::row];
  std::ranges::copy(known.context[Part::beside], std::back_inserter(old));
  std::ranges::copy(context.parts[Part::beside], std::back_inserter(now));
  const auto has_left = [&](uint64_t uid) { return std::ranges::count(now, uid, &Entry::uid) == 0; };
  const auto has_joined = [&](const Entry* other) {
    return std::ranges::count(old, other->uid) == 0 && (before == nullptr || before->lines.contains(other->uid));
  };
  return std::ranges::any_of(old, has_left) && std::ranges::any_of(now, has_joined);
}

/// Updates each element's context, unless a line of the context has changed with no input.
void renew_contexts(Record& record, const Screen& after, const ContextFinder& contexts, const LinesBefore* before) {
  const auto is_outdated = [&](uint64_t uid) { return record.lines.contains(uid) && record.lines[uid].outdated; };
  for (const Entry& entry : after.entries) {
    const auto found = record.lines.find(entry.uid);
    if (found == record.lines.end() || !after.visible(entry) || found->second.outdated || found->second.unseen) {
      continue;
    }
    KnownLine& known = found->second;
    const auto is_known = [&](const Entry& other) { return record.find(other.uid) != nullptr; };
    const Context context = contexts.of(entry);
    const bool is_new = known.context[Part::self].empty();
    const bool is_known_to_caller =
        is_new || std::ranges::all_of(k_parts, [&](Part part) {
          return std::ranges::none_of(known.context[part], is_outdated) &&
                 (!encloses(part) || std::ranges::all_of(context.parts[part], [&](const Entry* other) {
                   return !after.visible(*other) || is_known(*other);
                 }));
        });
    if (is_known_to_caller && !has_swapped_lines(known, context, before)) {
      KnownLine now = make_known_line(after, entry, printed_part_of(context, is_known));
      known.context = std::move(now.context);
      known.placement = now.placement;
    }
  }
}

}  // namespace

void LinesBefore::add(const Screen& screen) {
  const bool is_first = lines.empty();
  for (const Entry& entry : screen.entries) {
    if (!lines.contains(entry.uid)) {
      lines.emplace(entry.uid, line_of(screen, entry));
    }
    if (is_first && screen.visible(entry)) {
      first_view.insert(entry.uid);
    }
  }
}

KnownLine make_known_line(const Screen& screen, const Entry& entry, const Context& context) {
  KnownLine known{.line = line_of(screen, entry),
                  .is_control = is_control(entry.role),
                  .placement = context.placement,
                  .in_view = screen.visible(entry)};
  for (const Part part : k_parts) {
    std::ranges::transform(context.parts[part], std::back_inserter(known.context[part]), &Entry::uid);
  }
  return known;
}

bool is_in_menu_or_dialog(const Screen& screen, const Entry& entry) {
  return entry.role == Role::menu_item || screen.structure.dialogs[entry.node] >= 0;
}

Line redacted(Line line, const Secrets& secrets) {
  for (std::string& text : line.texts) {
    text = secrets.redact(text);
  }
  return line;
}

const KnownLine* Record::find(uint64_t uid) const {
  const auto found = lines.find(uid);
  return found == lines.end() || found->second.unseen ? nullptr : &found->second;
}

void Record::add_screen(const Screen& screen, const std::vector<const Entry*>& printed, bool after_press) {
  std::unordered_set<uint64_t> still_there;
  for (const Entry& entry : screen.entries) {
    if (screen.visible(entry)) {
      still_there.insert(entry.uid);
    }
  }
  for (auto& [uid, known] : lines) {
    if (!still_there.contains(uid)) {
      known.in_view = false;
      known.current = known.current && !after_press;
    }
  }
  std::unordered_set<uint64_t> changed;
  for (const Entry* entry : printed) {
    if (const KnownLine* known = find(entry->uid);
        known != nullptr && !known->line.has_same_content(line_of(screen, *entry))) {
      changed.insert(entry->uid);
    }
  }
  mark_renamed(*this, changed, std::array{Part::row, Part::dialog, Part::beside});
  const std::unordered_set<const Entry*> is_printed(printed.begin(), printed.end());
  const ContextFinder contexts(screen);
  const PrintedTest is_known = [&](const Entry& other) {
    return is_printed.contains(&other) || find(other.uid) != nullptr;
  };
  for (const Entry* entry : printed) {
    store(*this, make_known_line(screen, *entry, printed_part_of(contexts.of(*entry), is_known)));
  }
  focus = focus_uid(screen);
  has_quiet_steps = false;
  quiet_targets.clear();
  filled.clear();
}

void Record::add_line(const Screen& screen, const Entry& entry, const ContextFinder& contexts) {
  quiet_targets.insert(entry.uid);
  if (entry.uid == focus_uid(screen)) {
    focus = entry.uid;
  }
  if (find(entry.uid) == nullptr) {
    // The context is stored as `unseen`: a later change in it is detected, but the caller does not know it.
    const Context context = contexts.of(entry);
    for (const Part part : k_parts) {
      for (const Entry* other : context.parts[part]) {
        lines.try_emplace(
            other->uid, KnownLine{.line = line_of(screen, *other), .in_view = screen.visible(*other), .unseen = true});
      }
    }
    store(*this, make_known_line(screen, entry, context));
    lines[entry.uid].alone = true;
    return;
  }
  KnownLine& known = lines[entry.uid];
  known.line = line_of(screen, entry);
  known.current = true;
  known.removed = known.outdated = known.renamed = false;
}

void Record::add_with_context(const Screen& screen, const Entry& entry) {
  const ContextFinder contexts(screen);
  const Context context = contexts.of(entry);
  std::unordered_set<uint64_t> changed;
  for (const Part part : k_parts) {
    for (const Entry* other : context.parts[part]) {
      if (find(other->uid) == nullptr) {
        store(*this, make_known_line(screen, *other, contexts.of(*other)));
      } else {
        KnownLine& known = lines[other->uid];
        if (!known.line.has_same_content(line_of(screen, *other))) {
          changed.insert(other->uid);
        }
        known.renamed =
            known.renamed || (known.is_control && first_words(known.line) != first_words(line_of(screen, *other)));
        known.line = line_of(screen, *other);
        known.removed = known.outdated = false;
      }
    }
  }
  mark_renamed(*this, changed, k_parts);
  store(*this, make_known_line(screen, entry, context));
}

void Record::follow(const QuietStep& step, const Screen& after, const Secrets& secrets) {
  if (step.before != nullptr) {
    mark_earlier_changes(*this, *step.before, secrets);
  }
  const ContextFinder contexts(after);
  mark_changed_rows(*this, after, contexts);
  std::unordered_set<uint64_t> visible;
  for (const Entry& entry : after.entries) {
    if (!after.visible(entry)) {
      if (step.aimed_at.contains(entry.uid) && lines.contains(entry.uid)) {  // A field's own popup may cover it.
        lines[entry.uid].line = line_of(after, entry);
      }
      continue;
    }
    visible.insert(entry.uid);
    const auto found = lines.find(entry.uid);
    if (found == lines.end()) {
      store(*this, make_known_line(after, entry, {}));
      continue;
    }
    KnownLine& known = found->second;
    const bool was_there = step.before == nullptr || step.before->lines.contains(entry.uid);
    const bool has_returned = !known.in_view && !was_there;
    if ((known.outdated && !has_returned) || (has_returned && !step.pressed)) {
      continue;
    }
    const Line now = line_of(after, entry);
    // A checkbox that a `fill` has toggled keeps its old line. The caller might otherwise tap it and toggle it back.
    if (step.sets_value && entry.role != Role::radio && known.line.checked != now.checked &&
        !step.aimed_at.contains(entry.uid) && !has_returned) {
      known.in_view = known.current = true;
      continue;
    }
    const bool renamed =
        known.renamed || (known.is_control && !step.aimed_at.contains(entry.uid) && entry.role != Role::text_field &&
                          first_words(known.line) != first_words(now));
    if (has_returned) {
      store(*this, make_known_line(after, entry, {}));
    }
    known.line = now;
    known.renamed = renamed;
    known.in_view = known.current = true;
    known.removed = known.earlier = false;
  }
  for (auto& [uid, known] : lines) {
    if (!visible.contains(uid) && !known.outdated) {
      known.removed = known.removed || (known.in_view && step.pressed && after.entry_with_uid(uid) == nullptr);
      known.in_view = false;
      known.current = known.current && !step.pressed;
    }
  }
  renew_contexts(*this, after, contexts, step.before);
  quiet_targets.insert(step.aimed_at.begin(), step.aimed_at.end());
  if (step.pressed) {
    focus = focus_uid(after);
  }
  has_quiet_steps = true;
}

void Record::forget_closed_menu(const Screen& screen) {
  const auto is_open = [&](const Entry& entry) { return screen.visible(entry) && is_in_menu_or_dialog(screen, entry); };
  if (std::ranges::none_of(screen.entries, is_open)) {
    pressed_row.reset();
  }
}

void Record::leave_screen() {
  baseline.reset();
  pressed_row.reset();
  filled.clear();
  for (auto& [uid, known] : lines) {
    known.in_view = known.current = false;
    known.earlier = true;
  }
}

}  // namespace tapsight
