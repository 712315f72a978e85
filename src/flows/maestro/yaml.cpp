#include "flows/maestro/yaml.hpp"

#include <re2/re2.h>
#include <yaml.h>

#include "base/text.hpp"
#include "flows/flow_text.hpp"

namespace tapsight {
namespace {

constexpr int k_deepest_yaml = 64;

/// Each value and each byte of text counts once for every level around it, and so do an alias's copies.
constexpr size_t k_heaviest_yaml = size_t{64} << 20U;
constexpr size_t k_weight_of_a_value = 100;

Json scalar_value(const std::string& text, bool is_plain) {
  if (is_plain && (text.empty() || text == "~" || text == "null")) {
    return {};
  }
  const Json typed = is_plain && text.size() < 20 ? parse_shallow_json(text, 1) : Json();
  return (typed.is_boolean() || typed.is_number()) && typed.dump() == text ? typed : Json(text);
}

class YamlReader {
 public:
  YamlReader(std::string text, const Path& file) : m_text(std::move(text)), m_place(escape(file.string())) {
    yaml_parser_initialize(&m_parser);
    yaml_parser_set_input_string(&m_parser, reinterpret_cast<const unsigned char*>(m_text.data()), m_text.size());
  }
  ~YamlReader() {
    yaml_event_delete(&m_event);
    yaml_parser_delete(&m_parser);
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader(YamlReader&&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  YamlReader& operator=(YamlReader&&) = delete;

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
  Failure refusal(size_t line, std::string_view cause, std::string hint) const {
    return fail(Code::bad_input, fmt::format("{}:{}: {}", m_place, line + 1, cause), std::move(hint));
  }

  Result<yaml_event_type_t> next() {
    yaml_event_delete(&m_event);
    if (yaml_parser_parse(&m_parser, &m_event) != 0) {
      return m_event.type;
    }
    const std::string_view read = std::string_view(m_text).substr(0, m_parser.problem_offset);
    const size_t line =
        m_parser.error == YAML_READER_ERROR ? std::ranges::count(read, '\n') : m_parser.problem_mark.line;
    const std::vector<std::string> lines = split(m_text, '\n');
    const std::string written = line < lines.size() ? lines[line] : "";
    return refusal(line,
                   fmt::format("this is not YAML: {}, at {}",
                               written.starts_with("<<<<<<<")                ? "it has a merge conflict"
                               : RE2::PartialMatch(written, R"(^ *\t)")      ? "it is indented with a tab"
                               : written.starts_with("```")                  ? "it is in a Markdown fence"
                               : m_text.find(":\u00A0") != std::string::npos ? "there is a no-break space after a colon"
                                                                             : m_parser.problem,
                               quote(cut(squash(written), 30))),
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
    const size_t weight_before = m_weight;
    const auto& data = m_event.data;
    const std::string anchor = text_from(data.alias.anchor);  // Every kind of value has it first.
    if (depth > k_deepest_yaml || m_weight > k_heaviest_yaml) {
      return refusal(m_event.start_mark.line,
                     depth > k_deepest_yaml ? fmt::format("it is nested more than {} deep", k_deepest_yaml)
                                            : "it has too many values",
                     "split it into several flows");
    }
    if (m_event.type == YAML_ALIAS_EVENT) {
      if (!m_anchors.contains(anchor)) {
        return refusal(m_event.start_mark.line, "there is no anchor " + quote(anchor),
                       "quote a text that begins with *");
      }
      m_weight += m_anchors[anchor].second * depth;
      return m_weight > k_heaviest_yaml ? read_value(depth) : m_anchors[anchor].first;
    }
    m_weight += k_weight_of_a_value * depth;
    if (m_event.type == YAML_SCALAR_EVENT) {
      m_weight += data.scalar.length * depth;
      node.value = scalar_value(text_from(data.scalar.value), data.scalar.plain_implicit != 0);
    } else {
      TRY(read_children(node, depth));
    }
    if (!anchor.empty()) {
      m_anchors[anchor] = {node, m_weight - weight_before};
    }
    return node;
  }

  std::string m_text;
  std::string m_place;
  yaml_parser_t m_parser{};
  yaml_event_t m_event{};
  std::map<std::string, std::pair<Yaml, size_t>> m_anchors;
  size_t m_weight = 0;
};

}  // namespace

const Yaml& Yaml::at(std::string_view name) const {
  static const Yaml none;
  const auto found = std::ranges::find(children, name, &Yaml::key);
  return found == children.end() ? none : *found;
}

Result<std::vector<Yaml>> read_yaml(const Path& file) {
  return YamlReader(TRY(read_text_file(file, k_largest_flow)), file).documents();
}

}  // namespace tapsight
