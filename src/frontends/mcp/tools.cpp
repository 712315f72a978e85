#include "frontends/mcp/tools.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "command_line/parse.hpp"
#include "picture/codecs.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

/// The verbs that `see`, `act` or `manage` has.
std::vector<const Verb*> verbs_of(std::string_view tool) {
  std::vector<const Verb*> verbs;
  for (const Verb& verb : all_verbs()) {
    const std::string_view owner = verb.family == Family::see || verb.family == Family::check ? "see"
                                   : verb.family == Family::act || verb.family == Family::app ? "act"
                                                                                              : "manage";
    if (owner == tool && !verb.has(Trait::own_mcp_tool) && !verb.has(Trait::needs_shell)) {
      verbs.push_back(&verb);
    }
  }
  return verbs;
}

Json tool_of(const char* name, const std::string& description, Json properties, const char* required, bool only_reads) {
  if (std::string_view(name) != "help") {
    properties["device"] = {{"type", "string"}};
  }
  Json tool = {{"name", name},
               {"description", description},
               {"inputSchema", {{"type", "object"}, {"properties", std::move(properties)}}},
               {"annotations", {{"readOnlyHint", only_reads}}}};
  if (required != nullptr) {
    tool["inputSchema"]["required"] = {required};
  }
  return tool;
}

Json texts_schema(const char* description) {
  return {{"type", "array"}, {"items", {{"type", "string"}}}, {"description", description}};
}

Json family_tool(const char* name, std::string description, const char* example, bool only_reads) {
  Json names = Json::array();
  for (const Verb* verb : verbs_of(name)) {
    names.push_back(verb->name);
    description += fmt::format("\n{}: {}", verb->synopsis(), verb->summary);
  }
  return tool_of(name, description,
                 {{"command", {{"type", "string"}, {"enum", names}}}, {"args", texts_schema(example)}}, "command",
                 only_reads);
}

Result<std::vector<std::string>> texts_in(const Json& arguments, const char* key) {
  const Json& given = member(arguments, key);
  std::vector<std::string> texts;
  for (const Json& item : given) {
    if (!given.is_array() || !(item.is_string() || item.is_number())) {
      return fail(Code::usage, fmt::format("{} must be an array of strings", key));
    }
    texts.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  }
  return texts;
}

Result<std::vector<std::string>> command_line(const std::string& tool, const Json& arguments) {
  const Json& tools = mcp_tools();
  const Json& known = (*std::find_if(
      tools.begin(), tools.end(), [&](const Json& one) { return one["name"] == tool; }))["inputSchema"]["properties"];
  for (const auto& item : arguments.items()) {
    if (!known.contains(item.key()) ||
        (known[item.key()]["type"] == "string" && !item.value().is_string() && !item.value().is_null())) {
      return fail(Code::usage, fmt::format("{} takes no such {}", tool, quote(cut(item.key(), 40))), "see its schema");
    }
  }
  if (tool == "help") {
    return std::vector<std::string>{"help", text_at(arguments, "topic")};
  }
  std::vector<std::string> words = TRY(texts_in(arguments, tool == "batch" ? "steps" : "args"));
  const bool own = find_verb(tool).has_value();
  const std::string command = own ? tool : text_at(arguments, "command");
  if (!own && std::ranges::count(verbs_of(tool), command, &Verb::name) == 0) {
    return fail(Code::usage, fmt::format("{} has no command {}", tool, quote(cut(command, 40))),
                "see its schema, and those of the other tools");
  }
  const auto writes = [](const std::string& word) {
    return word.starts_with("--output") || word.starts_with("--filename");
  };
  if ((tool == "see" || tool == "screenshot") && std::ranges::any_of(words, writes)) {
    return fail(Code::usage, tool + " only reads, so it writes to no path that is given",
                "its answer has its own path; or make it a step of batch");
  }
  words.insert(words.begin(), command);
  if (const std::string device = text_at(arguments, "device"); !device.empty()) {
    words.insert(words.begin(), {"--device", device});
  }
  return words;
}

Json text_content(const std::string& text) {
  return {{"type", "text"}, {"text", text}};
}

Result<Json> content_of(const std::string& tool, const Json& arguments, Host& host, const Cancel& cancel) {
  const std::vector<std::string> words = TRY(command_line(tool, arguments));
  const Reply reply = TRY(host.run_in_child(words, cancel));
  Json content = Json::array({text_content(has_flag(words, "--json") ? json_line(reply.data)
                                           : reply.text.empty()      ? "ok"
                                                                     : reply.text)});
  if (tool == "screenshot" && reply.data.contains("path")) {
    const std::string bytes =
        TRY(read_file(text_at(reply.data, reply.data.contains("diffPath") ? "diffPath" : "path"), size_t{64} << 20U));
    content.push_back({{"type", "image"},
                       {"mimeType", format_of(bytes) == ImageFormat::png ? "image/png" : "image/jpeg"},
                       {"data", to_base64(bytes)}});
  }
  return content;
}

}  // namespace

const Json& mcp_tools() {
  static const Json tools = {
      family_tool("see", "Read an Android, iOS or web screen as text.",
                  R"(Words and flags, such as ["Saved", "--gone"])", true),
      family_tool("act",
                  "Act by real touches. Each waits until idle and returns what changed, so do not sleep or look "
                  "again. Not safe to repeat.\n"
                  "A TARGET is a ref (@7), a whole label, id=login, css=.price or a point (120,300).",
                  R"(Words and flags, such as ["Email", "a@example.com", "--enter"])", false),
      tool_of("batch",
              "Run several commands in one call. It stops at the first failure, and returns one difference. Not safe "
              "to repeat.",
              {{"steps", texts_schema(R"(Command lines, such as: tap "Sign in")")}}, "steps", false),
      tool_of("screenshot", "A picture, only for how something looks. A TARGET crops it, which costs far fewer tokens.",
              {{"args", texts_schema(R"(Such as ["@7"] or ["--marks"])")}}, nullptr, true),
      family_tool("manage", "Devices, tests and what only one platform has.", "Words and flags", false),
      tool_of("help", "A command's flags, or a topic: targets, errors.", {{"topic", {{"type", "string"}}}}, nullptr,
              true),
  };
  return tools;
}

bool is_mcp_tool(const std::string& name) {
  const Json& tools = mcp_tools();
  return std::any_of(tools.begin(), tools.end(), [&](const Json& tool) { return tool["name"] == name; });
}

Json call_mcp_tool(const std::string& name, const Json& arguments, Host& host, const Cancel& cancel) {
  const Result<Json> content = content_of(name, arguments, host, cancel);
  if (content) {
    return {{"content", *content}};
  }
  const Error& error = content.error();
  return {{"isError", true},
          {"content", Json::array({text_content(fmt::format("error {}: {}{}{}", code_name(error.code), error.message,
                                                            error.hint.empty() ? "" : "\nhint: ", error.hint))})}};
}

}  // namespace tapsight
