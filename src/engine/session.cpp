#include "engine/session.hpp"

#include "engine/look/film.hpp"
#include "engine/look/settle.hpp"
#include "gesture/paths.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_callers = 16;
constexpr Millis k_wait_before_yield = 250ms;

size_t secret_count(const Secrets& secrets) {
  return secrets.digests.size() + secrets.fields.size();
}

bool may_have_dialog(const Tree& tree) {
  return std::ranges::any_of(tree.nodes, [](const Node& node) { return node.role == Role::dialog || node.solid; });
}

}  // namespace

Session::Session(std::unique_ptr<Device> device, Path folder, Memory memory)
    : m_device(std::move(device)),
      m_folder(std::move(folder)),
      m_memory(std::move(memory)),
      m_saved_secrets(secret_count(m_memory.secrets)) {}

void Session::begin(std::string caller, const Cancel& cancel, Millis waited) {
  m_turn_start = Clock::now();
  m_waited = waited;
  m_yielded = false;
  m_dragged = false;
  m_pressed = false;
  m_question.reset();
  m_caller = std::move(caller);
  m_cancel = &cancel;
  m_starting_point.reset();
  m_facts = {};
  m_sent = Sent::no;
  if (!m_filming && film_is_claimed(m_folder)) {
    std::ignore = film();  // A recording outlives the process that it was started with.
  }
  check_timers();
}

std::vector<Notice> Session::finish(bool deliver_notices) {
  if (const int next = m_memory.identities.next_ref; next != m_saved_next_ref && save_next_ref(m_folder, next)) {
    m_saved_next_ref = next;
  }
  save_new_secrets();
  if (m_first_screen && m_last_screen) {  // The command failed halfway and printed none of its changes.
    m_memory.told.follow(m_caller, *m_first_screen, *m_last_screen, m_facts.aimed_at);
  }
  m_first_screen.reset();
  m_last_screen.reset();
  if (const auto own = m_memory.baselines.find(m_caller); own != m_memory.baselines.end() && m_question) {
    own->second.question = *m_question;
  }
  m_memory.told.forget_unknown(m_memory.identities);
  collect_reports();
  m_acting = false;
  if (!deliver_notices) {
    return {};
  }
  if (m_cancel->raised()) {  // No caller is left to read the notices or to lift the finger.
    abandon_held_finger("its command was cancelled");
    return {};
  }
  return m_memory.journal.take_notices();
}

void Session::save_new_secrets() {
  if (const size_t count = secret_count(m_memory.secrets); std::exchange(m_saved_secrets, count) != count) {
    save_secrets(m_folder, m_memory.secrets);
  }
}

void Session::collect_reports() {
  if (auto* health = dynamic_cast<Health*>(m_device.get())) {
    for (Report& report : health->take_reports()) {
      report.text = m_memory.secrets.redact(report.text);
      if (m_acting || report.kind != Report::Kind::request) {  // A poll that keeps failing is not in every answer.
        m_memory.journal.add(std::move(report));
      }
    }
  }
}

Result<std::optional<ProbeStats>> Session::recover(Tree& tree, const Look& how) {
  auto* tester = dynamic_cast<HitTester*>(m_device.get());
  if (tester == nullptr) {
    return std::nullopt;
  }
  const bool after_input = std::exchange(m_input_since_look, false) || how.after_input;
  const Recheck doubt = how.request.whole                       ? Recheck::all
                        : after_input                           ? Recheck::after_input
                        : how.max_wait == 0ms || how.doubts_all ? Recheck::waiting
                        : how.checks_target                     ? Recheck::none
                                                                : Recheck::little;
  const auto hit_test = [&](Point point) -> Result<std::optional<Node>> {
    return m_cancel->raised() ? fail(Code::cancelled, "cancelled") : tester->hit_test(point, *m_cancel);
  };
  return TRY(m_recovery.recover(tree, hit_test, m_memory.tuning, doubt));
}

Result<View> Session::look(const Look& how) {
  const Settling settling{
      how.request, how.after_input, after(how.max_wait), m_memory.signs, how.doubts_all ? nullptr : &m_seen,
      m_last_input};
  Reading reading =
      TRY(how.max_wait == 0ms ? m_device->read(how.request, *m_cancel) : read_settled(*m_device, settling, *m_cancel));
  const Instant read_at = Clock::now();
  m_memory.signs = signs_in(reading.tree);
  if (dynamic_cast<HitTester*>(m_device.get()) != nullptr) {
    m_seen = {how.max_wait > 0ms && reading.unsettled.empty() ? layout_hash(reading.tree) : 0,
              elements_of(reading.tree)};
  }
  const std::optional<ProbeStats> probed = TRY(recover(reading.tree, how));
  if (reading.cut_short) {
    m_memory.journal.notify(
        {"note",
         "the page is too large to read to its end (60,000 elements, 1,000 levels); web text reaches all of it"});
  }
  m_memory.secrets.redact_tree(reading.tree);
  m_memory.secrets.redact_json(reading.app.values);
  reading.app.fault = m_memory.secrets.redact(reading.app.fault);
  View view{build_screen(std::move(reading.tree)),
            std::move(reading.unsettled),
            reading.has_looping_animation,
            std::move(reading.app),
            probed,
            reading.idle_is_guess,
            std::move(reading.later),
            reading.later_may_be_noop,
            read_at};
  m_memory.identities.identify(view.screen);
  m_screen = view.screen.tree.screen;
  if (!m_starting_point) {
    m_starting_point = {remember_shown(view.screen), view.app.values};
    m_first_screen = how.request.whole ? std::nullopt : std::optional(view.screen);
  }
  m_last_screen = m_pressed ? std::optional(view.screen) : std::nullopt;
  m_question = may_have_dialog(view.screen.tree) ? Meanings(view.screen).open_question() : Phrases();
  return view;
}

Result<bool> Session::confirm(const View& view, const Entry& entry) {
  auto* tester = dynamic_cast<HitTester*>(m_device.get());
  if (tester == nullptr || m_memory.tuning.max_probes == 0 || !view.screen.place(entry).is_clear()) {
    return true;
  }
  return is_still_there(*tester, view.screen.node(entry), entry.tap, *m_cancel);
}

const Baseline* Session::baseline() const {
  const auto found = m_memory.baselines.find(m_caller);
  return found == m_memory.baselines.end() ? nullptr : &found->second;
}

void Session::mark_shown(const View& view) {
  auto& baselines = m_memory.baselines;
  baselines[m_caller] = {remember_shown(view.screen), view.app.values, m_memory.identities.reads};
  if (baselines.size() > k_most_callers) {
    baselines.erase(std::ranges::min_element(baselines, {}, [](const auto& one) { return one.second.read; }));
  }
  m_memory.told.record_visible(m_caller, view.screen);
  m_last_screen.reset();
  collect_reports();
  m_memory.journal.drop_toasts_on(view.screen);
}

void Session::mark_changes_known(const View& view) {
  if (m_first_screen) {
    m_memory.told.follow(m_caller, *m_first_screen, view.screen, m_facts.aimed_at);
  }
  m_last_screen.reset();
}

void Session::record_shown(const Screen& screen, std::span<Entry> entries) {
  const Meanings meanings(screen);
  for (Entry& entry : entries) {
    m_memory.identities.number(screen, entry);
    m_memory.told.record_line(m_caller, entry.uid, meanings.of(entry));
  }
}

void Session::record_all_shown(const Screen& screen) {
  const Meanings meanings(screen);
  for (const Entry& entry : screen.entries) {
    m_memory.told.record_shown(m_caller, entry.uid, meanings.of(entry));
  }
}

void Session::note_change() {
  m_input_since_look = true;
  m_last_input = Clock::now();
  m_seen.idle_layout = 0;
}

Result<> Session::send(const std::function<Result<>()>& send) {
  if (m_cancel->raised()) {
    return fail(Code::cancelled, "cancelled");
  }
  save_new_secrets();
  m_question = Phrases();
  m_acting = true;
  Result<> result = send();
  note_change();
  m_sent = std::max(m_sent, result ? Sent::yes : result.error().sent);
  return result;
}

Result<> Session::touch(const TouchPath& path, Millis expiry) {
  if (const std::optional<Point> outside = first_point_outside(path, m_screen)) {
    return fail(Code::usage,
                fmt::format("{},{} is outside the {}x{} screen", rounded(outside->x), rounded(outside->y),
                            rounded(m_screen.width), rounded(m_screen.height)),
                "keep every finger on the screen; coordinates are in the outline's units, or device pixels with px");
  }
  if (path.lands) {
    abandon_held_finger("another touch began");
  }
  m_held_finger.reset();
  (path.strokes[0].front().point == path.strokes[0].back().point ? m_pressed : m_dragged) = true;
  if (Result<> played = send([&] { return m_device->touch(path, *m_cancel); }); !played) {
    if (!path.lands || !path.lifts) {  // The finger was down already, or was meant to stay so.
      m_device->abandon_touch();
    }
    return played;
  }
  if (!path.lifts) {
    m_held_finger = path.strokes[0].back().point;
    m_hold_ends = after(expiry);
  }
  return {};
}

Result<> Session::type(std::string_view text) {
  m_pressed = true;
  return send([&] { return m_device->type(text, *m_cancel); });
}

Result<> Session::paste(std::string_view text) {
  Clipboard& clipboard = *TRY(ability<Clipboard>(*m_device, "paste", "tapsight type TEXT"));
  return send([&] { return clipboard.paste(text, *m_cancel); });
}

Result<> Session::press(Key key) {
  return send([&] { return m_device->press(key, *m_cancel); });
}

Result<> Session::open(const std::string& what) {
  Opener& opener = *TRY(ability<Opener>(*m_device, "open anything", "open it on the device itself"));
  abandon_held_finger("another screen was opened");
  m_memory.baselines.erase(m_caller);
  m_memory.signs = {.opened = true};
  collect_reports();
  m_memory.journal.restart_log();
  return send([&] { return opener.open(what, *m_cancel); });
}

void Session::abandon_held_finger(std::string why) {
  if (std::exchange(m_held_finger, std::nullopt)) {
    m_device->abandon_touch();
    m_memory.journal.notify({"touch", "the held finger was taken away: " + std::move(why)});
  }
}

void Session::check_timers() {
  if (m_held_finger && passed(m_hold_ends)) {
    abandon_held_finger("its --expire time ran out");
  }
  if (m_filming && !film_is_claimed(m_folder)) {
    stop_film(*m_device, m_folder);
    m_filming = false;
  }
}

Result<> Session::pause(Millis duration) {
  m_device->idle(after(duration), *m_cancel);
  check_timers();
  return m_cancel->raised() ? fail(Code::cancelled, "cancelled") : Result<>();
}

Result<> Session::pause_or_yield(Millis duration) {
  m_yielded = m_sent == Sent::no && passed(m_turn_start + k_wait_before_yield);
  return m_yielded ? fail(Code::cancelled, "it is another caller's turn") : pause(duration);
}

bool Session::idle(const Cancel& wake) {
  const bool there = m_device->idle(after(must_stay_alive() ? 50ms : 1000ms), wake);
  check_timers();
  collect_reports();
  return there;
}

Result<> Session::film() {
  if (!m_filming) {
    TRY(start_film(*m_device, m_folder, *m_cancel));
    m_filming = true;
  }
  return {};
}

}  // namespace tapsight
