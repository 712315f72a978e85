#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace tapsight {

/// A `!` line that is added to the next answer.
struct Notice {
  enum class Kind {
    answered,
    changed,
    chooser,
    crash,
    device,
    download,
    error,
    field,
    in_force,
    more,
    note,
    notification,
    replaced,
    request,
    toast,
    touch
  };

  Kind kind = Kind::note;
  std::string text;
  std::string value;  ///< For a field that the app has rewritten: what it holds now.

  std::string line() const;
};

NLOHMANN_JSON_SERIALIZE_ENUM(Notice::Kind, {{Notice::Kind::answered, "answered"},
                                            {Notice::Kind::changed, "changed"},
                                            {Notice::Kind::chooser, "chooser"},
                                            {Notice::Kind::crash, "crash"},
                                            {Notice::Kind::device, "device"},
                                            {Notice::Kind::download, "download"},
                                            {Notice::Kind::error, "error"},
                                            {Notice::Kind::field, "field"},
                                            {Notice::Kind::in_force, "in force"},
                                            {Notice::Kind::more, "more"},
                                            {Notice::Kind::note, "note"},
                                            {Notice::Kind::notification, "notification"},
                                            {Notice::Kind::replaced, "replaced"},
                                            {Notice::Kind::request, "request"},
                                            {Notice::Kind::toast, "toast"},
                                            {Notice::Kind::touch, "touch"}})

inline void to_json(Json& json, const Notice& notice) {
  json = {{"kind", notice.kind}, {"text", notice.text}};
  if (!notice.value.empty()) {
    json["value"] = notice.value;
  }
}

inline void from_json(const Json& json, Notice& notice) {
  notice = {json.at("kind"), text_at(json, "text"), text_at(json, "value")};
}

inline std::string Notice::line() const {
  return fmt::format("! {} {}", Json(kind).get<std::string>(), quote(text));
}

/// The notices in the data of a reply.
inline std::vector<Notice> notices_in(const Json& data) {
  std::vector<Notice> notices;
  read_member(data, "notices", notices);
  return notices;
}

}  // namespace tapsight
