#include "verbs/setup/agent_settings.hpp"

#include <re2/re2.h>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr const char* k_whitespace = " \t\r\n";

/// A member's offsets in a JSON text. `comma` is the comma after the member, or before it if the member is the last.
struct MemberSpan {
  size_t key = 0;
  size_t value = 0;
  size_t end = 0;
  size_t comma = std::string::npos;
};

/// The next string, word or punctuation mark at or after `offset`. Comments are skipped.
std::string_view token_at(const std::string& text, size_t offset) {
  static const RE2 token(R"((?s)(?:\s|//[^\n]*|/\*.*?\*/)*("(?:[^"\\]|\\.)*"|[\w.+-]+|.))");
  re2::StringPiece rest(text.data() + offset, text.size() - offset);
  re2::StringPiece found;
  return RE2::Consume(&rest, token, &found) ? std::string_view(found.data(), found.size()) : std::string_view();
}

/// Finds a member of the object that starts at the offset `brace`. The text must be valid JSON.
std::optional<MemberSpan> find_member(const std::string& text, size_t brace, const std::string& key) {
  size_t offset = brace + 1;
  const auto next = [&] {
    const std::string_view token = token_at(text, offset);
    offset = token.data() - text.data() + token.size();
    return token;
  };
  MemberSpan span;
  for (std::string_view name = next(); name != "}"; name = next()) {
    span.key = offset - name.size();
    next();
    span.value = token_at(text, offset).data() - text.data();
    for (int depth = 0; offset <= span.value || depth > 0;) {
      const char token = next()[0];
      depth += static_cast<int>(token == '{' || token == '[') - static_cast<int>(token == '}' || token == ']');
    }
    span.end = offset;
    const bool is_last = next() == "}";
    span.comma = is_last ? span.comma : offset - 1;
    if (parse_json(name) == key) {
      return span;
    }
    if (is_last) {
      break;
    }
  }
  return std::nullopt;
}

/// Inserts a member at the start of the object at the offset `brace`, and returns its span.
MemberSpan insert_member(std::string& text, size_t brace, const std::string& key, std::string_view value, int depth) {
  const std::string line_break = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const auto indent = [&](int level) { return line_break + std::string(static_cast<size_t>(level) * 2, ' '); };
  std::string tail = ",";
  if (token_at(text, brace + 1) == "}") {
    tail = text[brace + 1] == '}' ? indent(depth - 1) : "";
  }
  text.insert(brace + 1, fmt::format("{}\"{}\": {}{}", indent(depth), key, value, tail));
  return find_member(text, brace, key).value_or(MemberSpan());
}

/// Erases a member and its comma. Returns true if the object is left empty, without even a comment.
bool erase_member(std::string& text, size_t brace, const MemberSpan& span) {
  const size_t start = text.find_last_not_of(k_whitespace, span.key - 1) + 1;
  // The line break after a comment must stay.
  const bool follows_comment = start != brace + 1 && start != span.comma + 1;
  const size_t from = follows_comment ? span.key : start;
  if (span.comma != std::string::npos) {
    text.erase(span.comma, 1);
  }
  text.erase(from - static_cast<size_t>(span.comma < from), span.end - from);
  const size_t close_brace = text.find_first_not_of(k_whitespace, brace + 1);
  if (text[close_brace] == '}') {
    text.erase(brace + 1, close_brace - brace - 1);
  }
  return text[brace + 1] == '}';
}

/// Whether the entry is as `init` writes it, apart from the program's folder and defaults that some agents add.
bool is_unedited_entry(Json entry) {
  if (Path(text_at(entry, "command")).filename() != "tapsight") {
    return false;
  }
  entry.erase("command");
  Json defaults = {{"args", {"mcp"}}, {"type", "stdio"}, {"tools", {"*"}}, {"env", Json::object()}};
  const Json expected = defaults;
  defaults.update(entry);
  return defaults == expected;
}

/// An empty object for a blank text.
Result<Json> parse_settings(const std::string& text, const std::string& section) {
  constexpr int k_max_depth = 200;
  if (text.find_first_not_of(k_whitespace) == std::string::npos) {
    return Json::object();
  }
  bool too_deep = false;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    too_deep |= depth > k_max_depth;
    return !too_deep;
  };
  Json settings = Json::parse(text, limit_depth, false, true);
  if (!settings.is_object() || too_deep || (settings.contains(section) && !settings[section].is_object())) {
    return fail(Code::bad_input, settings.is_discarded() && !too_deep ? "is not valid JSON" : "does not hold settings");
  }
  return settings;
}

/// Sets a member of one of the root's objects in a valid text. Null erases it, and the section too if that is then
/// empty.
std::string with_member(std::string text, const std::string& section, const std::string& key, const Json& value) {
  text = text.find_first_not_of(k_whitespace) == std::string::npos ? "{}\n" : text;
  const size_t root = token_at(text, 0).data() - text.data();
  const std::optional<MemberSpan> found = find_member(text, root, section);
  const size_t section_start = (found ? *found : insert_member(text, root, section, "{}", 1)).value;
  const std::optional<MemberSpan> span = find_member(text, section_start, key);
  if (!value.is_null() && span) {
    text.replace(span->value, span->end - span->value, json_line(value));
  } else if (!value.is_null()) {
    insert_member(text, section_start, key, json_line(value), 2);
  } else if (span && erase_member(text, section_start, *span)) {
    erase_member(text, root, find_member(text, root, section).value_or(MemberSpan()));
  }
  return normalize_space(text) == "{}" ? "" : text;
}

Result<EditedSettings> edit_json(const std::string& text, const std::string& section, const Json& entry) {
  const Json settings = TRY(parse_settings(text, section));
  const Json& old = member(member(settings, section.c_str()), "tapsight");
  if (old == entry) {
    return EditedSettings{text};
  }
  // Copilot takes such a file too, and would stop seeing its servers once it had the section.
  const auto is_server = [](const Json& value) { return value.contains("command") || value.contains("url"); };
  if (!settings.empty() && std::all_of(settings.begin(), settings.end(), is_server) && !settings.contains(section)) {
    return fail(Code::bad_input, "lists its servers with no " + section + " around them");
  }
  return EditedSettings{with_member(text, section, "tapsight", entry), !old.is_null() && !is_unedited_entry(old)};
}

Result<EditedSettings> edit_toml(std::string text, const Json& entry) {
  // Matches our table and its subtables, up to the next table. Comments just before the next table are not included.
  static const RE2 table(R"((?m)((?:(?:^\r?\n)?^[ \t]*\[mcp_servers\.["']?tapsight["']?[.\]].*\n?)"
                         R"((?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?)*)+))");
  static const RE2 unedited_table(R"(\s*\[mcp_servers\.tapsight\]\s+command = "(.*/)?tapsight"\s+args = \["mcp"\]\s*)"
                                  R"((env_vars = \[("\w+",)*"TAPSIGHT_NO_DAEMON"\]\s+tool_timeout_sec = 3600\s*)?)");
  static const RE2 inline_entry(R"((?m)^\s*(mcp_servers\s*=|(mcp_servers\.)?"?tapsight"?\s*[.=]))");
  re2::StringPiece found;
  const bool has_table = RE2::PartialMatch(text, table, &found);
  if (!has_table && RE2::PartialMatch(text, inline_entry)) {
    return fail(Code::bad_input, "has its MCP servers in an inline table, which tapsight does not edit");
  }
  const std::string old(found.data(), found.size());
  const size_t offset = has_table ? found.data() - text.data() : text.size();
  std::string added;
  if (!entry.is_null()) {
    std::string gap = offset == 0 ? "" : "\n";
    gap += offset > 0 && text[offset - 1] != '\n' ? "\n" : "";
    added = fmt::format("{}[mcp_servers.tapsight]\ncommand = {}\nargs = {}\n", gap, json_line(entry["command"]),
                        json_line(entry["args"]));
    if (entry.contains("env_vars")) {
      added += fmt::format("env_vars = {}\ntool_timeout_sec = 3600\n", json_line(entry["env_vars"]));
    }
    RE2::GlobalReplace(&added, "\n", text.find("\r\n") == std::string::npos ? "\n" : "\r\n");
  }
  const bool is_same = has_table && normalize_space(old) == normalize_space(added);
  return EditedSettings{is_same ? text : text.replace(offset, old.size(), added),
                        has_table && !RE2::FullMatch(old, unedited_table)};
}

}  // namespace

Result<EditedSettings> with_mcp_entry(const std::string& text, SettingsFormat format, const Json& entry) {
  if (format == SettingsFormat::toml) {
    return edit_toml(text, entry);
  }
  return edit_json(text, format == SettingsFormat::vscode ? "servers" : "mcpServers", entry);
}

Result<EditedSettings> with_sandbox_exemption(const std::string& text, bool is_exempt) {
  const Json pattern = "tapsight *";
  const Json old = member(member(TRY(parse_settings(text, "sandbox")), "sandbox"), "excludedCommands");
  if (!old.is_null() && !old.is_array()) {
    return fail(Code::bad_input, "does not hold settings");
  }
  if ((std::count(old.begin(), old.end(), pattern) > 0) == is_exempt) {
    return EditedSettings{text};
  }
  Json commands;
  std::remove_copy(old.begin(), old.end(), std::back_inserter(commands), pattern);
  if (is_exempt) {
    commands.push_back(pattern);
  }
  return EditedSettings{with_member(text, "sandbox", "excludedCommands", commands)};
}

}  // namespace tapsight
