#include "inspect/saved/saved_screen.hpp"

#include "base/text.hpp"
#include "inspect/patch.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

Rect rounded_rect(const Rect& frame) {
  return {std::round(frame.x), std::round(frame.y), std::round(frame.width), std::round(frame.height)};
}

/// The colours of the entry's texts, and then the colour behind them.
std::string colours_of(const Screen& screen, const Entry& entry, const Image* picture) {
  std::vector<std::string> inks;
  std::string background;
  std::vector<int> nodes = entry.text_nodes;
  nodes.push_back(entry.node);
  for (const int index : nodes) {
    if (index < 0) {
      continue;
    }
    std::string ink;
    if (const std::optional<Drawn>& drawn = screen.tree.nodes[index].drawn) {
      ink = drawn->opacity > 0 ? hex(blend(drawn->colour, drawn->opacity, drawn->background)) : "";
      background = hex(drawn->background);
    } else if (picture != nullptr && screen.places[index].is_hittable()) {
      if (const Patch patch(*picture, screen.tree.screen, screen.places[index].visible); patch.area() > 0) {
        ink = hex(patch.ink());
        background = hex(patch.background());
      }
    }
    if (!ink.empty() && std::ranges::count(inks, ink) == 0) {
      inks.push_back(ink);
    }
  }
  return background.empty() ? "" : normalize_space(join(inks, " ") + " on " + background);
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
  SavedScreen saved{.lines = {{header_line(screen)}}, .has_more = has_unread_content(screen)};
  for (const Entry& entry : screen.entries) {
    std::string text = is_listed(screen, entry, options) ? body_anywhere(screen, entry, options) : "";
    if (text.empty()) {
      continue;
    }
    saved.lines.push_back({std::move(text), rounded_rect(screen.node(entry).frame),
                           whole ? colours_of(screen, entry, picture) : "", lists[entry.node]});
    saved.pictures += entry.opaque || (entry.role == Role::image && entry.icon.empty()) ? 1 : 0;
  }
  for (const Node& node : screen.tree.nodes) {
    if (node.drawn && whole) {
      std::ranges::transform(node.drawn->palette, std::back_inserter(saved.palette), hex);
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
