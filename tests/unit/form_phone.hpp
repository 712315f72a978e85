#pragma once

#include "fake_phone.hpp"

namespace tapsight {

/// A native form with a keyboard, a text field, a stepper and a drop-down. It keeps its own record of what was pressed.
class FormPhone final : public IdlePhone {
 public:
  std::string amount;
  std::function<std::string(const std::string&)> mask = [](const std::string& text) { return text; };
  bool takes_only_ascii = false;
  int guests = 1;
  std::string plan = "Basic";
  bool needs_ok = false;  ///< The drop-down's sheet has its own OK.
  std::string question;   ///< Asked after a choice, if not empty.
  std::vector<std::string> pressed;

  Result<Reading> read(const ReadRequest& /*request*/, const Cancel& /*cancel*/) override {
    draw();
    Reading reading{m_tree};
    reading.tree.finish();
    return reading;
  }

  Result<> touch(const TouchPath& path, const Cancel& /*cancel*/) override {
    draw();
    for (const auto& [node, action] : m_actions) {
      if (m_tree.nodes[node].frame.contains(path.strokes[0].front().point)) {
        pressed.push_back(m_tree.nodes[node].label);
        action();
      }
    }
    return {};
  }

  Result<> check_typing(std::string_view text, const Cancel& /*cancel*/) override {
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
    return takes_only_ascii && !is_ascii ? fail(Code::unsupported, "the keyboard has only ASCII") : Result<>();
  }

  Result<> type(std::string_view text, const Cancel& cancel) override {
    TRY(check_typing(text, cancel));
    amount = mask((std::exchange(m_is_all_selected, false) ? "" : amount) + std::string(text));
    return {};
  }

  Result<> press(Key key, const Cancel& /*cancel*/) override {
    if (key == Key::backspace && !amount.empty()) {
      amount.resize(m_is_all_selected ? 0 : amount.size() - 1);
    }
    m_is_all_selected = key == Key::select_all;
    return {};
  }

 private:
  enum class Layer { form, sheet, dialog };

  Node& add(Role role, const Rect& frame, const std::string& label, std::function<void()> action = {}) {
    const uint64_t handle = 100 * (1 + static_cast<uint64_t>(m_layer)) + m_tree.nodes.size();
    const int node = m_tree.add(
        {.role = role, .frame = frame, .label = label, .handle = handle, .clickable = action != nullptr}, m_parent);
    if (action) {
      m_actions.emplace_back(node, std::move(action));
    }
    return m_tree.nodes[node];
  }

  void commit(const std::string& choice) {
    m_choice = choice;
    m_layer = question.empty() ? Layer::form : Layer::dialog;
    plan = question.empty() ? choice : plan;
  }

  void draw_form() {
    add(Role::heading, {10, 60, 200, 40}, "Booking");
    Node& field = add(Role::text_field, {10, 150, 380, 48}, "Amount", [this] { m_has_focus = true; });
    field.value = amount;
    field.focused = m_has_focus;
    add(Role::text, {10, 250, 100, 48}, "Guests");
    add(Role::button, {120, 250, 60, 48}, "More options", [] {});
    add(Role::button, {200, 250, 48, 48}, "-", [this] { --guests; });
    add(Role::text, {260, 250, 40, 48}, std::to_string(guests));
    add(Role::button, {310, 250, 48, 48}, "+", [this] { ++guests; });
    add(Role::select, {10, 350, 380, 48}, "Plan", [this] { m_layer = Layer::sheet; }).value = plan;
    add(Role::button, {10, 450, 380, 48}, "Confirm", [] {});
  }

  void draw_sheet() {
    double y = 300;
    for (const std::string name : {"Basic", "Plus", "Max"}) {
      const auto choose = [this, name] {
        m_choice = name;
        if (!needs_ok) {
          commit(name);
        }
      };
      add(Role::radio, {40, y += 50, 320, 48}, name, choose).checked = m_choice == name ? Tristate::yes : Tristate::no;
    }
    if (needs_ok) {
      add(Role::button, {260, 510, 100, 48}, "OK", [this] { commit(m_choice); });
    }
  }

  void draw() {
    m_tree = blank_tree(k_android_conventions);
    m_tree.conventions.in_pixels = false;
    m_actions.clear();
    m_parent = m_layer == Layer::form ? 0 : m_tree.add({.role = Role::dialog, .frame = {30, 300, 340, 270}}, 0);
    if (m_layer == Layer::form) {
      draw_form();
    } else if (m_layer == Layer::sheet) {
      draw_sheet();
    } else {
      add(Role::text, {40, 320, 320, 48}, question);
      add(Role::button, {40, 510, 100, 48}, "Cancel", [this] { m_layer = Layer::form; });
      add(Role::button, {260, 510, 100, 48}, "OK", [this] {
        plan = m_choice;
        m_layer = Layer::form;
      });
    }
  }

  Tree m_tree;
  int m_parent = 0;
  std::vector<std::pair<int, std::function<void()>>> m_actions;
  Layer m_layer = Layer::form;
  std::string m_choice = "Basic";
  bool m_has_focus = false;
  bool m_is_all_selected = false;
};

}  // namespace tapsight
