#include "screen/render/lines.hpp"

#include <set>
#include <unordered_map>

#include "base/text.hpp"

namespace tapsight {
namespace {

bool is_standalone_text(const Entry& entry) {
  return entry.role == Role::text && !entry.takes_ref() && entry.cell.table < 0;
}

bool shares_line_with(const Screen& screen, const Entry& previous, const Entry& entry) {
  if (entry.cell.table >= 0) {
    return entry.cell.table == previous.cell.table && entry.cell.row == previous.cell.row &&
           entry.band == previous.band;
  }
  const Rect& left = screen.node(previous).frame;
  const Rect& right = screen.node(entry).frame;
  const double tolerance = std::min(left.height, right.height) / 4;
  const bool is_level = std::abs(left.centre().y - right.centre().y) < tolerance ||
                        std::abs(left.bottom() - right.bottom()) < tolerance || std::abs(left.y - right.y) < 1;
  return is_standalone_text(previous) && is_standalone_text(entry) && !has_row_number(screen, entry) &&
         entry.band == previous.band && screen.visible(entry) && screen.visible(previous) &&
         side_by_side(left, right) && is_level &&
         screen.structure.dialogs[entry.node] == screen.structure.dialogs[previous.node];
}

class LineWriter {
 public:
  LineWriter(const Screen& screen, const OutlineOptions& options) : m_screen(screen), m_options(options) {
    for (const Entry& entry : screen.entries) {
      if (entry.cell.table >= 0 && !is_listed(screen, entry, options)) {
        m_hidden_cells.emplace(entry.cell.table, entry.cell.row, entry.cell.columns[0]);
      } else if (entry.cell.table >= 0 && !screen.structure.tables[entry.cell.table].spanned.empty()) {
        for (const int column : entry.cell.columns) {
          m_filled_cells.emplace(entry.cell.table, entry.cell.row, column);
        }
      }
    }
  }

  std::string format(const PrintedLine& line) {
    std::vector<const Entry*> entries{line.entry};
    entries.insert(entries.end(), line.others.begin(), line.others.end());
    if (line.entry->cell.table >= 0 && !m_options.frames) {
      return format_table_row(entries);
    }
    std::vector<std::string> parts;
    std::ranges::transform(entries, std::back_inserter(parts), [&](const Entry* entry) { return format(*entry); });
    return join(parts, " ");
  }

 private:
  std::string format(const Entry& entry) {
    // A shared id is printed only once. The later controls with that id show their positions instead.
    const bool show_id = !is_nameless(m_screen, entry) || ++m_id_counts[m_screen.node(entry).id] == 1;
    return entry_line(m_screen, entry, m_options, show_id);
  }

  std::string format_table_row(const std::vector<const Entry*>& entries) {
    const int table_index = entries[0]->cell.table;
    const Table& table = m_screen.structure.tables[table_index];
    std::vector<std::vector<std::string>> cells(table.columns.size());
    std::string prefix = m_last_table == table_index ? "" : "Table ";
    m_last_table = table_index;
    for (const Entry* entry : entries) {
      if (entry->cell.columns.size() > 1 || (!entry->label.empty() && !m_screen.node(*entry).cells.empty())) {
        // The row itself is the control, and its texts are the cells.
        Entry without_texts = *entry;
        without_texts.label_in_parent = true;
        without_texts.texts.clear();
        prefix += format(without_texts) + " ";
        for (size_t i = 0; i < entry->cell.columns.size(); ++i) {
          cells[entry->cell.columns[i]].push_back(printed_text(m_screen, *entry, i, m_options));
        }
      } else if (!m_screen.node(*entry).cells.empty()) {
        prefix += format(*entry) + " ";
      } else {
        cells[entry->cell.columns[0]].push_back(format(*entry));
      }
    }
    const int scroller = m_screen.place(*entries[0]).scroller;
    const Rect& viewport =
        scroller < 0 || !m_screen.visible(*entries[0]) ? m_screen.tree.screen : m_screen.places[scroller].visible;
    // A cell that spans rows can be in view when the rest of its row is not.
    const Tree& tree = m_screen.tree;
    const int row = tree.closest(entries[0]->node, [&](int node) { return !tree.nodes[node].cells.empty(); });
    const bool is_row_in_view = row < 0 || overlap_vertically(tree.nodes[row].frame, viewport);
    std::vector<std::string> printed;
    for (size_t i = 0; i < cells.size(); ++i) {
      const Rect& column = table.columns[i];
      // A cell's content is unknown unless all of its column is in view.
      const bool is_known =
          m_options.all || (is_row_in_view && column.x >= viewport.x - 1 && column.right() <= viewport.right() + 1);
      const bool is_in_view = m_options.all || (column.right() > viewport.x && column.x < viewport.right());
      const CellAddress origin = table.origin_of({entries[0]->cell.row, static_cast<int>(i)});
      const std::tuple origin_key(table_index, origin.row, origin.column);
      if (!cells[i].empty()) {
        printed.push_back(join(cells[i], " "));
      } else if (is_in_view && m_filled_cells.contains(origin_key)) {
        printed.emplace_back(origin.row < entries[0]->cell.row ? "^" : "<");
      } else if (is_in_view) {
        printed.emplace_back(is_known && !m_hidden_cells.contains(origin_key) ? "-" : k_ellipsis);
      }
    }
    return prefix + join(printed, " | ");
  }

  const Screen& m_screen;
  const OutlineOptions& m_options;
  std::unordered_map<std::string_view, int> m_id_counts;
  std::set<std::tuple<int, int, int>> m_hidden_cells;  ///< By table, row and column.
  std::set<std::tuple<int, int, int>> m_filled_cells;  ///< Those that are printed, in tables with spanning cells.
  int m_last_table = -1;
};

}  // namespace

std::vector<PrintedLine> lay_out_lines(const Screen& screen, const OutlineOptions& options) {
  std::vector<PrintedLine> lines;
  const Entry* previous = nullptr;
  for (const Entry& entry : screen.entries) {
    if (!is_listed(screen, entry, options)) {
      continue;
    }
    if (previous != nullptr && !options.frames && shares_line_with(screen, *previous, entry)) {
      lines.back().others.push_back(&entry);
    } else {
      lines.push_back({.entry = &entry});
    }
    previous = &entry;
  }
  LineWriter writer(screen, options);
  for (PrintedLine& line : lines) {
    line.text = writer.format(line);
  }
  return lines;
}

}  // namespace tapsight
