#include "screen/identity/fingerprint.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "screen/layout/order.hpp"
#include "screen/layout/screen_index.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_row_texts = 24;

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
        m_has_selected_child(m_tree.nodes.size()) {
    for (const Node& node : m_tree.nodes) {
      if (node.selected && node.parent >= 0) {
        m_has_selected_child[node.parent] = true;
      }
    }
  }

  std::vector<Observation> run() && {
    const Structure& structure = m_screen.structure;
    const std::string screen_title = structure.title < 0 ? "" : label_of(structure.title);
    for (const std::vector<int>& rows : structure.row_groups) {
      fingerprint_rows(rows);
    }
    std::vector<int> enclosing_rows(m_tree.nodes.size(), -1);
    std::vector<int> row_nodes(m_tree.nodes.size(), -1);
    std::vector<int> dialogs(m_tree.nodes.size(), -1);
    std::vector<bool> in_overlay(m_tree.nodes.size());  // Whether a node is in an overlay of a web page.
    std::map<std::pair<int, int>, int> last_heading;    // By scroller and dialog.
    for (int i = 0; i < m_tree.size(); ++i) {
      const Node& node = m_tree.nodes[i];
      if (node.parent >= 0) {
        enclosing_rows[i] = enclosing_rows[node.parent];
        row_nodes[i] = row_nodes[node.parent];
        dialogs[i] = dialogs[node.parent];
      }
      if (node.role == Role::dialog) {
        dialogs[i] = i;
      }
      const std::pair region(m_screen.places[i].scroller, dialogs[i]);
      in_overlay[i] = node.parent >= 0 ? in_overlay[node.parent] : i > 0 && m_tree.conventions.is_web_page;
      const auto add = [&](Fingerprint fingerprint, int entry) {
        // The scroller is not hashed, so a page that grows until it scrolls stays the same region.
        const Rect& bounds = region.first < 0 ? m_tree.screen : m_tree.nodes[region.first].frame;
        fingerprint.region = hash_of(in_overlay[i], dialogs[i] >= 0, rounded(bounds.x), rounded(bounds.width));
        fingerprint.dialog = structure.dialogs[i] < 0 ? 0 : hash_of(m_tree.instance) | 1U;
        if (enclosing_rows[i] < 0 || node.role == Role::text_field) {
          const auto heading = last_heading.find(region);
          fingerprint.heading =
              heading == last_heading.end() || node.role == Role::heading ? "" : label_of(heading->second);
          fingerprint.title = dialogs[i] < 0 ? screen_title : dialog_title(dialogs[i]);
        }
        m_observations.push_back({std::move(fingerprint), entry, enclosing_rows[i]});
      };
      const auto row = m_rows.find(i);
      if (row != m_rows.end()) {
        add(std::move(row->second), -1);
        enclosing_rows[i] = static_cast<int>(m_observations.size()) - 1;
        row_nodes[i] = i;
      }
      if (m_index.entry_at[i] >= 0) {
        const bool whole_row = row != m_rows.end() || is_whole_row(i, row_nodes[i]);
        add(entry_fingerprint(m_screen.entries[m_index.entry_at[i]], whole_row), m_index.entry_at[i]);
      }
      if (node.role == Role::heading && enclosing_rows[i] < 0 && !node.ticking) {
        last_heading[region] = i;
      }
    }
    count_duplicates();
    return std::move(m_observations);
  }

 private:
  /// Whether a control is its row's only control and contains all of the row's text.
  bool is_whole_row(int control, int row) const {
    return row >= 0 && m_index.controls[row] == 1 && m_index.controls[control] == 1 &&
           m_index.plain_texts.within(row).size() == m_index.plain_texts.within(control).size();
  }

  std::string label_of(int node) const { return cut(m_tree.nodes[node].label, k_max_stored_label_length); }

  /// Identifies a dialog by its first two texts, since the next dialog may reuse the same buttons.
  std::string dialog_title(int dialog) const {
    std::string text;
    const auto texts = m_index.plain_texts.within(dialog);
    for (const int node : texts.first(std::min<size_t>(texts.size(), 2))) {
      text += m_tree.nodes[node].label;
    }
    std::string title = std::to_string(hash_text(without_digits(text)));
    std::ranges::transform(title, title.begin(), [](char digit) { return static_cast<char>(digit - '0' + 'a'); });
    return title;  // The hash is spelled in letters, because titles are compared without their digits.
  }

  Fingerprint common_fingerprint(int index) const {
    const Node& node = m_tree.nodes[index];
    const Place& place = m_screen.places[index];
    Fingerprint fingerprint{.handle = node.handle,
                            .id = hash_or_zero(node.id),
                            .key = hash_or_zero(node.key),
                            .frame = node.frame,
                            .in_scroller = place.scroller >= 0,
                            .focused = node.focused,
                            .page = page_hash(m_tree)};
    if (place.scroller >= 0) {
      const Node& scroller = m_tree.nodes[place.scroller];
      fingerprint.offset = scroller.position ? std::optional(scroller.position->offset) : std::nullopt;
      fingerprint.clipped = node.frame.y <= scroller.frame.y || node.frame.bottom() >= scroller.frame.bottom() ||
                            (scroller.horizontal && !scroller.frame.inset(1).contains(node.frame.origin()));
    }
    const bool in_top_bar =
        node.frame.bottom() + fingerprint.offset.value_or(Point()).y <= band_height(m_tree.screen) * 1.5;
    fingerprint.navigation = node.role == Role::tab ||
                             (node.in_navigation && (!fingerprint.in_scroller || in_top_bar)) ||
                             (!fingerprint.in_scroller && node.parent >= 0 && m_has_selected_child[node.parent]);
    return fingerprint;
  }

  Fingerprint entry_fingerprint(const Entry& entry, bool whole_row) const {
    Fingerprint fingerprint = common_fingerprint(entry.node);
    fingerprint.role = entry.role == Role::cell ? Role::button : entry.role;  // A button in a list becomes a cell.
    fingerprint.whole_row = whole_row;
    fingerprint.textless = is_control(entry.role) && entry.role != Role::text_field &&
                           m_index.texts.within(entry.node).empty() && m_ticking_texts.within(entry.node).empty();
    fingerprint.label = cut(m_screen.label_or_hint(entry), k_max_stored_label_length);
    fingerprint.content = hash_text(entry.label.empty() ? m_screen.node(entry).hint + entry.icon : entry.label);
    hash_neighbours(entry, fingerprint);
    return fingerprint;
  }

  /// Hashes the plain texts around an entry, in the smallest ancestor that has any besides the entry's own.
  void hash_neighbours(const Entry& entry, Fingerprint& fingerprint) const {
    const auto text_count = [&](int node) { return m_index.plain_texts.within(node).size(); };
    const int container = m_tree.closest(entry.node, [&](int i) { return text_count(i) > text_count(entry.node); });
    if (container < 0) {
      return;
    }
    const auto texts = m_index.plain_texts.within(container);
    auto before = std::ranges::lower_bound(texts, entry.node);
    auto after = std::ranges::lower_bound(texts, m_screen.node(entry).end);
    const std::span<const int> line = flat_row_texts(entry, texts, before - texts.begin());
    fingerprint.in_flat_row = !line.empty();
    if (fingerprint.in_flat_row) {
      before = texts.begin() + (line.data() - texts.data());
      after = before + std::ssize(line);
    }
    fingerprint.before = before == texts.begin() ? 0 : hash_text(m_tree.nodes[*(before - 1)].label);
    fingerprint.after = after == texts.end() ? 0 : hash_text(m_tree.nodes[*after].label);
    fingerprint.context = fingerprint.in_flat_row ? 0 : hash_of(fingerprint.before, fingerprint.after);
    for (const int text : line.empty() && texts.size() <= 6 ? texts : line) {
      fingerprint.context = hash_text(m_tree.nodes[text].label, fingerprint.context);
    }
  }

  bool are_level(int a, int b) const { return overlap_vertically(m_tree.nodes[a].frame, m_tree.nodes[b].frame); }

  /// The texts on a control's line, in a list of one-line rows whose parts are all siblings. Texts on adjacent lines
  /// belong to other rows. Empty outside such a list. `next` is the first of `texts` after the control.
  std::span<const int> flat_row_texts(const Entry& control, std::span<const int> texts, size_t next) const {
    size_t first = next;
    size_t end = next;
    while (first > 0 && next - first < k_max_row_texts && are_level(texts[first - 1], control.node)) {
      --first;
    }
    while (end < texts.size() && end - next < k_max_row_texts && are_level(texts[end], control.node)) {
      ++end;
    }
    const auto has_same_control_beside = [&](int text) {
      constexpr int k_max_distance = 2 * k_max_row_buttons;
      for (int i = std::max(0, text - k_max_distance); i < std::min(m_tree.size(), text + k_max_distance); ++i) {
        const std::string& label =
            m_index.entry_at[i] < 0 ? m_tree.nodes[i].label : m_screen.entries[m_index.entry_at[i]].label;
        if (m_tree.nodes[i].touchable() && label == control.label && are_level(i, text)) {
          return true;
        }
      }
      return false;
    };
    const bool is_in_flat_list = control.takes_ref() && ((first > 0 && has_same_control_beside(texts[first - 1])) ||
                                                         (end < texts.size() && has_same_control_beside(texts[end])));
    return texts.subspan(first, is_in_flat_list ? end - first : 0);
  }

  void fingerprint_rows(const std::vector<int>& rows) {
    std::unordered_map<uint64_t, int> sole_row_by_hash;  // The row that has a text; -1 if several rows have it.
    const auto is_unique = [&](uint64_t hash) { return sole_row_by_hash[hash] >= 0; };
    const auto add_texts = [&](int row, std::span<const int> texts) {
      Fingerprint& fingerprint = m_rows[row];
      for (const int text : texts.first(std::min(texts.size(), k_max_row_texts))) {
        const std::string& label = m_tree.nodes[text].label;
        const std::string stem = without_digits(label);
        const RowText hashes{hash_text(label), hash_text(stem, 1), static_cast<uint32_t>(stem.size())};
        fingerprint.texts.push_back(hashes);
        fingerprint.content += hash_of(hashes.exact);  // A sum ignores order, since ticking texts come last.
        for (const uint64_t hash : {hashes.exact, hashes.stem}) {
          int& sole_row = sole_row_by_hash.try_emplace(hash, row).first->second;
          sole_row = sole_row == row ? row : -1;
        }
      }
    };
    for (const int row : rows) {
      Fingerprint& fingerprint = m_rows.emplace(row, common_fingerprint(row)).first->second;
      fingerprint.is_row = true;
      fingerprint.list_size = static_cast<int>(rows.size());
      for (int i = row; i < m_tree.nodes[row].end && fingerprint.key == 0; ++i) {
        fingerprint.key = hash_or_zero(m_tree.nodes[i].key);
      }
      add_texts(row, m_index.texts.within(row));
    }
    // In a list that redraws often, even titles are marked as ticking. So a row with no unique text uses those too.
    for (const int row : rows) {
      if (std::ranges::none_of(m_rows[row].texts, [&](const RowText& text) { return is_unique(text.exact); })) {
        add_texts(row, m_ticking_texts.within(row));
      }
    }
    Fingerprint* previous = nullptr;
    for (const int row : rows) {
      Fingerprint& fingerprint = m_rows[row];
      for (RowText& text : fingerprint.texts) {
        text.distinctive = is_unique(text.exact);
        text.distinctive_stem = is_unique(text.stem) && rows.size() > 1;
      }
      // The title is the first distinctive text with words in it. A count or an age ("3", "5m") is only a fallback.
      auto title = std::ranges::find_if(fingerprint.texts,
                                        [](const RowText& text) { return text.distinctive && text.length >= 3; });
      if (title == fingerprint.texts.end()) {
        title = std::ranges::find_if(fingerprint.texts, &RowText::distinctive);
      }
      fingerprint.title_text =
          title == fingerprint.texts.end() ? -1 : static_cast<int>(title - fingerprint.texts.begin());
      if (const std::span<const int> texts = m_index.texts.within(row); !texts.empty() && fingerprint.title_text == 0) {
        fingerprint.label = cut(m_tree.nodes[texts[0]].label, k_max_stored_label_length);
      }
      if (previous != nullptr) {
        fingerprint.before = title_hash(*previous);
        previous->after = title_hash(fingerprint);
      }
      previous = &fingerprint;
    }
  }

  static uint64_t title_hash(const Fingerprint& row) {
    return row.title_text < 0 ? row.key : row.texts[row.title_text].exact;
  }

  void count_duplicates() {
    const auto duplicate_group_key = [](const Observation& observation) {
      return hash_of(observation.fingerprint.content, observation.fingerprint.key, observation.row,
                     observation.fingerprint.role);
    };
    std::unordered_map<uint64_t, int> counts;
    for (const Observation& observation : m_observations) {
      ++counts[duplicate_group_key(observation)];
    }
    for (Observation& observation : m_observations) {
      observation.fingerprint.identical_count = counts[duplicate_group_key(observation)];
    }
  }

  const Screen& m_screen;
  const Tree& m_tree;
  ScreenIndex m_index;
  TextIndex m_ticking_texts;
  std::vector<bool> m_has_selected_child;
  std::unordered_map<int, Fingerprint> m_rows;
  std::vector<Observation> m_observations;
};

}  // namespace

uint64_t page_hash(const Tree& tree) {
  return hash_text(tree.page, hash_text(tree.page.empty() ? tree.app : ""));
}

std::vector<Observation> take_fingerprints(const Screen& screen) {
  return Fingerprinter(screen).run();
}

}  // namespace tapsight
