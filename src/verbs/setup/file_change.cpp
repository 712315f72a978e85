#include "verbs/setup/file_change.hpp"

#include <unistd.h>

#include "base/os/state_folders.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// Says what `init` found in place of a settings file that has only tapsight's entry: no file, or one with no settings.
/// Empty if there is no folder for such records.
Path origin_record(const Path& settings) {
  const Path state = lasting_state_folder();
  const std::string name = std::filesystem::absolute(settings).lexically_normal();
  return state.empty() ? state : state / "init" / fmt::format("{:016x}.json", hash_text(name));
}

/// Settles what becomes of a file that has nothing left in it. It is removed only if `init` is known to have made it.
void restore_origin(FileChange& change) {
  const Json origin = parse_json(read_file(origin_record(change.file), size_t{1} << 20U).value_or(""));
  change.removes_file = flag_at(origin, "madeFile");
  change.removes_folder = flag_at(origin, "madeFolder");
  if (origin.contains("text") && !change.removes_file) {
    change.after = text_at(origin, "text");
  } else if (change.file.extension() == ".json") {
    change.after = "{}\n";
  }
}

/// For a settings file that is about to get tapsight's entry. `is_alone` says that it will have nothing else.
Json describe_origin(const FileChange& change, bool is_alone) {
  std::error_code ignored;
  const auto is_missing = [&](const Path& path) {
    return !std::filesystem::exists(std::filesystem::symlink_status(std::filesystem::absolute(path), ignored));
  };
  if (!is_alone) {
    return Json::object();
  }
  return {{"madeFile", is_missing(change.file)},
          {"madeFolder", change.file.has_parent_path() && is_missing(change.file.parent_path())},
          {"text", change.before}};
}

/// Without a record, `--uninstall` leaves the file, so a failure here does no harm.
void update_origin_record(const FileChange& change) {
  const Path record = origin_record(change.file);
  if (change.origin.is_null() || record.empty()) {
    return;
  }
  remove_path(record);
  if (!change.origin.empty()) {
    std::error_code ignored;
    std::filesystem::create_directories(record.parent_path(), ignored);
    std::ignore = write_file(record, json_line(change.origin));
  }
}

}  // namespace

Result<FileChange> unchanged_file(const Path& file) {
  std::error_code ignored;
  const std::string text = std::filesystem::exists(file, ignored) ? TRY(read_text_file(file, size_t{64} << 20U)) : "";
  return FileChange{file, text, text};
}

Result<FileChange> edited_file(const Path& file, const SettingsEdit& edit, bool uninstalls) {
  FileChange change = TRY(unchanged_file(file));
  const Result<EditedSettings> edited = edit(change.before, !uninstalls);
  if (!edited) {
    return fail(Code::bad_input,
                fmt::format("{} {}, so nothing was changed", display_path(file), edited.error().message),
                "fix that file, or edit it yourself; the MCP server's command is tapsight mcp");
  }
  change.after = edited->text;
  change.drops_user_edits = edited->drops_user_edits;
  const auto without_part = [&](const std::string& text) {
    return edit(text, false).value_or(EditedSettings{text}).text;
  };
  if (uninstalls) {
    if (change.after.empty() && !change.before.empty()) {
      restore_origin(change);
    }
    change.origin = Json::object();
  } else if (without_part(change.before) == change.before) {
    change.origin = describe_origin(change, without_part(change.after).empty());
  }
  return change;
}

Result<std::string> apply_change(const FileChange& change, const Arguments& arguments) {
  const bool is_dry_run = arguments.has("--dry-run");
  if (change.before == change.after) {
    const char* nothing_to_remove = change.before.empty() ? "there is no" : "not in";
    return arguments.has("--uninstall") ? nothing_to_remove : "up to date:";
  }
  std::error_code ignored;
  // Settings are often links into a folder of dotfiles.
  const bool is_link = std::filesystem::is_symlink(change.file, ignored);
  if (!is_dry_run) {
    update_origin_record(change);
  }
  if (change.removes_file && !is_link) {
    if (is_dry_run) {
      return "would remove";
    }
    if (unlink(change.file.c_str()) != 0) {
      return fail_errno("remove " + display_path(change.file), errno);
    }
    if (change.removes_folder) {
      rmdir(change.file.parent_path().c_str());
    }
    return "removed";
  }
  if (!is_dry_run) {
    std::filesystem::create_directories(change.file.parent_path(), ignored);
    const Path target = is_link ? std::filesystem::weakly_canonical(change.file, ignored) : change.file;
    TRY(write_file(target, change.after));
  }
  if (arguments.has("--uninstall")) {
    return is_dry_run ? "would take it out of" : "took it out of";
  }
  return is_dry_run ? "would write" : "wrote";
}

}  // namespace tapsight
