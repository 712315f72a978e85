#include "inspect/saved/saved_screen.hpp"

#include <re2/re2.h>

#include <map>

#include "base/text.hpp"
#include "inspect/patch.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_saved_options_length = 10'000;

Rect rounded_rect(const Rect& frame) {
  return {std::round(frame.x), std::round(frame.y), std::round(frame.width), std::round(frame.height)};
}

/// The colours of a native entry's texts in the picture, and then the colour behind them.
std::string colours_in_picture(const Screen& screen, const Entry& entry, const Image& picture) {
  std::vector<std::string> inks;
  std::string background;
  std::vector<int> nodes = entry.text_nodes;
  nodes.push_back(entry.node);
  for (const int index : nodes) {
    if (index < 0 || !screen.places[index].is_hittable()) {
      continue;
    }
    if (const Patch patch(picture, screen.tree.screen, screen.places[index].visible); patch.area() > 0) {
      background = hex(patch.background());
      if (std::ranges::count(inks, hex(patch.ink())) == 0) {
        inks.push_back(hex(patch.ink()));
      }
    }
  }
  return background.empty() ? "" : join(inks, " ") + " on " + background;
}

/// How a page draws the entry and what is folded into it. `entry_at` is from `Screen::entry_indexes`.
std::string declared_style(const Screen& screen, const Entry& entry, const std::vector<int>& entry_at) {
  const std::vector<Node>& nodes = screen.tree.nodes;
  std::vector<std::string> words;
  for (int i = entry.node; i < nodes[entry.node].end; ++i) {
    const bool is_own = i == entry.node;
    if (!is_own && entry_at[i] >= 0) {  // Another entry has its own line.
      i = nodes[i].end - 1;
      continue;
    }
    const std::optional<Drawn>& drawn = nodes[i].drawn;
    if (!drawn) {
      continue;
    }
    if (!drawn->style.empty() && (words.empty() || words.back() != drawn->style)) {
      words.push_back(drawn->style);
    }
    // A control's frame does not show where its texts are.
    if (!drawn->lines.empty() && (!is_own || nodes[i].touchable())) {
      words.push_back(fmt::format("y{}", rounded(drawn->lines[0].y - nodes[entry.node].frame.y)));
    }
  }
  words.push_back("on " + hex(nodes[entry.node].drawn.value_or(Drawn()).background));
  return join(words, " ");
}

/// A page's text is placed by its letters, which move with its alignment while its block does not.
Rect drawn_frame(const Node& node) {
  Rect letters;
  for (const Rect& line : node.drawn && !node.touchable() ? node.drawn->lines : std::vector<Rect>()) {
    letters = letters.unite(line);
  }
  return letters.empty() ? node.frame : letters;
}

/// The nodes of a page's `<label>`s, by their texts. They have no lines, since their controls take their texts.
std::multimap<std::string, const Node*> captions_of(const Tree& tree) {
  std::multimap<std::string, const Node*> captions;
  for (const Node& node : tree.nodes) {
    if (node.drawn && !node.drawn->caption.empty()) {
      captions.emplace(node.drawn->caption, &node);
    }
  }
  return captions;
}

/// How a control's label is drawn, followed by a space. Empty if it has none.
std::string caption_style(const std::multimap<std::string, const Node*>& captions, const Entry& entry,
                          const Node& control) {
  const auto [first, last] = captions.equal_range(entry.label);
  const auto offset_of = [&](const Node& caption) { return drawn_frame(caption).y - control.frame.y; };
  const auto nearest =
      std::ranges::min_element(first, last, {}, [&](const auto& one) { return std::abs(offset_of(*one.second)); });
  if (nearest == last || !is_control(entry.role)) {
    return "";
  }
  return fmt::format("{} y{} ", nearest->second->drawn.value_or(Drawn()).style, rounded(offset_of(*nearest->second)));
}

bool shows_loading(const Screen& screen, const Entry& entry) {
  static const RE2 loading(R"((?i)loading|please wait|(?:\pL+ing|please wait)\b[\pL ]{0,60}(?:…|\.\.\.))");
  return screen.visible(entry) &&
         ((entry.role == Role::progress && screen.node(entry).value.empty()) || RE2::FullMatch(entry.label, loading));
}

/// The entry's line, without the marks that say it is out of view. Its frame says that, and may be free to move.
std::string body_anywhere(const Screen& screen, Entry entry, const OutlineOptions& options) {
  if (options.all) {
    std::ranges::move(std::exchange(entry.clipped, {}), std::back_inserter(entry.texts));
  }
  std::string body = entry_body(screen, entry, options);
  constexpr std::string_view k_state = " offscreen";
  if (const size_t at = body.rfind(k_state); at != std::string::npos && screen.place(entry).is_offscreen()) {
    body.erase(at, k_state.size());
  }
  return body;
}

/// For each node, the number of the innermost list that it is in, or 0.
std::vector<int> list_numbers(const Screen& screen) {
  std::vector<int> numbers(screen.tree.nodes.size());
  for (int i = 0; i < screen.tree.size(); ++i) {
    const int parent = screen.tree.nodes[i].parent;
    if (parent >= 0) {
      numbers[i] = screen.structure.is_row[i] ? parent + 1 : numbers[parent];
    }
  }
  return numbers;
}

}  // namespace

SavedScreen saved_screen(const Screen& screen, const Image* picture, const Json& faults, bool whole) {
  const OutlineOptions options{.all = whole, .budget = 0};
  const std::vector<int> lists = list_numbers(screen);
  const std::vector<int> entry_at = screen.entry_indexes();
  const std::multimap<std::string, const Node*> captions = captions_of(screen.tree);
  SavedScreen saved{.lines = {{header_line(screen)}}, .has_more = has_unread_content(screen)};
  for (const Entry& entry : screen.entries) {
    std::string text = is_listed(screen, entry, options) ? body_anywhere(screen, entry, options) : "";
    if (text.empty()) {
      continue;
    }
    const Node& node = screen.node(entry);
    SavedLine line{.text = std::move(text),
                   .frame = rounded_rect(whole ? drawn_frame(node) : node.frame),
                   .list = lists[entry.node],
                   .parent = node.parent};
    if (whole && node.drawn) {
      line.colours = normalize_space(caption_style(captions, entry, node) + declared_style(screen, entry, entry_at));
    } else if (whole && picture != nullptr) {
      line.colours = colours_in_picture(screen, entry, *picture);
    }
    if (whole && !node.options.empty()) {
      line.text += fmt::format(" options={}", quote(cut(join(node.options, "|"), k_max_saved_options_length)));
    }
    saved.lines.push_back(std::move(line));
    saved.is_loading = saved.is_loading || shows_loading(screen, entry);
    saved.pictures += entry.opaque || (entry.role == Role::image && entry.icon.empty()) ? 1 : 0;
  }
  for (const Node& node : screen.tree.nodes) {
    if (node.drawn && whole) {
      std::ranges::copy(node.drawn->palette, std::back_inserter(saved.palette));
    }
  }
  std::ranges::sort(saved.palette);
  saved.palette.erase(std::ranges::unique(saved.palette).begin(), saved.palette.end());
  for (Json fault : faults) {
    fault.erase("ref");
    saved.faults.push_back({fault_line(fault), fault.at("frame")});
  }
  return saved;
}

std::string saved_notice(std::string_view kind, const std::string& text) {
  return fmt::format("{} {}", kind, quote(cut(normalize_space(split(text, '\n')[0]), 200)));
}

std::string role_of(const std::string& text) {
  return text.substr(0, text.find_first_of(" \""));
}

std::string role_and_label_of(const std::string& text) {
  const size_t open = text.find('"');
  return text.substr(0, open == std::string::npos ? text.find(' ') : text.find('"', open + 1));
}

}  // namespace tapsight
