#include "screen/render/outline.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/text.hpp"
#include "screen/render/runs.hpp"

namespace tapsight {
namespace {

void append(std::string& line, std::string_view word) {
  if (!word.empty()) {
    line += line.empty() ? "" : " ";
    line += word;
  }
}

bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.'; });
}

/// `#3` is a row, so an id that starts with a digit is printed as `id="..."`, as are ids that need quotes.
std::string id_text(const std::string& id, const OutlineOptions& options) {
  const bool bare =
      is_plain_word(id) && std::isdigit(static_cast<unsigned char>(id[0])) == 0 && id.size() <= k_max_printed_length;
  return bare ? "#" + id : "id=" + printed_text(id, options);
}

std::string icon_text(const std::string& icon, const OutlineOptions& options) {
  return "icon=" + (is_plain_word(icon) ? cut(icon, 40) : printed_text(icon, options));
}

/// Generated ids, such as `:r1:`, `ember412` and `input-7f3a9c`, mean nothing to a reader and change between runs.
bool is_generated_id(const std::string& id) {
  const auto digits = std::ranges::count_if(id, [](unsigned char c) { return std::isdigit(c) != 0; });
  return digits >= 4 || id.find_first_of(":«") != std::string::npos || id.starts_with("_r_") ||
         (digits > 0 &&
          (id.starts_with('_') || id.starts_with("react-") || id.starts_with("mui-") || id.starts_with("ember")));
}

bool has_meaningful_id(const Node& node) {
  return !node.id.empty() && !(node.origin.web && is_generated_id(node.id));
}

std::string row_alias(const Entry& entry) {
  return entry.list == 1 ? fmt::format("#{}", entry.row) : fmt::format("#{}@{}", entry.row, entry.list);
}

/// Drops lines from the end until the rest fit: invisible ones first, then content, and the bars last.
/// A dropped line's text is cleared. Returns how many were dropped.
size_t drop_to_budget(const Screen& screen, std::vector<PrintedLine>& lines, int budget) {
  constexpr int k_reserved_tokens = 40;  // For the header and the notice of what was left out.
  int total = 0;
  for (const PrintedLine& line : lines) {
    total += estimate_tokens(line.text);
  }
  if (budget == 0 || total <= budget) {
    return 0;
  }
  const auto importance = [&](const Entry& entry) {
    if (!screen.visible(entry)) {
      return 0;
    }
    return entry.band == Band::content ? 1 : 2;
  };
  size_t dropped = 0;
  for (int level = 0; level <= 2; ++level) {
    for (auto line = lines.rbegin(); line != lines.rend() && total > budget - k_reserved_tokens; ++line) {
      if (importance(*line->entry) == level) {
        total -= estimate_tokens(line->text);
        line->text.clear();
        ++dropped;
      }
    }
  }
  return dropped;
}

std::vector<PrintedLine> outline_lines(const Screen& screen, const OutlineOptions& options) {
  std::vector<PrintedLine> lines = lay_out_lines(screen, options);
  if (options.budget > 0 && !options.frames && !options.ids) {
    fold_runs(screen, lines);
  }
  return lines;
}

}  // namespace

std::vector<const Entry*> printed_entries(const Screen& screen, const OutlineOptions& options) {
  std::vector<PrintedLine> lines = outline_lines(screen, options);
  drop_to_budget(screen, lines, options.budget);
  std::vector<const Entry*> entries;
  for (const PrintedLine& line : lines) {
    if (!line.text.empty()) {
      entries.push_back(line.entry);
      entries.insert(entries.end(), line.others.begin(), line.others.end());
    }
  }
  return entries;
}

bool is_listed(const Screen& screen, const Entry& entry, const OutlineOptions& options) {
  return screen.visible(entry) || (options.all && (options.budget == 0 || !screen.place(entry).closed));
}

bool is_nameless(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  const bool named_by_row = entry.parent >= 0 && node.checked != Tristate::none;
  return is_control(entry.role) && entry.role != Role::backdrop && screen.label_or_hint(entry).empty() &&
         node.value.empty() && entry.icon.empty() && !named_by_row;
}

bool has_row_number(const Screen& screen, const Entry& entry) {
  return entry.row != 0 && entry.cell.table < 0 && screen.lists[entry.list - 1].prints_row_numbers;
}

std::string printed_text(std::string_view text, const OutlineOptions& options) {
  return quote(options.budget == 0 ? std::string(text) : cut(text, k_max_printed_length));
}

std::string printed_text(const Screen& screen, const Entry& entry, size_t index, const OutlineOptions& options) {
  const bool is_struck = index < entry.text_nodes.size() && screen.tree.nodes[entry.text_nodes[index]].struck;
  return printed_text(screen.drawn_text(entry, index), options) + (is_struck ? " struck" : "");
}

std::string header_line(const Screen& screen) {
  const Rect& area = screen.tree.screen;
  const std::string name = escape(cut(screen.tree.app, 60));
  std::string line = "App:";
  append(line, name);
  append(line, fmt::format("{}x{}", rounded(area.width), rounded(area.height)));
  append(line, area.origin() == Point{} ? "" : fmt::format("at {},{}", rounded(area.x), rounded(area.y)));
  return line;
}

std::string more_text(const More& more) {
  std::vector<std::string_view> directions;
  for (const auto& [has_more, name] :
       {std::pair{more.above, "above"}, {more.below, "below"}, {more.left, "left"}, {more.right, "right"}}) {
    if (has_more) {
      directions.emplace_back(name);
    }
  }
  if (directions.empty()) {
    return more.unknown_direction ? "scrolls" : "";
  }
  return fmt::format("more {}", fmt::join(directions, " and "));
}

std::string entry_body(const Screen& screen, const Entry& entry, const OutlineOptions& options, bool show_id) {
  const Node& node = screen.node(entry);
  const bool is_icon = entry.role == Role::image && entry.label.empty();
  std::string line(entry.role == Role::text || is_icon ? "" : role_name(entry.role));
  for (size_t i = entry.label.empty() || entry.label_in_parent ? 1 : 0; i <= entry.texts.size(); ++i) {
    append(line, printed_text(screen, entry, i, options));
  }
  if (options.all) {
    for (const std::string& text : entry.clipped) {
      append(line, printed_text(text, options) + " (out of view)");
    }
  }
  const bool needs_id = is_nameless(screen, entry) || (entry.more.any() && entry.label.empty());
  if ((options.ids && !node.id.empty()) || (show_id && needs_id && has_meaningful_id(node))) {
    append(line, id_text(node.id, options));
  }
  if (entry.label.empty() && !entry.icon.empty()) {
    append(line, icon_text(entry.icon, options));
  } else if (!entry.state_icon.empty()) {
    append(line, icon_text(entry.state_icon, options));
  }
  const bool value_shown =
      entry.role != Role::text_field && (node.value == entry.label || std::ranges::count(entry.texts, node.value) > 0);
  // The hint is the only name of a field with no label, so it is printed even when the field has a value.
  if (!node.hint.empty() && node.hint != entry.label && (node.value.empty() || entry.label.empty())) {
    append(line, "hint=" + printed_text(node.hint, options));
  }
  if (!node.value.empty() && !value_shown) {
    append(line, "value=" + printed_text(node.value, options));
  }
  for (const std::string& state : screen.states(entry)) {
    append(line, state);
  }
  append(line, node.is_file_input ? "file: use web upload" : "");
  append(line, entry.role == Role::scroll && entry.more.unknown_direction ? "" : more_text(entry.more));
  append(line, entry.opaque ? "opaque: needs a screenshot" : "");
  return line;
}

std::string entry_line(const Screen& screen, const Entry& entry, const OutlineOptions& options, bool show_id) {
  const Node& node = screen.node(entry);
  std::string line = entry.ref != 0 && (options.text_refs || entry.takes_ref()) ? fmt::format("@{}", entry.ref) : "";
  append(line, options.row_numbers && has_row_number(screen, entry) ? row_alias(entry) : "");
  append(line, entry_body(screen, entry, options, show_id));
  if (options.frames) {
    append(line, frame_text(node.frame));
  } else if (is_nameless(screen, entry) && screen.place(entry).is_hittable() && !has_row_number(screen, entry) &&
             entry.cell.table < 0 && options.positions && (!has_meaningful_id(node) || !show_id)) {
    append(line, fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y)));
  }
  return line;
}

std::string entry_name(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  std::string name = entry.ref != 0 ? fmt::format("@{}", entry.ref) : "";
  append(name, entry.role == Role::text ? "" : role_name(entry.role));
  if (!entry.label.empty() || !node.hint.empty()) {
    append(name, quote(cut(entry.label.empty() ? node.hint : screen.drawn_text(entry, 0), 40)));
  } else if (!entry.texts.empty()) {
    append(name, quote(cut(entry.texts[0], 40)));
  } else if (!entry.icon.empty()) {
    append(name, icon_text(entry.icon, {}));
  } else if (!node.id.empty()) {
    append(name, id_text(node.id, {}));
  }
  return name;
}

std::string_view band_name(Band band) {
  constexpr std::array k_names{"Top", "Content", "Bottom"};
  return k_names.at(static_cast<size_t>(band));
}

std::string render_outline(const Screen& screen, const OutlineOptions& options, std::span<const Band> unchanged) {
  std::vector<PrintedLine> lines = outline_lines(screen, options);
  const size_t dropped = drop_to_budget(screen, lines, options.budget);
  const std::string overflow = more_text(screen.more);
  // Bands separate fixed bars from scrolling content, so they are not printed for a screen that does not scroll.
  const bool prints_bands = !overflow.empty() || !unchanged.empty();
  std::string text = header_line(screen);
  for (const Band band : {Band::top, Band::content, Band::bottom}) {
    std::string body;
    for (const PrintedLine& line : lines) {
      if (line.entry->band == band && !line.text.empty()) {
        body += '\n' + line.text;
      }
    }
    std::string note = band == Band::content && !overflow.empty() ? " " + overflow : "";
    if (std::ranges::count(unchanged, band) > 0) {
      note = " as before";
      body.clear();
    }
    if (prints_bands && !(body.empty() && note.empty())) {
      text += fmt::format("\n[{}]{}", band_name(band), note);
    }
    text += body;
  }
  if (dropped > 0) {
    text += fmt::format("\n{} {} lines left out past {} tokens: use find TEXT, or ui --budget 0", k_ellipsis, dropped,
                        options.budget);
  }
  const auto is_closed = [&](const Entry& entry) { return !is_listed(screen, entry, options); };
  if (const auto closed = options.all ? std::ranges::count_if(screen.entries, is_closed) : 0; closed > 0) {
    text += fmt::format("\n{} {} lines of closed panels left out: add --budget 0", k_ellipsis, closed);
  }
  return lines.empty() ? text + "\n(nothing on screen)" : text;
}

}  // namespace tapsight
