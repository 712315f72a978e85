#pragma once

#include <iomanip>
#include <sstream>

#include "base/text.hpp"
#include "fake_phone.hpp"

namespace tapsight {

/// Runs the app that a test describes in `draw`, which is called again for every read and every touch.
class DrawnPhone final : public EquippedPhone {
 public:
  using Action = std::function<void()>;
  using DragHandler = std::function<void(const Stroke&)>;

  Action draw;
  bool is_page = false;
  bool has_back_key = true;
  Reading reading;  ///< What each read returns. Its tree is replaced as the app is drawn.
  std::function<std::string()> screenshot;
  std::function<void(Key)> on_key = [](Key /*key*/) {};
  Action on_text = [] {};
  std::string* focus = nullptr;  ///< The text of the field that has the focus.
  std::vector<std::string> pressed;
  std::vector<Key> keys;

  Node& add(Role role, const Rect& frame, const std::string& label = {}, Action on_tap = {}) {
    Tree& tree = reading.tree;
    // As in a toolkit, an object is reused for whatever has the same role in the same place in the hierarchy.
    const uint64_t handle =
        hash_of(tree.nodes[m_parent].handle, role, std::ranges::count(tree.nodes, m_parent, &Node::parent));
    tree.add({.role = role, .frame = frame, .label = label, .handle = handle, .clickable = on_tap != nullptr},
             m_parent);
    tree.nodes.back().origin.web = is_page;
    m_handlers.push_back({std::move(on_tap)});
    return tree.nodes.back();
  }

  /// Gives the drags that start on the latest node to the handler.
  void on_drag(DragHandler handler) { m_handlers.back().drag = std::move(handler); }

  /// Draws the children of the latest node.
  void children(const Action& draw_children) {
    const int outer = std::exchange(m_parent, reading.tree.size() - 1);
    draw_children();
    m_parent = outer;
  }

  InputTraits traits() const override { return {.touch_slop = 8, .back_key = has_back_key}; }

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& /*cancel*/) override {
    redraw();
    Reading finished = reading;
    finished.tree.finish();
    return finished;
  }

  Result<> touch(const TouchPath& path, const Cancel& /*cancel*/) override {
    paths.push_back(path);
    for (const Stroke& stroke : path.strokes) {
      redraw();
      dispatch(stroke);
    }
    return {};
  }

  Result<> type(std::string_view text, const Cancel& /*cancel*/) override {
    if (focus != nullptr) {
      erase_selection();
      *focus += text;
      on_text();
    }
    return {};
  }

  Result<> press(Key key, const Cancel& /*cancel*/) override {
    keys.push_back(key);
    if (key == Key::backspace) {
      erase_selection();
    }
    m_is_all_selected = key == Key::select_all;
    on_key(key);
    return {};
  }

  Result<std::string> capture(bool /*full*/, const Cancel& /*cancel*/) override { return screenshot(); }

 private:
  struct Handlers {
    Action tap;
    DragHandler drag;
  };

  void redraw() {
    reading.tree = blank_tree(is_page ? k_page_conventions : k_android_conventions);
    reading.tree.conventions.in_pixels = false;
    reading.tree.nodes.reserve(1000);  // References to nodes stay valid while the app is drawn.
    m_handlers = {{}};
    draw();
  }

  void dispatch(const Stroke& stroke) {
    const Point start = stroke.front().point;
    const bool is_tap =
        std::ranges::all_of(stroke, [&](const Waypoint& waypoint) { return (waypoint.point - start).length() < 8; });
    for (int index = reading.tree.size() - 1; index > 0; --index) {
      const Node& node = reading.tree.nodes[index];
      const Node& parent = reading.tree.nodes[node.parent];
      if (!node.frame.contains(start) || (parent.scrollable && !parent.frame.contains(start))) {
        continue;
      }
      if (is_tap && m_handlers[index].tap) {
        pressed.push_back(node.label);
        m_handlers[index].tap();
        return;
      }
      if (!is_tap && m_handlers[index].drag) {
        m_handlers[index].drag(stroke);
        return;
      }
    }
  }

  void erase_selection() {
    if (std::exchange(m_is_all_selected, false) && focus != nullptr) {
      focus->clear();
    }
  }

  std::vector<Handlers> m_handlers;  ///< By node.
  int m_parent = 0;
  bool m_is_all_selected = false;
};

/// A vertical list of rows that are 50 high.
struct DrawnList {
  Rect frame{0, 100, 400, 600};
  int count = 40;
  double offset = 0;
  bool reports_offset = true;
  bool recycles = true;  ///< Only the rows in view are in the tree.

  double max_offset() const { return std::max(0.0, 50.0 * count - frame.height); }
};

/// The fixture for a `DrawnPhone`. A command is one line: single quotes group words, and an option is `--name=value`.
class DrawnApp : public OnPhone<DrawnPhone> {
 protected:
  using Action = DrawnPhone::Action;

  static Arguments command(const std::string& line) {
    Arguments arguments;
    std::istringstream words(line);
    words >> arguments.command;
    for (std::string word; words >> std::quoted(word, '\'');) {
      const size_t equals = word.find('=');
      if (!word.starts_with("--")) {
        arguments.words.push_back(word);
      } else if (equals == std::string::npos) {
        arguments.options[word] = {};
      } else {
        arguments.options[word.substr(0, equals)].push_back(word.substr(equals + 1));
      }
    }
    return arguments;
  }

  /// The reply to a command that must succeed.
  Reply reply_to(const std::string& line) {
    const Result<Reply> reply = run(command(line));
    EXPECT_TRUE(reply) << line << ": " << reply.error().message << "\nhint: " << reply.error().hint;
    return reply.value_or(Reply());
  }

  std::string ok(const std::string& line) { return reply_to(line).text; }

  /// One member of the reply's data, as JSON text.
  std::string json(const std::string& line, const char* key) { return reply_to(line).data[key].dump(); }

  /// The message and the hint of a command that must fail with this code.
  std::string refused(Code code, const std::string& line) {
    const Result<Reply> reply = run(command(line));
    if (reply) {
      ADD_FAILURE() << line << " succeeded: " << reply->text;
      return {};
    }
    EXPECT_EQ(code_name(reply.error().code), code_name(code)) << line << ": " << reply.error().message;
    return reply.error().message + "\n" + reply.error().hint;
  }

  /// The labels of what was tapped, in order.
  std::string pressed() { return join(phone().pressed, ", "); }

  Node& add(Role role, const Rect& frame, const std::string& label = {}, Action on_tap = {}) {
    return phone().add(role, frame, label, std::move(on_tap));
  }

  Node& text(const Rect& frame, const std::string& label) { return add(Role::text, frame, label); }

  Node& button(
      const Rect& frame, const std::string& label, Action on_tap = [] {}) {
    return add(Role::button, frame, label, std::move(on_tap));
  }

  Node& field(const Rect& frame, const std::string& label, std::string& value) {
    Node& node = add(Role::text_field, frame, label, [this, &value] { phone().focus = &value; });
    node.value = value;
    node.focused = phone().focus == &value;
    return node;
  }

  void group(const Rect& frame, const Action& content) {
    add(Role::group, frame);
    phone().children(content);
  }

  void dialog(const Rect& frame, const Action& content) {
    add(Role::dialog, frame).occludes = true;
    phone().children(content);
  }

  /// A drag of under 50 ms is a fling, which coasts ten times as far.
  void draw_list(DrawnList& list, const std::function<void(int index, const Rect& frame)>& draw_row) {
    Node& node = add(Role::list, list.frame);
    node.scrollable = true;
    node.recycles = list.recycles;
    if (list.reports_offset) {
      node.position = {{0, list.offset}, {0, list.max_offset()}};
    }
    phone().on_drag([&list](const Stroke& stroke) {
      const double gain = stroke.back().at - stroke.front().at < 50ms ? 10 : 1;
      list.offset = std::clamp(list.offset + travel_up(stroke) * gain, 0.0, list.max_offset());
    });
    phone().children([&] {
      for (int index = 0; index < list.count; ++index) {
        const Rect row{list.frame.x, list.frame.y + 50 * index - list.offset, list.frame.width, 50};
        if (!list.recycles || row.overlaps(list.frame)) {
          draw_row(index, row);
        }
      }
    });
  }

  /// A native wheel, which shows only its current row. Rows are 32 high, as on iOS.
  void draw_wheel(const Rect& frame, const std::string& label, const std::vector<std::string>& rows, int& index) {
    Node& node = add(Role::select, frame, label);
    node.wheel = true;
    node.value = rows.at(index);
    phone().on_drag([&index, last = static_cast<int>(rows.size()) - 1](const Stroke& stroke) {
      index = std::clamp(index + rounded(travel_up(stroke) / 32), 0, last);
    });
  }

  /// How far content follows a finger upwards, once the finger has crossed the touch slop.
  static double travel_up(const Stroke& stroke) {
    const double travel = stroke.front().point.y - stroke.back().point.y;
    return std::copysign(std::max(0.0, std::abs(travel) - 8), travel);
  }

  static std::vector<std::string> numbers(int first, int last) {
    std::vector<std::string> texts;
    for (int number = first; number <= last; ++number) {
      texts.push_back(std::to_string(number));
    }
    return texts;
  }
};

}  // namespace tapsight
