#include "screen/query/cells.hpp"

#include "screen/query/match.hpp"

namespace tapsight {
namespace {

const std::string& text_at_index(const Entry& entry, size_t index) {
  return index == 0 ? entry.label : entry.texts[index - 1];
}

std::vector<int> columns_named(const Screen& screen, int table, const std::string& name) {
  std::vector<int> columns;
  for (const Entry& header : screen.entries) {
    for (size_t i = 0; header.spot.table == table && header.spot.row == 0 && i < header.spot.columns.size(); ++i) {
      if (text_matches(name, text_at_index(header, i), true)) {
        columns.push_back(header.spot.columns[i]);
      }
    }
  }
  return columns;
}

void add_cell(const Screen& screen, const TableSpot& row, int column, std::vector<Entry>& found) {
  for (const Entry& entry : screen.entries) {
    const std::vector<int>& columns = entry.spot.columns;
    for (size_t i = 0; entry.spot.table == row.table && entry.spot.row == row.row && i < columns.size(); ++i) {
      if (columns[i] != column) {
        continue;
      }
      Entry cell = entry;
      if (columns.size() > 1) {  // The row is one control, so the touch goes to the cell and the proof is the row's.
        const Rect& visible = screen.places[entry.text_nodes[i]].visible;
        cell.tap = visible.empty() ? entry.tap : visible.centre();
        cell.cell_node = entry.text_nodes[i];
      }
      found.push_back(std::move(cell));
    }
  }
}

}  // namespace

std::vector<Entry> cells_at(const Screen& screen, const std::vector<Entry>& anchors, const Target& column) {
  std::vector<Entry> found;
  for (const Entry& anchor : anchors) {
    if (anchor.spot.table < 0 || anchor.spot.row == 0 || column.kind != Target::Kind::label || column.role) {
      continue;
    }
    for (const int index : columns_named(screen, anchor.spot.table, column.text)) {
      add_cell(screen, anchor.spot, index, found);
    }
  }
  return found;
}

}  // namespace tapsight
