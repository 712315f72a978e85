#include "engine/session.hpp"

#include "base/text.hpp"
#include "engine/look/dev_overlays.hpp"
#include "engine/look/screencast.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_callers = 16;
constexpr Millis k_wait_before_yield = 250ms;

/// `receiver` is an element's tag, followed by its text if it has any.
Failure missed_tap_error(const std::string& receiver) {
  const size_t tag_end = std::min(receiver.find(' '), receiver.size());
  const std::string text = normalize_space(receiver.substr(tag_end));
  return fail(Code::moving,
              fmt::format("the page changed under the finger, so a <{}>{} got a tap that was meant for the target",
                          escape(cut(receiver.substr(0, tag_end), 40)), text.empty() ? "" : " " + quote(cut(text, 60))),
              "check what that did before you run the command again");
}

}  // namespace

Session::Session(DeviceState& state, std::string caller, const Cancel& cancel, Millis waited)
    : m_state(state),
      m_caller(std::move(caller)),
      m_cancel(cancel),
      m_waited(waited),
      m_first_log_line(state.memory().journal.written) {
  if (has_screencast_viewer(folder())) {
    std::ignore = ensure_screencast();  // A screencast continues when a new daemon takes over.
  }
  m_state.check_timers();
}

std::vector<Notice> Session::finish(bool deliver_notices) {
  m_state.save_essentials();
  if (auto* clipboard = dynamic_cast<SystemServices*>(&device()); clipboard != nullptr && m_effects.typed_secret) {
    clipboard->clear_clipboard();
  }
  if (m_unprinted_screen && !m_before.lines.empty()) {  // The command failed halfway and printed none of its changes.
    edit_record().follow({&m_before, true, m_effects.aimed_at}, *m_unprinted_screen, memory().secrets);
  }
  if (m_pressed && !m_effects.has_checked_widgets && !record().filled.empty()) {
    edit_record().filled.clear();  // The press may have changed any field.
  }
  forget_unknown_lines(memory());
  collect_reports();
  if (m_effects.typed_secret) {
    memory().journal.mask_prefixes(memory().secrets.latest(), m_first_log_line);
  }
  if (!deliver_notices) {
    return {};
  }
  if (m_cancel.raised()) {  // No caller is left to read the notices or to lift the finger.
    abandon_held_finger("its command was cancelled");
    return {};
  }
  return memory().journal.take_notices();
}

Result<View> Session::look(const LookOptions& options) {
  const bool has_baseline_before_input = m_has_begun_input && m_starting_point && !m_before.lines.empty();
  View view = TRY(m_state.look(options, has_baseline_before_input ? &m_starting_point->shown : nullptr, m_cancel));
  if (const Entry* field = m_effects.proven_focus == 0 ? nullptr : view.screen.entry_with_uid(m_effects.proven_focus);
      field != nullptr && focused_field(view.screen) == nullptr) {
    view.screen.tree.nodes[field->node].focused = true;
  }
  if (!m_starting_point) {
    m_starting_point = {make_shown(view.screen), view.app.values};
  }
  if (m_pressed) {
    m_unprinted_screen = view.screen;
  } else {
    m_before.add(view.screen);
  }
  if (!view.missed_tap.empty() && m_pressed && !m_effects.aimed_at.empty()) {
    return missed_tap_error(view.missed_tap);
  }
  return view;
}

Result<bool> Session::confirm(const View& view, const Entry& entry) {
  auto* tester = dynamic_cast<HitTester*>(&device());
  if (tester == nullptr || memory().tuning.max_probes == 0 || !view.screen.place(entry).is_hittable()) {
    return true;
  }
  return is_still_there(*tester, view.screen.node(entry), entry.tap, m_cancel);
}

const Record& Session::record() const {
  static const Record empty;
  const auto found = memory().records.find(m_caller);
  return found == memory().records.end() ? empty : found->second;
}

Record& Session::edit_record() {
  auto& records = memory().records;
  records[m_caller].last_use = memory().identities.reads + 1;
  if (records.size() > k_max_callers) {
    records.erase(std::ranges::min_element(
        records, {}, [&](const auto& one) { return std::pair(one.first == m_caller, one.second.last_use); }));
  }
  return records[m_caller];
}

const Record* Session::record_with(uint64_t uid) const {
  if (record().find(uid) != nullptr) {
    return &record();
  }
  const Record* latest = nullptr;
  for (const auto& [caller, other] : memory().records) {
    if (other.find(uid) != nullptr && (latest == nullptr || other.last_use > latest->last_use)) {
      latest = &other;
    }
  }
  return latest;
}

void Session::mark_shown(const View& view, const OutlineOptions& options) {
  collect_reports();
  Record& record = edit_record();
  memory().journal.drop_toasts_on(view.screen, record.baseline ? &record.baseline->shown : nullptr);
  for (DevOverlay& overlay : find_dev_overlays(view.screen)) {
    if (!record.baseline || std::ranges::count(record.baseline->shown.lines, overlay.uid, &ShownLine::uid) == 0) {
      memory().journal.notify({Notice::Kind::note, std::move(overlay.line)});
    }
  }
  record.baseline = {make_shown(view.screen), view.app.values};
  record.add_screen(view.screen, printed_entries(view.screen, options), m_pressed);
  m_unprinted_screen.reset();
}

void Session::mark_changes_known(const View* view) {
  m_unprinted_screen.reset();
  if (view != nullptr && (m_pressed || m_dragged)) {
    const QuietStep step{m_before.lines.empty() ? nullptr : &m_before, m_pressed, m_effects.aimed_at,
                         m_effects.effect == CommandEffects::Effect::set};
    edit_record().follow(step, view->screen, memory().secrets);
  }
}

void Session::mark_result_known(const View& view) {
  if (record().has_quiet_steps) {
    edit_record().follow({.pressed = true}, view.screen, memory().secrets);
  }
}

void Session::record_shown(const Screen& screen, std::span<Entry> entries) {
  std::optional<ContextFinder> contexts;
  for (Entry& entry : entries) {
    memory().identities.assign_ref(screen, entry);
    if (entry.uid != 0) {
      if (!contexts) {
        contexts.emplace(screen);
      }
      edit_record().add_line(screen, entry, *contexts);
    }
  }
}

void Session::note_change() {
  m_pressed = true;
  m_state.note_change();
}

Result<> Session::deliver(const std::function<Result<>()>& send) {
  if (m_cancel.raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  m_state.save_essentials();
  m_has_begun_input = true;
  if (m_pressed) {  // A drag moves neither the focus nor the caret.
    Record& record = edit_record();
    record.focus.reset();
    record.tapped_field = 0;
  }
  m_state.film().note_input();
  Result<> result = send();
  m_state.note_change();
  m_sent = std::max(m_sent, result ? Sent::yes : result.error().sent);
  return result;
}

Result<> Session::send(const std::function<Result<>()>& send) {
  m_pressed = true;
  return deliver(send);
}

Result<> Session::touch(TouchPath path, Millis expiry) {
  path.is_aimed = !m_effects.aimed_at.empty();
  m_effects.proven_focus = 0;
  const Rect& bounds = m_state.bounds();
  if (const std::optional<Point> outside = first_point_outside(path, bounds)) {
    return fail(Code::usage,
                fmt::format("{},{} is outside the {}x{} screen", rounded(outside->x), rounded(outside->y),
                            rounded(bounds.width), rounded(bounds.height)),
                "keep every finger on the screen; coordinates are in the outline's units, or device pixels with px");
  }
  if (path.lands) {
    abandon_held_finger("another touch began");
  }
  m_state.hold_finger(std::nullopt, 0ms);
  if (path.strokes[0].front().point == path.strokes[0].back().point) {
    m_pressed = true;
  } else {
    m_dragged = true;
  }
  if (Result<> played = deliver([&] { return device().touch(path, m_cancel); }); !played) {
    if (!path.lands || !path.lifts) {  // A held finger must not stay down after a failure.
      device().abandon_touch();
    }
    return played;
  }
  if (!path.lifts) {
    m_state.hold_finger(path.strokes[0].back().point, expiry);
  }
  return {};
}

Result<> Session::type(std::string_view text) {
  if (text.find('\t') != std::string_view::npos) {
    m_effects.proven_focus = 0;
  }
  return send([&] { return device().type(text, m_cancel); });
}

Result<> Session::paste(std::string_view text) {
  SystemServices& clipboard = *TRY(ability<SystemServices>(device(), "paste", "tapsight type TEXT"));
  return send([&] { return clipboard.paste(text, m_cancel); });
}

Result<> Session::press(Key key) {
  if (key == Key::enter || key == Key::tab) {
    m_effects.proven_focus = 0;
  }
  return send([&] { return device().press(key, m_cancel); });
}

Result<> Session::open(const std::string& what) {
  SystemServices& opener = *TRY(ability<SystemServices>(device(), "open anything", "open it on the device itself"));
  abandon_held_finger("another screen was opened");
  edit_record().leave_screen();
  m_before = {};
  memory().identities.forget_dialogs();
  memory().signs = {.opened = true};
  collect_reports();
  memory().journal.restart_log();
  return send([&] { return opener.open(what, m_cancel); });
}

Result<> Session::pause(Millis duration) {
  device().idle(after(duration), m_cancel);
  m_state.check_timers();
  if (m_cancel.raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  return {};
}

Result<> Session::pause_or_yield(Millis duration) {
  m_yielded = m_sent == Sent::no && passed(m_turn_start + k_wait_before_yield);
  return m_yielded ? fail(Code::cancelled, "it is another caller's turn") : pause(duration);
}

}  // namespace tapsight
