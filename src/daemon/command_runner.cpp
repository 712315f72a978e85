#include "daemon/command_runner.hpp"

#include "daemon/perform.hpp"
#include "engine/conditions/app_data.hpp"
#include "engine/conditions/changes.hpp"
#include "engine/conditions/exploration.hpp"

namespace tapsight {

CommandRunner::CommandRunner(DeviceFolder folder) : m_folder(std::move(folder)) {}

CommandRunner::~CommandRunner() = default;

Result<> CommandRunner::connect(const DeviceSettings& settings) {
  if (m_state) {
    return {};
  }
  const bool was_in_use = is_in_use(m_folder.id, m_folder.path);
  std::unique_ptr<Device> device = TRY(open_device(m_folder.id, m_folder.path, settings));
  Memory memory = load_memory(m_folder.path);
  if (!was_in_use) {  // The device has started afresh, so what was remembered about its screen is dropped.
    Memory fresh{.secrets = std::move(memory.secrets), .history = std::move(memory.history)};
    fresh.identities.next_ref = memory.identities.next_ref;
    memory = std::move(fresh);
  }
  m_state = std::make_unique<DeviceState>(std::move(device), m_folder.path, std::move(memory));
  const Cancel never_cancelled;
  Session session(*m_state, "", never_cancelled);
  undo_interrupted_changes(session);
  return {};
}

Result<Reply> CommandRunner::run(const Request& request, const Cancel& cancel) {
  Arguments arguments = request.arguments;
  const Work work = TRY(request.procedure ? plan_procedure(*request.procedure, arguments) : plan_verb(arguments));
  if (m_state && !m_state->device().idle(Clock::now(), cancel)) {
    shut_down(Keep::history_and_logins);
  }
  TRY(check_settings(m_folder.id, m_folder.path, request.settings));
  TRY(connect(request.settings));
  Session recovery(*m_state, "", cancel);
  TRY(undo_interrupted_restore(recovery));
  TRY(undo_interrupted_exploration(recovery));
  return catch_exceptions([&] { return perform(arguments, work, *m_state, request.caller, cancel, request.waited); },
                          Sent::unknown);
}

void CommandRunner::idle(const Cancel& wake) {
  if (!m_state) {
    wake.wait_until(after(1s));
  } else if (!m_state->idle(wake)) {
    shut_down(Keep::history_and_logins);
  }
}

bool CommandRunner::must_stay_alive() const {
  return m_state && m_state->must_stay_alive();
}

void CommandRunner::hand_over(Millis max_wait) {
  if (const std::unique_ptr<DeviceState> state = std::move(m_state)) {
    state->abandon_held_finger("another process took over the device");
    state->collect_reports();
    save_memory(m_folder.path, state->memory(), max_wait);
    state->device().hand_over(max_wait);
  }
}

bool CommandRunner::shut_down(Keep keep) {
  if (!connect({})) {
    return false;
  }
  const std::unique_ptr<DeviceState> state = std::move(m_state);
  state->abandon_held_finger("the device was released");
  const Cancel never_cancelled;
  Session session(*state, "", never_cancelled);
  std::ignore = undo_conditions(session, Lifetime::until_reset);  // A later --reset retries any that fail.
  if (keep == Keep::history_and_logins) {
    save_history(m_folder.path, state->memory());
    state->device().suspend();
  } else {
    state->device().shut_down();
  }
  return true;
}

}  // namespace tapsight
