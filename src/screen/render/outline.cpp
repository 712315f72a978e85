#include "screen/render/outline.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/layout/folding.hpp"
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

/// `#3` is a row, so an id that starts with a digit takes the long spelling, as do ids that need quotes.
std::string id_text(const std::string& id, const OutlineOptions& options) {
  const bool bare =
      is_plain_word(id) && std::isdigit(static_cast<unsigned char>(id[0])) == 0 && id.size() <= k_printed_length;
  return bare ? "#" + id : "id=" + printed_text(id, options);
}

std::string icon_text(const std::string& icon, const OutlineOptions& options) {
  return "icon=" + (is_plain_word(icon) ? cut(icon, 40) : printed_text(icon, options));
}

/// Such as `:r1:`, `ember412` and `input-7f3a9c`, which say nothing and differ in the next run.
bool is_generated(const std::string& id) {
  const auto digits = std::ranges::count_if(id, [](unsigned char c) { return std::isdigit(c) != 0; });
  return digits >= 4 || id.find_first_of(":«") != std::string::npos || id.starts_with("_r_") ||
         (digits > 0 &&
          (id.starts_with('_') || id.starts_with("react-") || id.starts_with("mui-") || id.starts_with("ember")));
}

bool has_telling_id(const Node& node) {
  return !node.id.empty() && !(node.origin.web && is_generated(node.id));
}

std::string row_alias(const Screen& screen, const Entry& entry) {
  if (!has_row_number(screen, entry)) {
    return {};
  }
  return entry.list == 1 ? fmt::format("#{}", entry.row) : fmt::format("#{}@{}", entry.row, entry.list);
}

/// Drops lines from the end until the rest fit: those out of sight first, then content, and the bars last.
size_t drop_to_budget(const Screen& screen, std::vector<PrintedLine>& lines, int budget) {
  constexpr int k_headers_and_notice = 40;
  const auto cost = [](const PrintedLine& line) { return estimate_tokens(line.text); };
  int total = 0;
  for (const PrintedLine& line : lines) {
    total += cost(line);
  }
  if (budget == 0 || total <= budget) {
    return 0;
  }
  const auto rank = [&](const Entry& entry) {
    return !screen.visible(entry) ? 0 : entry.band == Band::content ? 1 : 2;
  };
  size_t dropped = 0;
  for (int dropped_rank = 0; dropped_rank <= 2; ++dropped_rank) {
    for (auto line = lines.rbegin(); line != lines.rend() && total > budget - k_headers_and_notice; ++line) {
      if (rank(*line->entry) == dropped_rank) {
        total -= cost(*line);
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
  std::unordered_set<const Entry*> dropped;
  if (options.budget > 0) {
    std::vector<PrintedLine> lines = outline_lines(screen, options);
    drop_to_budget(screen, lines, options.budget);
    for (const PrintedLine& line : lines) {
      if (line.text.empty()) {
        dropped.insert(line.entry);
        dropped.insert(line.others.begin(), line.others.end());
      }
    }
  }
  std::vector<const Entry*> entries;
  for (const Entry& entry : screen.entries) {
    if (is_listed(screen, entry, options) && !dropped.contains(&entry)) {
      entries.push_back(&entry);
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
  return is_control(entry.role) && entry.role != Role::backdrop && entry.label.empty() && node.hint.empty() &&
         node.value.empty() && entry.icon.empty() && !named_by_row;
}

bool has_row_number(const Screen& screen, const Entry& entry) {
  return entry.row != 0 && entry.spot.table < 0 && screen.lists[entry.list - 1].is_evident;
}

std::string printed_text(std::string_view text, const OutlineOptions& options) {
  return quote(options.budget == 0 ? std::string(text) : cut(text, k_printed_length));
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
  std::vector<std::string_view> ways;
  for (const auto& [there, name] :
       {std::pair{more.above, "above"}, {more.below, "below"}, {more.left, "left"}, {more.right, "right"}}) {
    if (there) {
      ways.emplace_back(name);
    }
  }
  if (ways.empty()) {
    return more.somewhere ? "scrolls" : "";
  }
  return fmt::format("more {}", fmt::join(ways, " and "));
}

std::string entry_body(const Screen& screen, const Entry& entry, const OutlineOptions& options, bool id_is_useful) {
  const Node& node = screen.node(entry);
  const bool is_icon = entry.role == Role::image && entry.label.empty();
  std::string line(entry.role == Role::text || is_icon ? "" : role_name(entry.role));
  for (size_t i = entry.label.empty() || entry.label_in_parent ? 1 : 0; i <= entry.texts.size(); ++i) {
    append(line, printed_text(i == 0 ? entry.label : entry.texts[i - 1], options));
    append(line, i < entry.text_nodes.size() && screen.tree.nodes[entry.text_nodes[i]].struck ? "struck" : "");
  }
  for (const std::string& text : options.all ? std::span(entry.clipped) : std::span<const std::string>()) {
    append(line, printed_text(text, options) + " (out of view)");
  }
  const bool needs_id = is_nameless(screen, entry) || (entry.more.any() && entry.label.empty());
  if ((options.ids && !node.id.empty()) || (id_is_useful && needs_id && has_telling_id(node))) {
    append(line, id_text(node.id, options));
  }
  if (entry.label.empty() && !entry.icon.empty()) {
    append(line, icon_text(entry.icon, options));
  } else if (!entry.mark.empty()) {
    append(line, icon_text(entry.mark, options));
  }
  const bool value_shown =
      entry.role != Role::text_field && (node.value == entry.label || std::ranges::count(entry.texts, node.value) > 0);
  // A field with no label has only its hint for a name, also once it is filled.
  if (!node.hint.empty() && node.hint != entry.label && (node.value.empty() || entry.label.empty())) {
    append(line, "hint=" + printed_text(node.hint, options));
  }
  if (!node.value.empty() && !value_shown) {
    append(line, "value=" + printed_text(node.value, options));
  }
  for (const std::string& state : screen.states(entry)) {
    append(line, state);
  }
  append(line, node.takes_file ? "file: use web upload" : "");
  append(line, entry.role == Role::scroll && entry.more.somewhere ? "" : more_text(entry.more));
  append(line, entry.opaque ? "opaque: needs a screenshot" : "");
  return line;
}

std::string entry_line(const Screen& screen, const Entry& entry, const OutlineOptions& options, bool id_is_useful) {
  const Node& node = screen.node(entry);
  std::string line = entry.ref != 0 && (options.text_refs || entry.takes_ref()) ? fmt::format("@{}", entry.ref) : "";
  append(line, options.row_numbers ? row_alias(screen, entry) : "");
  append(line, entry_body(screen, entry, options, id_is_useful));
  if (options.frames) {
    append(line, fmt::format("({},{} {}x{})", rounded(node.frame.x), rounded(node.frame.y), rounded(node.frame.width),
                             rounded(node.frame.height)));
  } else if (is_nameless(screen, entry) && screen.place(entry).is_clear() && !has_row_number(screen, entry) &&
             entry.spot.table < 0 && options.positions && (!has_telling_id(node) || !id_is_useful)) {
    append(line, fmt::format("{},{}", rounded(entry.tap.x), rounded(entry.tap.y)));
  }
  return line;
}

std::string entry_name(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  std::string name = entry.ref != 0 ? fmt::format("@{}", entry.ref) : "";
  append(name, entry.role == Role::text ? "" : role_name(entry.role));
  const std::string& label = entry.label.empty() ? node.hint : entry.label;
  append(name, !label.empty()        ? quote(cut(label, 40))
               : !entry.icon.empty() ? icon_text(entry.icon, {})
               : !node.id.empty()    ? id_text(node.id, {})
                                     : "");
  return name;
}

std::string_view band_name(Band band) {
  return band == Band::top ? "Top" : band == Band::bottom ? "Bottom" : "Content";
}

std::string render_outline(const Screen& screen, const OutlineOptions& options, std::span<const Band> unchanged) {
  std::vector<PrintedLine> lines = outline_lines(screen, options);
  const size_t dropped = drop_to_budget(screen, lines, options.budget);
  const std::string more = more_text(screen.more);
  // Bands tell what stays from what scrolls, so a screen that fits has none.
  const bool banded = !more.empty() || !unchanged.empty();
  std::string text = header_line(screen);
  for (const Band band : {Band::top, Band::content, Band::bottom}) {
    std::string body;
    for (const PrintedLine& line : lines) {
      if (line.entry->band == band && !line.text.empty()) {
        body += '\n' + line.text;
      }
    }
    std::string note = band == Band::content && !more.empty() ? " " + more : "";
    if (banded && std::ranges::count(unchanged, band) > 0) {
      note = " as before";
      body.clear();
    }
    if (banded && !(body.empty() && note.empty())) {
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
