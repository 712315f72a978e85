#include "frontends/mcp/tools.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "command_line/parse.hpp"
#include "picture/codecs.hpp"
#include "verbs/spec/device_client.hpp"

namespace tapsight {
namespace {

std::string_view tool_for(Family family) {
  if (family == Family::see || family == Family::check) {
    return "see";
  }
  return family == Family::act || family == Family::app ? "act" : "manage";
}

std::vector<const Verb*> verbs_in_tool(std::string_view tool) {
  std::vector<const Verb*> verbs;
  for (const Verb& verb : all_verbs()) {
    if (tool_for(verb.family) == tool && !verb.has(Trait::own_mcp_tool) && !verb.has(Trait::needs_shell)) {
      verbs.push_back(&verb);
    }
  }
  return verbs;
}

Json tool_schema(const char* name, const std::string& description, Json properties, const char* required,
                 bool is_read_only) {
  if (std::string_view(name) != "help") {
    properties["device"] = {{"type", "string"}};
  }
  Json tool = {{"name", name},
               {"description", description},
               {"inputSchema", {{"type", "object"}, {"properties", std::move(properties)}}},
               {"annotations", {{"readOnlyHint", is_read_only}}}};
  if (required != nullptr) {
    tool["inputSchema"]["required"] = {required};
  }
  return tool;
}

Json string_array_schema(const char* description) {
  return {{"type", "array"}, {"items", {{"type", "string"}}}, {"description", description}};
}

Json family_tool(const char* name, std::string description, const char* example) {
  Json names = Json::array();
  for (const Verb* verb : verbs_in_tool(name)) {
    names.push_back(verb->name);
    description += fmt::format("\n{}: {}", verb->synopsis(), verb->summary);
  }
  return tool_schema(name, description,
                     {{"command", {{"type", "string"}, {"enum", names}}}, {"args", string_array_schema(example)}},
                     "command", false);
}

Result<std::vector<std::string>> read_string_array(const Json& arguments, const char* key) {
  const Json& array = member(arguments, key);
  std::vector<std::string> texts;
  for (const Json& item : array) {
    if (!array.is_array() || !(item.is_string() || item.is_number())) {
      return fail(Code::usage, fmt::format("{} must be an array of strings", key));
    }
    texts.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  }
  return texts;
}

Result<std::vector<std::string>> command_line(const std::string& tool, const Json& arguments) {
  const Json& properties = find_mcp_tool(tool)->at("inputSchema").at("properties");
  for (const auto& item : arguments.items()) {
    if (!properties.contains(item.key()) ||
        (properties[item.key()]["type"] == "string" && !item.value().is_string() && !item.value().is_null())) {
      return fail(Code::usage, fmt::format("{} takes no such {}", tool, quote(cut(item.key(), 40))), "see its schema");
    }
  }
  if (tool == "help") {
    return std::vector<std::string>{"help", text_at(arguments, "topic")};
  }
  std::vector<std::string> words = TRY(read_string_array(arguments, tool == "batch" ? "steps" : "args"));
  const bool is_verb_tool = find_verb(tool).has_value();
  const std::string command = is_verb_tool ? tool : text_at(arguments, "command");
  if (!is_verb_tool && std::ranges::count(verbs_in_tool(tool), command, &Verb::name) == 0) {
    return fail(Code::usage, fmt::format("{} has no command {}", tool, quote(cut(command, 40))),
                "see its schema, and those of the other tools");
  }
  const auto is_output_option = [](const std::string& word) {
    return word.starts_with("--output") || word.starts_with("--filename");
  };
  if ((tool == "see" || tool == "screenshot") && std::ranges::any_of(words, is_output_option)) {
    return fail(Code::usage, tool + " takes no output path", "use the path in its answer, or make it a step of batch");
  }
  words.insert(words.begin(), command);
  return words;
}

Json text_content(const std::string& text) {
  return {{"type", "text"}, {"text", text}};
}

Result<Json> image_content(const Path& path) {
  const std::string bytes = TRY(read_file(path, size_t{64} << 20U));
  return Json{{"type", "image"},
              {"mimeType", format_of(bytes) == ImageFormat::png ? "image/png" : "image/jpeg"},
              {"data", to_base64(bytes)}};
}

/// The pictures that `--strip` has made for a command, or for the steps of a batch.
std::vector<std::string> strip_paths(const Json& data) {
  std::vector<std::string> paths = {text_at(member(data, "strip"), "path")};
  for (const Json& step : member(data, "steps")) {
    paths.push_back(text_at(member(member(step, "data"), "strip"), "path"));
  }
  std::erase(paths, "");
  return paths;
}

Result<Json> run_tool(const std::string& tool, const Json& arguments, Host& host, const Cancel& cancel) {
  const std::vector<std::string> words = TRY(command_line(tool, arguments));
  const DeviceClient client(host, text_at(arguments, "device"), cancel);
  const Arguments command = TRY(client.parse(words));
  const Reply reply = TRY(client.run(command));
  const std::string text = has_flag(words, "--json") ? json_line(reply.data) : reply.text;
  Json content = Json::array({text_content(text.empty() ? "ok" : text)});
  if (command.command == "screenshot") {
    // A comparison that has found differences shows them in a picture of its own.
    content.push_back(TRY(image_content(reply.data.value("diffPath", text_at(reply.data, "path")))));
  }
  for (const std::string& path : strip_paths(reply.data)) {
    if (const Result<Json> image = image_content(path)) {  // The input has been sent, so the call must not fail now.
      content.push_back(*image);
    }
  }
  return content;
}

}  // namespace

const Json& mcp_tools() {
  static const Json tools = {
      // It is not read-only, since `check --sweep` changes settings for a while, and `snapshot` writes files.
      family_tool("see", "Read an Android, iOS or web screen as text.",
                  R"(Words and flags, such as ["Saved", "--gone"])"),
      family_tool("act",
                  "Act by real touches. Each waits until idle and returns what changed, so do not sleep or look "
                  "again. Not safe to repeat.\n"
                  "A TARGET is a ref (@7), a whole label, id=login, css=.price or a point (120,300). --strip adds a "
                  "picture of the transition.",
                  R"(Words and flags, such as ["Email", "a@example.com", "--enter"])"),
      tool_schema(
          "batch",
          "Run several commands in one call. It stops at the first failure, and returns one difference. Not safe "
          "to repeat.",
          {{"steps", string_array_schema(R"(Command lines, such as: tap "Sign in")")}}, "steps", false),
      tool_schema("screenshot",
                  "A picture, only for how something looks. A TARGET crops it, which costs far fewer tokens.",
                  {{"args", string_array_schema(R"(Such as ["@7"] or ["--marks"])")}}, nullptr, true),
      family_tool("manage", "Devices, tests and what only one platform has.", "Words and flags"),
      tool_schema("help", "A command's flags, or a topic: targets, errors.", {{"topic", {{"type", "string"}}}}, nullptr,
                  true),
  };
  return tools;
}

const Json* find_mcp_tool(const std::string& name) {
  const Json& tools = mcp_tools();
  const auto found = std::find_if(tools.begin(), tools.end(), [&](const Json& tool) { return tool["name"] == name; });
  return found == tools.end() ? nullptr : &*found;
}

Json call_mcp_tool(const std::string& name, const Json& arguments, Host& host, const Cancel& cancel) {
  const Result<Json> content = run_tool(name, arguments, host, cancel);
  if (content) {
    return {{"content", *content}};
  }
  const Error& error = content.error();
  return {{"isError", true},
          {"content", Json::array({text_content(fmt::format("error {}: {}{}{}", code_name(error.code), error.message,
                                                            error.hint.empty() ? "" : "\nhint: ", error.hint))})}};
}

}  // namespace tapsight
