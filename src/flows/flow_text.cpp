#include "flows/flow_text.hpp"

#include <re2/re2.h>

#include "base/os/process.hpp"
#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "command_line/parse.hpp"

namespace tapsight {
namespace {

/// In double quotes, a backslash and a character of the first string mean the matching character of the second.
constexpr std::string_view k_escape_letters = "\"\\$ntr";
constexpr std::string_view k_escaped_characters = "\"\\$\n\t\r";

class LineReader {
 public:
  LineReader(std::string_view line, std::function<std::optional<std::string>(const std::string&)> look_up)
      : m_line(line), m_look_up(std::move(look_up)) {}

  Result<FlowStep> read() {
    FlowStep step;
    for (skip_blanks(); m_offset < m_line.size() && !at_comment(step.words.empty()); skip_blanks()) {
      step.words.push_back(TRY(read_word()));
      step.source = m_line.substr(0, m_offset);
    }
    step.source.erase(0, step.source.find_first_not_of(" \t"));
    return step;
  }

 private:
  bool is_blank(size_t offset) const {
    return offset >= m_line.size() || m_line[offset] == ' ' || m_line[offset] == '\t';
  }
  void skip_blanks() { m_offset = std::min(m_line.find_first_not_of(" \t", m_offset), m_line.size()); }

  /// After the first word, a `#` starts a comment only if a space follows, since `#login` and `#3` are targets.
  bool at_comment(bool is_first_word) const {
    return m_line[m_offset] == '#' && (is_first_word || is_blank(m_offset + 1));
  }

  Result<std::string> read_variable() {
    const size_t end = m_line.find('}', m_offset);
    const std::string name(m_line.substr(m_offset + 2, end - m_offset - 2));
    if (end == std::string_view::npos || !RE2::FullMatch(name, R"([A-Za-z_]\w*)")) {
      return fail(Code::bad_input, "a variable is written ${NAME}", "for the characters themselves, use single quotes");
    }
    m_offset = end + 1;
    const std::optional<std::string> value = m_look_up(name);
    if (!value) {
      return fail(Code::bad_input, name + " is not set",
                  fmt::format("put it in the environment, or add --var {}=VALUE", name));
    }
    return *value;
  }

  Result<std::string> read_word() {
    std::string word;
    char open_quote = 0;
    bool starts_with_variable = false;
    while (m_offset < m_line.size() && (open_quote != 0 || !is_blank(m_offset))) {
      const char c = m_line[m_offset];
      if (open_quote != '\'' && m_line.substr(m_offset, 2) == "${") {
        starts_with_variable = starts_with_variable || word.empty();
        word += TRY(read_variable());
        continue;
      }
      if (open_quote == 0 && m_line.substr(m_offset).starts_with("\u00A0")) {
        return fail(Code::bad_input, "there is a no-break space, as text from a web page may have",
                    "replace it, or quote it");
      }
      ++m_offset;
      const bool is_escape = c == '\\' && m_offset < m_line.size();
      if (c == open_quote || (open_quote == 0 && (c == '"' || c == '\''))) {
        open_quote = open_quote == 0 ? c : '\0';
      } else if (is_escape && open_quote == 0) {
        word += m_line[m_offset++];
      } else if (is_escape && open_quote == '"' && k_escape_letters.find(m_line[m_offset]) != std::string_view::npos) {
        word += k_escaped_characters[k_escape_letters.find(m_line[m_offset++])];
      } else {
        word += c;
      }
    }
    if (open_quote != 0) {
      return fail(Code::bad_input, fmt::format("a {} is not closed", open_quote),
                  "write text that has an apostrophe in double quotes");
    }
    return starts_with_variable ? as_literal_word(word) : word;
  }

  std::string_view m_line;
  std::function<std::optional<std::string>(const std::string&)> m_look_up;
  size_t m_offset = 0;
};

Result<FlowStep> read_line(const std::string& line, const Variables& preset, Variables& own) {
  if (int version = 0;
      RE2::FullMatch(line, R"(#\s*tapsight flow (\d{1,9})\s*)", &version) && version > k_flow_version) {
    return fail(Code::bad_input,
                fmt::format("this flow has format {}, and this tapsight reads up to {}", version, k_flow_version),
                "update tapsight");
  }
  std::vector<std::string> secrets;
  const auto look_up = [&](const std::string& name) {
    std::optional<std::string> value;
    if (preset.contains(name)) {
      value = preset.at(name);
    } else if (own.contains(name)) {
      value = own[name];
    } else if (const std::string from_environment = environment_value(name.c_str()); !from_environment.empty()) {
      value = from_environment;
    }
    if (value && is_secret_name(name)) {
      secrets.push_back(*value);
    }
    return value;
  };
  FlowStep step = TRY(LineReader(line, look_up).read());
  step.secrets = std::move(secrets);
  std::vector<std::string>& words = step.words;
  if (words.size() > 1 && words[0] == "tapsight") {
    words.erase(words.begin());
  }
  if (!words.empty() && (words[0] == "set" || words[0] == "default")) {
    const size_t equals = words.back().find('=');
    if (words.size() != 2 || equals == std::string::npos) {
      return fail(Code::bad_input, words[0] + " takes one NAME=VALUE", "quote a value that has spaces");
    }
    if (const std::string name = words[1].substr(0, equals); words[0] == "set" || !look_up(name)) {
      own[name] = words[1].substr(equals + 1);
    }
    words.clear();
  }
  return step;
}

}  // namespace

Result<std::vector<FlowStep>> parse_flow(std::string_view text, const Variables& preset, const std::string& location) {
  std::vector<FlowStep> steps;
  Variables own;
  int line_number = 0;
  bool marks_dialogs = false;
  std::string unix_text(text);
  RE2::GlobalReplace(&unix_text, RE2("\r\n?", RE2::Latin1), "\n");
  for (const std::string& line : split(unix_text, '\n')) {
    ++line_number;
    Result<FlowStep> step = read_line(line, preset, own);
    if (!step) {
      return fail(step.error().code, fmt::format("{}{}: {}", location, line_number, step.error().message),
                  step.error().hint);
    }
    step->line = line_number;
    marks_dialogs = marks_dialogs || normalize_space(line) == k_dialogs_header;
    step->avoids_dialogs = marks_dialogs && !normalize_space(line).ends_with(k_dialog_mark);
    if (!step->words.empty()) {
      steps.push_back(*std::move(step));
    }
  }
  return steps;
}

std::string flow_word(std::string_view text) {
  if (shell_quote(text) == text) {
    return std::string(text);
  }
  std::string word = "\"";
  for (const char c : text) {
    const size_t index = k_escaped_characters.find(c);
    word += index == std::string_view::npos ? std::string{c} : std::string{'\\', k_escape_letters[index]};
  }
  return word + '"';
}

}  // namespace tapsight
