#include "engine/device_state.hpp"

#include "engine/look/screencast.hpp"
#include "engine/look/settle.hpp"
#include "engine/memory/secret_store.hpp"

namespace tapsight {
namespace {

Recheck recheck_for(const LookOptions& options, bool after_input) {
  if (options.request.whole) {
    return Recheck::all;
  }
  if (after_input) {
    return Recheck::after_input;
  }
  if (options.max_wait == 0ms || options.ignore_cache) {
    return Recheck::waiting;
  }
  return options.confirms_target ? Recheck::none : Recheck::sample;
}

}  // namespace

DeviceState::DeviceState(std::unique_ptr<Device> device, Path folder, Memory memory)
    : m_device(std::move(device)),
      m_folder(std::move(folder)),
      m_memory(std::move(memory)),
      m_saved_secrets_revision(m_memory.secrets.revision()) {}

Result<std::optional<ProbeStats>> DeviceState::recover(Tree& tree, const LookOptions& options, const Cancel& cancel) {
  auto* tester = dynamic_cast<HitTester*>(m_device.get());
  if (tester == nullptr) {
    return std::nullopt;
  }
  const Recheck recheck = recheck_for(options, m_input_since_look || options.after_input);
  m_input_since_look = false;
  const auto hit_test = [&](Point point) -> Result<std::optional<Node>> {
    return cancel.raised() ? fail(Code::cancelled, "cancelled") : tester->hit_test(point, cancel);
  };
  return TRY(m_recovery.recover(tree, hit_test, m_memory.tuning, recheck));
}

/// Assigns uids and refs from a copy with secrets masked, because a saved fingerprint could give a short secret away.
void DeviceState::identify(Screen& screen) {
  std::optional<Screen> masked = m_memory.secrets.masked_copy(screen);
  m_memory.identities.identify(masked ? *masked : screen);
  for (size_t i = 0; masked && i < screen.entries.size(); ++i) {
    screen.entries[i].uid = masked->entries[i].uid;
    screen.entries[i].ref = masked->entries[i].ref;
  }
}

Result<View> DeviceState::look(const LookOptions& options, const Shown* before_input, const Cancel& cancel) {
  const SettleOptions settle_options{.look = options,
                                     .deadline = after(options.max_wait),
                                     .before = m_memory.signs,
                                     .before_input = before_input,
                                     .seen = options.ignore_cache ? nullptr : &m_seen,
                                     .last_input = m_last_input};
  Settled settled = TRY(read_settled(*m_device, settle_options, cancel));
  Reading& reading = settled.reading;
  const Instant read_at = Clock::now();
  m_memory.signs = find_busy_signs(reading.tree);
  if (dynamic_cast<HitTester*>(m_device.get()) != nullptr) {
    m_seen = {options.max_wait > 0ms && settled.unsettled.empty() ? layout_hash(reading.tree) : 0,
              element_hashes(reading.tree)};
  }
  const std::optional<ProbeStats> probed = TRY(recover(reading.tree, options, cancel));
  if (reading.cut_short) {
    m_memory.journal.notify(
        {Notice::Kind::note,
         "the page is too large to read to its end (60,000 elements, 1,000 levels); web text reaches all of it"});
  }
  m_memory.secrets.track_password_fields(reading.tree);
  for (Node& node : reading.tree.nodes) {
    // A secret in another case would not be recognised, and so would not be masked.
    if (!node.drawn_label.empty() && m_memory.secrets.redact(node.label) != node.label) {
      node.drawn_label.clear();
    }
  }
  View view{.screen = build_screen(std::move(reading.tree)),
            .unsettled = std::move(settled.unsettled),
            .pending = std::move(reading.pending),
            .brief_texts = std::move(reading.brief_texts),
            .restyled = reading.restyled,
            .missed_tap = std::move(reading.missed_tap),
            .app = std::move(reading.app),
            .probed = probed,
            .read_at = read_at};
  identify(view.screen);
  m_bounds = view.screen.tree.screen;
  return view;
}

void DeviceState::note_change() {
  m_input_since_look = true;
  m_last_input = Clock::now();
  m_seen.idle_layout = 0;
}

void DeviceState::hold_finger(std::optional<Point> point, Millis expiry) {
  m_held_finger = point;
  m_hold_deadline = after(expiry);
}

void DeviceState::abandon_held_finger(std::string why) {
  if (m_held_finger) {
    m_held_finger.reset();
    m_device->abandon_touch();
    m_memory.journal.notify({Notice::Kind::touch, "the held finger was taken away: " + std::move(why)});
  }
}

Result<> DeviceState::ensure_screencast(const Cancel& cancel) {
  if (!m_has_screencast) {
    TRY(start_screencast(*m_device, m_folder, m_film, cancel));
    m_has_screencast = true;
  }
  return {};
}

void DeviceState::check_timers() {
  if (m_held_finger && passed(m_hold_deadline)) {
    abandon_held_finger("its --expire time ran out");
  }
  if (m_has_screencast && !has_screencast_viewer(m_folder)) {
    stop_screencast(*m_device, m_folder);
    m_has_screencast = false;
  }
}

bool DeviceState::idle(const Cancel& wake) {
  const bool is_connected = m_device->idle(after(must_stay_alive() ? 50ms : 1000ms), wake);
  check_timers();
  collect_reports();
  return is_connected;
}

void DeviceState::collect_reports(bool with_requests) {
  if (auto* services = dynamic_cast<SystemServices*>(m_device.get())) {
    for (Report& report : services->take_reports()) {
      if (report.kind == Report::Kind::crash) {
        m_memory.identities.forget_dialogs();
      }
      if (with_requests || report.kind != Report::Kind::request) {
        m_memory.journal.add(std::move(report));
      }
    }
  }
}

void DeviceState::save_essentials() {
  if (const int next = m_memory.identities.next_ref; next != m_saved_next_ref && save_next_ref(m_folder, next)) {
    m_saved_next_ref = next;
  }
  if (const size_t revision = m_memory.secrets.revision(); revision != m_saved_secrets_revision) {
    m_saved_secrets_revision = revision;
    save_secrets(m_folder, m_memory.secrets);
  }
}

}  // namespace tapsight
