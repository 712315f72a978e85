#include "screen/render/sim_use_outline.hpp"

#include <map>
#include <optional>

#include "base/text.hpp"
#include "screen/layout/order.hpp"

namespace tapsight {
namespace {

std::string_view sim_use_role(Role role, bool android) {
  switch (role) {
    case Role::text:
      return android ? "TextView" : "StaticText";
    case Role::checkbox:
      return android ? "Checkbox" : "CheckBox";
    case Role::radio:
      return "RadioButton";
    case Role::scroll:
      return "ScrollView";
    case Role::progress:
      return "ProgressBar";
    default:
      return role_name(role);
  }
}

std::string region_line(Band band, const Rect& screen) {
  const int inset = rounded(band_height(screen));
  const int lower = rounded(screen.height) - inset;
  if (band != Band::content) {
    return band == Band::top ? fmt::format("[Top  y<{}]", inset) : fmt::format("[Bottom  y>={}]", lower);
  }
  return fmt::format("[Content  y={}..{}]", inset, lower);
}

std::string states_text(const Screen& screen, const Entry& entry) {
  static const std::map<std::string, std::string> sim_use_states{{"on", "selected"}, {"off", "unchecked"}};
  const Node& node = screen.node(entry);
  std::string text;
  for (const std::string& state : screen.states(entry)) {
    const auto renamed = sim_use_states.find(state);
    text += "  " + (renamed == sim_use_states.end() ? state : renamed->second);
  }
  if (!node.value.empty() && node.value != entry.label) {
    text += "  value=" + quote(cut(normalize_space(node.value), 30));
  }
  return text;
}

std::string sim_use_line(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  const bool android = screen.tree.conventions.markup == Markup::uiautomator;
  std::string line = fmt::format("  {}@{}", android && entry.parent >= 0 ? "  " : "", entry.ref);
  if (entry.row != 0) {
    line += fmt::format(" #{}{}", entry.row, entry.list > 1 ? fmt::format("@{}", entry.list) : "");
  }
  std::string label = screen.label_or_hint(entry);
  for (const std::string& text : entry.texts) {
    label += " " + text;
  }
  line += fmt::format("  {}  {}", sim_use_role(entry.role, android), quote(cut(label, 60)));
  if (!node.id.empty()) {
    line += android ? fmt::format("  :{}:", escape(node.id)) : "  #" + escape(node.id);
  }
  return line + "  " + frame_text(node.frame) + states_text(screen, entry);
}

}  // namespace

std::string render_sim_use_outline(const Screen& screen, const OutlineOptions& options) {
  const Rect& area = screen.tree.screen;
  std::string text =
      fmt::format("App: {}  {}x{}", escape(cut(screen.tree.app, 60)), rounded(area.width), rounded(area.height));
  std::optional<Band> band;
  for (const Entry& entry : screen.entries) {
    if (!is_listed(screen, entry, options)) {
      continue;
    }
    if (band != entry.band) {
      band = entry.band;
      text += "\n\n" + region_line(entry.band, area);
    }
    text += '\n' + sim_use_line(screen, entry);
  }
  return text;
}

}  // namespace tapsight
