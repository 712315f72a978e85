#include "platforms/ios/ios_device.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "base/text.hpp"
#include "platforms/ios/simctl/state_kit.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {
namespace {

/// A Unix socket's address has room for 103 bytes.
constexpr size_t k_max_socket_folder_length = 85;
constexpr Millis k_kit_timeout = 1500ms;

Path kit_socket(const IosContext& context) {
  return context.sockets / "kit.sock";
}

void add_kit_motion(Reading& reading, const Json& kit) {
  if (std::string target = text_at(kit, "unsettled"); !target.empty()) {
    reading.pending.push_back({Pending::Kind::motion, std::move(target)});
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
  if (folder.native().size() <= k_max_socket_folder_length) {
    return folder;
  }
  const Path links = fmt::format("/tmp/tapsight-links-{}", geteuid());
  TRY(ensure_private_directory(links, geteuid(), 0077));
  const Path link = links / fmt::format("{:016x}", hash_text(folder.native()));
  return symlink(folder.c_str(), link.c_str()) == 0 || errno == EEXIST
             ? Result<Path>(link)
             : fail_errno("make " + display_path(link), errno);
}

Failure not_installed(const std::string& app, const std::vector<std::string>& installed) {
  const std::string suggestion = nearest_word(app, installed);
  return fail(Code::open_failed, quote(cut(app, 100)) + " is not installed",
              suggestion.empty() ? "give a bundle id: tapsight app list --all" : "did you mean " + escape(suggestion));
}

IosDevice::IosDevice(IosContext context)
    : saved(ios_state(context.folder).load()),
      front_app(text_at(saved, "front")),
      crashed_app(text_at(saved, "crashed")),
      m_context(std::move(context)),
      m_kit_app(text_at(saved, "kit")) {}

void IosDevice::save() {
  saved["front"] = front_app;
  saved["crashed"] = crashed_app;
  saved["kit"] = m_kit_app;
  update_saved_state();
  ios_state(m_context.folder).save(saved, m_context.persistent_settings);
}

void IosDevice::mark_lost() {
  m_lost = true;
  ios_state(m_context.folder).remove();
}

bool IosDevice::idle(Instant until, const Cancel& wake) {
  wake.wait_until(until);
  return !m_lost;
}

void IosDevice::shut_down() {
  stop_filming();
  mark_lost();
  if (m_context.sockets != m_context.folder) {
    unlink(m_context.sockets.c_str());
  }
}

void IosDevice::hand_over(Millis /*max_wait*/) {
  stop_filming();
  if (m_lost) {
    shut_down();
  } else {
    save();
  }
}

/// Returns the state kit's response, or null unless its app is in front. A background app would not answer.
Json IosDevice::ask_kit(const Json& request, Millis max_wait, const Cancel& cancel) const {
  return !m_kit_app.empty() && m_kit_app == front_app ? ask_state_kit(kit_socket(m_context), request, max_wait, cancel)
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
  reading.tree.page = front_app;
  return reading;
}

bool IosDevice::detects_idle(const Cancel& cancel) {
  return flag_at(ask_kit({{"do", "state"}}, k_kit_timeout, cancel), "active");
}

Result<Reading> IosDevice::read_when_idle(const ReadRequest& request, bool after_input, Instant deadline,
                                          const Cancel& cancel) {
  const Millis remaining = time_left(deadline);
  const Json settled =
      after_input ? ask_kit({{"do", "settle"}, {"ms", remaining.count()}}, remaining + k_kit_timeout, cancel) : Json();
  Reading reading = TRY(read(request, cancel));
  add_kit_motion(reading, settled);
  // Unless the kit has watched the screen settle, it may have missed motion. The engine must then check its target.
  if (settled.is_null()) {
    reading.pending.push_back({Pending::Kind::looping});
  }
  return reading;
}

Result<> IosDevice::prepare_kit(const Cancel& cancel) {
  TRY(check_kit_can_load(cancel));
  m_kit_variables = TRY(build_state_kit(Xcode(m_context.environment), m_context.folder, kit_socket(m_context), cancel));
  return {};
}

/// Passes each as `-name value`, which iOS also reads as a user default. Like Maestro, it gives a boolean no dash.
void IosDevice::set_launch_arguments(const Json& arguments) {
  for (const auto& [name, value] : arguments.items()) {
    m_next_launch_arguments.push_back(value.is_boolean() || name.starts_with('-') ? name : "-" + name);
    m_next_launch_arguments.push_back(value.is_string() ? as_text(value) : value.dump());
  }
}

Result<> IosDevice::open(const std::string& target, const Cancel& cancel) {
  const Environment variables = std::exchange(m_next_launch_variables, {});
  const std::vector<std::string> arguments = std::exchange(m_next_launch_arguments, {});
  if (target.starts_with("file:")) {
    return local_file_unsupported();
  }
  const bool link = RE2::PartialMatch(target, R"(^[a-zA-Z][\w+.-]*:)");
  if (!link && !RE2::FullMatch(target, R"(\w[\w.-]*)")) {
    return not_installed(target, {});
  }
  TRY(link ? open_url(target, cancel) : launch(target, variables, arguments, cancel));
  crashed_app.clear();
  if (!variables.empty()) {
    m_kit_app = target;
    const auto kit_responds = [&]() -> Result<bool> {
      return ask_state_kit(kit_socket(m_context), {{"do", "state"}}, 5s, cancel).is_object();
    };
    if (!TRY(poll_until(5s, 50ms, cancel, kit_responds))) {
      report(Report::Kind::note, "the state kit does not answer from inside the app");
    }
  }
  save();
  return {};
}

Result<> IosDevice::hold_updates(Millis duration, const Cancel& cancel) {
  const Json kit = ask_kit({{"do", duration > 0ms ? "hold" : "release"}, {"ms", duration.count()}}, 5s, cancel);
  TRY(check_kit_response(kit));
  if (kit.is_null()) {
    return fail(Code::unsupported, "the app runs without the state kit",
                fmt::format("tapsight app launch {} --state", front_app.empty() ? "APP" : shell_quote(front_app)));
  }
  return flag_at(kit, "holds")
             ? Result<>()
             : fail(Code::unsupported, "this app cannot hold its updates", "tapsight help app-protocol");
}

Result<> IosDevice::start_filming(FrameSink sink) {
  m_frame_poller.emplace(TRY(frame_source()), std::move(sink));
  return {};
}

}  // namespace tapsight
