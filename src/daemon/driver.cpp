#include "daemon/driver.hpp"

#include "daemon/perform.hpp"
#include "engine/conditions/changes.hpp"

namespace tapsight {

Driver::Driver(DeviceFolder folder) : m_folder(std::move(folder)) {}

Driver::~Driver() = default;

Result<> Driver::connect(const DeviceSettings& settings) {
  if (m_session) {
    return {};
  }
  const bool was_in_use = is_in_use(m_folder.id, m_folder.path);
  std::unique_ptr<Device> device = TRY(open_device(m_folder.id, m_folder.path, settings));
  if (!was_in_use) {
    forget_memory(m_folder.path);
  }
  m_session = std::make_unique<Session>(std::move(device), m_folder.path, load_memory(m_folder.path));
  undo_interrupted_changes(*m_session);
  return {};
}

Result<Reply> Driver::run(const Request& request, const Cancel& cancel) {
  const Work work = TRY(plan_verb(request.arguments));
  if (m_session && !m_session->device().idle(Clock::now(), cancel)) {
    shut_down();
  }
  TRY(check_settings(m_folder.id, m_folder.path, request.settings));
  TRY(connect(request.settings));
  try {
    return perform(request.arguments, work, *m_session, request.caller, cancel, request.waited);
  } catch (const std::exception& fault) {  // An exception on one unusual screen must not lose the device's state.
    return fail(Code::system_error, fmt::format("internal error: {}", fault.what()), "please report this",
                m_session->sent());
  }
}

void Driver::idle(const Cancel& wake) {
  if (!m_session) {
    wake.wait_until(after(1s));
  } else if (!m_session->idle(wake)) {
    shut_down();
  }
}

bool Driver::must_stay_alive() const {
  return m_session && m_session->must_stay_alive();
}

void Driver::hand_over(Millis max_wait) {
  if (const std::unique_ptr<Session> session = std::move(m_session)) {
    session->abandon_held_finger("another process took over the device");
    session->collect_reports();
    save_memory(m_folder.path, session->memory());
    session->device().hand_over(max_wait);
  }
}

bool Driver::shut_down() {
  if (!connect({})) {
    return false;
  }
  const std::unique_ptr<Session> session = std::move(m_session);
  session->abandon_held_finger("the device was released");
  std::ignore = undo_conditions(*session, Lasting::until_reset);  // What fails stays on record, for a later --reset.
  session->device().shut_down();
  return true;
}

}  // namespace tapsight
