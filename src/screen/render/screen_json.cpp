#include "screen/render/screen_json.hpp"

namespace tapsight {
namespace {

template <typename Value>
void set_if(Json& json, bool present, const char* key, const Value& value) {
  if (present) {
    json[key] = value;
  }
}

}  // namespace

Json entry_json(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  Json json = {{"aliases", Json::object()},
               {"role", role_name(entry.role)},
               {"label", entry.label},
               {"states", screen.states(entry)},
               {"frame", rounded_json(node.frame)},
               {"region", {{"kind", band_name(entry.band)}}}};
  // sim-use's names: "at" is the ref, and "scope" is the list's number.
  set_if(json["aliases"], entry.ref != 0, "at", entry.ref);
  set_if(json["aliases"], entry.row != 0, "list", Json{{"scope", entry.list}, {"index", entry.row}});
  set_if(json, screen.visible(entry), "tap", rounded_json(entry.tap));
  set_if(json, !entry.texts.empty(), "texts", entry.texts);
  set_if(json, !node.value.empty() || entry.role == Role::text_field, "value", node.value);
  set_if(json, !node.hint.empty(), "hint", node.hint);
  set_if(json, !node.id.empty(), "uniqueId", node.id);
  set_if(json, !node.id.empty() && screen.tree.conventions.markup == Markup::uiautomator, "resource_id", node.id);
  set_if(json, !node.options.empty(), "options", node.options);
  set_if(json, !entry.icon.empty(), "icon", entry.icon);
  set_if(json, entry.more.any(), "more", more_text(entry.more));
  set_if(json, entry.opaque, "opaque", true);
  set_if(json, node.recovered, "recovered", true);
  set_if(json, entry.parent >= 0, "depth", 1);
  return json;
}

Json screen_json(const Screen& screen, const OutlineOptions& options) {
  Json entries = Json::array();
  for (const Entry& entry : screen.entries) {
    if (is_listed(screen, entry, options)) {
      entries.push_back(entry_json(screen, entry));
    }
  }
  Json lists = Json::array();
  for (const List& list : screen.lists) {
    lists.push_back({{"scope", lists.size() + 1},
                     {"cellCount", list.rows.size()},
                     {"cellHeight", rounded(list.row_height)},
                     {"containerRole", role_name(screen.tree.nodes[list.container].role)},
                     {"bbox", rounded_json(list.bounds)},
                     {"score", std::round(list.score * 100) / 100},
                     {"declared", list.declared}});
  }
  const Tree& tree = screen.tree;
  Json data = {{"platform", tree.conventions.platform},
               {"appLabel", tree.app},
               {"screen", rounded_json(tree.screen)},
               {"entries", std::move(entries)},
               {"lists", std::move(lists)}};
  set_if(data, !tree.page.empty(), "page", tree.page);
  set_if(data, tree.conventions.markup == Markup::uiautomator, "appPackage", tree.app);
  set_if(data, screen.more.any(), "more", more_text(screen.more));
  return data;
}

}  // namespace tapsight
