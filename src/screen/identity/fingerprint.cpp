#include "screen/identity/fingerprint.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "screen/layout/order.hpp"
#include "screen/layout/screen_index.hpp"

namespace tapsight {
namespace {

constexpr size_t k_most_row_texts = 24;

uint64_t hash_or_zero(const std::string& text) {
  return text.empty() ? 0 : hash_text(text);
}

class Fingerprinter {
 public:
  explicit Fingerprinter(const Screen& screen)
      : m_screen(screen),
        m_tree(screen.tree),
        m_index(screen),
        m_ticking_texts(m_tree, [&](int node) { return m_tree.nodes[node].ticking; }),
        m_has_selected(m_tree.nodes.size()) {
    for (int i = m_tree.size() - 1; i >= 0; --i) {
      const Node& node = m_tree.nodes[i];
      if (node.parent >= 0) {
        m_has_selected[node.parent] = m_has_selected[node.parent] || node.selected;
      }
    }
  }

  std::vector<Sighting> run() && {
    const Structure& structure = m_screen.structure;
    const std::string screen_title = structure.title < 0 ? "" : label_of(structure.title);
    for (const std::vector<int>& rows : structure.records) {
      fingerprint_rows(rows);
    }
    std::vector<int> owners(m_tree.nodes.size(), -1);
    std::vector<int> row_nodes(m_tree.nodes.size(), -1);
    std::vector<int> dialogs(m_tree.nodes.size(), -1);
    std::vector<bool> layers(m_tree.nodes.size());    // In a part that floats over the page.
    std::map<std::pair<int, int>, int> last_heading;  // By scroller and dialog.
    for (int i = 0; i < m_tree.size(); ++i) {
      const Node& node = m_tree.nodes[i];
      if (node.parent >= 0) {
        owners[i] = owners[node.parent];
        row_nodes[i] = row_nodes[node.parent];
        dialogs[i] = dialogs[node.parent];
      }
      dialogs[i] = node.role == Role::dialog ? i : dialogs[i];
      const std::pair region(m_screen.places[i].scroller, dialogs[i]);
      layers[i] = node.parent >= 0 ? layers[node.parent] : i > 0 && m_tree.conventions.is_document;
      const auto add = [&](Fingerprint print, int entry) {
        // The scroller is not hashed, so a page that grows until it scrolls stays the same region.
        const Rect& around = region.first < 0 ? m_tree.screen : m_tree.nodes[region.first].frame;
        print.region = mix(layers[i], dialogs[i] >= 0, rounded(around.x), rounded(around.width));
        print.dialog = structure.dialogs[i] < 0 ? 0 : mix(m_tree.instance) | 1U;
        if (owners[i] < 0 || node.role == Role::text_field) {
          const auto heading = last_heading.find(region);
          print.heading = heading == last_heading.end() || node.role == Role::heading ? "" : label_of(heading->second);
          print.title = dialogs[i] < 0 ? screen_title : dialog_title(dialogs[i]);
        }
        m_found.push_back({std::move(print), entry, owners[i], owners[i] < 0 ? 0 : m_found[owners[i]].depth + 1});
      };
      const auto row = m_rows.find(i);
      if (row != m_rows.end()) {
        add(std::move(row->second), -1);
        owners[i] = static_cast<int>(m_found.size()) - 1;
        row_nodes[i] = i;
      }
      if (m_index.entry_at[i] >= 0) {
        const bool whole_row = row != m_rows.end() || is_whole_row(i, row_nodes[i]);
        add(entry_fingerprint(m_screen.entries[m_index.entry_at[i]], whole_row), m_index.entry_at[i]);
      }
      if (node.role == Role::heading && owners[i] < 0 && !node.ticking) {
        last_heading[region] = i;
      }
    }
    count_duplicates();
    return std::move(m_found);
  }

 private:
  /// Whether a control is its row's only control and contains all of the row's text.
  bool is_whole_row(int control, int row) const {
    return row >= 0 && m_index.controls[row] == 1 && m_index.controls[control] == 1 &&
           m_index.plain_texts.below(row).size() == m_index.plain_texts.below(control).size();
  }

  std::string label_of(int node) const { return cut(m_tree.nodes[node].label, k_kept_label_length); }

  /// Identifies a dialog by its first two texts, since the next dialog may reuse the same buttons.
  std::string dialog_title(int dialog) const {
    std::string words;
    const auto texts = m_index.plain_texts.below(dialog);
    for (const int node : texts.first(std::min<size_t>(texts.size(), 2))) {
      words += m_tree.nodes[node].label;
    }
    std::string title = std::to_string(hash_text(without_digits(words)));
    std::ranges::transform(title, title.begin(), [](char digit) { return static_cast<char>(digit - '0' + 'a'); });
    return title;  // Letters, because `similar` ignores digits and would match every hash.
  }

  Fingerprint common_fingerprint(int index) const {
    const Node& node = m_tree.nodes[index];
    const Place& place = m_screen.places[index];
    Fingerprint print{.handle = node.handle,
                      .id = hash_or_zero(node.id),
                      .key = hash_or_zero(node.key),
                      .frame = node.frame,
                      .rides = place.scroller >= 0,
                      .focused = node.focused,
                      .page = page_hash(m_tree)};
    if (place.scroller >= 0) {
      const Node& scroller = m_tree.nodes[place.scroller];
      print.offset = scroller.position ? std::optional(scroller.position->offset) : std::nullopt;
      print.clipped = node.frame.y <= scroller.frame.y || node.frame.bottom() >= scroller.frame.bottom() ||
                      (scroller.sideways && !scroller.frame.inset(1).contains(node.frame.origin()));
    }
    const bool in_top_bar = node.frame.bottom() + print.offset.value_or(Point()).y <= band_height(m_tree.screen) * 1.5;
    print.navigation = node.role == Role::tab || (node.navigates && (!print.rides || in_top_bar)) ||
                       (!print.rides && node.parent >= 0 && m_has_selected[node.parent]);
    return print;
  }

  Fingerprint entry_fingerprint(const Entry& entry, bool whole_row) const {
    Fingerprint print = common_fingerprint(entry.node);
    print.role = entry.role == Role::cell ? Role::button : entry.role;  // A button in a list becomes a cell.
    print.whole_row = whole_row;
    print.wordless = is_control(entry.role) && entry.role != Role::text_field &&
                     m_index.texts.below(entry.node).empty() && m_ticking_texts.below(entry.node).empty();
    print.label = cut(entry.label.empty() ? m_screen.node(entry).hint : entry.label, k_kept_label_length);
    print.content = hash_text(entry.label.empty() ? m_screen.node(entry).hint + entry.icon : entry.label);
    const size_t own = m_index.plain_texts.below(entry.node).size();
    for (int around = m_screen.node(entry).parent; around >= 0; around = m_tree.nodes[around].parent) {
      if (const auto texts = m_index.plain_texts.below(around); texts.size() > own) {
        auto before = std::ranges::lower_bound(texts, entry.node);
        auto after = std::ranges::lower_bound(texts, m_screen.node(entry).end);
        const std::span<const int> line = own_line(entry, texts, before - texts.begin());
        print.on_line = !line.empty();
        if (print.on_line) {
          before = texts.begin() + (line.data() - texts.data());
          after = before + std::ssize(line);
        }
        print.before = before == texts.begin() ? 0 : hash_text(m_tree.nodes[*(before - 1)].label);
        print.after = after == texts.end() ? 0 : hash_text(m_tree.nodes[*after].label);
        print.context = print.on_line ? 0 : mix(print.before, print.after);
        for (const int text : line.empty() && texts.size() <= 6 ? texts : line) {
          print.context = hash_text(m_tree.nodes[text].label, print.context);
        }
        break;
      }
    }
    return print;
  }

  bool on_one_line(int first, int second) const {
    const Rect& a = m_tree.nodes[first].frame;
    const Rect& b = m_tree.nodes[second].frame;
    return a.y < b.bottom() && b.y < a.bottom();
  }

  /// The texts on a control's line, in a list of one-line rows whose parts are all siblings. Texts on adjacent lines
  /// belong to other rows. Empty outside such a list. `next` is the first of `texts` after the control.
  std::span<const int> own_line(const Entry& control, std::span<const int> texts, size_t next) const {
    size_t first = next;
    size_t end = next;
    while (first > 0 && next - first < k_most_row_texts && on_one_line(texts[first - 1], control.node)) {
      --first;
    }
    while (end < texts.size() && end - next < k_most_row_texts && on_one_line(texts[end], control.node)) {
      ++end;
    }
    const auto has_duplicate_beside = [&](int text) {
      constexpr int k_reach = 2 * k_max_row_buttons;
      for (int i = std::max(0, text - k_reach); i < std::min(m_tree.size(), text + k_reach); ++i) {
        const std::string& label =
            m_index.entry_at[i] < 0 ? m_tree.nodes[i].label : m_screen.entries[m_index.entry_at[i]].label;
        if (m_tree.nodes[i].touchable() && label == control.label && on_one_line(i, text)) {
          return true;
        }
      }
      return false;
    };
    const bool listed = control.takes_ref() && ((first > 0 && has_duplicate_beside(texts[first - 1])) ||
                                                (end < texts.size() && has_duplicate_beside(texts[end])));
    return texts.subspan(first, listed ? end - first : 0);
  }

  void fingerprint_rows(const std::vector<int>& rows) {
    std::unordered_map<uint64_t, std::pair<int, int>> users;  // For a text or a stem: how many rows, and the last.
    const auto note = [&](uint64_t hash, int row) {
      auto& [count, last] = users[hash];
      count += count == 0 || last != row ? 1 : 0;
      last = row;
    };
    const auto add_texts = [&](int row, std::span<const int> texts) {
      Fingerprint& print = m_rows[row];
      for (const int text : texts.first(std::min(texts.size(), k_most_row_texts))) {
        const std::string& label = m_tree.nodes[text].label;
        const std::string stem = without_digits(label);
        print.texts.push_back(
            {.exact = hash_text(label), .stem = hash_text(stem, 1), .length = static_cast<uint32_t>(stem.size())});
        print.content += mix(print.texts.back().exact);  // Order-independent, since ticking texts come last.
        note(print.texts.back().exact, row);
        note(print.texts.back().stem, row);
      }
    };
    for (const int row : rows) {
      Fingerprint& print = m_rows[row] = common_fingerprint(row);
      print.is_row = true;
      print.list_size = static_cast<int>(rows.size());
      for (int i = row; i < m_tree.nodes[row].end && print.key == 0; ++i) {
        print.key = hash_or_zero(m_tree.nodes[i].key);
      }
      add_texts(row, m_index.texts.below(row));
    }
    // In a list that redraws often, even names count as ticking. Use them if no other text identifies the row.
    for (const int row : rows) {
      if (std::ranges::none_of(m_rows[row].texts, [&](const RowText& text) { return users[text.exact].first == 1; })) {
        add_texts(row, m_ticking_texts.below(row));
      }
    }
    Fingerprint* previous = nullptr;
    for (const int row : rows) {
      Fingerprint& print = m_rows[row];
      for (RowText& text : print.texts) {
        text.distinctive = users[text.exact].first == 1;
        text.distinctive_stem = users[text.stem].first == 1 && rows.size() > 1;
      }
      // A count or an age ("3", "5m") is distinctive too, but names a row only if nothing else does.
      auto title =
          std::ranges::find_if(print.texts, [](const RowText& text) { return text.distinctive && text.length >= 3; });
      title = title != print.texts.end() ? title : std::ranges::find_if(print.texts, &RowText::distinctive);
      print.title_text = title == print.texts.end() ? -1 : static_cast<int>(title - print.texts.begin());
      if (previous != nullptr) {
        print.before = title_hash(*previous);
        previous->after = title_hash(print);
      }
      previous = &print;
    }
  }

  static uint64_t title_hash(const Fingerprint& row) {
    return row.title_text < 0 ? row.key : row.texts[row.title_text].exact;
  }

  void count_duplicates() {
    const auto kind = [](const Sighting& seen) {
      return mix(seen.print.content, seen.print.key, seen.owner, seen.print.role);
    };
    std::unordered_map<uint64_t, int> counts;
    for (const Sighting& seen : m_found) {
      ++counts[kind(seen)];
    }
    for (Sighting& seen : m_found) {
      seen.print.twins = counts[kind(seen)];
    }
  }

  const Screen& m_screen;
  const Tree& m_tree;
  ScreenIndex m_index;
  TextIndex m_ticking_texts;
  std::vector<bool> m_has_selected;
  std::unordered_map<int, Fingerprint> m_rows;
  std::vector<Sighting> m_found;
};

}  // namespace

uint64_t page_hash(const Tree& tree) {
  return hash_text(tree.page, hash_text(tree.page.empty() ? tree.app : ""));
}

std::vector<Sighting> take_fingerprints(const Screen& screen) {
  return Fingerprinter(screen).run();
}

}  // namespace tapsight
