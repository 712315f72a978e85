#include "flows/maestro/find_selector.hpp"

#include "base/text.hpp"
#include "engine/session.hpp"
#include "screen/query/selector.hpp"
#include "screen/query/suggestions.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// A page's tree leaves out plain containers, and joins inline texts. These CSS selectors are tried in turn, and each
/// makes the read include more of those elements.
constexpr std::array k_extra_css = {
    "[id], [data-testid], [aria-label], [flt-semantics-identifier], [name], [title], [for]", "body *"};

/// The control that a tap on the node would press. Null if there is none, if it is disabled, or if it is so large
/// that a tap on its middle may do something other than a tap on the node.
Entry* enclosing_control(Screen& screen, int node) {
  for (int ancestor = node; ancestor >= 0; ancestor = screen.tree.nodes[ancestor].parent) {
    const auto entry = std::ranges::find(screen.entries, ancestor, &Entry::node);
    if (entry != screen.entries.end() && is_control(entry->role)) {
      const bool is_small =
          screen.tree.nodes[ancestor].frame.area() < screen.tree.screen.area() / 4 || ancestor == node;
      return is_small && !screen.node(*entry).disabled ? &*entry : nullptr;
    }
    if (screen.tree.nodes[ancestor].touchable()) {
      break;
    }
  }
  return nullptr;
}

/// The first label in the node or its descendants.
std::string first_label(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  std::string text = node.text;
  for (int inner = index; inner < node.end && text.empty(); ++inner) {
    text = tree.nodes[inner].label;
  }
  return text;
}

/// As in Maestro: the raw text, or else the hint, or else the label.
std::string text_to_copy(const Tree& tree, int index) {
  const Node& node = tree.nodes[index];
  std::vector<std::string> texts = {node.value, node.hint, first_label(tree, index)};
  if (!node.origin.web) {
    texts = {node.origin.text, node.origin.value, node.value, node.hint, node.origin.name, node.label};
  }
  const auto found = std::ranges::find_if_not(texts, &std::string::empty);
  return found == texts.end() ? "" : *found;
}

/// Appends a node that Maestro can select and the outline leaves out. Only the selectors can use the screen afterwards.
void add_loose_node(Screen& screen, Node node) {
  node.end = screen.tree.size() + 1;
  screen.places.push_back({Visibility::visible, node.frame});
  screen.tree.add(std::move(node), -1);
}

/// The index of a page's drop-down that has the focus, or -1.
int focused_drop_down(const Tree& tree) {
  const auto found =
      std::ranges::find_if(tree.nodes, [](const Node& node) { return node.focused && !node.options.empty(); });
  return found == tree.nodes.end() ? -1 : static_cast<int>(found - tree.nodes.begin());
}

/// The screen with the keyboard's keys after its own nodes, or with the options of `drop_down` unless that is -1.
Screen with_loose_nodes(const Screen& screen, int drop_down) {
  Screen extended{screen.tree, screen.places};
  if (drop_down < 0) {
    for (const Node& key : screen.tree.keyboard_keys) {
      if (key.frame.overlaps(screen.tree.screen)) {
        add_loose_node(extended, key);
      }
    }
    return extended;
  }
  const Node& list = screen.tree.nodes[drop_down];
  extended.tree.nodes[drop_down].value.clear();  // The chosen option matches in its place.
  for (const std::string& option : list.options) {
    add_loose_node(extended, {.frame = list.frame, .label = option, .selected = option == list.value});
  }
  return extended;
}

SelectorMatch describe_node(const Screen& screen, int index) {
  const Node& node = screen.tree.nodes[index];
  const Rect& visible = screen.places[index].visible;
  const Point middle = (visible.empty() ? node.frame : visible).centre();
  const bool is_field = node.role == Role::text_field;
  const std::string name = is_field ? node.value : first_label(screen.tree, index);
  return {.found = true,
          .description = quote(cut(name.empty() ? node.id : name, 80)),
          .target = fmt::format("{},{}", rounded(middle.x), rounded(middle.y)),
          .frame = node.frame,
          .text = text_to_copy(screen.tree, index),
          .field_length = is_field ? static_cast<int>(count_characters(node.value)) : -1,
          .is_date_input = node.is_date_field && node.origin.web && node.hint == "YYYY-MM-DD",
          .visible_share = visible.area() / std::max(1.0, std::min(node.frame.area(), screen.tree.screen.area() / 2)),
          .share_on_screen = share_on_screen(screen.tree, index)};
}

/// Makes the match's target the ref of the node's control, if it has one, so that a touch has to pass the proof.
void aim_at_control(Session& session, Screen& screen, int node, SelectorMatch& match) {
  if (Entry* control = enclosing_control(screen, node)) {
    control->row = 0;
    session.record_shown(screen, {control, 1});
    session.edit_record().add_with_context(screen, *control);  // Or the unprinted ref would fail its proof.
    match.target = fmt::format("@{}", control->ref);
    match.description = entry_line(screen, *control);
  }
}

bool asks_about_notifications(const Screen& screen) {
  return std::ranges::any_of(screen.entries, [&](const Entry& entry) {
    return screen.visible(entry) && entry.label.find("Would Like to Send You Notifications") != std::string::npos;
  });
}

std::string nearest_labels(const Screen& screen, const Json& selector) {
  const char* key = selector.contains("text") ? "text" : "id";
  const std::string wanted = scalar_text(selector.is_object() ? member(selector, key) : selector);
  std::vector<std::string> lines;
  for (Entry entry : wanted.empty() ? std::vector<Entry>() : nearest_entries(screen, wanted)) {
    entry.ref = 0;
    lines.push_back(entry_name(screen, entry) + (screen.visible(entry) ? "" : " (out of view)"));
  }
  return join(lines, ", ");
}

SelectorMatch match_on_screen(Session& session, Screen& screen, const SelectorQuery& query, double scale) {
  const int drop_down = query.with_options ? focused_drop_down(screen.tree) : -1;
  const Screen extended = with_loose_nodes(screen, drop_down);
  const std::vector<int> nodes = select_nodes(extended, query.selector, scale);
  if (nodes.empty()) {
    return {.description = nearest_labels(screen, query.selector)};
  }
  const int node = nodes[0];
  const bool is_loose = node >= screen.tree.size();
  SelectorMatch match = describe_node(is_loose ? extended : screen, node);
  if (!is_loose) {
    aim_at_control(session, screen, node, match);
  } else if (drop_down >= 0) {
    match.option = extended.tree.nodes[node].label;
    aim_at_control(session, screen, drop_down, match);
  }
  return match;
}

Result<SelectorMatch> match_selector(Session& session, const SelectorQuery& query) {
  const std::string css = text_at(query.selector, "css");
  SelectorMatch match;
  for (const char* extra_css : k_extra_css) {
    const ReadRequest request{.css = css.empty() ? extra_css : css,
                              .locators = true,
                              .keyboard_keys = true,
                              .css_is_guess = true,
                              .await_pending_draw = true};
    View view = TRY(session.look({request, 500ms}));
    const Tree& tree = view.screen.tree;
    const double scale = query.in_pixels ? tree.pixels_per_unit : 1;
    if (SelectorMatch next = match_on_screen(session, view.screen, query, scale);
        next.found || match.description.empty()) {
      match = std::move(next);
    }
    match.screen = tree.screen;
    match.scale = scale;
    match.instance = tree.instance;
    match.asks_about_notifications = asks_about_notifications(view.screen);
    if (match.found || std::ranges::none_of(tree.nodes, [](const Node& node) { return node.origin.web; })) {
      break;
    }
  }
  return match;
}

}  // namespace

const Procedure<SelectorQuery, SelectorMatch> find_selector("find-selector", match_selector);

}  // namespace tapsight
