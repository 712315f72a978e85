#include "bundle/store.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/file.h>

#include <map>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_artifact_bytes = size_t{256} << 20U;
constexpr int k_max_artifact_depth = 32;
constexpr const char* k_bundles_folder = ".tapsight/snapshots";

/// Keyed by sequence number, oldest first.
std::map<int, Path> stored_bundles() {
  std::map<int, Path> bundles;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(k_bundles_folder, ignored)) {
    if (int number = 0; RE2::FullMatch(entry.path().filename().string(), R"((?:native|web)-(\d{1,9}))", &number)) {
      bundles[number] = entry.path();
    }
  }
  return bundles;
}

Failure damaged_file(const Path& file) {
  return fail(Code::bad_input, display_path(file) + " is damaged, or was changed after the snapshot",
              "take another: tapsight snapshot");
}

}  // namespace

Result<> store_bundle(Bundle& bundle, bool boxes) {
  const Path folder = k_bundles_folder;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  const Fd lock = open_file(folder, O_RDONLY);
  if (error || !lock || flock(lock.get(), LOCK_EX) != 0) {
    return fail(
        Code::system_error,
        fmt::format("cannot write {}: {}", display_path(folder), error ? error.message() : "it cannot be locked"),
        "run it in a folder that can be written");
  }
  if (!std::filesystem::exists(folder / ".gitignore")) {
    TRY(write_file(folder / ".gitignore", "*\n"));
  }

  std::map<int, Path> older = stored_bundles();
  const std::string id =
      fmt::format("{}-{}", text_at(bundle.meta, "source"), older.empty() ? 1 : older.rbegin()->first + 1);
  bundle.meta.update({{"version", k_bundle_version}, {"snapshot_id", id}});
  for (const Artifact& artifact : k_artifacts) {
    bundle.meta["artifacts"][artifact.name] = folder / id / artifact.file;
  }
  const Path draft = folder / ".draft";
  remove_path(draft);
  std::filesystem::create_directory(draft, error);
  const auto texts = render_artifacts(bundle, boxes);
  for (size_t i = 0; i < texts.size(); ++i) {
    TRY(write_file(draft / k_artifacts.at(i).file, texts.at(i)).or_else([&](const Error&) { remove_path(draft); }));
  }
  if (std::rename(draft.c_str(), (folder / id).c_str()) != 0) {
    return fail_errno("write " + display_path(folder / id), errno);
  }
  // Rename before deleting, so that removal is atomic too.
  for (; older.size() >= k_kept_bundles; older.erase(older.begin())) {
    std::filesystem::rename(older.begin()->second, draft, error);
    remove_path(draft);
  }
  return {};
}

bool StoredBundle::is_id(const std::string& word) {
  return word == "latest" || word.starts_with("native-") || word.starts_with("web-") ||
         word.find('/') != std::string::npos;
}

Result<StoredBundle> StoredBundle::open(const std::string& id) {
  StoredBundle bundle;
  if (id != "latest") {
    bundle.m_folder = id.find('/') == std::string::npos ? Path(k_bundles_folder) / id : Path(id);
  } else if (const std::map<int, Path> stored = stored_bundles(); !stored.empty()) {
    bundle.m_folder = stored.rbegin()->second;
  }
  if (std::error_code ignored; !std::filesystem::is_directory(bundle.m_folder, ignored)) {
    return fail(
        Code::bad_input,
        id == "latest" ? "no snapshot has been taken in this folder" : "there is no snapshot " + quote(cut(id, 200)),
        fmt::format("take one with tapsight snapshot; the latest {} are kept", k_kept_bundles));
  }
  const double version = number_at(TRY(bundle.json("meta.json")), "version");
  if (version > k_bundle_version) {
    return fail(Code::bad_input,
                fmt::format("that snapshot has format {}, and this tapsight reads up to {}", version, k_bundle_version),
                "update tapsight, or take another");
  }
  return version >= 1 ? Result<StoredBundle>(bundle) : damaged_file(bundle.m_folder / "meta.json");
}

Result<std::string> StoredBundle::text(const Artifact& artifact) const {
  return read_text_file(m_folder / artifact.file, k_max_artifact_bytes);
}

Result<Json> StoredBundle::json(const char* file) const {
  Json document = parse_shallow_json(TRY(text({"", file})), k_max_artifact_depth);
  return document.is_object() ? Result<Json>(std::move(document)) : damaged_file(m_folder / file);
}

Result<Json> StoredBundle::part(const char* file, const char* key) const {
  Json document = TRY(json(file));
  const Json& items = member(document, key);
  const bool valid = items.is_structured() &&
                     std::all_of(items.begin(), items.end(), [](const Json& item) { return item.is_object(); });
  return valid ? Result<Json>(std::move(document[key])) : damaged_file(m_folder / file);
}

}  // namespace tapsight
