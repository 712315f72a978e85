#include "inspect/saved/noise.hpp"

#include <map>

#include "base/text.hpp"
#include "inspect/saved/pairing.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

constexpr int k_min_changes = 2;
constexpr size_t k_min_rows_of_kind = 3;

using Lines = std::vector<SavedLine>;

/// Pairs the lines that have stayed, with or without a new text. A row that has overtaken another has not stayed.
LinePairing pair_looks(const Lines& first, const Lines& second) {
  LinePairing pairing(first, second);
  pairing.pair_in_place([](const SavedLine& a, const SavedLine& b) { return a.text == b.text; });
  pairing.pair_in_place(
      [](const SavedLine& a, const SavedLine& b) { return without_digits(a.text) == without_digits(b.text); });
  pairing.pair_by_key(std::identity());
  pairing.pair_in_place([](const SavedLine& a, const SavedLine& b) { return role_of(a.text) == role_of(b.text); });
  for (int i = 1; i < std::ssize(first); ++i) {
    if (first[i].list != 0 && first[i].list == first[i - 1].list && pairing.of_first[i] >= 0 &&
        pairing.of_first[i] < pairing.of_first[i - 1]) {
      pairing.unpair(i);
    }
  }
  return pairing;
}

bool has_other_lines(const Lines& first, const Lines& second) {
  return first.size() != second.size() || std::ranges::count(pair_looks(first, second).of_first, -1) > 0;
}

/// For each line, whether its list has a line with no partner. Like siblings count as a list if two of them have none.
std::vector<bool> are_in_changed_lists(const Lines& lines, const std::vector<int>& partners) {
  const auto kind_of = [](const SavedLine& line) { return std::tuple(line.parent, role_of(line.text), line.colours); };
  std::set<int> lists;
  std::map<std::tuple<int, std::string, std::string>, int> siblings;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (partners[i] < 0) {
      lists.insert(lines[i].list);
      siblings[kind_of(lines[i])] += lines[i].parent >= 0 ? 1 : 0;
    }
  }
  std::vector<bool> found;
  for (const SavedLine& line : lines) {
    found.push_back((line.list != 0 && lists.contains(line.list)) || siblings[kind_of(line)] >= 2);
  }
  return found;
}

/// The lines that stand for a feed: one for each role and colour that its rows have.
Lines row_kinds(const std::vector<Lines>& looks) {
  struct Samples {
    std::set<std::string> texts;
    std::vector<size_t> counts;
    bool is_in_list = false;
  };
  std::map<std::pair<std::string, std::string>, Samples> kinds;
  for (size_t look = 0; look < looks.size(); ++look) {
    for (const SavedLine& line : looks[look]) {
      Samples& samples = kinds[{role_of(line.text), line.colours}];
      samples.texts.insert(line.text);
      samples.counts.resize(looks.size());
      ++samples.counts[look];
      samples.is_in_list = samples.is_in_list || line.list != 0;
    }
  }
  Lines rows;
  for (const auto& [key, samples] : kinds) {
    const bool is_required = std::ranges::min(samples.counts) >= (samples.is_in_list ? k_min_rows_of_kind : 1);
    rows.push_back({.text = common_pattern({samples.texts.begin(), samples.texts.end()}),
                    .colours = key.second,
                    .kind = is_required ? SavedLine::Kind::required_row : SavedLine::Kind::optional_row});
  }
  return rows;
}

class NoiseLearner {
 public:
  explicit NoiseLearner(const Looks& looks) : m_watched(looks.watched.size()), m_first(looks.watched[0]) {
    for (const auto* group : {&looks.watched, &looks.other_runs}) {
      for (const SavedScreen& look : *group) {
        m_looks.push_back(&look);
        m_pairings.push_back(pair_looks(m_first.lines, look.lines));
      }
    }
  }

  LearntScreen learn() && {
    const std::vector<bool> is_anchor = find_anchors();
    const std::map<int, std::vector<Lines>> gaps = lines_between(is_anchor);
    std::set<int> feeds;
    for (const auto& gap : gaps) {
      if (is_noise([&](size_t a, size_t b) { return has_other_lines(gap.second[a], gap.second[b]); })) {
        feeds.insert(gap.first);
      }
    }
    Lines& lines = m_learnt.screen.lines;
    bool is_in_feed = false;
    for (int i = 0; i < std::ssize(m_first.lines); ++i) {
      if (is_anchor[i] || !is_in_feed) {
        lines.push_back(learn_line(i));
      }
      is_in_feed = is_anchor[i] ? feeds.contains(i) : is_in_feed;
      if (feeds.contains(i)) {
        std::ranges::move(row_kinds(gaps.at(i)), std::back_inserter(lines));
      }
    }
    learn_palette();
    for (const SavedLine& fault : m_first.faults) {
      m_learnt.screen.faults.push_back({to_pattern(fault.text), fault.frame});
    }
    learn_notices();
    return std::move(m_learnt);
  }

 private:
  /// `differ` compares two looks, which it gets by their indexes.
  bool is_noise(const std::function<bool(size_t, size_t)>& differ) {
    int changes = 0;
    for (size_t look = 1; look < m_looks.size(); ++look) {
      if (look < m_watched) {
        changes += differ(look - 1, look) ? 1 : 0;
      } else {
        changes += differ(0, look) ? k_min_changes : 0;
      }
    }
    m_learnt.is_undecided = m_learnt.is_undecided || changes == 1;
    m_learnt.has_noise = m_learnt.has_noise || changes >= k_min_changes;
    return changes >= k_min_changes;
  }

  /// An anchor is a line of the first look that is in every look, and whose list has gained and lost nothing.
  std::vector<bool> find_anchors() const {
    std::vector<bool> is_anchor(m_first.lines.size(), true);
    for (size_t look = 0; look < m_looks.size(); ++look) {
      const LinePairing& pairing = m_pairings[look];
      const Lines& lines = m_looks[look]->lines;
      const std::vector<bool> has_shrunk = are_in_changed_lists(m_first.lines, pairing.of_first);
      const std::vector<bool> has_grown = are_in_changed_lists(lines, pairing.of_second);
      for (size_t i = 1; i < m_first.lines.size(); ++i) {  // The header is always one.
        if (const int partner = pairing.of_first[i]; partner < 0 || has_shrunk[i] || has_grown[partner]) {
          is_anchor[i] = false;
        }
      }
    }
    return is_anchor;
  }

  /// For each anchor that other lines follow, those lines in each look.
  std::map<int, std::vector<Lines>> lines_between(const std::vector<bool>& is_anchor) const {
    std::map<int, std::vector<Lines>> gaps;
    for (size_t look = 0; look < m_looks.size(); ++look) {
      int anchor = 0;
      for (size_t i = 1; i < m_looks[look]->lines.size(); ++i) {
        if (const int partner = m_pairings[look].of_second[i]; partner >= 0 && is_anchor[partner]) {
          anchor = partner;
        } else {
          gaps.try_emplace(anchor, m_looks.size()).first->second[look].push_back(m_looks[look]->lines[i]);
        }
      }
    }
    return gaps;
  }

  SavedLine learn_line(int index) {
    SavedLine line = m_first.lines[index];
    const auto in_look = [&](size_t look) -> const SavedLine& {
      const int partner = m_pairings[look].of_first[index];
      return partner < 0 ? m_first.lines[index] : m_looks[look]->lines[partner];
    };
    std::set<std::string> texts;
    std::set<std::string> colours;
    for (size_t look = 0; look < m_looks.size(); ++look) {
      texts.insert(in_look(look).text);
      colours.insert(in_look(look).colours);
    }
    const bool is_live = is_noise([&](size_t a, size_t b) { return in_look(a).text != in_look(b).text; });
    line.text = is_live ? common_pattern({texts.begin(), texts.end()}) : to_pattern(line.text);
    if ((is_live && colours.size() > 1) ||
        is_noise([&](size_t a, size_t b) { return in_look(a).colours != in_look(b).colours; })) {
      line.colours.clear();
    }
    // A text that changes also changes its own width, which the comparison allows for.
    if (is_noise([&](size_t a, size_t b) {
          const Rect& before = in_look(a).frame;
          const Rect& now = in_look(b).frame;
          return is_live ? std::abs(before.bottom() - now.bottom()) >= k_min_move
                         : has_moved(before, now) || is_resized(before, now);
        })) {
      line.kind = SavedLine::Kind::moving;
    }
    if (m_pairings[m_watched - 1].of_first[index] < 0) {
      m_learnt.brief.insert(line.text);
    }
    return line;
  }

  void learn_palette() {
    std::vector<std::string>& palette = m_learnt.screen.palette;
    palette = m_first.palette;
    if (is_noise([&](size_t a, size_t b) { return m_looks[a]->palette != m_looks[b]->palette; })) {
      for (const SavedScreen* look : m_looks) {
        std::erase_if(palette,
                      [&](const std::string& colour) { return !std::ranges::binary_search(look->palette, colour); });
      }
      palette.emplace_back(k_other_colours);
    }
  }

  void learn_notices() {
    for (size_t i = 0; i < m_first.notices.size(); ++i) {
      std::vector<std::string> texts{m_first.notices[i]};
      for (const SavedScreen* look : std::span(m_looks).subspan(m_watched)) {
        if (look->notices.size() == m_first.notices.size() && role_of(look->notices[i]) == role_of(texts[0])) {
          texts.push_back(look->notices[i]);
        }
      }
      m_learnt.screen.notices.push_back(common_pattern(texts));
    }
    std::map<std::string, std::vector<std::string>> late;
    for (const SavedScreen* look : std::span(m_looks).first(m_watched).subspan(1)) {
      for (const std::string& notice : look->notices) {
        late[role_of(notice)].push_back("! " + notice);
      }
    }
    for (const auto& [kind, texts] : late) {
      m_learnt.brief.insert(common_pattern(texts));
    }
  }

  size_t m_watched;
  const SavedScreen& m_first;
  std::vector<const SavedScreen*> m_looks;  ///< Those that were watched, and then those of other runs.
  std::vector<LinePairing> m_pairings;      ///< Of the first look with each.
  LearntScreen m_learnt;
};

}  // namespace

LearntScreen learn_noise(const Looks& looks) {
  return NoiseLearner(looks).learn();
}

}  // namespace tapsight
