#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "screen/structure/structure.hpp"

namespace tapsight {
namespace {

constexpr size_t k_min_grid_columns = 3;
constexpr size_t k_max_cell_length = 40;
constexpr size_t k_max_entries_in_a_cell = 6;

/// An entry, or one text of a control that is a whole row.
struct TableItem {
  Entry* entry = nullptr;
  Rect frame;
  bool is_value = false;  ///< A plain text, an icon, or a number.
};

struct TableRow {
  std::vector<TableItem> items;
  Rect extent;
  int node = -1;  ///< Only for a declared row.
};

double horizontal_overlap(const Rect& a, const Rect& b) {
  return std::min(a.right(), b.right()) - std::max(a.x, b.x);
}

/// With `split_texts`, each of the entry's texts becomes a separate item.
void add_items(const Screen& screen, Entry& entry, bool split_texts, TableRow& row) {
  const Rect& frame = screen.node(entry).frame;
  row.extent = row.extent.unite(frame);
  if (split_texts && !screen.node(entry).is_file_input && entry.text_nodes.size() == 1 + entry.texts.size()) {
    for (const int node : entry.text_nodes) {
      row.items.push_back({&entry, screen.tree.nodes[node].frame, true});
    }
    return;
  }
  const std::string& text = entry.label.empty() ? screen.node(entry).value : entry.label;
  const bool is_number = without_digits(text) != text && alphanumerics(without_digits(text)).size() <= 3;
  row.items.push_back({&entry, frame, !is_control(entry.role) || is_number});
}

/// The column that has most of the frame's width, or else the nearest.
int column_of(const Table& table, const Rect& frame) {
  const auto best = std::ranges::max_element(table.columns, {},
                                             [&](const Rect& column) { return horizontal_overlap(column, frame); });
  return static_cast<int>(best - table.columns.begin());
}

/// With spanning cells, there may be no row that has every column. A column then begins wherever any cell does.
std::vector<Rect> columns_between_edges(const Tree& tree, std::span<const TableRow> rows) {
  std::vector<Rect> cells;
  for (const TableRow& row : rows) {
    std::ranges::copy(tree.nodes[row.node].cells, std::back_inserter(cells));
  }
  std::ranges::sort(cells, {}, &Rect::x);
  std::vector<Rect> columns;
  for (const Rect& cell : cells) {
    if (columns.empty() || cell.x > columns.back().x + 1) {
      columns.push_back(cell);
    }
    columns.back().width = std::min(columns.back().width, cell.width);
  }
  for (size_t i = 1; i < columns.size(); ++i) {
    columns[i - 1].width = std::min(columns[i - 1].width, columns[i].x - columns[i - 1].x);
  }
  return columns;
}

/// Finds the cells that extend over several rows or columns. A browser's frames show that, whatever the markup.
void find_spans(const Tree& tree, Table& table, std::span<const TableRow> rows) {
  for (int first = 0; first < std::ssize(rows) && rows[first].node >= 0; ++first) {
    for (const Rect& cell : tree.nodes[rows[first].node].cells) {
      const auto reaches = [&](int row) {
        const Rect& frame = tree.nodes[rows[row].node].frame;
        return row == first || (frame.y > cell.y && frame.centre().y < cell.bottom());
      };
      std::optional<CellAddress> origin;
      for (int row = first; row < std::ssize(rows) && reaches(row); ++row) {
        for (int column = 0; column < std::ssize(table.columns); ++column) {
          if (horizontal_overlap(table.columns[column], cell) < table.columns[column].width * 0.9) {
            continue;
          }
          if (origin) {
            table.spanned[{row, column}] = *origin;
          } else {
            origin = {row, column};
          }
        }
      }
    }
  }
}

void add_table(Screen& screen, Table table, std::span<const TableRow> rows) {
  std::ranges::stable_sort(table.columns, {}, &Rect::x);
  if (screen.right_to_left) {
    std::ranges::reverse(table.columns);
  }
  find_spans(screen.tree, table, rows);
  const int number = static_cast<int>(screen.structure.tables.size());
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (const TableItem& item : rows[row].items) {
      item.entry->cell.table = number;
      item.entry->cell.row = row;
      item.entry->cell.columns.push_back(table.origin_of({row, column_of(table, item.frame)}).column);
    }
  }
  screen.structure.tables.push_back(std::move(table));
}

/// A calendar is not printed as a table, because folding its days into runs is shorter.
bool is_calendar(const Table& table, std::span<const TableRow> rows) {
  constexpr size_t k_min_days = 21;
  size_t days = 0;
  for (const TableRow& row : rows) {
    days += std::ranges::count_if(row.items, [](const TableItem& item) {
      return is_control(item.entry->role) && item.entry->texts.size() < 3 && item.is_value;
    });
  }
  return (table.columns.size() == 7 || table.columns.size() == 8) && days >= k_min_days;
}

/// Finds the tables whose rows have `Node::cells`. Consecutive rows of the same width form one table.
void find_declared_tables(Screen& screen) {
  const Tree& tree = screen.tree;
  std::vector<int> row_around(tree.nodes.size(), -1);
  for (int i = 0; i < tree.size(); ++i) {
    const int outer = tree.nodes[i].parent < 0 ? -1 : row_around[tree.nodes[i].parent];
    row_around[i] = tree.nodes[i].cells.empty() ? outer : i;
  }
  Table table;
  std::vector<TableRow> rows;
  const auto end_table = [&] {
    if (std::ranges::any_of(rows, [&](const TableRow& row) { return tree.nodes[row.node].has_spanning_cell; })) {
      table.columns = columns_between_edges(tree, rows);
    }
    const auto is_crowded = [&](const TableRow& row) {
      return row.items.size() > k_max_entries_in_a_cell * table.columns.size();
    };
    if (rows.size() >= 2 && !is_calendar(table, rows) && std::ranges::none_of(rows, is_crowded)) {
      add_table(screen, table, rows);
    }
    table = {};
    rows.clear();
  };
  int previous = -1;
  for (Entry& entry : screen.entries) {
    const int node = row_around[entry.node];
    if (node != previous && previous >= 0 &&
        (node < 0 || tree.nodes[node].is_header_row ||
         std::abs(tree.nodes[node].frame.width - tree.nodes[previous].frame.width) > 2)) {
      end_table();
    }
    if (node >= 0 && node != previous) {
      rows.push_back({.node = node});
      if (tree.nodes[node].cells.size() > table.columns.size()) {
        table.columns = tree.nodes[node].cells;
      }
    }
    if (node >= 0) {
      add_items(screen, entry, entry.node == node, rows.back());
    }
    previous = node;
  }
  end_table();
}

/// Divides the entries into lines. An entry that cannot be a cell adds an empty line, which ends any grid.
std::vector<TableRow> visual_lines(Screen& screen) {
  std::vector<TableRow> lines;
  const Entry* previous = nullptr;
  for (Entry& entry : screen.entries) {
    if (!screen.visible(entry)) {
      continue;
    }
    const Rect& frame = screen.node(entry).frame;
    const bool is_cell = entry.cell.table < 0 && !entry.more.any() && !entry.opaque && entry.role != Role::dialog &&
                         entry.role != Role::key && count_characters(entry.label) <= k_max_cell_length;
    const bool is_in_same_region = previous != nullptr && previous->band == entry.band &&
                                   screen.structure.dialogs[previous->node] == screen.structure.dialogs[entry.node];
    if (!is_cell || !is_in_same_region) {
      lines.emplace_back();
    }
    previous = is_cell ? &entry : nullptr;
    if (is_cell) {
      if (lines.back().items.empty() || !share_a_line(lines.back().extent, frame)) {
        lines.emplace_back();
      }
      add_items(screen, entry, is_control(entry.role) && frame.width > screen.tree.screen.width / 2, lines.back());
    }
  }
  return lines;
}

bool is_aligned(const Rect& a, const Rect& b) {
  constexpr double k_tolerance = 3;
  return std::abs(a.x - b.x) < k_tolerance || std::abs(a.right() - b.right()) < k_tolerance ||
         std::abs(a.centre().x - b.centre().x) < k_tolerance;
}

/// Extends the columns with a line's items. Each item must align with one column or overlap none. Otherwise this
/// returns false, and `columns` must be discarded.
bool fit_columns(std::vector<Rect>& columns, const TableRow& line) {
  const size_t initial_count = columns.size();
  size_t aligned = 0;
  std::vector<bool> taken(initial_count);
  for (const TableItem& item : line.items) {
    const auto overlaps = [&](const Rect& column) { return horizontal_overlap(column, item.frame) > 1; };
    const auto column = std::ranges::find_if(columns, overlaps);
    const auto index = static_cast<size_t>(column - columns.begin());
    if (column == columns.end()) {
      columns.push_back(item.frame);
    } else if (index >= initial_count || taken[index] || std::ranges::count_if(columns, overlaps) > 1 ||
               !is_aligned(*column, item.frame)) {
      return false;
    } else {
      *column = column->unite(item.frame);
      taken[index] = true;
      ++aligned;
    }
  }
  return initial_count == 0 || (aligned > 0 && aligned + 1 >= line.items.size());
}

bool is_grid_of_values(const Table& table, std::span<const TableRow> rows) {
  size_t items = 0;
  size_t values = 0;
  size_t full_rows = 0;
  bool has_lone_later_value = false;  // A row's only value is not in the first column, which only a table can show.
  for (const TableRow& row : rows) {
    full_rows += row.items.size() == table.columns.size() ? 1 : 0;
    has_lone_later_value = has_lone_later_value || (row.items.size() == 1 && column_of(table, row.items[0].frame) > 0);
    items += row.items.size();
    values += std::ranges::count_if(row.items, &TableItem::is_value);
  }
  // A list's rows also line up, but they end in buttons. So most of the items must be values.
  return rows.size() >= 2 && full_rows >= 1 && (full_rows >= 2 || rows.size() >= 3) &&
         (table.columns.size() >= k_min_grid_columns || has_lone_later_value) && values * 3 >= items * 2 &&
         (has_lone_later_value || values >= rows.size() * 2) && !is_calendar(table, rows);
}

void find_grids(Screen& screen) {
  const std::vector<TableRow> lines = visual_lines(screen);
  for (size_t first = 0; first < lines.size();) {
    Table table;
    size_t end = first;
    for (; end < lines.size() && lines[end].items.size() >= (end == first ? 2 : 1); ++end) {
      std::vector<Rect> columns = table.columns;
      const bool follows = end == first || lines[end].extent.centre().y > lines[end - 1].extent.bottom();
      if (!follows || !fit_columns(columns, lines[end])) {
        break;
      }
      table.columns = std::move(columns);
    }
    // A lone text under the first column may be the next paragraph.
    while (end > first && lines[end - 1].items.size() == 1 && column_of(table, lines[end - 1].items[0].frame) == 0) {
      --end;
    }
    const auto rows = std::span(lines).subspan(first, end - first);
    const bool is_grid = is_grid_of_values(table, rows);
    if (is_grid) {
      add_table(screen, std::move(table), rows);
    }
    // After lines that are not a grid, the search resumes at the last of them, so that a long list takes linear time.
    first = is_grid ? end : std::max(first + 1, end - std::min<size_t>(end, 1));
  }
}

}  // namespace

void find_tables(Screen& screen) {
  find_declared_tables(screen);
  find_grids(screen);
}

}  // namespace tapsight
