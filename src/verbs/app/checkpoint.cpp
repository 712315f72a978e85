#include <re2/re2.h>
#include <unistd.h>

#include "base/os/process.hpp"
#include "base/text.hpp"
#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

constexpr int k_checkpoint_version = 1;
constexpr const char* k_checkpoint_name = R"(\w[\w.-]{0,63})";

/// Not in the usual state folder, which a restart of this machine empties.
Result<Path> checkpoint_store() {
  const Path own = environment_value("TAPSIGHT_HOME");
  const Path state = environment_value("XDG_STATE_HOME");
  const Path home = environment_value("HOME");
  if (own.empty() && state.empty() && home.empty()) {
    return fail(Code::usage, "there is no folder for checkpoints", "set HOME or TAPSIGHT_HOME");
  }
  return std::filesystem::absolute(!own.empty()     ? own
                                   : !state.empty() ? state / "tapsight"
                                                    : home / ".local/state/tapsight") /
         "checkpoints";
}

Result<std::string> take_checkpoint_name(Arguments& arguments) {
  const std::string name = TRY(arguments.need_word("a NAME"));
  return RE2::FullMatch(name, k_checkpoint_name)
             ? Result<std::string>(name)
             : arguments.misuse("a checkpoint's name has up to 64 letters, digits, dots, dashes and underscores");
}

Result<Json> read_checkpoint(const Path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder, ignored)) {
    return fail(Code::not_found, "there is no checkpoint " + folder.filename().string(), "tapsight checkpoint list");
  }
  Json about = parse_json(TRY(read_text_file(folder / "checkpoint.json", size_t{1} << 20U)));
  if (member(about, "version") != k_checkpoint_version) {
    return fail(Code::bad_input, file_label(folder) + " is damaged, or from a newer tapsight", "save it again");
  }
  return about;
}

Result<AppData*> app_data(Session& session) {
  return ability<AppData>(session.device(), "keep an app's data", "use a simulator, adb or the built-in browser");
}

/// An earlier checkpoint of that name stays until the new one is whole.
Result<Reply> save_checkpoint(Session& session, const Path& folder, const std::string& app) {
  AppData& device = *TRY(app_data(session));
  std::error_code fault;
  std::filesystem::create_directories(folder.parent_path().parent_path(), fault);
  TRY(ensure_private_directory(folder.parent_path(), geteuid(), 077));
  const Path draft = folder.parent_path() / fmt::format(".{}-new", getpid());
  const Path old = folder.parent_path() / fmt::format(".{}-old", getpid());
  remove_path(draft);
  TRY(ensure_private_directory(draft, geteuid(), 077));
  const Result<SavedData> saved = device.save_data(app, draft, session.cancel());
  Result<> written = saved.and_then([&](const SavedData& data) {
    const Json about = {{"version", k_checkpoint_version}, {"platform", device.data_platform()}, {"app", data.app}};
    return write_file(draft / "checkpoint.json", json_line(about));
  });
  if (written) {
    std::filesystem::rename(folder, old, fault);
    std::filesystem::rename(draft, folder, fault);
    written = fault ? fail_errno("write " + file_label(folder), fault.value()) : written;
    std::filesystem::rename(old, folder, fault);  // This fails unless the new one is missing.
  }
  remove_path(draft);
  remove_path(old);
  TRY(std::move(written));
  return Reply{
      fmt::format("saved {}: {}\nit cannot hold {}", folder.filename().string(), saved->contents, saved->left_out),
      {{"path", folder}, {"leftOut", saved->left_out}}};
}

Result<Reply> restore_checkpoint(Session& session, const Path& folder) {
  AppData& device = *TRY(app_data(session));
  const Json about = TRY(read_checkpoint(folder));
  if (text_at(about, "platform") != device.data_platform()) {
    return fail(Code::unsupported, "that checkpoint was saved on " + escape(text_at(about, "platform")),
                "save one on this platform, or choose another --device");
  }
  TRY(device.load_data(text_at(about, "app"), folder, session.cancel()));
  TRY(session.open(text_at(about, "app")));
  return Reply{};
}

/// The daemon may have another HOME than its caller.
Result<Reply> run_with_store(Arguments& arguments, Host& host) {
  arguments.options["--store"] = {TRY(checkpoint_store())};
  return host.on_device(arguments);
}

Result<Work> plan_checkpoint_save(Arguments& arguments) {
  const Path folder = Path(arguments.text("--store")) / TRY(take_checkpoint_name(arguments));
  return [folder, app = arguments.text("--app")](Session& session) { return save_checkpoint(session, folder, app); };
}

Result<Work> plan_checkpoint_restore(Arguments& arguments) {
  const Path folder = Path(arguments.text("--store")) / TRY(take_checkpoint_name(arguments));
  return action(arguments, [folder](Session& session) { return restore_checkpoint(session, folder); });
}

Result<Reply> list_checkpoints(Arguments& arguments, Host& /*host*/) {
  TRY(arguments.expect_no_words());
  std::set<Path> folders;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(TRY(checkpoint_store()), ignored)) {
    if (RE2::FullMatch(entry.path().filename().string(), k_checkpoint_name)) {
      folders.insert(entry.path());
    }
  }
  Json listed = Json::array();
  std::vector<std::string> lines;
  for (const Path& folder : folders) {
    const Json about = read_checkpoint(folder).value_or(Json{{"platform", "damaged"}});
    std::string app = text_at(about, "app");
    RE2::Replace(&app, R"(^(\w+://)(?:[^/@]*@)?([^/?#]*).*)", R"(\1\2)");  // The rest of an address may hold a token.
    listed.push_back({{"name", folder.filename()}, {"platform", text_at(about, "platform")}, {"app", app}});
    lines.push_back(
        escape(squash(fmt::format("{} {} {}", folder.filename().string(), text_at(about, "platform"), app))));
  }
  return Reply{lines.empty() ? "there are no checkpoints" : join(lines, "\n"), {{"checkpoints", listed}}};
}

Result<Reply> delete_checkpoint(Arguments& arguments, Host& /*host*/) {
  const Path folder = TRY(checkpoint_store()) / TRY(take_checkpoint_name(arguments));
  TRY(arguments.expect_no_words());
  std::error_code fault;
  if (std::filesystem::remove_all(folder, fault) == 0) {
    return fail(Code::not_found, "there is no checkpoint " + folder.filename().string(), "tapsight checkpoint list");
  }
  return fault ? fail_errno("remove " + file_label(folder), fault.value())
               : Result<Reply>(Reply{"deleted " + folder.filename().string()});
}

const RegisterVerb checkpoint_verb([] {
  const Option store = unlisted(unrecorded({"--store", "DIR", "The folder of the checkpoints"}));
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
                    .options = {{"--app", "APP", "Of this native app instead"}, store},
                    .traits = {Trait::recorded},
                    .plan = plan_checkpoint_save,
                    .local = run_with_store},
                   {.name = "restore",
                    .words = {{"NAME"}},
                    .summary = "Replace the app's data with it, open the app, and print its outline",
                    .options = joined({{store}, answer_options()}),
                    .traits = {Trait::recorded, Trait::opens_app, Trait::starts_device},
                    .plan = plan_checkpoint_restore,
                    .local = run_with_store},
                   {.name = "list", .summary = "List them", .local = list_checkpoints},
                   {.name = "delete", .words = {{"NAME"}}, .summary = "Delete one", .local = delete_checkpoint}}};
});

}  // namespace
}  // namespace tapsight
