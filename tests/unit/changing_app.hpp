#pragma once

#include <random>

#include "base/text.hpp"
#include "fake_phone.hpp"

namespace tapsight {

/// An app that changes by itself, and that knows what a touch at each point would really do.
class ChangingApp final : public FakePhone, public IdleControl {
 public:
  struct Control {
    Rect frame;
    std::string deed;  ///< All that a person would go by, such as "Refund / Order 1041".
    bool usable = true;
    Point centre;  ///< Of all of it, also what is cut off.
  };

  std::vector<Control> controls;
  std::vector<Control> touched;

  explicit ChangingApp(unsigned seed) : m_chance(seed) {
    for (size_t count = 1 + pick(9); m_rows.size() < count;) {
      m_rows.push_back(new_row());
    }
    draw();
  }

  size_t pick(size_t count) { return m_chance() % count; }

  const Control* control_at(Point point) const {
    const auto top = std::find_if(controls.rbegin(), controls.rend(),
                                  [&](const Control& control) { return control.frame.contains(point); });
    return top == controls.rend() ? nullptr : &*top;
  }

  /// Gives the kind of change.
  std::string_view change() {
    Row& row = m_rows[pick(m_rows.size())];
    const size_t button = pick(2);
    const std::vector<std::pair<std::string_view, std::function<void()>>> changes = {
        {"nothing", [] {}},
        {"relabel",
         [&] {
           m_buttons[button] = any_of({"Cancel", "Erase everything", "Pay $10", "Pay later", "Send"});
         }},
        {"digits in a button", [&] { m_buttons[button] = fmt::format("Pay ${}", 10 + pick(3) * 495); }},
        {"digits in a row", [&] { row.name = without_digits(row.name) + std::to_string(++m_serial); }},
        {"reorder", [&] { std::swap(row, m_rows[pick(m_rows.size())]); }},
        {"replace", [&] { row = new_row(); }},
        {"insert", [&] { m_rows.insert(m_rows.begin() + static_cast<ptrdiff_t>(pick(m_rows.size())), new_row()); }},
        {"remove", [&] { m_rows.erase(m_rows.begin(), m_rows.begin() + (m_rows.size() > 1 ? 1 : 0)); }},
        {"twin", [&] { row.name = m_rows[pick(m_rows.size())].name; }},
        {"recycle",
         [&] { m_scrolled = 25.0 * static_cast<double>(pick(std::max<size_t>(m_rows.size(), 6) * 2 - 11)); }},
        {"tick", [&] { row.ticked = !row.ticked; }},
        {"dialog", [&] { m_question = m_question.empty() || pick(3) > 0 ? new_question() : ""; }},
        {"close", [&] { m_question.clear(), m_covered = false; }},
        {"wizard", [&] { (pick(2) == 0 ? m_step : m_title) = new_question(); }},
        {"disable", [&] { (pick(2) == 0 ? row.disabled : m_disabled) = pick(3) == 0; }},
        {"cover", [&] { m_covered = pick(3) == 0; }},
    };
    const auto& [kind, apply] = changes[pick(changes.size())];
    apply();
    draw();
    return kind;
  }

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& /*cancel*/) override { return Reading{m_tree}; }

  Result<Reading> read_when_idle(const ReadRequest& request, bool /*after_input*/, Instant /*deadline*/,
                                 const Cancel& cancel) override {
    return read(request, cancel);
  }

  Result<> touch(const TouchPath& path, const Cancel& /*cancel*/) override {
    if (const Point point = path.strokes[0].front().point; point == path.strokes[0].back().point) {
      touched.push_back(control_at(point) == nullptr ? Control{.deed = "nothing"} : *control_at(point));
    }
    return {};
  }

 private:
  enum class Objects : uint8_t { none, kept, recycled, rebuilt };
  enum class Rows : uint8_t { cells, groups, flat };

  struct Row {
    std::string name;
    uint64_t object = 0;
    bool ticked = false;
    bool disabled = false;
  };

  std::string any_of(const std::vector<std::string>& words) { return words[pick(words.size())]; }

  Row new_row() {
    ++m_serial;
    return {fmt::format("{}{}", any_of({"Order ", "Order ", "Ash ", "Birch ", "Cedar ", ""}), m_serial), m_serial};
  }

  std::string new_question() {
    return any_of({"Discard the draft?", "Delete the account?", fmt::format("Send {} coins?", 1 + pick(3))});
  }

  int add(Node node, int parent, uint64_t object) {
    if (m_objects != Objects::none) {
      node.handle = m_objects == Objects::rebuilt ? ++m_last_object : object;
    }
    return m_tree.add(std::move(node), parent);
  }

  void add_control(Node node, int parent, uint64_t object, const std::string& subject, const Rect& clip) {
    controls.push_back(
        {node.frame.intersect(clip), fmt::format("{} / {}", node.label, subject), !node.disabled, node.frame.centre()});
    add(std::move(node), parent, object);
  }

  void draw_row(const Row& row, const Rect& frame, int list, uint64_t object) {
    const auto part = [&](double x, double width) { return Rect{x, frame.y + 5, width, 40}; };
    const int holder =
        m_layout == Rows::flat ? list : add({.frame = frame, .clickable = m_layout == Rows::cells}, list, object);
    if (m_layout == Rows::cells) {
      controls.push_back({frame.intersect(k_list), "open / " + row.name, true, frame.centre()});
    }
    add_control({.role = Role::checkbox, .frame = part(10, 40), .checked = tristate(row.ticked)}, holder, object + 1,
                row.name + (row.ticked ? " off" : " on"), k_list);
    add({.role = Role::text, .frame = part(60, 140), .label = row.name}, holder, object + 2);
    add_control({.role = Role::button, .frame = part(240, 70), .label = "Refund", .disabled = row.disabled}, holder,
                object + 3, row.name, k_list);
    add_control({.role = Role::button, .frame = part(320, 70), .icon = "trash"}, holder, object + 4, row.name, k_list);
  }

  void draw() {
    controls.clear();
    m_tree = blank_tree(m_layout == Rows::flat ? k_ios_conventions : m_conventions);
    add({.role = Role::heading, .frame = {10, 50, 300, 40}, .label = m_title}, 0, 1);
    const bool flat = m_layout == Rows::flat;
    Node scroller{.role = flat || !m_declared ? Role::scroll : Role::list, .frame = k_list, .scrollable = true};
    scroller.position =
        m_tree.conventions.is_web_page ? std::optional(ScrollPosition{{0, m_scrolled}, {0, 900}}) : std::nullopt;
    const int list = add(scroller, 0, 2);
    uint64_t slot = 0;
    for (size_t i = 0; i < m_rows.size(); ++i) {
      const Rect frame{0, k_list.y + 50 * static_cast<double>(i) - m_scrolled, 400, 50};
      if (frame.overlaps(k_list)) {
        draw_row(m_rows[i], frame, list, 100 + 10 * (m_objects == Objects::kept ? m_rows[i].object : slot++));
      }
    }
    const int wizard = add({.frame = {0, 450, 400, 110}}, 0, 3);
    add({.role = Role::text, .frame = {10, 455, 380, 30}, .label = m_step}, wizard, 4);
    add_control({.role = Role::button, .frame = {10, 500, 100, 44}, .label = "Next", .disabled = m_disabled}, wizard, 5,
                m_title + m_step, k_test_screen);
    const int bar = add({.frame = {0, 730, 400, 60}}, 0, 6);
    for (size_t i = 0; i < m_buttons.size(); ++i) {
      add_control(
          {.role = Role::button, .frame = {10 + 200.0 * static_cast<double>(i), 735, 150, 50}, .label = m_buttons[i]},
          bar, 7 + i, m_title, k_test_screen);
    }
    if (m_covered || !m_question.empty()) {
      controls.push_back({k_test_screen, "the cover", false});
      const int cover = add(
          {.role = m_question.empty() ? Role::group : Role::dialog, .frame = k_test_screen, .occludes = true}, -1, 10);
      add({.role = Role::text, .frame = {60, 300, 280, 40}, .label = m_question.empty() ? "Wait" : m_question}, cover,
          11);
      for (int i = 0; i < 2 && !m_question.empty(); ++i) {
        add_control({.role = Role::button, .frame = {60 + 150.0 * i, 360, 120, 44}, .label = i == 0 ? "No" : "Yes"},
                    cover, 12 + i, m_question, k_test_screen);
      }
    }
    m_tree.finish();
  }

  static constexpr Rect k_list{0, 130, 400, 300};

  std::mt19937 m_chance;
  Objects m_objects = static_cast<Objects>(pick(4));
  Rows m_layout = static_cast<Rows>(pick(3));
  Conventions m_conventions = std::array{k_android_conventions, k_ios_conventions, k_page_conventions}.at(pick(3));
  bool m_declared = pick(2) == 0;
  uint64_t m_serial = 1040;
  uint64_t m_last_object = 0;
  std::vector<Row> m_rows;
  std::array<std::string, 2> m_buttons{"Cancel", "Pay $10"};
  std::string m_title = "Invoice 7";
  std::string m_step = "Keep the files?";
  std::string m_question;
  double m_scrolled = 0;
  bool m_disabled = false;
  bool m_covered = false;
  Tree m_tree;
};

}  // namespace tapsight
