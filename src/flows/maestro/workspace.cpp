#include "flows/maestro/workspace.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "flows/flow_text.hpp"
#include "flows/maestro/yaml.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

/// The list of strings at the key. A single string counts as a list of one.
std::vector<std::string> texts_at(const Json& map, const char* key) {
  std::vector<std::string> texts;
  std::ranges::transform(member(map, key), std::back_inserter(texts), scalar_text);
  return texts;
}

Json read_header(const Path& flow) {
  const Result<std::vector<Yaml>> documents = read_yaml(flow);
  return documents && !documents->empty() ? documents->front().value : Json();
}

/// Follows Java's globs: `**` crosses folders, and `{a,b}` matches either alternative.
bool matches_glob(const std::string& glob, const std::string& path) {
  static const std::map<std::string, std::string> translations = {
      {"**", ".*"}, {"*", "[^/]*"}, {"?", "[^/]"}, {"{", "(?:"}, {"}", ")"}, {"[", "["}, {"]", "]"}, {"-", "-"}};
  std::string pattern;
  bool in_braces = false;
  for (size_t i = glob.starts_with("./") ? 2 : 0; i < glob.size();) {
    const std::string part = glob.substr(i, glob.compare(i, 2, "**") == 0 ? 2 : 1);
    in_braces = part == "{" || (in_braces && part != "}");
    if (part == "," && in_braces) {
      pattern += "|";
    } else {
      pattern += translations.contains(part) ? translations.at(part) : RE2::QuoteMeta(part);
    }
    i += part.size();
  }
  return RE2::FullMatch(path, RE2(pattern, RE2::Quiet));
}

/// A folder may hold other YAML, such as a linter's settings.
bool looks_like_flow(const Path& file) {
  const Result<std::string> text = read_text_file(file, k_max_flow_bytes);
  return !text || RE2::PartialMatch(*text, R"((?m)^[ \t]*(?:appId:|- (?:tapOn|launchApp|runFlow)\b)|^url:(?s:.*)^---)");
}

}  // namespace

bool is_maestro_file(const Path& file) {
  const std::string extension = fold_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

bool has_wanted_tags(const Path& flow, const TagFilter& filter) {
  const Json header = filter.include.empty() && filter.exclude.empty() ? Json() : read_header(flow);
  const auto has_one_of = [tags = texts_at(header, "tags")](const std::set<std::string>& wanted) {
    return std::ranges::any_of(tags, [&](const std::string& tag) { return wanted.contains(tag); });
  };
  return !header.is_object() || ((filter.include.empty() || has_one_of(filter.include)) && !has_one_of(filter.exclude));
}

Result<std::vector<Path>> maestro_flows_in(const Path& folder, TagFilter filter) {
  std::error_code error;
  std::vector<Path> files;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (const Path& file = entry->path(); is_maestro_file(file) && file.stem() != "config" && looks_like_flow(file)) {
      files.push_back(file);
    }
  }
  if (files.empty()) {
    return files;  // Without Maestro flows, a config.yaml here belongs to another tool.
  }
  Json config;
  for (const char* name : {"config.yml", "config.yaml"}) {
    for (const Yaml& document :
         std::filesystem::exists(folder / name, error) ? TRY(read_yaml(folder / name)) : std::vector<Yaml>()) {
      config = document.value;
    }
  }
  std::ranges::copy(texts_at(config, "includeTags"), std::inserter(filter.include, filter.include.end()));
  std::ranges::copy(texts_at(config, "excludeTags"), std::inserter(filter.exclude, filter.exclude.end()));
  const std::vector<std::string> globs =
      member(config, "flows").empty() ? std::vector<std::string>{"*"} : texts_at(config, "flows");
  const std::vector<std::string> order = texts_at(member(config, "executionOrder"), "flowsOrder");
  std::vector<std::pair<ptrdiff_t, Path>> ordered;
  for (const Path& file : files) {
    const auto matches_any_glob = [&, path = file.lexically_relative(folder).string()](bool negated) {
      return std::ranges::any_of(globs, [&](const std::string& glob) {
        return glob.starts_with('!') == negated && matches_glob(glob.substr(negated ? 1 : 0), path);
      });
    };
    if (matches_any_glob(false) && !matches_any_glob(true) && has_wanted_tags(file, filter)) {
      const std::string name = order.empty() ? "" : text_at(read_header(file), "name");
      ordered.emplace_back(std::ranges::find(order, name.empty() ? file.stem().string() : name) - order.begin(), file);
    }
  }
  std::ranges::sort(ordered);
  std::vector<Path> flows;
  std::ranges::transform(ordered, std::back_inserter(flows), &std::pair<ptrdiff_t, Path>::second);
  return flows;
}

}  // namespace tapsight
