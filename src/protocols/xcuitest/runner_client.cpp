#include "protocols/xcuitest/runner_client.hpp"

#include "base/text.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {

// WebDriverAgent's waits are off, since the engine has its own and an endless animation would delay every call. Without
// respectSystemAlerts, a session that names an app would show that app's tree even under a system alert.
Json runner_settings() {
  return {{"settings", {{"waitForIdleTimeout", 0}, {"animationCoolOffTimeout", 0}, {"respectSystemAlerts", true}}}};
}

/// Returns the value of a GET, or null if WebDriverAgent reports an error, as when there is no such element.
Result<Json> RunnerClient::look_up(const std::string& path, const Cancel& cancel) {
  W3cReply reply = TRY(get_in_session(path, cancel).map_error(mark_no_input_sent));
  return reply.error.empty() ? std::move(reply.value) : Json();
}

/// The path of the element that has the keyboard's focus, or nothing.
Result<std::string> RunnerClient::active_element(const Cancel& cancel) {
  const std::string id = text_at(TRY(look_up("/element/active", cancel)), k_element_key);
  return id.empty() ? id : "/element/" + percent_encoded(id, "-");
}

Result<Tree> RunnerClient::tree_with_focus(Json application, const Json& scrollers, double scale,
                                           const Cancel& cancel) {
  Tree tree = TRY(tree_from_wda(std::move(application), scrollers));
  tree.pixels_per_unit = scale;
  const bool has_fields = std::ranges::count(tree.nodes, Role::text_field, &Node::role) > 0;
  const std::string active = has_fields ? TRY(active_element(cancel)) : "";
  mark_focus(tree, active.empty() ? Json() : TRY(look_up(active + "/rect", cancel)));
  return tree;
}

Result<> RunnerClient::press_key(Key key, const Cancel& cancel) {
  static const std::map<Key, const char*> characters = {{Key::enter, "\n"}, {Key::tab, "\t"}, {Key::backspace, "\b"}};
  if (characters.contains(key)) {
    return type(characters.at(key), cancel);
  }
  if (key == Key::select_all) {  // The next input would replace the selection, so clearing the field is equivalent.
    const std::string active = TRY(active_element(cancel));
    return active.empty() ? fail(Code::no_focus, "no text field has the focus", "tapsight ui")
                          : send_in_session(active + "/clear", cancel);
  }
  return key == Key::home || key == Key::lock ? press_home_or_lock(key, cancel)
                                              : press_chord(chord_for_key(key), cancel);
}

}  // namespace tapsight
