#include "platforms/ios/ios_device.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "base/text.hpp"
#include "platforms/ios/simctl/state_kit.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {
namespace {

/// A Unix socket's address has room for 103 bytes.
constexpr size_t k_longest_socket_folder = 85;
constexpr Millis k_kit_timeout = 1500ms;

Path kit_socket(const IosContext& place) {
  return place.sockets / "kit.sock";
}

void add_kit_motion(Reading& reading, const Json& kit) {
  if (std::string what = text_at(kit, "unsettled"); !what.empty()) {
    reading.pending.push_back({Pending::Kind::motion, std::move(what)});
  }
}

}  // namespace

bool is_simulator_id(const std::string& id) {
  return id.size() == 36 && RE2::FullMatch(id, "[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}");
}

SavedState ios_state(const Path& folder) {
  return {folder / "ios.json", 1};
}

Result<Path> short_socket_path(const Path& folder) {
  if (folder.native().size() <= k_longest_socket_folder) {
    return folder;
  }
  const Path links = fmt::format("/tmp/tapsight-links-{}", geteuid());
  TRY(ensure_private_directory(links, geteuid(), 0077));
  const Path link = links / fmt::format("{:016x}", hash_text(folder.native()));
  return symlink(folder.c_str(), link.c_str()) == 0 || errno == EEXIST ? Result<Path>(link)
                                                                       : fail_errno("make " + file_label(link), errno);
}

Failure not_installed(const std::string& app, const std::vector<std::string>& installed) {
  const std::string near = nearest_word(app, installed);
  return fail(Code::open_failed, quote(cut(app, 100)) + " is not installed",
              near.empty() ? "give a bundle id: tapsight app list --all" : "did you mean " + escape(near));
}

IosDevice::IosDevice(IosContext place)
    : saved(ios_state(place.folder).load()),
      front(text_at(saved, "front")),
      crashed(text_at(saved, "crashed")),
      m_place(std::move(place)),
      m_kit_app(text_at(saved, "kit")) {}

void IosDevice::save() {
  saved["front"] = front;
  saved["crashed"] = crashed;
  saved["kit"] = m_kit_app;
  gather_state();
  ios_state(m_place.folder).save(saved, m_place.persistent_settings);
}

void IosDevice::report(Report::Kind kind, std::string text) {
  m_reports.push_back(
      {kind, kind == Report::Kind::crash ? Report::Level::error : Report::Level::info, std::move(text)});
}

std::vector<Report> IosDevice::take_reports() {
  return std::exchange(m_reports, {});
}

void IosDevice::lose_device() {
  m_lost = true;
  ios_state(m_place.folder).remove();
}

bool IosDevice::idle(Instant until, const Cancel& wake) {
  wake.wait_until(until);
  return !m_lost;
}

void IosDevice::shut_down() {
  stop_filming();
  lose_device();
  if (m_place.sockets != m_place.folder) {
    unlink(m_place.sockets.c_str());
  }
}

void IosDevice::hand_over(Millis /*max_wait*/) {
  stop_filming();
  m_lost ? shut_down() : save();
}

InputTraits IosDevice::traits() const {
  return k_ios_traits;
}

/// Null unless the app that has the kit is in front. A background app is suspended, and would not answer.
Json IosDevice::ask_kit(const Json& request, Millis max_wait, const Cancel& cancel) const {
  return !m_kit_app.empty() && m_kit_app == front ? ask_state_kit(kit_socket(m_place), request, max_wait, cancel)
                                                  : Json();
}

Result<Reading> IosDevice::read(const ReadRequest& request, const Cancel& cancel) {
  if (!request.css.empty() && !request.css_is_guess) {
    return no_css_on_ios();
  }
  Json application = TRY(read_application(cancel));
  const Json kit = ask_kit({{"do", "state"}}, k_kit_timeout, cancel);
  Reading reading{TRY(tree_from(std::move(application), member(kit, "scrollers"), cancel))};
  reading.app = AppState::from(kit);
  add_kit_motion(reading, kit);
  m_screen = reading.tree.screen;
  m_focus_is_password =
      std::ranges::any_of(reading.tree.nodes, [](const Node& node) { return node.focused && node.password; });
  reading.tree.page = front;
  return reading;
}

bool IosDevice::detects_idle(const Cancel& cancel) {
  return flag_at(ask_kit({{"do", "state"}}, k_kit_timeout, cancel), "active");
}

Result<Reading> IosDevice::read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                          const Cancel& cancel) {
  const Millis left = time_left(deadline);
  const Json settled =
      after_input ? ask_kit({{"do", "settle"}, {"ms", left.count()}}, left + k_kit_timeout, cancel) : Json();
  Reading reading = TRY(read(request, cancel));
  add_kit_motion(reading, settled);
  // A single sample misses motion that has no animation object, so the engine must check that its target is still.
  if (settled.is_null()) {
    reading.pending.push_back({Pending::Kind::looping});
  }
  return reading;
}

Result<> IosDevice::prepare_kit(const Cancel& cancel) {
  TRY(check_kit_can_load(cancel));
  m_kit_variables = TRY(build_state_kit(Xcode(m_place.environment), m_place.folder, kit_socket(m_place), cancel));
  return {};
}

/// `-name value` also sets a user default. A boolean has no dash, as Maestro passes it.
void IosDevice::pass_on_open(const Json& arguments) {
  for (const auto& [name, value] : arguments.items()) {
    m_next_arguments.push_back(value.is_boolean() || name.starts_with('-') ? name : "-" + name);
    m_next_arguments.push_back(value.is_string() ? as_text(value) : value.dump());
  }
}

Result<> IosDevice::open(const std::string& what, const Cancel& cancel) {
  const Environment variables = std::exchange(m_next_variables, {});
  const std::vector<std::string> arguments = std::exchange(m_next_arguments, {});
  if (what.starts_with("file:")) {
    return fail(Code::unsupported, "the device cannot see this machine's files", "serve it, or add --device web");
  }
  const bool link = RE2::PartialMatch(what, R"(^[a-zA-Z][\w+.-]*:)");
  if (!link && !RE2::FullMatch(what, R"(\w[\w.-]*)")) {
    return not_installed(what, {});
  }
  TRY(link ? open_url(what, cancel) : launch(what, variables, arguments, cancel));
  crashed.clear();
  if (!variables.empty()) {
    m_kit_app = what;
    for (const Instant deadline = after(5s);
         !ask_state_kit(kit_socket(m_place), {{"do", "state"}}, 5s, cancel).is_object();) {
      if (passed(deadline) || !cancel.wait_until(after(50ms))) {
        report(Report::Kind::note, "the state kit does not answer from inside the app");
        break;
      }
    }
  }
  save();
  return {};
}

Result<> IosDevice::hold_updates(Millis duration, const Cancel& cancel) {
  const Json kit = ask_kit({{"do", duration > 0ms ? "hold" : "release"}, {"ms", duration.count()}}, 5s, cancel);
  if (const std::string fault = text_at(kit, "fault"); !fault.empty()) {
    return fail(Code::app_crashed, "the app's kit failed with " + quote(cut(fault, 200)), "tapsight logs");
  }
  if (kit.is_null()) {
    return fail(Code::unsupported, "the app runs without the state kit",
                fmt::format("tapsight app launch {} --state", front.empty() ? "APP" : shell_word(front)));
  }
  return flag_at(kit, "holds")
             ? Result<>()
             : fail(Code::unsupported, "this app cannot hold its updates", "tapsight help app-protocol");
}

Result<> IosDevice::start_filming(FrameSink sink) {
  m_filming.emplace(TRY(frame_source()), std::move(sink));
  return {};
}

void IosDevice::stop_filming() {
  m_filming.reset();
}

}  // namespace tapsight
