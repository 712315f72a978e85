#include "bundle/artifacts.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// YAML looks no further than 1,024 characters for the colon after a key.
constexpr size_t k_max_implicit_key = 1000;

/// Quotes a line if YAML would misread it. Each line begins with a role, so its first character is always safe.
std::string yaml_scalar(std::string line) {
  static const RE2 special(R"(: |:$| #|[^\x20-\x7E\pL\pN\pM\pP\pS])");
  if (!RE2::PartialMatch(line, special) && !first_invalid_byte(line)) {
    return line;
  }
  static const RE2 unprintable(R"([\x{FFFE}\x{FFFF}])");
  line = parse_json(json_line(line)).get<std::string>();  // This replaces invalid UTF-8.
  RE2::GlobalReplace(&line, unprintable, "\uFFFD");
  RE2::GlobalReplace(&line, "'", "''");
  return "'" + line + "'";
}

/// Always quotes the text, so that a title such as "No" or "1.0" stays a string. The added colon forces the quotes, and
/// is then removed.
std::string yaml_text(const std::string& text) {
  const std::string scalar = yaml_scalar(escape(text) + ":");
  return scalar.substr(0, scalar.size() - 2) + "'";
}

std::string yaml_tree(const Bundle& bundle, bool with_bounds) {
  std::string text = fmt::format("screen: {}\n", yaml_text(text_at(bundle.meta, "title")));
  for (const char* key : {"screen_id", "source", "url", "page"}) {
    text += bundle.meta.contains(key) ? fmt::format("{}: {}\n", key, yaml_text(text_at(bundle.meta, key))) : "";
  }
  text += bundle.nodes.empty() ? "\ntree: []\n" : "\ntree:\n";
  std::string alerts;
  for (size_t i = 0; i < bundle.nodes.size(); ++i) {
    const Json& node = bundle.nodes[i];
    const std::string indent(2 * node["depth"].get<size_t>(), ' ');
    const std::string line = yaml_scalar(node_line(node, true, with_bounds));
    const bool is_parent = i + 1 < bundle.nodes.size() && bundle.nodes[i + 1]["depth"] > node["depth"];
    if (is_parent && line.size() > k_max_implicit_key) {
      text += fmt::format("{0}- ? {1}\n{0}  :\n", indent, line);
    } else {
      text += fmt::format("{}- {}{}\n", indent, line, is_parent ? ":" : "");
    }
    alerts += text_at(node, "container_kind") == "dialog" ? "\n- " + yaml_scalar(node_line(node)) : "";
  }
  text += flag_at(bundle.meta, "truncated") ? "truncated: true\n" : "";
  return text + fmt::format("\nalerts:{}\n", alerts.empty() ? " none" : alerts);
}

Json common_fields(const Bundle& bundle) {
  Json fields = Json::object();
  for (const char* key : {"version", "snapshot_id", "source", "screen_id"}) {
    fields[key] = member(bundle.meta, key);
  }
  return fields;
}

Json refs_document(const Bundle& bundle) {
  Json file = common_fields(bundle);
  Json& refs = file["refs"] = Json::object();
  for (const Json& node : bundle.nodes) {
    if (node.contains("ref")) {
      Json& ref = refs[text_at(node, "ref")] = {{"expected_bounds", node["bounds"]}};
      for (const char* key : {"role", "name", "source_type", "strategies", "action_target_ref", "at"}) {
        if (node.contains(key)) {
          ref[key] = node[key];
        }
      }
    }
  }
  return file;
}

Json index_document(const Bundle& bundle) {
  Json index = common_fields(bundle);
  index["roles"] = Json::object();
  for (const char* list : {"nodes", "refs", "containers", "inputs", "text_targets"}) {
    index[list] = Json::array();
  }
  for (Json node : bundle.nodes) {
    const Json strategies = member(node, "strategies");
    node.erase("strategies");
    index["roles"][text_at(node, "role")] = index["roles"].value(text_at(node, "role"), 0) + 1;
    index["nodes"].push_back(node);
    node.erase("depth");
    if (node.contains("container_kind") || flag_at(node, "editable")) {
      index[flag_at(node, "editable") ? "inputs" : "containers"].push_back(node);
    }
    if (node.contains("action_target_ref")) {
      index["text_targets"].push_back({{"text", node["name"]},
                                       {"role", node["role"]},
                                       {"bounds", node["bounds"]},
                                       {"action_target_ref", node["action_target_ref"]}});
    }
    if (node.contains("ref")) {
      node["selector_count"] = strategies.size();
      node["primary_strategy"] = strategies.empty() ? Json() : strategies[0];
      index["refs"].push_back(std::move(node));
    }
  }
  index["node_count"] = index["nodes"].size();
  index["ref_count"] = index["refs"].size();
  return index;
}

}  // namespace

std::array<std::string, k_artifacts.size()> render_artifacts(const Bundle& bundle, bool boxes) {
  return {yaml_tree(bundle, boxes), yaml_tree(bundle, true), json_document(refs_document(bundle)),
          json_document(index_document(bundle)), json_document(bundle.meta)};
}

}  // namespace tapsight
