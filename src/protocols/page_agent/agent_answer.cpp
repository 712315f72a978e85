#include "protocols/page_agent/agent_answer.hpp"

#include "base/text.hpp"
#include "protocols/page_agent/wire_node.hpp"

namespace tapsight {
namespace {

constexpr int k_max_frame_depth = 4;
/// This is a little more than the depth at which the page agent stops its walk.
constexpr size_t k_max_node_depth = 1010;

}  // namespace

Json agent_request(const ReadRequest& request, bool after_input, Instant deadline) {
  Json awaited = Json::array();
  for (const Pending::Kind kind : request.awaited) {
    awaited.push_back(k_pending_names.at(static_cast<size_t>(kind)));
  }
  return {{"whole", request.whole},
          {"css", request.css},
          {"id", request.id},
          {"xpath", request.xpath},
          {"locators", request.locators},
          {"afterInput", after_input},
          {"appearance", request.appearance},
          {"awaitPendingDraw", request.await_pending_draw},
          {"timeout", time_left(deadline).count()},
          {"awaited", awaited}};
}

Json frame_request(Json request, const Json& frame_element, const Node& node, Instant deadline) {
  const Rect visible = node.measured->visible;
  request["frame"] = member(frame_element, "inner");
  request["frame"]["visible"] = visible;
  request["timeout"] = visible.empty() ? 0 : time_left(deadline).count();
  return request;
}

Reading begin_reading(const Json& answer) {
  const Json& size = member(answer, "size");
  return {.tree = {.app = text_at(answer, "title"),
                   .page = text_at(answer, "address"),
                   .screen = {0, 0, number_at(size, "x"), number_at(size, "y")},
                   .pixels_per_unit = number_at(answer, "pixels", 1),
                   .instance = document_handle(text_at(answer, "document")),
                   .http_status = rounded(number_at(answer, "httpStatus"))},
          .app = AppState::from(parse_json(text_at(answer, "app")))};
}

void add_answer(Reading& reading, std::vector<Report>& reports, const Json& request, const Json& answer, int parent,
                int depth, const FrameVisitor& visit_frame) {
  add_pending(reading.pending, member(answer, "pending"));
  reading.toast = reading.toast.empty() ? text_at(answer, "shownToast") : reading.toast;
  reading.missed_tap += text_at(answer, "missedTap");
  reading.restyled = reading.restyled || flag_at(answer, "restyled");
  reading.downloads = reading.downloads || flag_at(answer, "downloads");
  reading.cut_short = reading.cut_short || flag_at(answer, "cutShort");
  for (const Json& toast : member(answer, "toasts")) {
    reports.push_back({Report::Kind::toast, Report::Level::info, as_text(toast)});
  }
  for (const Json& error : member(answer, "buildErrors")) {
    reports.push_back({Report::Kind::build_error, Report::Level::error, cut(as_text(error), 2000)});
  }
  for (const Json& rewrite : member(answer, "rewrites")) {
    reports.push_back(
        {.kind = Report::Kind::rewrite, .text = text_at(rewrite, "now"), .typed = text_at(rewrite, "typed")});
  }
  for (const Json& text : member(answer, "briefTexts")) {
    reading.brief_texts.push_back(as_text(text));
  }
  const uint64_t document = document_handle(text_at(answer, "document"));
  std::vector<int> ancestors;  // The positions in the answer of the nodes that may still get children.
  std::vector<int> tree_indexes;
  for (const Json& wire : member(answer, "nodes")) {
    // The page could have tampered with the agent, so do not trust that the nodes come in depth-first order.
    const int wire_parent = rounded(number_at(wire, "parent", -1));
    while (!ancestors.empty() && (ancestors.back() != wire_parent || ancestors.size() > k_max_node_depth)) {
      ancestors.pop_back();
    }
    const int index =
        reading.tree.add(node_from_wire(wire, document), ancestors.empty() ? parent : tree_indexes[ancestors.back()]);
    ancestors.push_back(static_cast<int>(tree_indexes.size()));
    tree_indexes.push_back(index);
    const Node& node = reading.tree.nodes[index];
    if (wire.contains("inner") && depth < k_max_frame_depth &&
        (!node.measured->visible.empty() || flag_at(request, "whole"))) {
      visit_frame(wire, index);
    }
  }
}

Failure bad_selector(const ReadRequest& request) {
  return fail(Code::usage, quote(request.css) + " is not a CSS selector", "for example: css=.price");
}

Failure page_reader_failed(const std::string& thrown) {
  return fail(Code::device_unavailable, "could not read the page: its scripts broke the reader with " + thrown,
              "tapsight screenshot");
}

Result<> check_hold_response(const Json& response) {
  if (response == true) {
    return {};
  }
  return fail(Code::unsupported, "this page cannot hold its updates",
              "have it set window.tapsight = {hold, release}: tapsight help app-protocol");
}

}  // namespace tapsight
