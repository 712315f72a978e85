#include "verbs/common/scope.hpp"

#include <re2/re2.h>

namespace tapsight {

Result<Scope> read_scope(const Arguments& arguments) {
  Scope scope;
  std::string text = arguments.text("--scope");
  if (std::string rest; RE2::FullMatch(text, R"((?:(.*),)?depth:([1-9]\d{0,5}))", &rest, &scope.depth)) {
    text = rest;
  }
  if (text.starts_with("ref:") || text.starts_with("near:")) {
    scope.kind = text.starts_with("ref:") ? Scope::Kind::element : Scope::Kind::near;
    scope.target = TRY(parse_target(text.substr(text.find(':') + 1)));
  } else if (!text.empty()) {
    scope.kind = static_cast<Scope::Kind>(TRY(Arguments{arguments.command, {text}}.require_choice(
        "a --scope of ref:TARGET, near:TARGET, depth:N or a name", {"full", "inputs", "active_layer"})));
  }
  return scope;
}

std::vector<bool> nodes_in_scope(const Screen& screen, const Scope& scope, int anchor) {
  const Tree& tree = screen.tree;
  if (scope.kind == Scope::Kind::near) {
    do {
      anchor = tree.nodes[anchor].parent;
    } while (anchor >= 0 && !is_container(tree.nodes[anchor]));
  }
  const bool wants_top_layer = scope.kind == Scope::Kind::active_layer;
  for (int i = 0; i < tree.size(); ++i) {
    if (wants_top_layer && tree.nodes[i].role == Role::dialog && screen.places[i].visibility == Visibility::visible) {
      anchor = i;
    }
  }
  std::vector<bool> in_scope(tree.nodes.size());
  for (int i = 0; i < tree.size(); ++i) {
    const Node& node = tree.nodes[i];
    if (scope.kind == Scope::Kind::inputs) {
      in_scope[i] = node.role == Role::text_field || node.role == Role::select || node.role == Role::slider ||
                    node.checked != Tristate::none;
    } else {
      in_scope[i] = anchor >= 0 ? tree.contains(anchor, i)
                                : !wants_top_layer || screen.places[i].visibility != Visibility::covered;
    }
  }
  return in_scope;
}

Result<ScopedView> look_in_scope(Session& session, const Scope& scope, bool with_locators) {
  ReadRequest request = scope.target ? request_for(*scope.target, true) : ReadRequest{.whole = true};
  request.locators = with_locators;
  View view = TRY(session.look({request}));
  int anchor = -1;
  if (scope.target) {
    std::vector<Entry> entries = matching_entries(session, view.screen, *scope.target);
    Found found = TRY(expect_one_match(session, {std::move(view), std::move(entries)}, *scope.target));
    anchor = found.entry.node;
    view = std::move(found.view);
  }
  std::vector<bool> in_scope = nodes_in_scope(view.screen, scope, anchor);
  return ScopedView{std::move(view), std::move(in_scope)};
}

}  // namespace tapsight
