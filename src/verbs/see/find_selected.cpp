#include "verbs/see/find_selected.hpp"

#include "base/text.hpp"
#include "screen/query/selector.hpp"
#include "screen/query/suggestions.hpp"
#include "screen/render/outline.hpp"

namespace tapsight {
namespace {

/// A page's tree leaves out plain containers, and joins inline texts. Each of these brings more of them back.
constexpr std::array k_kept_elements = {"[id], [data-testid], [aria-label], [flt-semantics-identifier]", "body *"};

/// The control that a tap on the node would press, if its own tap point does as well.
Entry* control_for(Screen& screen, int node) {
  for (int above = node; above >= 0; above = screen.tree.nodes[above].parent) {
    const auto entry = std::ranges::find(screen.entries, above, &Entry::node);
    if (entry != screen.entries.end() && is_control(entry->role)) {
      const bool fits = screen.tree.nodes[above].frame.area() < screen.tree.screen.area() / 4 || above == node;
      return fits && !screen.node(*entry).disabled ? &*entry : nullptr;
    }
    if (screen.tree.nodes[above].touchable()) {
      break;
    }
  }
  return nullptr;
}

Reply match_reply(Session& session, Screen& screen, int index) {
  const Node& node = screen.tree.nodes[index];
  const Rect& visible = screen.places[index].visible;
  const Point middle = (visible.empty() ? node.frame : visible).centre();
  std::string text = node.role == Role::text_field ? node.value : node.text;
  for (int inner = index; inner < node.end && text.empty() && node.role != Role::text_field; ++inner) {
    text = screen.tree.nodes[inner].label;
  }
  Reply reply{quote(cut(text.empty() ? node.id : text, 80)),
              {{"found", true},
               {"target", fmt::format("{},{}", rounded(middle.x), rounded(middle.y))},
               {"frame", node.frame},
               {"text", text},
               {"share", visible.area() / std::max(1.0, std::min(node.frame.area(), screen.tree.screen.area() / 2))}}};
  if (Entry* control = control_for(screen, index)) {
    control->row = 0;
    session.record_shown(screen, {control, 1});
    session.edit_record().add_with_context(screen, *control);  // A selector means whatever it matches now.
    reply.data["target"] = fmt::format("@{}", control->ref);
    reply.text = entry_line(screen, *control);
  }
  return reply;
}

std::string nearest_text(const Screen& screen, const Json& selector) {
  const Json& wanted = !selector.is_object() ? selector : member(selector, selector.contains("text") ? "text" : "id");
  std::vector<std::string> lines;
  for (Entry entry :
       scalar_text(wanted).empty() ? std::vector<Entry>() : nearest_entries(screen, scalar_text(wanted))) {
    entry.ref = 0;
    lines.push_back(entry_name(screen, entry) + (screen.visible(entry) ? "" : " (out of view)"));
  }
  return join(lines, ", ");
}

}  // namespace

Result<Reply> find_selected(Session& session, const Json& selector) {
  const std::string css = text_at(selector, "css");
  Reply reply;
  for (const char* kept : k_kept_elements) {
    View view = TRY(session.look(
        {{.css = css.empty() ? kept : css, .locators = true, .css_is_guess = true, .await_pending_draw = true},
         500ms}));
    const Tree& tree = view.screen.tree;
    const std::vector<int> nodes =
        select_nodes(view.screen, selector, flag_at(selector, "inPixels") ? tree.pixels_per_unit : 1);
    reply = nodes.empty()
                ? Reply{reply.text.empty() ? nearest_text(view.screen, selector) : reply.text, {{"found", false}}}
                : match_reply(session, view.screen, nodes[0]);
    reply.data["screen"] = tree.screen;
    if (!nodes.empty() || std::ranges::none_of(tree.nodes, [](const Node& node) { return node.origin.web; })) {
      break;
    }
  }
  return reply;
}

}  // namespace tapsight
