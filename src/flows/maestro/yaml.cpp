#include "flows/maestro/yaml.hpp"

#include <re2/re2.h>
#include <yaml.h>

#include "base/text.hpp"
#include "flows/flow_text.hpp"

namespace tapsight {
namespace {

constexpr int k_max_yaml_depth = 64;

/// The reader's "cost" is an estimate of its memory in bytes, limited so that aliases cannot blow up a small file.
/// Every level holds a copy of the values below it, so each value and each byte of text is counted once per level.
constexpr size_t k_max_yaml_cost = size_t{64} << 20U;
constexpr size_t k_yaml_value_cost = 100;

Json scalar_value(const std::string& text, bool is_plain) {
  if (is_plain && (text.empty() || text == "~" || text == "null")) {
    return {};
  }
  const Json parsed = is_plain && text.size() < 20 ? parse_shallow_json(text, 1) : Json();
  return (parsed.is_boolean() || parsed.is_number()) && parsed.dump() == text ? parsed : Json(text);
}

class YamlReader final : Interface {
 public:
  YamlReader(std::string text, const Path& file) : m_text(std::move(text)), m_file_name(escape(file.string())) {
    yaml_parser_initialize(&m_parser);
    yaml_parser_set_input_string(&m_parser, reinterpret_cast<const unsigned char*>(m_text.data()), m_text.size());
  }
  ~YamlReader() override {
    yaml_event_delete(&m_event);
    yaml_parser_delete(&m_parser);
  }

  Result<std::vector<Yaml>> documents() {
    std::vector<Yaml> found;
    while (TRY(next()) != YAML_STREAM_END_EVENT) {
      if (m_event.type == YAML_DOCUMENT_START_EVENT) {
        TRY(next());
        found.push_back(TRY(read_value(1)));
      }
    }
    std::erase_if(found, [](const Yaml& document) { return document.value.is_null(); });
    return found;
  }

 private:
  Failure yaml_error(size_t line, std::string_view cause, std::string hint) const {
    return fail(Code::bad_input, fmt::format("{}:{}: {}", m_file_name, line + 1, cause), std::move(hint));
  }

  Failure too_many_values() const {
    return yaml_error(m_event.start_mark.line, "it has too many values", "split it into several flows");
  }

  const char* likely_cause(const std::string& line) const {
    if (line.starts_with("<<<<<<<")) {
      return "it has a merge conflict";
    }
    if (RE2::PartialMatch(line, R"(^ *\t)")) {
      return "it is indented with a tab";
    }
    if (line.starts_with("```")) {
      return "it is in a Markdown fence";
    }
    return m_text.find(":\u00A0") != std::string::npos ? "there is a no-break space after a colon" : m_parser.problem;
  }

  Result<yaml_event_type_t> next() {
    yaml_event_delete(&m_event);
    if (yaml_parser_parse(&m_parser, &m_event) != 0) {
      return m_event.type;
    }
    const std::string_view parsed_text = std::string_view(m_text).substr(0, m_parser.problem_offset);
    const size_t line =
        m_parser.error == YAML_READER_ERROR ? std::ranges::count(parsed_text, '\n') : m_parser.problem_mark.line;
    const std::vector<std::string> lines = split(m_text, '\n');
    const std::string source = line < lines.size() ? lines[line] : "";
    return yaml_error(
        line, fmt::format("this is not YAML: {}, at {}", likely_cause(source), quote(cut(normalize_space(source), 30))),
        "check its indentation and its quotes");
  }

  static std::string text_from(const yaml_char_t* bytes) {
    return bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes);
  }

  Result<> read_children(Yaml& node, int depth) {
    const bool is_map = m_event.type == YAML_MAPPING_START_EVENT;
    node.value = is_map ? Json::object() : Json::array();
    while (TRY(next()) != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
      Yaml child = TRY(read_value(depth + 1));
      if (!is_map) {
        node.value.push_back(node.children.emplace_back(std::move(child)).value);
        continue;
      }
      TRY(next());
      Yaml& field = node.children.emplace_back(TRY(read_value(depth + 1)));
      field.key = child.value.is_string() ? as_text(child.value) : child.value.dump();
      node.value[field.key] = field.value;
    }
    return {};
  }

  Result<Yaml> read_value(int depth) {
    Yaml node{static_cast<int>(m_event.start_mark.line) + 1};
    const size_t cost_before = m_cost;
    const auto& data = m_event.data;
    const std::string anchor = text_from(data.alias.anchor);  // The anchor is the first member of every kind of event.
    if (depth > k_max_yaml_depth) {
      return yaml_error(m_event.start_mark.line, fmt::format("it is nested more than {} deep", k_max_yaml_depth),
                        "split it into several flows");
    }
    if (m_cost > k_max_yaml_cost) {
      return too_many_values();
    }
    if (m_event.type == YAML_ALIAS_EVENT) {
      if (!m_anchors.contains(anchor)) {
        return yaml_error(m_event.start_mark.line, "there is no anchor " + quote(anchor),
                          "quote a text that begins with *");
      }
      m_cost += m_anchors[anchor].second * depth;
      return m_cost > k_max_yaml_cost ? too_many_values() : Result<Yaml>(m_anchors[anchor].first);
    }
    m_cost += k_yaml_value_cost * depth;
    if (m_event.type == YAML_SCALAR_EVENT) {
      m_cost += data.scalar.length * depth;
      node.value = scalar_value(text_from(data.scalar.value), data.scalar.plain_implicit != 0);
    } else {
      TRY(read_children(node, depth));
    }
    if (!anchor.empty()) {
      m_anchors[anchor] = {node, m_cost - cost_before};
    }
    return node;
  }

  std::string m_text;
  std::string m_file_name;
  yaml_parser_t m_parser{};
  yaml_event_t m_event{};
  std::map<std::string, std::pair<Yaml, size_t>> m_anchors;  ///< Each anchored value and its cost.
  size_t m_cost = 0;
};

}  // namespace

const Yaml& Yaml::at(std::string_view name) const {
  static const Yaml none;
  const auto found = std::ranges::find(children, name, &Yaml::key);
  return found == children.end() ? none : *found;
}

Result<std::vector<Yaml>> read_yaml(const Path& file) {
  return YamlReader(TRY(read_text_file(file, k_max_flow_bytes)), file).documents();
}

}  // namespace tapsight
