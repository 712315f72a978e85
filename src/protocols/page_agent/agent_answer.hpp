#pragma once

#include <functional>
#include <string>
#include <vector>

#include "device/abilities.hpp"

namespace tapsight {

// The agent's requests and answers, whichever protocol carries them: agents/web/read.js.

Json agent_request(const ReadRequest& request, bool after_input, Instant deadline);

/// The request for the document in a frame, whose element is `frame_element` in the answer and `node` in the tree.
Json frame_request(Json request, const Json& frame_element, const Node& node, Instant deadline);

/// Starts a reading, with no nodes yet, from the main frame's answer.
Reading begin_reading(const Json& answer);

/// Adds the document in a frame, given its element in the answer and that element's index in the tree.
using FrameVisitor = std::function<void(const Json& frame_element, int index)>;

/// Adds one document's answer under `parent`. `depth` counts the frames around it.
void add_answer(Reading& reading, std::vector<Report>& reports, const Json& request, const Json& answer, int parent,
                int depth, const FrameVisitor& visit_frame);

Failure bad_selector(const ReadRequest& request);
Failure page_reader_failed(const std::string& thrown);

/// The agent's function that holds updates for `duration`, or that releases them if it is 0.
inline const char* hold_function(Millis duration) {
  return duration > 0ms ? "holdUpdates" : "releaseUpdates";
}
Result<> check_hold_response(const Json& response);

}  // namespace tapsight
