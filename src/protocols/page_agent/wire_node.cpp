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

Point point_from(const Json& point) {
  return {number_at(point, "x"), number_at(point, "y")};
}

// The generated reader calls one of these for each member of wire.json.

void read_wire(const Json& wire, bool& flag) {
  flag = wire.is_boolean() && wire.get<bool>();
}

void read_wire(const Json& wire, int& count) {
  count = wire.is_number() ? std::max(0, rounded(wire.get<double>())) : 0;
}

void read_wire(const Json& wire, std::string& text) {
  text = as_text(wire);
}

void read_wire(const Json& wire, Role& role) {
  role = wire.is_string() ? parse_role(wire.get<std::string>()).value_or(Role::group) : Role::group;
}

void read_wire(const Json& wire, Tristate& state) {
  const std::string text = as_text(wire);
  if (text == "mixed") {
    state = Tristate::mixed;
  } else if (text == "true" || text == "false") {
    state = tristate(text == "true");
  }
}

void read_wire(const Json& wire, Rect& box) {
  box = rect_from(wire);
}

void read_wire(const Json& wire, std::optional<ScrollPosition>& position) {
  position = {point_from(member(wire, "offset")), point_from(member(wire, "limit"))};
}

void read_wire(const Json& wire, std::optional<ValueRange>& range) {
  range = {number_at(wire, "min"), number_at(wire, "max"), flag_at(wire, "reversed")};
}

template <typename Item>
void read_wire(const Json& wire, std::vector<Item>& items) {
  for (const Json& item : wire) {
    read_wire(item, items.emplace_back());
  }
}

template <typename Member>
void read_wire_member(const Json& wire, const char* name, Member& target) {
  if (const auto found = wire.find(name); found != wire.end()) {
    read_wire(*found, target);
  }
}

std::string cover_from(const Json& cover) {
  if (!cover.is_object()) {
    return {};
  }
  const std::string words = normalize_space(without_glyphs(text_at(cover, "name")));
  return fmt::format("<{}>{}", escape(cut(text_at(cover, "selector"), 40)),
                     words.empty() ? "" : " " + quote(cut(words, 40)));
}

std::array<uint8_t, 3> colour_from(const Json& numbers) {
  const auto [red, green, blue, opacity] = rect_from(numbers);
  return {static_cast<uint8_t>(rounded(red)), static_cast<uint8_t>(rounded(green)),
          static_cast<uint8_t>(rounded(blue))};
}

Drawn drawn_from(const Json& wire, uint64_t document) {
  Drawn drawn{.caption = normalize_space(text_at(wire, "caption")),
              .shown = rect_from(member(wire, "shown")),
              .font_size = number_at(wire, "fontSize"),
              .colour = colour_from(member(wire, "colour")),
              .background = colour_from(member(wire, "background")),
              .hidden_width = number_at(wire, "hiddenWidth"),
              .background_is_plain = flag_at(wire, "backgroundIsPlain"),
              .opacity = std::clamp(rect_from(member(wire, "colour")).height, 0.0, 1.0),
              .surface = document + rounded(number_at(wire, "surface")),
              .bold = flag_at(wire, "bold"),
              .cut_is_intended = flag_at(wire, "cutIsMeant"),
              .decorative = flag_at(wire, "decorative"),
              .icon_is_read_aloud = flag_at(wire, "spoken"),
              .broken = flag_at(wire, "broken"),
              .has_larger_hit_area = flag_at(wire, "reachesFurther"),
              .is_inline = flag_at(wire, "inline")};
  std::ranges::transform(member(wire, "lines"), std::back_inserter(drawn.lines), rect_from);
  if (wire.contains("cut")) {
    drawn.cut = rect_from(member(wire, "cut"));
  }
  // The page gives these words, so they are kept only if they cannot forge a line of a saved screen.
  const auto words_in = [&](const char* name) {
    std::vector<std::string> words;
    read_wire_member(wire, name, words);
    std::erase_if(words, [](const std::string& word) {
      return word.find_first_not_of(" #:0123456789abcdefghijklmnopqrstuvwxyz") != std::string::npos;
    });
    return words;
  };
  drawn.palette = words_in("palette");
  drawn.style = join(words_in("style"), " ");
  drawn.is_code = flag_at(wire, "code");
  return drawn;
}

}  // namespace

uint64_t document_handle(const std::string& name) {
  return hash_text(name);
}

Node node_from_wire(const Json& wire, uint64_t document) {
  Node node{.handle = wire.contains("handle") ? document + rounded(number_at(wire, "handle")) : 0,
            .measured = Measured{rect_from(member(wire, "visible")), cover_from(member(wire, "cover")),
                                 flag_at(member(wire, "cover"), "isScreen")}};
#include "wire_members.inc"
  node.scrollable = node.position.has_value();
  const Json& origin = member(wire, "origin");
  node.origin = {.type = text_at(origin, "tag"),
                 .name = text_at(origin, "name"),
                 .text = text_at(origin, "text"),
                 .css = text_at(origin, "css"),
                 .xpath = text_at(origin, "xpath"),
                 .web = true};
  read_wire_member(origin, "ids", node.origin.other_ids);
  if (const Json& drawn = member(wire, "drawn"); drawn.is_object()) {
    node.drawn = drawn_from(drawn, document);
  }
  return node;
}

}  // namespace tapsight
