#include "platforms/ios/idb/companion_screen.hpp"

#include <re2/re2.h>

#include "base/net/unix_socket.hpp"
#include "dumps/json_dump.hpp"
#include "picture/codecs.hpp"
#include "platforms/ios/idb/rotation.hpp"
#include "protocols/xcuitest/live_tree.hpp"

namespace tapsight {
namespace {

/// For a hit test this means that nothing is there. For a whole screen it means that no app is ready.
bool finds_nothing(const GrpcReply& reply) {
  return RE2::PartialMatch(reply.error_text, "No translation object|found no element at");
}

/// A picture that is already the shape of a landscape screen has been turned by the companion.
int picture_quarters(Size picture, Orientation turn) {
  return picture.width > picture.height ? 0 : static_cast<int>(turn);
}

/// idb's order is UIKit's: portrait, upside down, landscape left, landscape right.
constexpr std::array k_idb_orientations{Orientation::portrait, Orientation::portrait_upside_down,
                                        Orientation::landscape_left, Orientation::landscape_right};

}  // namespace

Result<Json> CompanionScreen::read(Millis max_wait, const Cancel& cancel) {
  m_calibrated = false;
  // While an app starts, its tree is one element with no size.
  for (Instant deadline = Instant::max();;) {
    GrpcReply reply = TRY(m_companion.ask("accessibility_info", accessibility_request({}, m_bridged), cancel));
    Json roots =
        finds_nothing(reply) ? Json() : parse_json(first_bytes_field(TRY(Companion::message_of(std::move(reply)))));
    if (roots.is_array() && !roots.empty() && !frame_of(roots[0]).empty()) {
      m_app = rounded(number_at(roots[0], "pid"));
      return std::move(roots[0]);
    }
    deadline = std::min(deadline, after(max_wait));
    TRY(cancel.sleep(50ms));
    if (passed(deadline)) {
      return Json();
    }
  }
}

Result<> CompanionScreen::adopt(Tree& tree, const Cancel& cancel) {
  if (m_panel.scale == 0) {
    m_panel = panel_in_description(TRY(Companion::message_of(TRY(m_companion.ask("describe", "", cancel)))));
  }
  tree.pixels_per_unit = std::max(1.0, m_panel.scale);
  m_tree = tree;
  if (m_film_turn.use_count() > 1) {
    std::ignore = frame_source();
  }
  return {};
}

Result<GrpcReply> CompanionScreen::element_at(Point sent, const Cancel& cancel) {
  return m_companion.ask("accessibility_info", accessibility_request(sent, m_bridged), cancel);
}

/// The device's orientation, which an app need not follow. Only a companion that rotates points itself reports it.
Result<std::optional<Orientation>> CompanionScreen::reported_orientation(const Cancel& cancel) {
  const GrpcReply reply = TRY(m_companion.ask("get_orientation", "", cancel));
  const size_t number = reply.status == 0 ? first_number_field(reply.message) : 0;
  m_turns_points = m_turns_points || reply.status == 0;
  return number >= 1 && number <= k_idb_orientations.size() ? std::optional(k_idb_orientations.at(number - 1))
                                                            : std::nullopt;
}

Result<Orientation> CompanionScreen::point_turn(const Cancel& cancel) {
  if (m_calibrated) {
    return *m_point_turn;
  }
  const bool landscape = is_landscape(m_tree.screen);
  const auto probe = [&](Point sent) -> Result<std::optional<Rect>> {
    // A point that was turned the wrong way may be refused. The status bar does not always turn with the app.
    const Json element = parse_json(first_bytes_field(TRY(element_at(sent, cancel)).message));
    return element.is_object() && number_at(element, "pid") == m_app ? std::optional(frame_of(element)) : std::nullopt;
  };
  std::optional<Orientation> turn = TRY(calibrate(m_tree, m_point_turn.value_or(Orientation::portrait), probe));
  m_turns_points =
      turn && (landscape || *turn != Orientation::portrait) ? *turn == Orientation::portrait : m_turns_points;
  if (!turn) {  // A game, or a map that fills the screen.
    TRY(reported_orientation(cancel));
    const std::optional<Orientation> last = m_requested ? m_requested : m_point_turn;
    turn = m_turns_points                             ? Orientation::portrait
           : last && is_landscape(*last) == landscape ? last
           : landscape                                ? std::nullopt
                                                      : std::optional(Orientation::portrait);
  }
  if (!turn) {
    return fail(Code::unsupported, "this screen has no element that shows which way it is turned",
                "say which: tapsight orientation landscape-left");
  }
  m_point_turn = turn;
  m_calibrated = true;
  return *turn;
}

Result<Orientation> CompanionScreen::orientation(const Cancel& cancel) {
  if (const Orientation turn = TRY(point_turn(cancel)); turn != Orientation::portrait) {
    return turn;
  }
  const bool landscape = is_landscape(m_tree.screen);
  const Orientation usual = landscape ? Orientation::landscape_left : Orientation::portrait;
  const Orientation known =
      TRY(reported_orientation(cancel)).value_or(m_turns_points ? m_requested.value_or(usual) : usual);
  return is_landscape(known) == landscape ? known : usual;
}

Result<> CompanionScreen::request_turn(Orientation wanted, const Cancel& cancel) {
  const int number = static_cast<int>(std::ranges::find(k_idb_orientations, wanted) - k_idb_orientations.begin());
  GrpcReply reply = TRY(m_companion.ask("set_orientation", set_orientation_request(number), cancel));
  if (reply.status == GrpcReply::k_unimplemented) {
    // The older event names landscapes by interface orientation, which is the opposite of device orientation.
    reply = TRY(m_companion.ask("hid", hid_orientation_message(is_landscape(wanted) ? 5 - number : number), cancel));
  }
  TRY(Companion::message_of(std::move(reply)));
  m_requested = wanted;
  return {};
}

Result<std::optional<Node>> CompanionScreen::hit_test(Point point, const Cancel& cancel) {
  // The last rotation is guess first. What is hit usually proves it, which saves a hit test.
  const Orientation guess = m_point_turn ? *m_point_turn : TRY(point_turn(cancel));
  GrpcReply reply = TRY(element_at(on_panel(point, guess, m_tree.screen), cancel));
  if (const Json element = m_calibrated ? Json() : parse_json(first_bytes_field(reply.message)); element.is_object()) {
    m_calibrated = number_at(element, "pid") == m_app && proves_turn(m_tree.screen, guess, point, frame_of(element));
    m_turns_points = m_turns_points || (m_calibrated && is_landscape(m_tree.screen) && guess == Orientation::portrait);
  }
  if (const Orientation turn = TRY(point_turn(cancel)); turn != guess) {
    reply = TRY(element_at(on_panel(point, turn, m_tree.screen), cancel));
  }
  if (finds_nothing(reply)) {
    return std::nullopt;
  }
  return companion_hit(parse_json(first_bytes_field(TRY(Companion::message_of(std::move(reply))))), m_app);
}

Result<TouchPath> CompanionScreen::for_companion(TouchPath path, const Cancel& cancel) {
  const Orientation turn = TRY(point_turn(cancel));
  const Rect& screen = m_tree.screen;
  // A mini, or Display Zoom, lays out at one size and shows at another. Touches are in the size that is shown.
  const double scale = m_panel.points.x / screen.short_side();
  const bool fills_panel = std::abs(m_panel.points.y - std::max(screen.width, screen.height) * scale) < 4 && scale > 0;
  return with_points(std::move(path),
                     [&](Point point) { return on_panel(point, turn, screen) * (fills_panel ? scale : 1); });
}

Result<std::string> CompanionScreen::capture(const Cancel& cancel) {
  std::string png = first_bytes_field(TRY(Companion::message_of(TRY(m_companion.ask("screenshot", "", cancel)))));
  const Orientation turn = TRY(is_landscape(m_tree.screen) ? orientation(cancel) : point_turn(cancel));
  const int quarters = picture_quarters(size_of(png).value_or(Size{}), turn);
  return quarters == 0 ? png : encode_image(turned(TRY(decode_image(png)), quarters), ImageFormat::png);
}

Result<Filming::Take> CompanionScreen::frame_source() {
  const Cancel never;
  *m_film_turn = TRY(is_landscape(m_tree.screen) ? orientation(never) : point_turn(never));
  return [socket = m_companion.socket(), turn = m_film_turn,
          scale = 1 / m_tree.pixels_per_unit](const Cancel& stop) -> Result<std::string> {
    GrpcChannel channel(TRY(connect_to(socket)));
    if (call_companion(channel, "screenshot", "", after(10s), stop) != Io::done) {
      return fail(Code::device_unavailable, "no frame came");
    }
    const Image picture = TRY(decode_image(first_bytes_field(channel.take_reply().message)));
    return scaled_jpeg(turned(picture, picture_quarters(picture.size, *turn)), scale);
  };
}

}  // namespace tapsight
