#include <re2/re2.h>
#include <unistd.h>

#include "base/os/state_folders.hpp"
#include "base/text.hpp"
#include "engine/conditions/app_data.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

constexpr int k_checkpoint_version = 1;
constexpr const char* k_checkpoint_name_pattern = R"(\w[\w.-]{0,63})";

Result<Path> checkpoint_store() {
  const Path state = lasting_state_folder();
  if (state.empty()) {
    return fail(Code::usage, "there is no folder for checkpoints", "set HOME or TAPSIGHT_HOME");
  }
  return state / "checkpoints";
}

/// Where a checkpoint waits while a newer one takes its name.
Path replaced_checkpoint(const Path& folder) {
  return folder.parent_path() / fmt::format(".{}-old", folder.filename().string());
}

/// Undoes a `save` that did not get as far as putting the new checkpoint in place.
void put_back_replaced_checkpoint(const Path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder, ignored)) {
    std::filesystem::rename(replaced_checkpoint(folder), folder, ignored);
  }
}

/// Takes the NAME word from the arguments, and returns that checkpoint's folder.
Result<Path> take_checkpoint_folder(Arguments& arguments) {
  const std::string name = TRY(arguments.require_word("a NAME"));
  if (!RE2::FullMatch(name, k_checkpoint_name_pattern)) {
    return arguments.misuse("a checkpoint's name has up to 64 letters, digits, dots, dashes and underscores");
  }
  Path folder = TRY(checkpoint_store()) / name;
  put_back_replaced_checkpoint(folder);
  return folder;
}

Result<Json> read_checkpoint(const Path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder, ignored)) {
    return fail(Code::not_found, "there is no checkpoint " + folder.filename().string(), "tapsight checkpoint list");
  }
  Json manifest = parse_json(TRY(read_text_file(folder / "checkpoint.json", size_t{1} << 20U)));
  if (member(manifest, "version") != k_checkpoint_version) {
    return fail(Code::bad_input, display_path(folder) + " is damaged, or from a newer tapsight", "save it again");
  }
  return manifest;
}

Result<StateControl*> state_control(Session& session) {
  return ability<StateControl>(session.device(), "keep an app's data", "use a simulator, adb or the built-in browser");
}

/// An earlier checkpoint of that name stays until the new one is complete.
Result<SavedData> write_checkpoint(StateControl& device, const std::string& app, const Path& folder,
                                   const Cancel& cancel) {
  std::error_code error;
  std::filesystem::create_directories(folder.parent_path().parent_path(), error);
  TRY(ensure_private_directory(folder.parent_path(), geteuid(), 077));
  const Path temporary = folder.parent_path() / fmt::format(".{}-new", getpid());
  const Path old = replaced_checkpoint(folder);
  remove_path(temporary);
  TRY(ensure_private_directory(temporary, geteuid(), 077));
  Result<SavedData> saved = device.save_data(app, temporary, cancel);
  Result<> written = saved.and_then([&](const SavedData& data) {
    const Json manifest = {{"version", k_checkpoint_version}, {"platform", device.data_platform()}, {"app", data.app}};
    return write_file(temporary / "checkpoint.json", json_line(manifest));
  });
  if (written) {
    remove_path(old);
    std::filesystem::rename(folder, old, error);
    std::filesystem::rename(temporary, folder, error);
    written = error ? fail_errno("write " + display_path(folder), error.value()) : written;
    put_back_replaced_checkpoint(folder);
  }
  remove_path(temporary);
  TRY(std::move(written));
  remove_path(old);
  return saved;
}

Result<Reply> save_checkpoint(Session& session, const Path& folder, const std::string& app) {
  session.effects().recorded_words = {folder.filename().string()};
  const SavedData saved = TRY(write_checkpoint(*TRY(state_control(session)), app, folder, session.cancel()));
  return Reply{
      fmt::format("saved {}: {}\nit cannot hold {}", folder.filename().string(), saved.contents, saved.left_out),
      {{"path", folder}, {"leftOut", saved.left_out}}};
}

/// Saves the data that restoring `checkpoint` is about to replace. Each app on each device has a first backup, which
/// is most likely the user's own data and stays until it is deleted, and a latest one.
Result<Reply> back_up_app(Session& session, StateControl& device, const std::string& app, const Path& checkpoint) {
  std::string name = fmt::format("before-restore-{:06x}", hash_text(device.lasting_id() + " " + app) & 0xFFFFFFU);
  put_back_replaced_checkpoint(checkpoint.parent_path() / name);
  if (std::error_code ignored; std::filesystem::exists(checkpoint.parent_path() / name, ignored)) {
    name += "-latest";
  }
  if (checkpoint.filename() == name) {
    name += "-undone";
  }
  if (auto* apps = dynamic_cast<Apps*>(&session.device())) {  // A running app may write while its files are copied.
    std::ignore = apps->change_app({AppChange::Kind::stop, app}, session.cancel());
    session.note_change();
  }
  const Path folder = checkpoint.parent_path() / name;
  put_back_replaced_checkpoint(folder);
  if (const Result<SavedData> saved = write_checkpoint(device, app, folder, session.cancel()); !saved) {
    return fail(saved.error().code,
                "the app's data could not be backed up, so it was not replaced: " + saved.error().message,
                "to replace it anyway, add --no-backup");
  }
  return Reply{"the replaced data is in the checkpoint " + name, {{"backup", name}}};
}

Result<Reply> restore_checkpoint(Session& session, const Path& folder, bool wants_backup) {
  session.effects().recorded_words = {folder.filename().string()};
  StateControl& device = *TRY(state_control(session));
  const Json manifest = TRY(read_checkpoint(folder));
  if (text_at(manifest, "platform") != device.data_platform()) {
    return fail(Code::unsupported, "that checkpoint was saved on " + escape(text_at(manifest, "platform")),
                "save one on this platform, or choose another --device");
  }
  const std::string app = text_at(manifest, "app");
  Reply reply;
  if (wants_backup &&
      !device.lasting_id().empty()) {  // A built-in device holds nothing that was there before tapsight.
    reply = TRY(back_up_app(session, device, app, folder));
  }
  TRY(replace_app_data(session, device, app, folder));
  TRY(session.open(app));
  return reply;
}

/// The daemon may have another HOME than its caller, so it is sent the checkpoint's folder in place of the name.
Result<Reply> run_with_folder(Arguments& arguments, Host& host) {
  const Path folder = TRY(take_checkpoint_folder(arguments));
  arguments.words.insert(arguments.words.begin(), folder.string());
  return host.on_device(arguments);
}

Result<Work> plan_checkpoint_save(Arguments& arguments) {
  const Path folder = TRY(arguments.require_word("a NAME"));
  return [folder, app = arguments.text("--app")](Session& session) { return save_checkpoint(session, folder, app); };
}

Result<Work> plan_checkpoint_restore(Arguments& arguments) {
  const Path folder = TRY(arguments.require_word("a NAME"));
  return action(arguments, [folder, wants_backup = !arguments.has("--no-backup")](Session& session) {
    return restore_checkpoint(session, folder, wants_backup);
  });
}

Result<Reply> list_checkpoints(Arguments& arguments, Host& /*host*/) {
  TRY(arguments.expect_no_words());
  std::set<Path> folders;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(TRY(checkpoint_store()), ignored)) {
    if (RE2::FullMatch(entry.path().filename().string(), k_checkpoint_name_pattern)) {
      folders.insert(entry.path());
    }
  }
  Json listed = Json::array();
  std::vector<std::string> lines;
  for (const Path& folder : folders) {
    const Json manifest = read_checkpoint(folder).value_or(Json{{"platform", "damaged"}});
    std::string app = text_at(manifest, "app");
    RE2::Replace(&app, R"(^(\w+://)(?:[^/@]*@)?([^/?#]*).*)", R"(\1\2)");  // The rest of an address may hold a token.
    listed.push_back({{"name", folder.filename()}, {"platform", text_at(manifest, "platform")}, {"app", app}});
    lines.push_back(escape(
        normalize_space(fmt::format("{} {} {}", folder.filename().string(), text_at(manifest, "platform"), app))));
  }
  return Reply{lines.empty() ? "there are no checkpoints" : join(lines, "\n"), {{"checkpoints", listed}}};
}

Result<Reply> delete_checkpoint(Arguments& arguments, Host& /*host*/) {
  const Path folder = TRY(take_checkpoint_folder(arguments));
  TRY(arguments.expect_no_words());
  remove_path(replaced_checkpoint(folder));
  std::error_code error;
  if (std::filesystem::remove_all(folder, error) == 0) {
    return fail(Code::not_found, "there is no checkpoint " + folder.filename().string(), "tapsight checkpoint list");
  }
  return error ? fail_errno("remove " + display_path(folder), error.value())
               : Result<Reply>(Reply{"deleted " + folder.filename().string()});
}

const RegisterVerb checkpoint_verb([] {
  return Verb{
      .name = "checkpoint",
      .family = Family::app,
      .summary = "Keep an app's data, such as a login, and start from it later",
      .details =
          "It keeps a site's cookies, storage and IndexedDB, a debuggable Android app's files, or a simulator app's\n"
          "container. Only you can read it. To start with no data, use open --fresh.",
      .examples = {"checkpoint save signed-in", "checkpoint restore signed-in"},
      .subverbs = {{.name = "save",
                    .words = {{"NAME"}},
                    .summary = "Keep the data of the app in front",
                    .options = {{"--app", "APP", "Keep this native app's data instead"}},
                    .traits = {Trait::recorded},
                    .plan = plan_checkpoint_save,
                    .run_in_client = run_with_folder},
                   {.name = "restore",
                    .words = {{"NAME"}},
                    .summary = "Replace the app's data with the checkpoint, open the app, and print its outline",
                    .options = joined(
                        {{{"--no-backup", "", "Do not first save a phone's or a simulator's data as a checkpoint"}},
                         answer_options()}),
                    .traits = {Trait::recorded, Trait::opens_app, Trait::starts_device},
                    .plan = plan_checkpoint_restore,
                    .run_in_client = run_with_folder},
                   {.name = "list", .summary = "List the checkpoints", .run_in_client = list_checkpoints},
                   {.name = "delete",
                    .words = {{"NAME"}},
                    .summary = "Delete a checkpoint",
                    .run_in_client = delete_checkpoint}}};
});

}  // namespace
}  // namespace tapsight
