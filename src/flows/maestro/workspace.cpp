#include "flows/maestro/workspace.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "flows/flow_text.hpp"
#include "flows/maestro/commands.hpp"
#include "flows/maestro/flow.hpp"
#include "screen/query/selector.hpp"

namespace tapsight {
namespace {

/// The list of strings at the key. A single string counts as a list of one.
std::vector<std::string> texts_at(const Json& map, const char* key) {
  std::vector<std::string> texts;
  std::ranges::transform(member(map, key), std::back_inserter(texts), scalar_text);
  return texts;
}

/// Null if the file is not laid out as a flow.
Json read_header(const Path& flow) {
  const Result<std::vector<Yaml>> documents = read_yaml(flow);
  return documents && check_flow_layout(flow, *documents) ? documents->front().value : Json();
}

std::string name_in_order(const Path& flow) {
  const std::string name = text_param(read_header(flow), "name");
  return name.empty() ? flow.stem().string() : name;
}

Result<Json> read_workspace_config(const Path& file) {
  const std::vector<Yaml> documents = TRY(read_yaml(file));
  if (!documents.empty() && !documents[0].value.is_object()) {
    return fail(Code::bad_input, display_path(file) + " is not a Maestro config, which has keys such as flows");
  }
  return documents.empty() ? Json() : documents[0].value;
}

Result<Json> config_in_folder(const Path& folder) {
  for (const char* name : {"config.yaml", "config.yml"}) {
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored)) {
      return read_workspace_config(folder / name);
    }
  }
  return Json();
}

std::set<std::string> tags_in(const Arguments& arguments, const char* option) {
  std::set<std::string> tags;
  for (const std::string& list : arguments.texts(option)) {
    std::ranges::transform(split(list, ','), std::inserter(tags, tags.end()), normalize_space);
  }
  return tags;
}

/// Whether the options and the config let the flow through. A damaged flow passes, so that it is reported.
bool has_wanted_tags(const Path& flow, TagFilter filter, const Json& config) {
  std::ranges::copy(texts_at(config, "includeTags"), std::inserter(filter.include, filter.include.end()));
  std::ranges::copy(texts_at(config, "excludeTags"), std::inserter(filter.exclude, filter.exclude.end()));
  const Json header = filter.include.empty() && filter.exclude.empty() ? Json() : read_header(flow);
  const auto has_one_of = [tags = texts_at(header, "tags")](const std::set<std::string>& wanted) {
    return std::ranges::any_of(tags, [&](const std::string& tag) { return wanted.contains(tag); });
  };
  return header.is_null() || ((filter.include.empty() || has_one_of(filter.include)) && !has_one_of(filter.exclude));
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

/// Whether the text has the header or a command of a flow, even if it is not valid YAML.
bool looks_like_flow(const Path& file) {
  const Result<std::string> text = read_text_file(file, k_max_flow_bytes);
  if (!text || RE2::PartialMatch(*text, R"((?m)^[ \t]*appId:|^url:(?s:.*)^---)")) {
    return true;
  }
  static const RE2 item(R"((?m)^[ \t]*- *([a-z]+[A-Z]\w*))");  // A word such as `back` may be in any list.
  re2::StringPiece rest(*text);
  for (std::string name; RE2::FindAndConsume(&rest, item, &name);) {
    if (is_maestro_command(name)) {
      return true;
    }
  }
  return false;
}

/// Whether the file is sound YAML with another purpose, such as a linter's settings. Any other file among flows is
/// taken as one, so that a damaged flow fails.
bool belongs_to_other_tool(const Path& file) {
  static const std::set<std::string> header_keys = {"appid",      "url",      "name",        "tags",          "env",
                                                    "properties", "jsengine", "onflowstart", "onflowcomplete"};
  const Result<std::vector<Yaml>> documents = read_yaml(file);
  if (looks_like_flow(file) || !documents || documents->empty()) {
    return false;
  }
  return std::ranges::all_of(*documents, [](const Yaml& document) { return document.value.is_object(); }) &&
         std::ranges::any_of(documents->front().children,
                             [](const Yaml& field) { return !header_keys.contains(alphanumerics(field.key)); });
}

/// The files that the config's `flows` select. A pattern that selects nothing is an error, since it may be a typo.
Result<std::vector<Path>> files_matching(const Json& config, const Path& folder, const std::vector<Path>& files) {
  const std::vector<std::string> written = texts_at(config, "flows");
  std::set<Path> included;
  std::set<Path> excluded;
  for (const std::string& glob : written.empty() ? std::vector<std::string>{"*"} : written) {
    const bool is_negated = glob.starts_with('!');
    std::vector<Path> matches;
    std::ranges::copy_if(files, std::back_inserter(matches), [&](const Path& file) {
      return matches_glob(glob.substr(is_negated ? 1 : 0), file.lexically_relative(folder).string());
    });
    if (matches.empty() && !is_negated && !written.empty()) {
      return fail(Code::bad_input,
                  fmt::format("the config's pattern {} matches no flow in {}", quote(glob), display_path(folder)),
                  "correct it, or remove it");
    }
    (is_negated ? excluded : included).insert(matches.begin(), matches.end());
  }
  std::vector<Path> chosen;
  std::ranges::set_difference(included, excluded, std::back_inserter(chosen));
  return chosen;
}

/// Fails with a line for each file that is not laid out as a flow.
Result<> check_layouts(const std::vector<Path>& files) {
  Error faults{Code::bad_input};
  for (const Path& file : files) {
    const Result<> checked = read_yaml(file).and_then(
        [&](const std::vector<Yaml>& documents) { return check_flow_layout(file, documents); });
    if (!checked) {
      append_line(faults.message, checked.error().message);
      faults.hint = faults.hint.empty() ? checked.error().hint : faults.hint;
    }
  }
  return faults.message.empty() ? Result<>() : Failure(faults);
}

/// Removes the flows that `flowsOrder` names from `chosen`, and returns them in that order. A name may be that of a
/// flow that was not chosen, but must be among `files`.
Result<std::vector<Path>> take_sequence(const Json& config, const std::vector<Path>& files, std::vector<Path>& chosen) {
  const std::vector<std::string> order = texts_at(member(config, "executionOrder"), "flowsOrder");
  std::multimap<std::string, Path> files_by_name;
  for (const Path& file : order.empty() ? std::vector<Path>() : files) {
    files_by_name.emplace(name_in_order(file), file);
  }
  std::vector<Path> sequence;
  for (const std::string& name : order) {
    const auto [first, last] = files_by_name.equal_range(name);
    if (first == last) {
      return fail(Code::bad_input, fmt::format("flowsOrder has {}, and no flow has that name", quote(name)),
                  "give the flow's name, or its file's name without .yaml if it has none");
    }
    for (auto named = first; named != last; ++named) {
      if (std::erase(chosen, named->second) > 0) {
        sequence.push_back(named->second);
      }
    }
  }
  return sequence;
}

}  // namespace

bool is_maestro_file(const Path& file) {
  const std::string extension = fold_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

Result<MaestroWorkspace> MaestroWorkspace::from(const Arguments& arguments) {
  MaestroWorkspace workspace;
  workspace.m_tags = {tags_in(arguments, "--include-tags"), tags_in(arguments, "--exclude-tags")};
  workspace.m_has_one_word = arguments.words.size() == 1;
  workspace.m_shares_one_device =
      !arguments.has("--jobs") && !arguments.has("--grid") && arguments.texts("--device").size() < 2;
  if (arguments.has("--config")) {
    workspace.m_config_file = arguments.text("--config");
    workspace.m_config = TRY(read_workspace_config(workspace.m_config_file));
  }
  return workspace;
}

bool MaestroWorkspace::wants(const Path& file) const {
  return m_has_one_word || has_wanted_tags(file, m_tags, m_config);
}

Result<std::vector<Path>> MaestroWorkspace::flows_in(const Path& folder) {
  std::error_code error;
  std::vector<Path> files;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (const Path& file = entry->path(); is_maestro_file(file) && file.stem() != "config" &&
                                          !entry->is_directory(ignored) &&
                                          !std::filesystem::equivalent(file, m_config_file, ignored)) {
      files.push_back(file);
    }
  }
  if (std::ranges::none_of(files, looks_like_flow)) {
    return std::vector<Path>();  // Without Maestro flows, a config.yaml here belongs to another tool.
  }
  std::erase_if(files, belongs_to_other_tool);
  const Json config = m_config_file.empty() ? TRY(config_in_folder(folder)) : m_config;
  std::vector<Path> others = TRY(files_matching(config, folder, files));
  TRY(check_layouts(others));
  std::erase_if(others, [&](const Path& file) { return !has_wanted_tags(file, m_tags, config); });
  std::vector<Path> flows = TRY(take_sequence(config, files, others));
  TRY(note_sequence(config, flows));
  flows.insert(flows.end(), others.begin(), others.end());
  return flows;
}

Result<> MaestroWorkspace::note_sequence(const Json& config, const std::vector<Path>& sequence) {
  if (sequence.size() > 1 && !m_shares_one_device) {
    return fail(Code::usage, "flowsOrder is a sequence on one device, so it cannot be spread over several",
                "leave out --jobs, --grid and --shard-split, and give one --device");
  }
  if (fold_case(text_param(member(config, "executionOrder"), "continueOnFailure")) == "false") {
    const auto failed_flow = std::make_shared<std::string>();
    for (const Path& file : sequence) {
      m_sequence_failures[file] = failed_flow;
    }
  }
  return {};
}

Result<Statements> MaestroWorkspace::read(const Path& file, const Variables& variables) const {
  Statements flow = TRY(read_maestro_flow(file, variables));
  if (!m_sequence_failures.contains(file)) {
    return flow;
  }
  return Statements{
      {.block = [file, flow = std::move(flow), failed_flow = m_sequence_failures.at(file)](Player& player) -> Result<> {
        if (!failed_flow->empty()) {
          return fail(Code::assertion_failed,
                      fmt::format("not run, because {} failed before it and continueOnFailure is false", *failed_flow));
        }
        Result<> outcome = player.play(flow);
        if (!outcome) {
          *failed_flow = display_path(file);
        }
        return outcome;
      }}};
}

}  // namespace tapsight
