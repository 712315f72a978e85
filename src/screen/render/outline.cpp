#include "screen/render/outline.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "screen/layout/folding.hpp"
#include "screen/render/day_runs.hpp"

namespace tapsight {
namespace {

void append(std::string& line, std::string_view word) {
  if (!word.empty()) {
    line += line.empty() ? "" : " ";
    line += word;
  }
}

std::string printed(std::string_view text, const OutlineOptions& options) {
  return quote(options.budget == 0 ? std::string(text) : cut(text, k_printed_length));
}

bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.'; });
}

/// `#3` is a row, so an id that starts with a digit takes the long spelling, as do ids that need quotes.
std::string id_text(const std::string& id, const OutlineOptions& options) {
  const bool bare =
      is_plain_word(id) && std::isdigit(static_cast<unsigned char>(id[0])) == 0 && id.size() <= k_printed_length;
  return bare ? "#" + id : "id=" + printed(id, options);
}

std::string icon_text(const std::string& icon, const OutlineOptions& options) {
  return "icon=" + (is_plain_word(icon) ? cut(icon, 40) : printed(icon, options));
}

/// Whether only its id or its position identifies a control.
bool is_nameless(const Screen& screen, const Entry& entry) {
  const Node& node = screen.node(entry);
  const bool named_by_row = entry.parent >= 0 && node.checked != Tristate::none;
  return is_control(entry.role) && entry.role != Role::backdrop && entry.label.empty() && node.hint.empty() &&
         node.value.empty() && entry.icon.empty() && !named_by_row;
}

std::string row_alias(const Entry& entry) {
  if (entry.row == 0) {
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
  std::unordered_map<std::string_view, int> id_uses;
  std::vector<PrintedLine> lines;
  for (const Entry& entry : screen.entries) {
    if (is_listed(screen, entry, options)) {
      // A shared id is printed only once. The later controls with that id show their positions instead.
      const bool id_is_useful = !is_nameless(screen, entry) || ++id_uses[screen.node(entry).id] == 1;
      lines.push_back({entry_line(screen, entry, options, id_is_useful), &entry});
    }
  }
  if (options.budget > 0 && !options.frames && !options.ids) {
    fold_days(screen, lines);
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
      dropped.insert(line.text.empty() ? line.entry : nullptr);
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
  return options.all || screen.visible(entry);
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
  std::string line(entry.role == Role::text ? "" : role_name(entry.role));
  if (!entry.label.empty() && !entry.label_in_parent) {
    append(line, printed(entry.label, options));
  }
  for (const std::string& text : entry.texts) {
    append(line, printed(text, options));
  }
  if (!node.id.empty() &&
      (options.ids || (id_is_useful && (is_nameless(screen, entry) || (entry.more.any() && entry.label.empty()))))) {
    append(line, id_text(node.id, options));
  }
  if (entry.label.empty() && !entry.icon.empty()) {
    append(line, icon_text(entry.icon, options));
  }
  const bool value_shown =
      entry.role != Role::text_field && (node.value == entry.label || std::ranges::count(entry.texts, node.value) > 0);
  // A field with no label has only its hint for a name, also once it is filled.
  if (!node.hint.empty() && node.hint != entry.label && (node.value.empty() || entry.label.empty())) {
    append(line, "hint=" + printed(node.hint, options));
  }
  if (!node.value.empty() && !value_shown) {
    append(line, "value=" + printed(node.value, options));
  }
  for (const std::string& state : screen.states(entry)) {
    append(line, state);
  }
  append(line, more_text(entry.more));
  append(line, entry.opaque ? "opaque: needs a screenshot" : "");
  return line;
}

std::string entry_line(const Screen& screen, const Entry& entry, const OutlineOptions& options, bool id_is_useful) {
  const Node& node = screen.node(entry);
  std::string line = entry.ref != 0 ? fmt::format("@{}", entry.ref) : "";
  append(line, row_alias(entry));
  append(line, entry_body(screen, entry, options, id_is_useful));
  if (options.frames) {
    append(line, fmt::format("({},{} {}x{})", rounded(node.frame.x), rounded(node.frame.y), rounded(node.frame.width),
                             rounded(node.frame.height)));
  } else if (is_nameless(screen, entry) && screen.place(entry).is_clear() && entry.row == 0 &&
             (node.id.empty() || !id_is_useful)) {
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

std::string render_outline(const Screen& screen, const OutlineOptions& options) {
  std::vector<PrintedLine> lines = outline_lines(screen, options);
  const size_t dropped = drop_to_budget(screen, lines, options.budget);
  const std::string more = more_text(screen.more);
  const bool banded = !more.empty() || std::ranges::any_of(lines, [](const PrintedLine& line) {
    return line.entry->band != Band::content;
  });
  std::string text = header_line(screen);
  for (const Band band : {Band::top, Band::content, Band::bottom}) {
    std::string body;
    for (const PrintedLine& line : lines) {
      if (line.entry->band == band && !line.text.empty()) {
        body += '\n' + line.text;
      }
    }
    const std::string note = band == Band::content && !more.empty() ? " " + more : "";
    if (banded && !(body.empty() && note.empty())) {
      text += fmt::format("\n[{}]{}", band_name(band), note);
    }
    text += body;
  }
  if (dropped > 0) {
    text += fmt::format("\n{} {} lines left out past {} tokens: use find TEXT, or ui --budget 0", k_ellipsis, dropped,
                        options.budget);
  }
  return lines.empty() ? text + "\n(nothing on screen)" : text;
}

}  // namespace tapsight
