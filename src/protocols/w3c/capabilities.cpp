#include "protocols/w3c/capabilities.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tapsight {

namespace {

/// Says why the text was refused. The parser's own message is not used, since it would quote text such as an API key.
std::string json_error_summary(const std::string& text) {
  try {
    std::ignore = Json::parse(text);
  } catch (const Json::parse_error& error) {
    return fmt::format("see line {}", std::ranges::count(text.substr(0, error.byte), '\n') + 1);
  } catch (const Json::exception&) {
    return "a number is out of range";
  }
  return "it nests deeper than 32 levels";
}

}  // namespace

Result<Json> read_capabilities(const Path& file) {
  const std::string text = TRY(read_text_file(file, size_t{16} << 20U));
  const Json document = parse_shallow_json(text, 32);
  if (document.is_discarded()) {
    return fail(Code::bad_input, fmt::format("{} is not JSON: {}", display_path(file), json_error_summary(text)),
                "JSON has double quotes, and no comments or trailing commas");
  }
  const char* wrapper = document.contains("capabilities") ? "capabilities" : "desiredCapabilities";
  const Json& capabilities = document.contains(wrapper) ? document[wrapper] : document;
  const bool is_plain_object = !capabilities.contains("alwaysMatch") && !capabilities.contains("firstMatch");
  const Json choices =
      member(capabilities, "firstMatch").empty() ? Json::array({Json::object()}) : capabilities["firstMatch"];
  Json request = {{"alwaysMatch", is_plain_object ? capabilities : capabilities.value("alwaysMatch", Json::object())},
                  {"firstMatch", choices}};
  if (!request["alwaysMatch"].is_object() || !choices.is_array() ||
      !std::all_of(choices.begin(), choices.end(), [](const Json& choice) { return choice.is_object(); })) {
    return fail(Code::bad_input, display_path(file) + " is not an object of capabilities",
                R"(write it like {"platformName": "Android", "appium:automationName": "UiAutomator2"})");
  }
  return request;
}

Json default_capabilities() {
  return {{"alwaysMatch",
           {{"platformName", "Android"},
            {"appium:automationName", "UiAutomator2"},
            {"appium:noReset", true},
            {"appium:newCommandTimeout", 3600}}},
          {"firstMatch", Json::array({Json::object()})}};
}

Json complete_capabilities(Json request, const std::string& udid) {
  if (!udid.empty()) {
    request["alwaysMatch"]["appium:udid"] = udid;
    for (Json& choice : request["firstMatch"]) {
      choice.erase("appium:udid");
    }
  }
  // By default, a server dismisses an open alert at the next command, so a read could never show it.
  const std::string system = fold_case(as_text(requested_capability(request, "platformName")));
  if (requested_capability(request, "unhandledPromptBehavior").is_null() &&
      (!requested_capability(request, "browserName").is_null() || (system != "android" && system != "ios"))) {
    request["alwaysMatch"]["unhandledPromptBehavior"] = "ignore";
  }
  return request;
}

Json requested_capability(const Json& request, const char* name) {
  Json found = member(member(request, "alwaysMatch"), name);
  for (const Json& choice : member(request, "firstMatch")) {
    found = found.is_null() ? member(choice, name) : found;
  }
  return found.is_string() && found.get<std::string>().empty() ? Json() : found;
}

}  // namespace tapsight
