#include "flows/flow_text.hpp"

#include <re2/re2.h>

#include "base/os/process.hpp"
#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "command_line/parse.hpp"

namespace tapsight {
namespace {

char unescaped(char letter) {
  return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
}

class LineReader {
 public:
  LineReader(std::string_view line, std::function<std::optional<std::string>(const std::string&)> look_up)
      : m_line(line), m_look_up(std::move(look_up)) {}

  Result<FlowStep> read() {
    FlowStep step;
    for (skip_blanks(); m_at < m_line.size() && !at_comment(step.words.empty()); skip_blanks()) {
      step.words.push_back(TRY(read_word()));
      step.source = m_line.substr(0, m_at);
    }
    step.source.erase(0, step.source.find_first_not_of(" \t"));
    return step;
  }

 private:
  bool is_blank(size_t at) const { return at >= m_line.size() || m_line[at] == ' ' || m_line[at] == '\t'; }
  void skip_blanks() { m_at = std::min(m_line.find_first_not_of(" \t", m_at), m_line.size()); }

  /// `#login` and `#3` are targets.
  bool at_comment(bool first) const { return m_line[m_at] == '#' && (first || is_blank(m_at + 1)); }

  Result<std::string> read_variable() {
    const size_t end = m_line.find('}', m_at);
    const std::string name(m_line.substr(m_at + 2, end - m_at - 2));
    if (end == std::string_view::npos || !RE2::FullMatch(name, R"([A-Za-z_]\w*)")) {
      return fail(Code::bad_input, "a variable is written ${NAME}", "for the characters themselves, use single quotes");
    }
    m_at = end + 1;
    const std::optional<std::string> value = m_look_up(name);
    return value ? Result<std::string>(*value)
                 : fail(Code::bad_input, name + " is not set",
                        fmt::format("put it in the environment, or add --var {}=VALUE", name));
  }

  Result<std::string> read_word() {
    std::string word;
    char quoting = 0;
    bool from_variable = false;
    while (m_at < m_line.size() && (quoting != 0 || !is_blank(m_at))) {
      const char c = m_line[m_at];
      if (quoting != '\'' && m_line.substr(m_at, 2) == "${") {
        from_variable = from_variable || word.empty();
        word += TRY(read_variable());
        continue;
      }
      if (quoting == 0 && m_line.substr(m_at).starts_with("\u00A0")) {
        return fail(Code::bad_input, "there is a no-break space, as text from a web page may have",
                    "replace it, or quote it");
      }
      ++m_at;
      if (c == quoting || (quoting == 0 && (c == '"' || c == '\''))) {
        quoting = quoting == 0 ? c : '\0';
      } else if (c == '\\' && quoting != '\'' && m_at < m_line.size() &&
                 (quoting == 0 || std::string_view("\"\\$ntr").find(m_line[m_at]) != std::string_view::npos)) {
        word += quoting == 0 ? m_line[m_at] : unescaped(m_line[m_at]);
        ++m_at;
      } else {
        word += c;
      }
    }
    if (quoting != 0) {
      return fail(Code::bad_input, fmt::format("a {} is not closed", quoting),
                  "write text that has an apostrophe in double quotes");
    }
    return from_variable ? never_an_option(word) : word;
  }

  std::string_view m_line;
  std::function<std::optional<std::string>(const std::string&)> m_look_up;
  size_t m_at = 0;
};

Result<FlowStep> read_line(const std::string& line, const Variables& given, Variables& defaults) {
  if (int version = 0;
      RE2::FullMatch(line, R"(#\s*tapsight flow (\d{1,9})\s*)", &version) && version > k_flow_version) {
    return fail(Code::bad_input,
                fmt::format("this flow has format {}, and this tapsight reads up to {}", version, k_flow_version),
                "update tapsight");
  }
  std::vector<std::string> secrets;
  const auto look_up = [&](const std::string& name) {
    std::optional<std::string> value;
    if (given.contains(name)) {
      value = given.at(name);
    } else if (const std::string outside = environment_value(name.c_str()); !outside.empty()) {
      value = outside;
    } else if (defaults.contains(name)) {
      value = defaults[name];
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
  if (!words.empty() && words[0] == "set") {
    const size_t equals = words.back().find('=');
    if (words.size() != 2 || equals == std::string::npos) {
      return fail(Code::bad_input, "set takes one NAME=VALUE", "quote a value that has spaces");
    }
    defaults[words[1].substr(0, equals)] = words[1].substr(equals + 1);
    words.clear();
  }
  return step;
}

}  // namespace

Result<std::vector<FlowStep>> parse_flow(std::string_view text, const Variables& given, const std::string& place) {
  std::vector<FlowStep> steps;
  Variables defaults;
  int number = 0;
  std::string lines(text);
  RE2::GlobalReplace(&lines, RE2("\r\n?", RE2::Latin1), "\n");
  for (const std::string& line : split(lines, '\n')) {
    ++number;
    Result<FlowStep> step = read_line(line, given, defaults);
    if (!step) {
      return fail(step.error().code, fmt::format("{}{}: {}", place, number, step.error().message), step.error().hint);
    }
    if (step->line = number; !step->words.empty()) {
      steps.push_back(*std::move(step));
    }
  }
  return steps;
}

std::string flow_word(std::string_view text) {
  if (shell_word(text) == text) {
    return std::string(text);
  }
  std::string word = "\"";
  for (const char c : text) {
    word += c == '\n'                           ? "\\n"
            : c == '\t'                         ? "\\t"
            : c == '\r'                         ? "\\r"
            : c == '"' || c == '\\' || c == '$' ? std::string{'\\', c}
                                                : std::string(1, c);
  }
  return word + '"';
}

std::string flow_heading() {
  return "# tapsight flow 1";
}

}  // namespace tapsight
