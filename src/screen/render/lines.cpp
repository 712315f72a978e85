#include "screen/render/lines.hpp"

#include <set>
#include <unordered_map>

#include "base/text.hpp"

namespace tapsight {
namespace {

bool is_loose_text(const Entry& entry) {
  return entry.role == Role::text && !entry.takes_ref() && entry.spot.table < 0;
}

bool shares_line_with(const Screen& screen, const Entry& before, const Entry& entry) {
  if (entry.spot.table >= 0) {
    return entry.spot.table == before.spot.table && entry.spot.row == before.spot.row && entry.band == before.band;
  }
  const Rect& left = screen.node(before).frame;
  const Rect& right = screen.node(entry).frame;
  const double tolerance = std::min(left.height, right.height) / 4;
  const bool is_level = std::abs(left.centre().y - right.centre().y) < tolerance ||
                        std::abs(left.bottom() - right.bottom()) < tolerance || std::abs(left.y - right.y) < 1;
  return is_loose_text(before) && is_loose_text(entry) && !has_row_number(screen, entry) && entry.band == before.band &&
         screen.visible(entry) && screen.visible(before) && side_by_side(left, right) && is_level &&
         screen.structure.dialogs[entry.node] == screen.structure.dialogs[before.node];
}

class LineWriter {
 public:
  LineWriter(const Screen& screen, const OutlineOptions& options) : m_screen(screen), m_options(options) {
    for (const Entry& entry : screen.entries) {
      if (entry.spot.table >= 0 && !is_listed(screen, entry, options)) {
        m_hidden_cells.emplace(entry.spot.table, entry.spot.row, entry.spot.columns[0]);
      }
    }
  }

  std::string text_of(const PrintedLine& line) {
    std::vector<const Entry*> entries{line.entry};
    entries.insert(entries.end(), line.others.begin(), line.others.end());
    if (line.entry->spot.table >= 0 && !m_options.frames) {
      return table_row(entries);
    }
    std::vector<std::string> parts;
    std::ranges::transform(entries, std::back_inserter(parts), [&](const Entry* entry) { return text_of(*entry); });
    return join(parts, " ");
  }

 private:
  std::string text_of(const Entry& entry) {
    // A shared id is printed only once. The later controls with that id show their positions instead.
    const bool id_is_useful = !is_nameless(m_screen, entry) || ++m_id_uses[m_screen.node(entry).id] == 1;
    return entry_line(m_screen, entry, m_options, id_is_useful);
  }

  std::string table_row(const std::vector<const Entry*>& entries) {
    const int number = entries[0]->spot.table;
    const Table& table = m_screen.structure.tables[number];
    std::vector<std::vector<std::string>> cells(table.columns.size());
    std::string lead = std::exchange(m_last_table, number) == number ? "" : "Table ";
    for (const Entry* entry : entries) {
      if (entry->spot.columns.size() > 1 || (!entry->label.empty() && !m_screen.node(*entry).cells.empty())) {
        // The row itself is the control, and its texts are the cells.
        Entry bare = *entry;
        bare.label_in_parent = true;
        bare.texts.clear();
        lead += text_of(bare) + " ";
        for (size_t i = 0; i < entry->spot.columns.size(); ++i) {
          cells[entry->spot.columns[i]].push_back(printed_text(i == 0 ? entry->label : entry->texts[i - 1], m_options));
        }
      } else if (!m_screen.node(*entry).cells.empty()) {
        lead += text_of(*entry) + " ";
      } else {
        cells[entry->spot.columns[0]].push_back(text_of(*entry));
      }
    }
    const int scroller = m_screen.place(*entries[0]).scroller;
    const Rect& view =
        scroller < 0 || !m_screen.visible(*entries[0]) ? m_screen.tree.screen : m_screen.places[scroller].visible;
    std::vector<std::string> printed;
    for (size_t i = 0; i < cells.size(); ++i) {
      const Rect& column = table.columns[i];
      // What a cell holds is unknown unless all of its column is in view.
      const bool is_known = m_options.all || (column.x >= view.x - 1 && column.right() <= view.right() + 1);
      const bool is_hidden = m_hidden_cells.contains({number, entries[0]->spot.row, static_cast<int>(i)});
      if (!cells[i].empty()) {
        printed.push_back(join(cells[i], " "));
      } else if (m_options.all || (column.right() > view.x && column.x < view.right())) {
        printed.emplace_back(is_known && !is_hidden ? "-" : k_ellipsis);
      }
    }
    return lead + join(printed, " | ");
  }

  const Screen& m_screen;
  const OutlineOptions& m_options;
  std::unordered_map<std::string_view, int> m_id_uses;
  std::set<std::tuple<int, int, int>> m_hidden_cells;  ///< By table, row and column.
  int m_last_table = -1;
};

}  // namespace

std::vector<PrintedLine> lay_out_lines(const Screen& screen, const OutlineOptions& options) {
  std::vector<PrintedLine> lines;
  const Entry* last = nullptr;
  for (const Entry& entry : screen.entries) {
    if (!is_listed(screen, entry, options)) {
      continue;
    }
    if (last != nullptr && !options.frames && shares_line_with(screen, *last, entry)) {
      lines.back().others.push_back(&entry);
    } else {
      lines.push_back({.entry = &entry});
    }
    last = &entry;
  }
  LineWriter writer(screen, options);
  for (PrintedLine& line : lines) {
    line.text = writer.text_of(line);
  }
  return lines;
}

}  // namespace tapsight
