#include "audit/steps.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

using Words = std::vector<std::string>;

/// The simple commands of a shell script, each as its words. Quotes, comments and here-documents are respected; a
/// command that runs in the background is left out.
class ScriptSplitter {
 public:
  explicit ScriptSplitter(std::string_view script) : m_rest(script) {}

  std::vector<Words> run() && {
    while (!m_rest.empty()) {
      read_next();
    }
    end_command();
    return std::move(m_commands);
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(taken.size());
    return taken;
  }

  void read_next() {
    const char c = take(1)[0];
    if (c == '\\') {
      const std::string_view escaped = take(1);
      m_word += escaped == "\n" ? "" : escaped;
    } else if (c == '\'' || c == '"') {
      while (!m_rest.empty() && m_rest[0] != c) {
        m_word += take(c == '"' && m_rest[0] == '\\' ? 2 : 1).back();
      }
      take(1);
    } else if (c == '#' && m_word.empty()) {
      take(m_rest.find('\n'));
    } else if (c == '&' && !m_word.ends_with('>') && !m_rest.starts_with('>')) {
      if (m_rest.starts_with('&')) {
        take(1);
      } else {  // A single & runs the command in the background.
        m_word.clear();
        m_words.clear();
      }
      end_command();
    } else if (std::string_view(";|()\n").find(c) != std::string_view::npos) {
      end_command();
      skip_heredoc(c);
    } else if (c == ' ' || c == '\t' || c == '\r') {
      end_word();
    } else {
      m_word += c;
    }
  }

  void end_word() {
    if (!m_word.empty() && !m_words.empty() && (m_words.back() == "<<" || m_words.back() == "<<-")) {
      m_heredoc_end = m_word;
    } else if (m_word.starts_with("<<") && !m_word.starts_with("<<<")) {
      m_heredoc_end = m_word.substr(m_word.starts_with("<<-") ? 3 : 2);
    }
    if (!m_word.empty()) {
      m_words.push_back(std::exchange(m_word, {}));
    }
  }

  void end_command() {
    end_word();
    static const RE2 prefix_word(R"(do|then|else|time|[{}!]|done|fi|\w+=.*)");
    m_words.erase(m_words.begin(), std::ranges::find_if(m_words, [](const std::string& word) {
                    return !RE2::FullMatch(word, prefix_word);
                  }));
    if (!m_words.empty()) {
      m_commands.push_back(std::exchange(m_words, {}));
    }
  }

  void skip_heredoc(char separator) {
    while (separator == '\n' && !m_heredoc_end.empty() && !m_rest.empty()) {
      const std::string_view line = take(m_rest.find('\n'));
      take(1);
      m_heredoc_end = normalize_space(line) == m_heredoc_end ? "" : m_heredoc_end;
    }
  }

  std::string_view m_rest;
  std::string m_word;
  Words m_words;
  std::string m_heredoc_end;
  std::vector<Words> m_commands;
};

double sleep_seconds(const Words& words) {
  static const RE2 amount(R"(([\d.]+)([smh]?))");
  double total = 0;
  double unit = 1;
  for (const std::string& word : std::span(words).subspan(1)) {
    double number = 0;
    std::string suffix;
    unit = fold_case(word).starts_with("-m") ? 0.001 : unit;  // Start-Sleep -Milliseconds
    if (RE2::FullMatch(word, amount, &number, &suffix)) {
      const std::map<std::string, double> seconds_per_unit = {{"", unit}, {"s", unit}, {"m", 60}, {"h", 3600}};
      total += number * seconds_per_unit.at(suffix);
    }
  }
  return total;
}

Step::Kind classify_name(const std::string& name) {
  static const RE2 screenshot_name(R"((?i)(.*[_-])?(screenshot|screencap)([_-].*)?)");
  static const RE2 swipe_name(R"((?i)(.*[_-])?(swipe|drag|fling|touch_path)([_-].*)?)");
  if (RE2::FullMatch(name, screenshot_name)) {
    return Step::Kind::screenshot;
  }
  return RE2::FullMatch(name, swipe_name) ? Step::Kind::swipe : Step::Kind::other;
}

std::vector<Step> steps_of_words(const Words& words) {
  static const RE2 shell("(ba|z|da)?sh|pwsh|powershell(.exe)?");
  static const RE2 device_tool(
      R"(adb|xcrun|simctl|idb|axe|sim-use|appium-cli|agent-device|agent-browser|mobilecli|maestro|playwright-cli|npx)");
  const std::string program = fold_case(split(words[0], '/').back());
  if (program == "sleep" || program == "start-sleep") {
    return {{Step::Kind::sleep, sleep_seconds(words)}};
  }
  if (words.size() > 2 && RE2::FullMatch(program, shell) && words[words.size() - 2].starts_with('-') &&
      words.back().size() < 65536) {
    return steps_of_script(words.back());
  }
  // Only device tools count, so `grep swipe` does not. tapsight is not among them, since it waits for an idle screen.
  if (!RE2::FullMatch(program, device_tool)) {
    return {{}};
  }
  for (const std::string& word : split(join(words, " "), ' ')) {
    const bool is_path = word.find_first_of("/.") != std::string::npos;
    if (const Step::Kind kind = classify_name(word); !is_path && kind != Step::Kind::other) {
      return {{kind}};
    }
  }
  return {{}};
}

/// Codex's `exec` tool takes JavaScript that calls its other tools.
std::vector<Step> steps_of_javascript(const std::string& source) {
  static const RE2 command(R"re(["']?cmd["']?\s*:\s*("(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`))re");
  std::vector<Step> steps;
  re2::StringPiece rest(source);
  for (std::string literal; RE2::FindAndConsume(&rest, command, &literal);) {
    const Json text = parse_json(literal);
    std::ranges::copy(
        steps_of_script(text.is_string() ? text.get<std::string>() : literal.substr(1, literal.size() - 2)),
        std::back_inserter(steps));
  }
  return steps;
}

}  // namespace

std::vector<Step> steps_of_script(std::string_view script) {
  std::vector<Step> steps;
  for (const Words& words : ScriptSplitter(script).run()) {
    std::ranges::copy(steps_of_words(words), std::back_inserter(steps));
  }
  return steps;
}

std::vector<Step> steps_of_call(const std::string& tool, const Json& input) {
  if (tool == "write_stdin" && text_at(input, "chars").empty()) {
    return {{Step::Kind::sleep, number_at(input, "yield_time_ms", 5000) / 1000}};
  }
  if (tool == "exec" && input.is_string()) {
    return steps_of_javascript(input.get<std::string>());
  }
  const Json& command = member(input, tool == "exec_command" ? "cmd" : "command");
  if (command.is_array() && !command.empty() && std::ranges::all_of(command, &Json::is_string)) {
    return steps_of_words(command.get<Words>());
  }
  if (command.is_string() && !tool.starts_with("mcp__")) {
    return flag_at(input, "run_in_background") ? std::vector<Step>() : steps_of_script(command.get<std::string>());
  }
  const Step::Kind kind = classify_name(input.contains("action") ? text_at(input, "action") : tool);
  return {{tool.find("tapsight") == std::string::npos ? kind : Step::Kind::other}};
}

}  // namespace tapsight
