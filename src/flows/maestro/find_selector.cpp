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
constexpr std::array k_extra_css = {"[id], [data-testid], [aria-label], [flt-semantics-identifier]", "body *"};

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

SelectorMatch describe_match(Session& session, Screen& screen, int index) {
  const Node& node = screen.tree.nodes[index];
  const Rect& visible = screen.places[index].visible;
  const Point middle = (visible.empty() ? node.frame : visible).centre();
  std::string text = node.role == Role::text_field ? node.value : node.text;
  for (int inner = index; inner < node.end && text.empty() && node.role != Role::text_field; ++inner) {
    text = screen.tree.nodes[inner].label;
  }
  SelectorMatch match{
      .found = true,
      .description = quote(cut(text.empty() ? node.id : text, 80)),
      .target = fmt::format("{},{}", rounded(middle.x), rounded(middle.y)),
      .frame = node.frame,
      .text = text,
      .visible_share = visible.area() / std::max(1.0, std::min(node.frame.area(), screen.tree.screen.area() / 2))};
  if (Entry* control = enclosing_control(screen, index)) {
    control->row = 0;
    session.record_shown(screen, {control, 1});
    session.edit_record().add_with_context(screen, *control);  // Or the unprinted ref would fail its proof.
    match.target = fmt::format("@{}", control->ref);
    match.description = entry_line(screen, *control);
  }
  return match;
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

Result<SelectorMatch> match_selector(Session& session, const SelectorQuery& query) {
  const Json& selector = query.selector;
  const std::string css = text_at(selector, "css");
  SelectorMatch match;
  for (const char* extra_css : k_extra_css) {
    View view = TRY(session.look(
        {{.css = css.empty() ? extra_css : css, .locators = true, .css_is_guess = true, .await_pending_draw = true},
         500ms}));
    const Tree& tree = view.screen.tree;
    const std::vector<int> nodes = select_nodes(view.screen, selector, query.in_pixels ? tree.pixels_per_unit : 1);
    if (!nodes.empty()) {
      match = describe_match(session, view.screen, nodes[0]);
    } else if (match.description.empty()) {
      match.description = nearest_labels(view.screen, selector);
    }
    match.screen = tree.screen;
    if (match.found || std::ranges::none_of(tree.nodes, [](const Node& node) { return node.origin.web; })) {
      break;
    }
  }
  return match;
}

}  // namespace

const Procedure<SelectorQuery, SelectorMatch> find_selector("find-selector", match_selector);

}  // namespace tapsight
