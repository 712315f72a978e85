#include "verbs/see/find_source.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_project_entries = 30'000;
constexpr size_t k_largest_source_file = size_t{1} << 20U;

struct SourceFile {
  Path path;
  std::string text;
};

/// A folder that is not a project's, such as a home folder, is not searched.
std::vector<SourceFile> read_project(const Path& project) {
  static const RE2 mark(
      R"((settings|build)\.gradle(\.kts)?|.*\.xcodeproj|Package\.swift|pubspec\.yaml|app\.json|AndroidManifest\.xml)");
  static const RE2 source(R"(.*\.(kt|java|swift|mm?|dart|[jt]sx?|xml|xib|storyboard|strings))");
  static const RE2 foreign(R"(\..*|node_modules|build|dist|Pods|DerivedData|Carthage|values-.*|.*[tT]ests?(__)?)");
  std::error_code fault;
  bool is_project = false;
  for (const auto& entry : std::filesystem::directory_iterator(project, fault)) {
    is_project = is_project || RE2::FullMatch(entry.path().filename().string(), mark);
  }
  std::vector<SourceFile> files;
  size_t seen = 0;
  for (std::filesystem::recursive_directory_iterator
           entry(project, std::filesystem::directory_options::skip_permission_denied, fault),
       end;
       is_project && entry != end && ++seen < k_most_project_entries; entry.increment(fault)) {
    const std::string name = entry->path().filename();
    if (RE2::FullMatch(name, foreign)) {
      entry.disable_recursion_pending();
    } else if (RE2::FullMatch(name, source) && entry->is_regular_file(fault)) {
      files.push_back({entry->path().lexically_relative(project),
                       read_text_file(entry->path(), k_largest_source_file).value_or("")});
    }
  }
  std::ranges::sort(files, {}, &SourceFile::path);
  return files;
}

struct Hit {
  SourcePlace place;
  std::string name;  ///< The pattern's second group.
};

/// The first match of the pattern's first group. Its guess says how many more there are.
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
  return id.empty()
             ? std::nullopt
             : search_files(files,
                            fmt::format(R"(((?:@\+id/|(?i:id|identifier|tag|key)\s*[=:(]\s*[{{@]?["']){}["']()))",
                                        RE2::QuoteMeta(id)),
                            "by its id");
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
    const std::optional<Hit> use =
        search_files(files,
                     fmt::format(R"re(((?:R\.string\.|@string/|\(\s*(?:localized: )?@?"){}()(?:\b|")))re",
                                 RE2::QuoteMeta(resource->name)),
                     "by the string resource " + escape(resource->name));
    return use ? use : resource;
  }
  return search_files(files, fmt::format(R"(["'`>]\s*({})()\s*["'`<])", text), "by its text");
}

/// A development server gives paths from its own root, or whole.
Path project_path(const Path& given, const Path& project) {
  std::error_code ignored;
  const Path inside = std::filesystem::weakly_canonical(given, ignored).lexically_relative(project);
  if (given.is_relative() || !std::filesystem::exists(given, ignored)) {
    return given.relative_path();
  }
  return inside.empty() || *inside.begin() == ".." ? given : inside;
}

}  // namespace

std::optional<SourcePlace> find_source(const Json& clues, const Path& project) {
  const Path file = project_path(text_at(clues, "file"), project);
  if (const int line = rounded(number_at(clues, "line")); line > 0) {
    return SourcePlace{file, line, flag_at(clues, "isAncestor") ? "by an element around it" : ""};
  }
  // A page names the file, so no other kind is opened.
  const std::vector<SourceFile> files =
      file.empty()
          ? read_project(project)
          : std::vector<SourceFile>{{file, file.extension() == ".vue"
                                               ? read_text_file(project / file, k_largest_source_file).value_or("")
                                               : ""}};
  std::optional<Hit> hit = search_by_id(files, text_at(clues, "id"));
  hit = hit ? hit : search_by_label(files, text_at(clues, "label"));
  if (hit) {
    return hit->place;
  }
  return file.empty() ? std::nullopt : std::optional(SourcePlace{file, 1, "only the file is known"});
}

}  // namespace tapsight
