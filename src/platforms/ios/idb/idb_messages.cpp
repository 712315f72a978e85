#include "platforms/ios/idb/idb_messages.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "idb_proto.inc"

namespace tapsight {
namespace {

namespace hid = idb::HIDEvent;

static_assert(static_cast<int>(IosButton::apple_pay) == hid::HIDButtonType::APPLE_PAY &&
              static_cast<int>(IosButton::home) == hid::HIDButtonType::HOME &&
              static_cast<int>(IosButton::lock) == hid::HIDButtonType::LOCK &&
              static_cast<int>(IosButton::side) == hid::HIDButtonType::SIDE_BUTTON &&
              static_cast<int>(IosButton::siri) == hid::HIDButtonType::SIRI);

// Both are in the order of `Orientation`.
constexpr std::array k_requested_orientations{
    hid::HIDOrientationType::PORTRAIT, hid::HIDOrientationType::LANDSCAPE_LEFT,
    hid::HIDOrientationType::PORTRAIT_UPSIDE_DOWN, hid::HIDOrientationType::LANDSCAPE_RIGHT};
namespace reported = idb::GetOrientationResponse::Orientation;
constexpr std::array k_reported_orientations{reported::PORTRAIT, reported::LANDSCAPE_LEFT,
                                             reported::PORTRAIT_UPSIDE_DOWN, reported::LANDSCAPE_RIGHT};

/// Builds a message. As in proto3, a zero is omitted. An empty message is written, since it selects a oneof's case.
class ProtoWriter {
 public:
  ProtoWriter& number(uint32_t field, int value) {
    if (value != 0) {
      protozero::pbf_writer(m_bytes).add_int32(field, value);
    }
    return *this;
  }

  ProtoWriter& real(uint32_t field, double value) {
    if (value != 0) {
      protozero::pbf_writer(m_bytes).add_double(field, value);
    }
    return *this;
  }

  ProtoWriter& text(uint32_t field, const std::string& value) {
    protozero::pbf_writer(m_bytes).add_bytes(field, value);
    return *this;
  }

  ProtoWriter& nested(uint32_t field, const ProtoWriter& value) { return text(field, value.m_bytes); }
  ProtoWriter& point(uint32_t field, Point value) {
    return nested(field, ProtoWriter().real(idb::Point::x, value.x).real(idb::Point::y, value.y));
  }
  std::string bytes() const { return m_bytes; }

 private:
  std::string m_bytes;
};

/// Returns a field's value, or a default value if the field is missing or the message is damaged.
template <typename Value>
Value proto_field(const std::string& message, uint32_t field, protozero::pbf_wire_type type,
                  Value (protozero::pbf_reader::*get)()) {
  try {
    protozero::pbf_reader reader(message);
    return reader.next(field, type) ? (reader.*get)() : Value();
  } catch (const protozero::exception&) {
    return Value();
  }
}

std::string bytes_field(const std::string& message, uint32_t field) {
  return proto_field(message, field, protozero::pbf_wire_type::length_delimited, &protozero::pbf_reader::get_bytes);
}

int number_field(const std::string& message, uint32_t field) {
  return proto_field(message, field, protozero::pbf_wire_type::varint, &protozero::pbf_reader::get_int32);
}

}  // namespace

std::string accessibility_request(std::optional<Point> point, bool use_bridge) {
  namespace field = idb::AccessibilityInfoRequest;
  ProtoWriter request;
  if (point) {
    request.point(field::point, *point);
  } else {
    request.number(field::format, field::Format::NESTED);
  }
  // Each attribute costs a message to the app, and "placeholder" and "focused" are not sent by default.
  for (const char* key : {"AXLabel", "AXValue", "AXUniqueId", "frame", "type", "subrole", "title", "enabled", "pid",
                          "traits", "placeholder", "focused"}) {
    request.text(field::keys, key);
  }
  if (use_bridge) {
    request.number(field::backend, field::Backend::AXBRIDGE_PERSISTENT);
  }
  return request.bytes();
}

std::string set_orientation_request(Orientation orientation) {
  const int value = k_requested_orientations.at(static_cast<size_t>(orientation));
  return ProtoWriter().number(idb::SetOrientationRequest::orientation, value).bytes();
}

std::string hardware_keyboard_request(bool attached) {
  namespace field = idb::SettingRequest;
  return ProtoWriter()
      .nested(field::hardwareKeyboard, ProtoWriter().number(field::HardwareKeyboard::enabled, attached ? 1 : 0))
      .bytes();
}

std::string permission_request(const std::string& app, CompanionPermission permission) {
  namespace field = idb::ApproveRequest;
  static_assert(field::bundle_id == idb::RevokeRequest::bundle_id &&
                field::permissions == idb::RevokeRequest::permissions);
  const int value =
      permission == CompanionPermission::camera ? field::Permission::CAMERA : field::Permission::NOTIFICATION;
  return ProtoWriter().text(field::bundle_id, app).number(field::permissions, value).bytes();
}

std::string hid_message(const HidEvent& event) {
  ProtoWriter action;
  if (event.kind == HidEvent::Kind::touch) {
    action.nested(hid::HIDPressAction::touch, ProtoWriter().point(hid::HIDTouch::point, event.point));
  } else if (event.kind == HidEvent::Kind::button) {
    action.nested(hid::HIDPressAction::button, ProtoWriter().number(hid::HIDButton::button, event.code));
  } else {
    action.nested(hid::HIDPressAction::key, ProtoWriter().number(hid::HIDKey::keycode, event.code));
  }
  const int direction = event.down ? hid::HIDDirection::DOWN : hid::HIDDirection::UP;
  const ProtoWriter press =
      ProtoWriter().nested(hid::HIDPress::action, action).number(hid::HIDPress::direction, direction);
  return ProtoWriter().nested(hid::press, press).bytes();
}

std::string hid_message(const Pinch& pinch) {
  ProtoWriter fields;
  fields.point(hid::HIDPinch::center, pinch.centre).real(hid::HIDPinch::scale, pinch.scale);
  fields.real(hid::HIDPinch::duration, seconds(pinch.duration)).real(hid::HIDPinch::radius, pinch.radius);
  return ProtoWriter().nested(hid::pinch, fields).bytes();
}

std::string hid_delay_message(Millis duration) {
  return ProtoWriter().nested(hid::delay, ProtoWriter().real(hid::HIDDelay::duration, seconds(duration))).bytes();
}

std::string hid_orientation_message(Orientation orientation) {
  // This event takes the interface's orientation, whose left and right are the opposite of the device's.
  const int value = k_requested_orientations.at((4 - static_cast<size_t>(orientation)) % 4);
  return ProtoWriter().nested(hid::orientation, ProtoWriter().number(hid::HIDOrientation::orientation, value)).bytes();
}

Json parse_accessibility_response(const std::string& message) {
  return parse_json(bytes_field(message, idb::AccessibilityInfoResponse::json));
}

PanelSize parse_description_response(const std::string& message) {
  namespace field = idb::ScreenDimensions;
  const std::string target = bytes_field(message, idb::TargetDescriptionResponse::target_description);
  const std::string screen = bytes_field(target, idb::TargetDescription::screen_dimensions);
  const double scale =
      proto_field(screen, field::density, protozero::pbf_wire_type::fixed64, &protozero::pbf_reader::get_double);
  if (scale > 0) {
    return {{number_field(screen, field::width) / scale, number_field(screen, field::height) / scale}, scale};
  }
  return {};
}

std::optional<Orientation> parse_orientation_response(const std::string& message) {
  const int value = number_field(message, idb::GetOrientationResponse::orientation);
  const size_t index = std::ranges::find(k_reported_orientations, value) - k_reported_orientations.begin();
  return index < k_reported_orientations.size() ? std::optional(static_cast<Orientation>(index)) : std::nullopt;
}

std::string parse_screenshot_response(const std::string& message) {
  return bytes_field(message, idb::ScreenshotResponse::image_data);
}

}  // namespace tapsight
