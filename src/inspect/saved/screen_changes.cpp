#include "inspect/saved/screen_changes.hpp"

#include <re2/re2.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "inspect/saved/pairing.hpp"
#include "inspect/saved/pattern.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_printed_line = 120;

/// Anti-aliasing changes a colour that is read from a picture by up to this much, of 255.
constexpr int k_max_colour_difference = 10;

/// Each word is a colour, a colour with a size as in `#0a0a0a:40x4`, an offset such as `y12`, or any other word.
bool is_same_colour_word(const std::string& a, const std::string& b) {
  static const RE2 colour(R"(#([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})(.*))");
  const auto parts_of = [](const std::string& word) {
    std::array<int, 3> channels{};
    std::string size = word;
    RE2::FullMatch(word, colour, RE2::Hex(channels.data()), RE2::Hex(&channels[1]), RE2::Hex(&channels[2]), &size);
    return std::pair(channels, size);
  };
  if (a == b || a.empty()) {
    return a == b;
  }
  if (const std::optional<double> offset = parse_number(a.substr(1)); offset && a[0] == 'y' && b.starts_with('y')) {
    return std::abs(*offset - parse_number(b.substr(1)).value_or(0)) < k_min_move;
  }
  const auto [first, first_size] = parts_of(a);
  const auto [second, second_size] = parts_of(b);
  const auto is_near = [](int one, int other) { return std::abs(one - other) <= k_max_colour_difference; };
  return first_size == second_size && std::ranges::equal(first, second, is_near);
}

bool have_same_colours(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() || first == second ||
         std::ranges::equal(split(first, ' '), split(second, ' '), is_same_colour_word);
}

/// Cuts a long text so that the part in which it differs from `other` stays.
std::string shortened(const std::string& text, const std::string& other = "") {
  const size_t same = count_characters(std::string_view(text.begin(), std::ranges::mismatch(text, other).in1));
  if (same < k_max_printed_line * 3 / 4) {
    return cut(text, k_max_printed_line);
  }
  const size_t start = character_offset(text, same - k_max_printed_line / 4);
  return cut(text, k_max_printed_line / 4) + cut(text.substr(start), k_max_printed_line * 3 / 4);
}

std::string shift_text(int amount, const char* less, const char* more) {
  const char* direction = amount < 0 ? less : more;
  return amount == 0 ? "" : fmt::format(" {} {}", std::abs(amount), direction);
}

class LineComparison {
 public:
  LineComparison(const SavedScreen& saved, const SavedScreen& current, const CompareOptions& options)
      : m_saved(saved.lines), m_current(current.lines), m_options(options), m_pairing(m_saved, m_current) {}

  LineChanges run() && {
    const auto matches = [&](const SavedLine& saved, const SavedLine& line) { return is_match(saved, line); };
    m_pairing.pair_in_place(matches);
    m_pairing.pair_by_key(std::identity());
    m_pairing.pair_nearest([](const SavedLine& line) { return is_pattern(line.text); }, matches);
    const std::vector<int> same = m_pairing.of_first;
    compare_feeds();
    for (size_t i = 0; i < m_current.size(); ++i) {
      if (m_pairing.of_second[i] < 0) {
        m_result.unexpected.push_back(m_current[i].text);
      }
    }
    m_pairing.pair_by_key(role_and_label_of);
    m_pairing.pair_in_place([](const SavedLine& a, const SavedLine& b) { return role_of(a.text) == role_of(b.text); });
    add_text_changes(same);
    add_colour_changes(same);
    if (m_options.layout) {
      add_layout_changes(same);
    }
    return std::move(m_result);
  }

 private:
  bool is_match(const SavedLine& saved, const SavedLine& line) {
    return saved.text == line.text ||
           (is_pattern(saved.text) && m_patterns.try_emplace(saved.text, saved.text).first->second.matches(line.text));
  }

  void add_unpaired(const std::string& text, bool is_saved) {
    m_result.changes.push_back((is_saved != m_options.reversed ? "- " : "+ ") + text);
  }

  /// A feed's rows are the lines after the same line as when it was saved. Each gets a line of the feed as its partner.
  void compare_feeds() {
    std::map<int, std::vector<int>> kinds_after;
    for (int i = 0, anchor = -1; i < std::ssize(m_saved); ++i) {
      anchor = m_pairing.of_first[i] >= 0 ? i : anchor;
      if (m_saved[i].is_row()) {
        kinds_after[anchor].push_back(i);
      }
    }
    for (int i = 0, anchor = -1; i < std::ssize(m_current); ++i) {
      if (m_pairing.of_second[i] >= 0) {
        anchor = m_pairing.of_second[i];
        continue;
      }
      for (const int kind : kinds_after[anchor]) {
        const bool is_kind =
            is_match(m_saved[kind], m_current[i]) && have_same_colours(m_saved[kind].colours, m_current[i].colours);
        m_pairing.of_first[kind] = is_kind ? i : m_pairing.of_first[kind];
        m_pairing.of_second[i] = is_kind || m_current[i].list != 0 ? kind : m_pairing.of_second[i];
      }
      m_result.coverage.rows += m_pairing.of_second[i] >= 0 ? 1 : 0;
    }
  }

  void add_text_changes(const std::vector<int>& same) {
    for (size_t i = 0; i < m_saved.size(); ++i) {
      const SavedLine& line = m_saved[i];
      if (m_pairing.of_first[i] < 0 && line.kind != SavedLine::Kind::optional_row) {
        const std::string rows = line.colours.empty() ? " in each live row" : " in each live row, as " + line.colours;
        add_unpaired(shortened(line.text) + (line.is_row() ? rows : ""), true);
      }
    }
    for (size_t i = 0; i < m_current.size(); ++i) {
      if (m_pairing.of_second[i] < 0) {
        add_unpaired(shortened(m_current[i].text), false);
      }
    }
    for (size_t i = 0; i < m_saved.size(); ++i) {
      if (same[i] < 0 && m_pairing.of_first[i] >= 0 && !m_saved[i].is_row()) {
        const auto [before, now] = in_order(i, m_pairing.of_first[i]);
        m_result.changes.push_back(
            fmt::format("~ {}, was {}", shortened(now.text, before.text), shortened(before.text, now.text)));
      }
    }
  }

  std::pair<const SavedLine&, const SavedLine&> in_order(size_t saved, int current) const {
    if (m_options.reversed) {
      return {m_current[current], m_saved[saved]};
    }
    return {m_saved[saved], m_current[current]};
  }

  /// Lines that have changed in the same way share one line of the answer.
  void add_grouped(const std::map<std::string, std::vector<const SavedLine*>>& groups) {
    for (const auto& [change, lines] : groups) {
      m_result.changes.push_back(fmt::format("~ {}{} {}", shortened(lines[0]->text),
                                             lines.size() > 1 ? fmt::format(" and {} more", lines.size() - 1) : "",
                                             change));
    }
  }

  void add_colour_changes(const std::vector<int>& same) {
    std::map<std::string, std::vector<const SavedLine*>> groups;
    for (size_t i = 0; i < m_saved.size(); ++i) {
      if (same[i] >= 0 && !have_same_colours(m_saved[i].colours, m_current[same[i]].colours)) {
        groups[fmt::format("is {}, was {}", m_current[same[i]].colours, m_saved[i].colours)].push_back(&m_saved[i]);
      }
    }
    add_grouped(groups);
  }

  void add_layout_changes(const std::vector<int>& same) {
    // A text whose length varies shifts its neighbours on the same line, so their horizontal moves are ignored.
    std::set<int> reflowed_heights;
    for (const SavedLine& line : m_saved) {
      if (count_placeholders(line.text) > 0 && line.frame.height < 100) {
        for (int y = rounded(line.frame.y); y < rounded(line.frame.bottom()); ++y) {
          reflowed_heights.insert(y);
        }
      }
    }
    std::map<std::string, std::vector<const SavedLine*>> groups;
    for (size_t i = 0; i < m_saved.size(); ++i) {
      if (same[i] < 0 || m_saved[i].kind != SavedLine::Kind::fixed) {
        continue;
      }
      const auto [before, now] = in_order(i, same[i]);
      Rect frame = now.frame;
      if (reflowed_heights.contains(rounded(m_saved[i].frame.centre().y))) {
        frame = {before.frame.x, frame.y, before.frame.width, frame.height};
      }
      if (is_resized(before.frame, frame)) {
        groups[fmt::format("is {}x{}, was {}x{}", now.frame.width, frame.height, before.frame.width,
                           before.frame.height)]
            .push_back(&m_saved[i]);
      } else if (has_moved(before.frame, frame)) {
        groups["moved" + shift_text(rounded((frame.x - before.frame.x) / 2) * 2, "left", "right") +
               shift_text(rounded((frame.y - before.frame.y) / 2) * 2, "up", "down")]
            .push_back(&m_saved[i]);
      }
    }
    add_grouped(groups);
  }

  const std::vector<SavedLine>& m_saved;
  const std::vector<SavedLine>& m_current;
  CompareOptions m_options;
  LinePairing m_pairing;
  std::map<std::string, Pattern> m_patterns;
  LineChanges m_result;
};

void add_palette_changes(std::vector<std::string>& changes, const char* sign, const std::vector<std::string>& palette,
                         const std::vector<std::string>& other) {
  for (const std::string& colour : palette) {
    if (colour != k_other_colours && std::ranges::count(other, colour) == 0 &&
        std::ranges::none_of(other, [&](const std::string& known) { return is_same_colour_word(colour, known); })) {
      changes.push_back(fmt::format("{} colour {} in a box, a border or an icon", sign, colour));
    }
  }
}

}  // namespace

Coverage& Coverage::operator+=(const Coverage& other) {
  for (const auto member :
       {&Coverage::screens, &Coverage::lines, &Coverage::parts, &Coverage::rows, &Coverage::feeds, &Coverage::ignored,
        &Coverage::pictures, &Coverage::screens_with_more, &Coverage::layouts}) {
    this->*member += other.*member;
  }
  return *this;
}

std::string Coverage::text() const {
  std::vector<std::string> left_out;
  for (const auto& [count, noun] : {std::pair{parts, "changing part"},
                                    {rows, "feed line"},
                                    {feeds, "feed"},
                                    {ignored, "ignored line"},
                                    {pictures, "picture"}}) {
    if (count > 0) {
      left_out.push_back(counted(count, noun));
    }
  }
  if (layouts > 0) {
    left_out.push_back(fmt::format("the layout of {} with a leftover toast", counted(layouts, "screen")));
  }
  if (screens_with_more > 0) {
    left_out.push_back("what is out of view on " + counted(screens_with_more, "screen"));
  }
  return fmt::format("{} of {}{}{}", counted(lines, "line"), counted(screens, "screen"),
                     left_out.empty() ? "" : "; left out: ", join(left_out, ", "));
}

void to_json(Json& json, const Coverage& coverage) {
  json = {{"screens", coverage.screens},
          {"lines", coverage.lines},
          {"leftOut",
           {{"changingParts", coverage.parts},
            {"layouts", coverage.layouts},
            {"feedLines", coverage.rows},
            {"ignoredLines", coverage.ignored},
            {"pictures", coverage.pictures},
            {"screensWithMore", coverage.screens_with_more}}}};
}

Coverage coverage_of(const SavedScreen& saved) {
  Coverage coverage{.screens = 1, .parts = static_cast<size_t>(std::ranges::count(saved.palette, k_other_colours))};
  for (const SavedLine& line : saved.lines) {
    if (!line.is_row()) {
      ++coverage.lines;
      coverage.parts += count_placeholders(line.text) + (line.kind == SavedLine::Kind::moving ? 1 : 0);
    }
  }
  return coverage;
}

LineChanges compare_lines(const SavedScreen& saved, const SavedScreen& current, const CompareOptions& options) {
  LineChanges result = LineComparison(saved, current, options).run();
  // Any other change may bring its own colours, so the palette matters only if there is none.
  if (result.changes.empty() && options.layout && !saved.palette.empty()) {
    add_palette_changes(result.changes, "-", saved.palette, current.palette);
    if (saved.palette.back() != k_other_colours) {
      add_palette_changes(result.changes, "+", current.palette, saved.palette);
    }
  }
  result.coverage += coverage_of(saved);
  result.coverage += {.pictures = current.pictures, .screens_with_more = current.has_more ? 1U : 0U};
  return result;
}

std::vector<std::string> new_faults(const SavedScreen& saved, const SavedScreen& current) {
  // A fault is known by its element's name or place. In a feed, another row may have it under another name.
  const bool has_feed = std::ranges::any_of(saved.lines, &SavedLine::is_row);
  const auto keys_of = [&](const std::string& text, const Rect& frame) {
    const size_t detail = std::min(text.rfind(": "), text.size());
    const std::string name = without_digits(text.substr(0, detail));
    return std::array{name, role_of(text) + frame_text(frame),
                      has_feed ? role_of(text) + without_digits(text.substr(detail)) : name};
  };
  std::set<std::string> known;
  for (const SavedLine& fault : saved.faults) {
    std::ranges::copy(keys_of(fault.text, fault.frame), std::inserter(known, known.end()));
  }
  std::vector<std::string> changes;
  for (const SavedLine& fault : current.faults) {
    const auto is_known = [&](const std::string& text) {
      return std::ranges::any_of(keys_of(text, fault.frame),
                                 [&](const std::string& key) { return known.contains(key); });
    };
    if (!is_known(fault.text) && !is_known(to_pattern(fault.text))) {
      changes.push_back("! fault " + fault.text);
    }
  }
  return changes;
}

size_t remove_ignored(SavedScreen& screen, const Ignored& ignored) {
  const std::vector<Pattern> patterns(ignored.patterns.begin(), ignored.patterns.end());
  const auto is_named = [&](const std::string& text) {
    return std::ranges::count(ignored.patterns, text) > 0 ||
           std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(text); });
  };
  const auto is_in_region = [&](const SavedLine& line) {
    return !line.frame.empty() && std::ranges::any_of(ignored.regions, [&](const Rect& region) {
      return region.contains(line.frame.centre());
    });
  };
  std::erase_if(screen.palette, [&](const std::string& colour) { return is_named("colour " + colour); });
  std::erase_if(screen.faults,
                [&](const SavedLine& fault) { return is_named("! fault " + fault.text) || is_in_region(fault); });
  return std::erase_if(screen.notices, [&](const std::string& notice) { return is_named("! " + notice); }) +
         std::erase_if(screen.lines, [&](const SavedLine& line) { return is_named(line.text) || is_in_region(line); });
}

}  // namespace tapsight
