#include "engine/conditions/undo_file.hpp"

#include <unistd.h>

#include "base/os/state_folders.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

Path in_device_folder(const Session& session, const std::string& kind) {
  return session.folder() / (kind + ".json");
}

/// In order of preference. The last is for a sandbox that lets nothing else be written.
std::vector<Path> lasting_undo_folders(const Session& session, const std::string& kind) {
  const Path home = session.folder().parent_path();
  std::vector<Path> folders;
  if (const Path state = user_state_folder(); home == default_home() && !state.empty()) {
    folders.push_back(state / "undo" / kind);
  }
  folders.push_back(home / "undo" / kind);
  return folders;
}

/// Empty if the device has no lasting id.
std::string lasting_file_name(Session& session) {
  auto* device = dynamic_cast<StateControl*>(&session.device());
  const std::string id = device == nullptr ? "" : device->lasting_id();
  return id.empty() ? "" : percent_encoded(id, "-_.") + ".json";
}

Result<> write_in_private_folder(const Path& file, const Json& content) {
  const Path undo_folder = file.parent_path().parent_path();
  std::error_code ignored;
  std::filesystem::create_directories(undo_folder.parent_path(), ignored);
  TRY(ensure_private_directory(undo_folder, geteuid(), 077));
  std::filesystem::create_directory(file.parent_path(), ignored);
  return write_file(file, json_line(content));
}

}  // namespace

std::optional<Path> find_undo_file(Session& session, const std::string& kind) {
  std::error_code error;
  if (Path file = in_device_folder(session, kind); std::filesystem::exists(file, error)) {
    return file;
  }
  for (const Path& folder : lasting_undo_folders(session, kind)) {
    if (std::filesystem::is_empty(folder, error) || error) {
      continue;  // This is the usual case, in which the device need not be asked for its id.
    }
    if (Path file = folder / lasting_file_name(session); std::filesystem::is_regular_file(file, error)) {
      return file;
    }
  }
  return std::nullopt;
}

Result<> write_undo_file(Session& session, const std::string& kind, const Json& content) {
  if (const std::optional<Path> file = find_undo_file(session, kind)) {
    return write_file(*file, json_line(content));
  }
  const std::string name = lasting_file_name(session);
  if (name.empty()) {
    return write_file(in_device_folder(session, kind), json_line(content));
  }
  Result<> written;
  for (const Path& folder : lasting_undo_folders(session, kind)) {
    written = write_in_private_folder(folder / name, content);
    if (written) {
      break;
    }
  }
  return written;
}

void remove_undo_file(Session& session, const std::string& kind) {
  if (const std::optional<Path> file = find_undo_file(session, kind)) {
    remove_path(*file);
  }
}

}  // namespace tapsight
