#include "platforms/ios/idb/idb_messages.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace tapsight {
namespace {

/// Builds a message. As in proto3, a number that is 0 is left out. An empty message is not: it selects a case.
class Proto {
 public:
  Proto& number(uint32_t field, int value) {
    if (value != 0) {
      protozero::pbf_writer(m_bytes).add_int32(field, value);
    }
    return *this;
  }

  Proto& real(uint32_t field, double value) {
    if (value != 0) {
      protozero::pbf_writer(m_bytes).add_double(field, value);
    }
    return *this;
  }

  Proto& text(uint32_t field, const std::string& value) {
    protozero::pbf_writer(m_bytes).add_bytes(field, value);
    return *this;
  }

  Proto& inner(uint32_t field, const Proto& value) { return text(field, value.m_bytes); }
  Proto& point(uint32_t field, Point value) { return inner(field, Proto().real(1, value.x).real(2, value.y)); }
  std::string bytes() const { return m_bytes; }

 private:
  std::string m_bytes;
};

/// A damaged message reads as one without the field.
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

std::string accessibility_request(std::optional<Point> point, bool bridged) {
  Proto request;
  point ? request.point(2, *point) : request.number(3, 1);
  // Each attribute costs a message to the app, and the last two come only on request.
  for (const char* key : {"AXLabel", "AXValue", "AXUniqueId", "frame", "type", "subrole", "title", "enabled", "pid",
                          "traits", "placeholder", "focused"}) {
    request.text(7, key);
  }
  return request.number(8, bridged ? 3 : 0).bytes();
}

std::string hid_message(const HidEvent& event) {
  Proto action;
  event.kind == HidEvent::Kind::touch
      ? action.inner(1, Proto().point(1, event.point))
      : action.inner(event.kind == HidEvent::Kind::button ? 2 : 3, Proto().number(1, event.code));
  return Proto().inner(1, Proto().inner(1, action).number(2, event.down ? 0 : 1)).bytes();
}

std::string hid_message(const Pinch& pinch) {
  return Proto()
      .inner(4,
             Proto().point(1, pinch.centre).real(2, pinch.scale).real(3, seconds(pinch.duration)).real(4, pinch.radius))
      .bytes();
}

std::string hid_delay_message(Millis duration) {
  return Proto().inner(3, Proto().real(1, seconds(duration))).bytes();
}

std::string hid_orientation_message(int orientation) {
  return Proto().inner(5, Proto().number(1, orientation)).bytes();
}

std::string set_orientation_request(int orientation) {
  return Proto().number(1, orientation).bytes();
}

std::string hardware_keyboard_request() {
  return Proto().inner(1, Proto().number(1, 1)).bytes();
}

std::string first_bytes_field(const std::string& message) {
  return bytes_field(message, 1);
}

int first_number_field(const std::string& message) {
  return number_field(message, 1);
}

PanelSize panel_in_description(const std::string& message) {
  const std::string screen = bytes_field(bytes_field(message, 1), 3);
  const double scale = proto_field(screen, 3, protozero::pbf_wire_type::fixed64, &protozero::pbf_reader::get_double);
  const Point pixels{static_cast<double>(number_field(screen, 1)), static_cast<double>(number_field(screen, 2))};
  return scale > 0 ? PanelSize{pixels * (1 / scale), scale} : PanelSize{};
}

}  // namespace tapsight
