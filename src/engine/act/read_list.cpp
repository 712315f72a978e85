#include "engine/act/read_list.hpp"

#include "base/text.hpp"
#include "screen/query/durable.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// Gathers rows from pages that overlap. An element is known again by its uid, so equal rows are kept apart.
class RowCollector {
 public:
  void add_page(const Screen& screen, int scroller, int sign) {
    std::vector<std::vector<const Entry*>> rows;
    int last_row = -1;
    for (const Entry& entry : screen.entries) {
      if (!screen.visible(entry) || entry.node == scroller || !screen.tree.contains(scroller, entry.node)) {
        continue;
      }
      const int row = row_around(screen, entry);
      if (row <= scroller || row != last_row) {
        rows.emplace_back();
      }
      rows.back().push_back(&entry);
      last_row = row;
    }
    if (sign < 0) {
      std::ranges::reverse(rows);
    }
    std::ranges::for_each(rows, [&](const auto& row) { add_row(screen, row, sign); });
  }

  /// In the order in which they stand on the screen.
  std::vector<std::string> lines(int sign) const {
    std::vector<std::string> lines;
    for (const std::vector<uint64_t>& row : m_rows) {
      std::vector<std::string> parts;
      std::ranges::transform(row, std::back_inserter(parts), [&](uint64_t uid) { return m_elements.at(uid).text; });
      lines.push_back(join(parts, " "));
    }
    if (sign < 0) {
      std::ranges::reverse(lines);
    }
    return lines;
  }

 private:
  struct Element {
    size_t row = 0;
    std::string text;
  };

  void add_row(const Screen& screen, const std::vector<const Entry*>& entries, int sign) {
    const auto known =
        std::ranges::find_if(entries, [&](const Entry* entry) { return m_elements.contains(entry->uid); });
    const size_t row = known == entries.end() ? m_rows.size() : m_elements[(*known)->uid].row;
    m_rows.resize(std::max(m_rows.size(), row + 1));
    std::vector<uint64_t> added;
    for (const Entry* entry : entries) {
      const auto [element, is_new] = m_elements.try_emplace(entry->uid, Element{row});
      if (is_new) {
        added.push_back(entry->uid);
      }
      // A row at the edge shows only some of its texts.
      if (std::string text = entry_body(screen, *entry, {.positions = false});
          text.size() > element->second.text.size()) {
        element->second.text = std::move(text);
      }
    }
    m_rows[row].insert(sign > 0 ? m_rows[row].end() : m_rows[row].begin(), added.begin(), added.end());
  }

  std::vector<std::vector<uint64_t>> m_rows;
  std::unordered_map<uint64_t, Element> m_elements;
};

}  // namespace

Result<ReadList> read_list(Session& session, View view, int scroller, Axis axis, int sign) {
  RowCollector rows;
  Scrolled scrolled{.view = std::move(view), .scroller = scroller};
  rows.add_page(scrolled.view.screen, scroller, sign);
  for (const Instant deadline = after(k_scroll_timeout); !scrolled.at_end && !passed(deadline);) {
    const double page = page_distance(scrolled.view.screen, scrolled.scroller, axis);
    Scrolled step = TRY(scroll_by(session, std::move(scrolled.view), scrolled.scroller, axis, sign * page));
    rows.add_page(step.view.screen, step.scroller, sign);
    const bool is_stuck = std::abs(step.moved) < 1 && !step.has_grown;
    step.moved += scrolled.moved;
    step.measured = step.measured && scrolled.measured;
    scrolled = std::move(step);
    if (is_stuck) {
      break;
    }
  }
  return ReadList{std::move(scrolled), rows.lines(sign)};
}

}  // namespace tapsight
