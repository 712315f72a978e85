#include "engine/conditions/exploration.hpp"

#include <unistd.h>

#include "device/request_guard.hpp"
#include "engine/conditions/app_data.hpp"
#include "engine/conditions/undo_file.hpp"

namespace tapsight {
namespace {

constexpr const char* k_exploration_undo = "explore";
constexpr int k_exploration_undo_version = 1;

/// A browser's data ends with its profile, and so must the copy.
Path exploration_data(Session& session) {
  const bool is_browser = dynamic_cast<LocalBrowser*>(&session.device()) != nullptr;
  return (is_browser ? session.folder() / k_profiles_folder : session.folder()) / "explore-data";
}

}  // namespace

Path exploration_lock(const Path& device_folder) {
  return device_folder / "explore.lock";
}

Result<Path> begin_exploration(Session& session, const std::string& app, bool is_page) {
  auto* device = dynamic_cast<StateControl*>(&session.device());
  Path data = exploration_data(session);
  remove_path(data);
  TRY(ensure_private_directory(data, geteuid(), 077));
  const Result<SavedData> saved = device == nullptr ? device_cannot("keep an app's data", "")
                                                    : device->save_data(is_page ? "" : app, data, session.cancel());
  if (!saved) {
    remove_path(data);
    return dynamic_cast<RequestGuard*>(&session.device()) == nullptr ? Result<Path>(Path()) : Failure(saved.error());
  }
  TRY(is_page ? write_file(data / k_keep_sessions_file, "") : Result<>());
  TRY(write_undo_file(session, k_exploration_undo, {{"version", k_exploration_undo_version}, {"app", saved->app}}));
  return data;
}

Result<> end_exploration(Session& session) {
  const std::optional<Path> file = find_undo_file(session, k_exploration_undo);
  if (!file) {
    return {};
  }
  const std::string app = text_at(parse_json(TRY(read_file(*file, size_t{1} << 20U))), "app");
  const Path data = exploration_data(session);
  auto* device = dynamic_cast<StateControl*>(&session.device());
  auto* guard = dynamic_cast<RequestGuard*>(&session.device());
  std::error_code ignored;
  const bool has_data = device != nullptr && std::filesystem::exists(data, ignored);
  if (auto* browser = dynamic_cast<LocalBrowser*>(&session.device()); browser != nullptr && has_data) {
    TRY(browser->close_pages(session.cancel()));  // A page may try its writes again once they are let through.
  } else if (auto* apps = dynamic_cast<Apps*>(&session.device()); apps != nullptr && has_data) {
    TRY(apps->change_app({AppChange::Kind::stop, app}, session.cancel()));
  }
  TRY(guard == nullptr ? Result<>() : guard->guard_requests(std::nullopt, session.cancel()));
  if (has_data) {
    TRY(replace_app_data(session, *device, app, data));
  }
  remove_undo_file(session, k_exploration_undo);
  remove_path(data);
  if (has_data) {
    std::ignore = session.open(app).and_then([&] { return session.look({}); });
  }
  return {};
}

Result<> undo_interrupted_exploration(Session& session) {
  const std::optional<Path> file = find_undo_file(session, k_exploration_undo);
  if (!file || !try_lock_file(exploration_lock(session.folder()))) {
    return {};
  }
  if (const Result<> ended = end_exploration(session); !ended) {
    return fail(ended.error().code,
                "explore was cut off, and the app's data could not be put back: " + ended.error().message,
                "try again; to go on with the data as it is, delete " + display_path(*file));
  }
  session.memory().journal.notify({Notice::Kind::device, "explore was cut off; the app has its old data again"});
  return {};
}

}  // namespace tapsight
