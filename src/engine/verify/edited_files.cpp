#include "engine/verify/edited_files.hpp"

#include <re2/re2.h>

#include <set>

#include "base/os/change_time.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

/// A page that loads this soon after an edit may get the server's old copy.
constexpr double k_watcher_lag_ms = 2000;
constexpr size_t k_max_folder_entries = 50'000;

EditedFile page_file(const Path& folder, const std::string& name) {
  Path path = folder / name;
  std::optional<double> time = change_time(path);
  const bool is_deleted = !time;
  while (!time && path.has_relative_path()) {
    path = path.parent_path();
    time = change_time(path);
  }
  return {name, time.value_or(0), is_deleted};
}

}  // namespace

Result<Path> server_folder(const Json& server, const Path& caller_folder) {
  const Json& files = member(server, "files");
  std::vector<Path> candidates{text_at(server, "folder")};
  for (Path folder = caller_folder; folder.has_relative_path(); folder = folder.parent_path()) {
    candidates.push_back(folder);
  }
  for (const Path& folder : candidates) {
    const auto is_there = [&](const Json& file) {
      return !as_text(file).starts_with('/') && change_time(folder / as_text(file)).has_value();
    };
    if (folder.is_absolute() && change_time(folder) && (files.empty() || std::ranges::any_of(files, is_there))) {
      return folder;
    }
  }
  return fail(Code::unsupported, fmt::format("cannot find the files that {} serves", escape(text_at(server, "name"))),
              "run this in the server's root folder");
}

std::vector<EditedFile> edited_page_files(const Json& server, const Path& folder) {
  const double load_time = number_at(server, "loadTime");
  std::vector<EditedFile> files;
  for (const Json& name : member(server, "files")) {
    // A module that a plugin makes up never had a file.
    if (EditedFile file = page_file(folder, as_text(name)); !file.is_deleted || file.time > load_time) {
      files.push_back(std::move(file));
    }
  }
  std::ranges::sort(files, std::greater(), &EditedFile::time);
  while (files.size() > 1 && files.back().time < load_time - k_watcher_lag_ms) {
    files.pop_back();
  }
  return files;
}

Result<std::vector<EditedFile>> other_edited_files(const Json& server, const Path& folder) {
  static const RE2 skipped_folder(R"(\..*|node_modules|build|dist|coverage|Pods|ios|android)");
  std::set<std::string> page_files;
  std::ranges::transform(member(server, "files"), std::inserter(page_files, page_files.end()), as_text);
  std::vector<EditedFile> files;
  size_t visited_count = 0;
  std::error_code ignored;
  for (std::filesystem::recursive_directory_iterator
           entry(folder, std::filesystem::directory_options::skip_permission_denied, ignored),
       end;
       entry != end; entry.increment(ignored)) {
    if (++visited_count > k_max_folder_entries) {
      return fail(Code::unsupported, fmt::format("{} has over {} files", display_path(folder), k_max_folder_entries),
                  "wait for what the edit shows: tapsight wait TARGET");
    }
    if (entry->is_directory(ignored)) {
      if (RE2::FullMatch(entry->path().filename().string(), skipped_folder)) {
        entry.disable_recursion_pending();
      }
    } else if (const double time = change_time(entry->path()).value_or(0); time > number_at(server, "loadTime")) {
      if (std::string name = entry->path().lexically_relative(folder);
          !page_files.contains(name) && !name.ends_with(".log")) {
        files.push_back({std::move(name), time});
      }
    }
  }
  std::ranges::sort(files, std::greater(), &EditedFile::time);
  return files;
}

bool is_imported_style(const Json& server, const EditedFile& other) {
  static const RE2 style(R"(.*\.(p?css|s[ac]ss|less|styl)|(tailwind|postcss)\.config\.\w+)");
  return text_at(server, "name") == "Vite" && RE2::FullMatch(other.name, style);
}

bool is_behind(const Json& server, const Path& folder, const EditedFile& other) {
  static const RE2 settings(R"(\.env(\.[\w.]+)?|app\.json|(vite|svelte|babel|metro|app)\.config\.\w+)");
  static const RE2 route(R"((src/)?app/.*\.[jt]sx?)");
  static const RE2 code(R"(.*\.([cm]?[jt]sx?|vue|svelte|astro|html|mdx))");
  const std::string page = text_at(server, "pageFile");
  if (RE2::FullMatch(other.name, settings) || other.name == page) {
    return true;  // Only a new load takes these in, and the page loaded before the change.
  }
  if (text_at(server, "name") == "Metro") {
    // Expo Router finds its routes by listing a folder.
    return RE2::FullMatch(other.name, route) && number_at(server, "updateTime") < other.time;
  }
  if (is_imported_style(server, other)) {
    return number_at(server, "styleTime") < other.time;
  }
  // With no HTML file, the server renders the page, and any of its code may have a part in that.
  const bool has_index = change_time(folder / "index.html").has_value();
  if (!change_time(folder / page)) {
    return has_index ? other.name == "index.html" : RE2::FullMatch(other.name, code);
  }
  return false;
}

}  // namespace tapsight
