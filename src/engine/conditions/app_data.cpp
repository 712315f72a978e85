#include "engine/conditions/app_data.hpp"

#include "engine/conditions/undo_file.hpp"

namespace tapsight {
namespace {

constexpr const char* k_restore_undo = "restore";

Result<> roll_back_restore(Session& session, StateControl& device, const std::string& app) {
  session.note_change();
  TRY(device.roll_back_data(app));
  remove_undo_file(session, k_restore_undo);
  return {};
}

}  // namespace

Result<> replace_app_data(Session& session, StateControl& device, const std::string& app, const Path& checkpoint) {
  TRY(write_undo_file(session, k_restore_undo, {{"app", app}}));
  Result<> loaded = device.load_data(app, checkpoint, session.cancel());
  if (loaded) {
    remove_undo_file(session, k_restore_undo);
  } else if (!roll_back_restore(session, device, app)) {
    loaded.error().message += "; if the app's data was left half replaced, the next command puts the old data back";
  } else if (loaded.error().code != Code::outcome_unknown) {
    loaded.error().message += "; the app's data is as it was";
  }
  return loaded;
}

Result<> undo_interrupted_restore(Session& session) {
  auto* device = dynamic_cast<StateControl*>(&session.device());
  const std::optional<Path> file = device == nullptr ? std::nullopt : find_undo_file(session, k_restore_undo);
  if (!file) {
    return {};
  }
  const std::string app = text_at(parse_json(TRY(read_file(*file, size_t{16} << 20U))), "app");
  if (const Result<> undone = roll_back_restore(session, *device, app); !undone) {
    return fail(undone.error().code,
                "an interrupted checkpoint restore could not be rolled back: " + undone.error().message,
                "try again; to go on with the app's data as it is, delete " + display_path(*file));
  }
  session.memory().journal.notify(
      {Notice::Kind::device, "a checkpoint restore was interrupted; unless it had finished, the app has its old data"});
  return {};
}

}  // namespace tapsight
