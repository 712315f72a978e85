#include "platforms/web/permissions.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr const char* k_permission_binding = "tapsightPermissionRequest";

/// A proxy keeps the function's name, length and behaviour.
constexpr const char* k_watch_permissions = R"((() => {
  const tell = globalThis.tapsightPermissionRequest;
  delete globalThis.tapsightPermissionRequest;
  const check = (name) => navigator.permissions?.query({ name }).then(
    ({ state }) => state === "granted" || tell(`${name} ${location.origin}`)).catch(() => {});
  const watch = (owner, method, namesFor) => {
    if (!owner?.[method]) return;
    owner[method] = new Proxy(owner[method], {
      apply(original, self, values) {
        namesFor(values[0]).forEach(check);
        return Reflect.apply(original, self, values);
      },
    });
  };
  watch(globalThis.Notification, "requestPermission", () => ["notifications"]);
  watch(globalThis.Geolocation?.prototype, "getCurrentPosition", () => ["geolocation"]);
  watch(globalThis.Geolocation?.prototype, "watchPosition", () => ["geolocation"]);
  watch(globalThis.MediaDevices?.prototype, "getUserMedia",
    (wanted) => [wanted?.video && "camera", wanted?.audio && "microphone"].filter(Boolean));
})())";

/// The Permissions API's name for each of ours.
const std::map<std::string, std::string>& site_permissions() {
  static const std::map<std::string, std::string> names = {{"camera", "camera"},
                                                           {"clipboard", "clipboard-read"},
                                                           {"location", "geolocation"},
                                                           {"microphone", "microphone"},
                                                           {"notifications", "notifications"}};
  return names;
}

/// Empty unless the address is an HTTP one.
std::string http_origin(const std::string& address) {
  std::string scheme;
  std::string host;
  return RE2::PartialMatch(address, R"(^(https?://)(?:[^/?#]*@)?([^/?#]+))", &scheme, &host) ? scheme + host : "";
}

}  // namespace

Result<> set_site_permission(Cdp& cdp, const std::string& address, const std::string& permission, bool is_granted) {
  if (permission != "all" && !site_permissions().contains(permission)) {
    return fail(Code::unsupported, "a site has no permission " + quote(cut(permission, 40)),
                "it takes camera, clipboard, location, microphone, notifications or all");
  }
  Json params = {{"setting", is_granted ? "granted" : "denied"}};
  if (const std::string origin = http_origin(address); !origin.empty()) {
    params["origin"] = origin;
  }
  for (const auto& [name, api_name] : site_permissions()) {
    if (permission == "all" || permission == name) {
      params["permission"] = {{"name", api_name}};
      TRY(cdp.call("", "Browser.setPermission", params).check("set the permission " + name));
    }
  }
  return {};
}

void watch_permission_requests(Cdp& cdp, const std::string& session) {
  cdp.post(session, "Runtime.addBinding", {{"name", k_permission_binding}});
  cdp.post(session, "Page.addScriptToEvaluateOnNewDocument", {{"source", k_watch_permissions}});
}

std::string permission_request_note(const std::string& method, const Json& params) {
  if (method != "Runtime.bindingCalled" || text_at(params, "name") != k_permission_binding) {
    return {};
  }
  const std::vector<std::string> words = split(text_at(params, "payload"), ' ');
  for (const auto& [name, api_name] : site_permissions()) {
    if (words.size() == 2 && words[0] == api_name) {
      const bool is_plain_origin = RE2::FullMatch(words[1], R"(https?://[\w.:-]{1,200})");
      return fmt::format(
          "the page asked for the {0} permission, and does not have it; to grant it: tapsight app grant {1} {0}", name,
          is_plain_origin ? words[1] : "file://");
    }
  }
  return {};
}

}  // namespace tapsight
