#include "verbs/see/find_source.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_project_entries = 30'000;
constexpr size_t k_max_source_bytes = size_t{1} << 20U;

struct SourceFile {
  Path path;
  std::string text;
};

/// Reads a project's source files. Without a file such as build.gradle it reads none, so a home folder is not searched.
std::vector<SourceFile> read_project(const Path& project) {
  static const RE2 project_marker(
      R"((settings|build)\.gradle(\.kts)?|.*\.xcodeproj|Package\.swift|pubspec\.yaml|app\.json|AndroidManifest\.xml)");
  static const RE2 source(R"(.*\.(kt|java|swift|mm?|dart|[jt]sx?|xml|xib|storyboard|strings))");
  static const RE2 skipped(R"(\..*|node_modules|build|dist|Pods|DerivedData|Carthage|values-.*|.*[tT]ests?(__)?)");
  std::error_code ignored;
  const auto is_marker = [](const auto& entry) {
    return RE2::FullMatch(entry.path().filename().string(), project_marker);
  };
  const bool is_project = std::any_of(std::filesystem::directory_iterator(project, ignored), {}, is_marker);
  std::vector<SourceFile> files;
  size_t visited_count = 0;
  for (std::filesystem::recursive_directory_iterator
           entry(project, std::filesystem::directory_options::skip_permission_denied, ignored),
       end;
       is_project && entry != end && ++visited_count < k_max_project_entries; entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (RE2::FullMatch(name, skipped)) {
      entry.disable_recursion_pending();
    } else if (RE2::FullMatch(name, source) && entry->is_regular_file(ignored)) {
      files.push_back(
          {entry->path().lexically_relative(project), read_text_file(entry->path(), k_max_source_bytes).value_or("")});
    }
  }
  std::ranges::sort(files, {}, &SourceFile::path);
  return files;
}

struct Hit {
  SourcePlace place;
  std::string name;  ///< The pattern's second group.
};

/// Finds the first match of the pattern's first group. If there are several, their count is appended to `guess`.
std::optional<Hit> search_files(const std::vector<SourceFile>& files, const std::string& pattern,
                                const std::string& guess) {
  const RE2 compiled(pattern, RE2::Quiet);
  std::optional<Hit> first;
  int count = 0;
  for (const SourceFile& file : files) {
    re2::StringPiece whole;
    std::string name;
    for (re2::StringPiece rest(file.text); RE2::FindAndConsume(&rest, compiled, &whole, &name); ++count) {
      if (!first) {
        first = Hit{{file.path, static_cast<int>(std::count(file.text.data(), whole.data(), '\n')) + 1, guess}, name};
      }
    }
  }
  if (first && count > 1) {
    first->place.guess += fmt::format(", the first of {}", count);
  }
  return first;
}

std::optional<Hit> search_by_id(const std::vector<SourceFile>& files, const std::string& id) {
  const std::string pattern =
      fmt::format(R"(((?:@\+id/|(?i:id|identifier|tag|key)\s*[=:(]\s*[{{@]?["']){}["']()))", RE2::QuoteMeta(id));
  return id.empty() ? std::nullopt : search_files(files, pattern, "by its id");
}

std::optional<Hit> search_by_label(const std::vector<SourceFile>& files, const std::string& label) {
  if (label.empty()) {
    return std::nullopt;
  }
  std::string text = RE2::QuoteMeta(label);
  RE2::GlobalReplace(&text, R"(\\')", R"(\\\\?')");
  RE2::GlobalReplace(&text, R"(\\&)", "&(?:amp;)?");
  RE2::GlobalReplace(&text, R"(\\ )", R"(\\s+)");
  const std::optional<Hit> resource = search_files(
      files, fmt::format(R"re(((?:<string name=|(?m:^))"([^"\n]+)"(?:[^>\n]*>|\s*=\s*")(?i:{})[<"]))re", text),
      "by its string resource");
  if (resource) {
    const std::optional<Hit> usage =
        search_files(files,
                     fmt::format(R"re(((?:R\.string\.|@string/|\(\s*(?:localized: )?@?"){}()(?:\b|")))re",
                                 RE2::QuoteMeta(resource->name)),
                     "by the string resource " + escape(resource->name));
    return usage ? usage : resource;
  }
  return search_files(files, fmt::format(R"(["'`>]\s*({})()\s*["'`<])", text), "by its text");
}

/// Makes a reported path relative to the project. `/src/App.vue` may be absolute, or start at the dev server's root.
Path project_path(const Path& reported, const Path& project) {
  std::error_code ignored;
  const Path in_project = std::filesystem::weakly_canonical(reported, ignored).lexically_relative(project);
  if (reported.is_relative() || !std::filesystem::exists(reported, ignored)) {
    return reported.relative_path();
  }
  return in_project.empty() || *in_project.begin() == ".." ? reported : in_project;
}

}  // namespace

std::optional<SourcePlace> find_source(const Json& clues, const Path& project) {
  const Path file = project_path(text_at(clues, "file"), project);
  if (const int line = rounded(number_at(clues, "line")); line > 0) {
    return SourcePlace{file, line, flag_at(clues, "isAncestor") ? "by an element around it" : ""};
  }
  std::vector<SourceFile> files;
  if (file.empty()) {
    files = read_project(project);
  } else if (file.extension() == ".vue") {  // The path comes from the page, so no other kind of file is opened.
    files.push_back({file, read_text_file(project / file, k_max_source_bytes).value_or("")});
  }
  std::optional<Hit> hit = search_by_id(files, text_at(clues, "id"));
  hit = hit ? hit : search_by_label(files, text_at(clues, "label"));
  if (hit) {
    return hit->place;
  }
  return file.empty() ? std::nullopt : std::optional(SourcePlace{file, 1, "only the file is known"});
}

}  // namespace tapsight
