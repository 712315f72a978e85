#include "protocols/page_agent/wire_node.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

Rect rect_from(const Json& numbers) {
  if (!numbers.is_array() || numbers.size() != 4 || !std::ranges::all_of(numbers, &Json::is_number)) {
    return {};
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Point point_from(const Json& spot) {
  return {number_at(spot, "x"), number_at(spot, "y")};
}

Tristate tristate_from(const std::string& text) {
  return text == "true"    ? Tristate::yes
         : text == "false" ? Tristate::no
         : text == "mixed" ? Tristate::mixed
                           : Tristate::none;
}

std::vector<std::string> texts_from(const Json& array) {
  std::vector<std::string> texts;
  for (const Json& text : array) {
    texts.push_back(as_text(text));
  }
  return texts;
}

std::string cover_from(const Json& cover) {
  const std::vector<std::string> parts = texts_from(cover);
  if (parts.size() != 2) {
    return {};
  }
  const std::string words = squash(without_glyphs(parts[1]));
  return fmt::format("<{}>{}", escape(cut(parts[0], 40)), words.empty() ? "" : " " + quote(cut(words, 40)));
}

Drawn drawn_from(const Json& wire, uint64_t document) {
  Drawn drawn{.caption = squash(text_at(wire, "caption")),
              .shown = rect_from(member(wire, "shown")),
              .font_size = number_at(wire, "fontSize"),
              .surface = document + rounded(number_at(wire, "surface")),
              .bold = flag_at(wire, "bold"),
              .cut_is_meant = flag_at(wire, "cutIsMeant"),
              .decorative = flag_at(wire, "decorative"),
              .spoken = flag_at(wire, "spoken"),
              .broken = flag_at(wire, "broken"),
              .reaches_further = flag_at(wire, "reachesFurther"),
              .is_inline = flag_at(wire, "inline")};
  std::ranges::transform(member(wire, "lines"), std::back_inserter(drawn.lines), rect_from);
  if (wire.contains("cut")) {
    drawn.cut = rect_from(member(wire, "cut"));
  }
  const auto [red, green, blue, opacity] = rect_from(member(wire, "colour"));
  drawn.colour = {static_cast<uint8_t>(rounded(red)), static_cast<uint8_t>(rounded(green)),
                  static_cast<uint8_t>(rounded(blue))};
  drawn.opacity = std::clamp(opacity, 0.0, 1.0);
  return drawn;
}

}  // namespace

uint64_t document_handle(const std::string& name) {
  return hash_text(name);
}

Node node_from_wire(const Json& wire, uint64_t document) {
  Node node{
      .role = role_named(text_at(wire, "role")).value_or(Role::group),
      .frame = rect_from(member(wire, "frame")),
      .label = text_at(wire, "label"),
      .value = text_at(wire, "value"),
      .hint = text_at(wire, "hint"),
      .id = text_at(wire, "id"),
      .icon = text_at(wire, "icon"),
      .key = text_at(wire, "key"),
      .handle = wire.contains("handle") ? document + rounded(number_at(wire, "handle")) : 0,
      .options = texts_from(member(wire, "options")),
      .measured = Measured{rect_from(member(wire, "visible")), cover_from(member(wire, "cover"))},
      .checked = tristate_from(text_at(wire, "checked")),
      .expanded = tristate_from(text_at(wire, "expanded")),
      .clickable = flag_at(wire, "clickable"),
      .scrollable = wire.contains("position"),
      .disabled = flag_at(wire, "disabled"),
      .selected = flag_at(wire, "selected"),
      .focused = flag_at(wire, "focused"),
      .password = flag_at(wire, "password"),
      .dated = flag_at(wire, "dated"),
      .navigates = flag_at(wire, "navigates"),
      .submenu = flag_at(wire, "submenu"),
      .wheel = flag_at(wire, "wheel"),
      .readonly = flag_at(wire, "readonly"),
      .multiline = flag_at(wire, "multiline"),
      .max_length = std::max(0, rounded(number_at(wire, "maxLength"))),
      .invalid = flag_at(wire, "invalid"),
      .has_selection = flag_at(wire, "hasSelection"),
      .is_editor = flag_at(wire, "isEditor"),
      .after_divider = flag_at(wire, "afterDivider"),
      .solid = flag_at(wire, "solid"),
      .grabs = flag_at(wire, "grabs"),
      .ticking = flag_at(wire, "ticking"),
      .css_match = flag_at(wire, "cssMatch"),
  };
  node.secret = text_at(wire, "secret");
  const Json& origin = member(wire, "origin");
  node.origin = {.type = text_at(origin, "tag"),
                 .name = text_at(origin, "name"),
                 .text = text_at(origin, "text"),
                 .css = text_at(origin, "css"),
                 .xpath = text_at(origin, "xpath"),
                 .web = true};
  if (const Json& range = member(wire, "range"); range.is_object()) {
    node.range = {number_at(range, "min"), number_at(range, "max"), flag_at(range, "reversed")};
  }
  if (const Json& drawn = member(wire, "drawn"); drawn.is_object()) {
    node.drawn = drawn_from(drawn, document);
  }
  if (node.scrollable) {
    const Json& position = member(wire, "position");
    node.position = {point_from(member(position, "offset")), point_from(member(position, "limit"))};
  }
  return node;
}

}  // namespace tapsight
