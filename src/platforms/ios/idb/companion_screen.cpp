#include "platforms/ios/idb/companion_screen.hpp"

#include <re2/re2.h>

#include "base/net/unix_socket.hpp"
#include "dumps/json_dump.hpp"
#include "idb_proto.inc"
#include "picture/codecs.hpp"
#include "platforms/ios/idb/rotation.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {
namespace {

/// Whether no element was found: either nothing is at a hit test's point, or no app is ready to be read.
bool is_empty_result(const GrpcReply& reply) {
  return RE2::PartialMatch(reply.error_text, "No translation object|found no element at");
}

namespace rpc = idb::CompanionService;

/// Returns how far to turn a screenshot. One that is wider than it is tall has already been turned by the companion.
int quarter_turns_needed(Size picture, Orientation rotation) {
  return picture.width > picture.height ? 0 : static_cast<int>(rotation);
}

}  // namespace

Result<Json> CompanionScreen::read(Millis max_wait, const Cancel& cancel) {
  m_knows_rotation = false;
  // While an app starts, its tree is one element with no size.
  for (Instant deadline = Instant::max();;) {
    GrpcReply reply = TRY(m_companion.ask(rpc::accessibility_info, accessibility_request({}, m_use_bridge), cancel));
    Json roots =
        is_empty_result(reply) ? Json() : parse_accessibility_response(TRY(Companion::message_of(std::move(reply))));
    if (roots.is_array() && !roots.empty() && !frame_of(roots[0]).empty()) {
      m_app_pid = rounded(number_at(roots[0], "pid"));
      return std::move(roots[0]);
    }
    deadline = std::min(deadline, after(max_wait));
    TRY(cancel.sleep(50ms));
    if (passed(deadline)) {
      return Json();
    }
  }
}

Result<> CompanionScreen::remember_tree(Tree& tree, const Cancel& cancel) {
  if (m_panel.scale == 0) {
    m_panel = parse_description_response(TRY(m_companion.call(rpc::describe, "", cancel)));
  }
  tree.pixels_per_unit = std::max(1.0, m_panel.scale);
  m_tree = tree;
  if (m_video_rotation.use_count() > 1) {  // A video is being recorded, so update its rotation.
    std::ignore = frame_source();
  }
  return {};
}

Result<GrpcReply> CompanionScreen::element_at(Point panel_point, const Cancel& cancel) {
  return m_companion.ask(rpc::accessibility_info, accessibility_request(panel_point, m_use_bridge), cancel);
}

/// The device's orientation, which an app need not follow. Only a companion that rotates points itself reports it.
Result<std::optional<Orientation>> CompanionScreen::reported_orientation(const Cancel& cancel) {
  const GrpcReply reply = TRY(m_companion.ask(rpc::get_orientation, "", cancel));
  if (reply.status != 0) {
    return std::nullopt;
  }
  m_companion_rotates = true;
  return parse_orientation_response(reply.message);
}

Result<Orientation> CompanionScreen::input_rotation(const Cancel& cancel) {
  if (m_knows_rotation) {
    return *m_input_rotation;
  }
  const bool landscape = is_landscape(m_tree.screen);
  const auto probe = [&](Point panel_point) -> Result<std::optional<Rect>> {
    // The companion may reject a point that was rotated the wrong way. Ignore the status bar, which may not rotate.
    const Json element = parse_accessibility_response(TRY(element_at(panel_point, cancel)).message);
    return element.is_object() && number_at(element, "pid") == m_app_pid ? std::optional(frame_of(element))
                                                                         : std::nullopt;
  };
  std::optional<Orientation> rotation = TRY(calibrate(m_tree, m_input_rotation.value_or(Orientation::portrait), probe));
  if (rotation && (landscape || *rotation != Orientation::portrait)) {
    m_companion_rotates = *rotation == Orientation::portrait;
  }
  if (!rotation) {  // No element revealed the rotation, as in a game or a full-screen map.
    TRY(reported_orientation(cancel));
    const std::optional<Orientation> previous = m_last_request ? m_last_request : m_input_rotation;
    if (!m_companion_rotates && previous && is_landscape(*previous) == landscape) {
      rotation = previous;
    } else if (m_companion_rotates || !landscape) {
      rotation = Orientation::portrait;
    }
  }
  if (!rotation) {
    return fail(Code::unsupported, "this screen has no element that shows which way it is turned",
                "say which: tapsight orientation landscape-left");
  }
  m_input_rotation = rotation;
  m_knows_rotation = true;
  return *rotation;
}

Result<Orientation> CompanionScreen::orientation(const Cancel& cancel) {
  if (const Orientation rotation = TRY(input_rotation(cancel)); rotation != Orientation::portrait) {
    return rotation;
  }
  const bool landscape = is_landscape(m_tree.screen);
  const Orientation fallback = landscape ? Orientation::landscape_left : Orientation::portrait;
  const Orientation known =
      TRY(reported_orientation(cancel)).value_or(m_companion_rotates ? m_last_request.value_or(fallback) : fallback);
  return is_landscape(known) == landscape ? known : fallback;
}

Result<> CompanionScreen::request_turn(Orientation wanted, const Cancel& cancel) {
  GrpcReply reply = TRY(m_companion.ask(rpc::set_orientation, set_orientation_request(wanted), cancel));
  if (reply.status == GrpcReply::k_unimplemented) {
    reply = TRY(m_companion.ask(rpc::hid, hid_orientation_message(wanted), cancel));
  }
  TRY(Companion::message_of(std::move(reply)));
  m_last_request = wanted;
  return {};
}

Result<std::optional<Node>> CompanionScreen::hit_test(Point point, const Cancel& cancel) {
  // Try the last rotation first. The element that is hit usually confirms it, which saves a hit test.
  const Orientation guess = m_input_rotation ? *m_input_rotation : TRY(input_rotation(cancel));
  GrpcReply reply = TRY(element_at(on_panel(point, guess, m_tree.screen), cancel));
  if (const Json element = m_knows_rotation ? Json() : parse_accessibility_response(reply.message);
      element.is_object()) {
    m_knows_rotation =
        number_at(element, "pid") == m_app_pid && confirms_rotation(m_tree.screen, guess, point, frame_of(element));
    m_companion_rotates =
        m_companion_rotates || (m_knows_rotation && is_landscape(m_tree.screen) && guess == Orientation::portrait);
  }
  if (const Orientation rotation = TRY(input_rotation(cancel)); rotation != guess) {
    reply = TRY(element_at(on_panel(point, rotation, m_tree.screen), cancel));
  }
  if (is_empty_result(reply)) {
    return std::nullopt;
  }
  return node_from_idb_hit_test(parse_accessibility_response(TRY(Companion::message_of(std::move(reply)))), m_app_pid);
}

Result<TouchPath> CompanionScreen::to_panel_path(TouchPath path, const Cancel& cancel) {
  const Orientation rotation = TRY(input_rotation(cancel));
  const Rect& screen = m_tree.screen;
  // An iPhone mini, or Display Zoom, scales the layout to the panel. Touches use the panel's size.
  const double scale = m_panel.points.x / screen.short_side();
  const bool fills_panel = std::abs(m_panel.points.y - std::max(screen.width, screen.height) * scale) < 4 && scale > 0;
  return with_points(std::move(path),
                     [&](Point point) { return on_panel(point, rotation, screen) * (fills_panel ? scale : 1); });
}

Result<std::string> CompanionScreen::capture(const Cancel& cancel) {
  std::string png = parse_screenshot_response(TRY(m_companion.call(rpc::screenshot, "", cancel)));
  const Orientation rotation = TRY(is_landscape(m_tree.screen) ? orientation(cancel) : input_rotation(cancel));
  const int quarters = quarter_turns_needed(size_of(png).value_or(Size{}), rotation);
  return quarters == 0 ? png : encode_image(rotated(TRY(decode_image(png)), quarters), ImageFormat::png);
}

Result<FramePoller::Capture> CompanionScreen::frame_source() {
  const Cancel never;
  *m_video_rotation = TRY(is_landscape(m_tree.screen) ? orientation(never) : input_rotation(never));
  return [socket = m_companion.socket(), rotation = m_video_rotation,
          scale = 1 / m_tree.pixels_per_unit](const Cancel& stop) -> Result<std::string> {
    GrpcChannel channel(TRY(connect_to(socket)));
    if (call_companion(channel, rpc::screenshot, "", after(10s), stop) != Io::done) {
      return fail(Code::device_unavailable, "no frame came");
    }
    const Image picture = TRY(decode_image(parse_screenshot_response(channel.take_reply().message)));
    return scaled_jpeg(rotated(picture, quarter_turns_needed(picture.size, *rotation)), scale);
  };
}

}  // namespace tapsight
