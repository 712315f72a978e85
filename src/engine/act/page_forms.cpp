#include "engine/act/page_forms.hpp"

#include <chrono>
#include <ctime>

#include "base/text.hpp"
#include "screen/query/dates.hpp"

namespace tapsight {
namespace {

Result<Json> use_tool(Session& session, std::string_view tool, const PageElement& element, const Json& request,
                      bool is_input) {
  return TRY(ability<PageAccess>(session.device(), "reach inside a page", "use ui, tap and fill; or add --device web"))
      ->use_page_tool(tool, element, request, is_input, session.cancel());
}

}  // namespace

Result<PageElement> page_element(Session& session, const Target& target) {
  if (target.kind == Target::Kind::css) {
    return PageElement{.css = target.text};
  }
  const Found found = TRY(expect_one_match(session, TRY(find_matches(session, target, k_aim_timeout)), target));
  if (!found.node().measured || found.node().handle == 0) {
    return fail(Code::not_found, found.name() + " is not part of a web page", "tapsight ui");
  }
  return PageElement{found.node().handle};
}

Result<Json> query_page(Session& session, std::string_view tool, const PageElement& element, const Json& request) {
  return use_tool(session, tool, element, request, false);
}

Result<Json> change_page(Session& session, std::string_view tool, const PageElement& element, const Json& request) {
  Json answer;
  TRY(session.send([&] {
    return use_tool(session, tool, element, request, true).map([&](Json reply) { answer = std::move(reply); });
  }));
  return answer;
}

Result<std::optional<std::string>> iso_date(const std::string& typed) {
  std::set<std::string> possible_dates;
  for (const char* format : {"%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d %b %Y", "%b %d, %Y"}) {
    std::tm read{};
    const char* end = strptime(typed.c_str(), format, &read);
    const Date day{std::chrono::year(read.tm_year + 1900), std::chrono::month(read.tm_mon + 1),
                   std::chrono::day(read.tm_mday)};
    if (end != nullptr && *end == '\0' && day.ok() && read.tm_year + 1900 >= 1000) {
      possible_dates.insert(format_iso_date(day));
    }
  }
  if (possible_dates.size() > 1) {
    return fail(Code::ambiguous, fmt::format("{} may be {}", quote(typed), fmt::join(possible_dates, " or ")),
                "write the one that you mean in that form");
  }
  return possible_dates.empty() ? std::nullopt : std::optional(*possible_dates.begin());
}

Result<bool> set_native_date(Session& session, const PageElement& field, const std::string& typed) {
  const std::string date = TRY(iso_date(typed)).value_or(typed);
  const Json set = TRY(change_page(session, "date", field, {{"date", date}}));
  if (member(set, "value") != member(set, "wanted")) {
    return fail(Code::text_mismatch, "the field holds " + quote(text_at(set, "value")), "tapsight ui");
  }
  return member(set, "native") != false;
}

Result<std::string> option_label(Session& session, const Target& picker, const std::string& wanted, bool by_index) {
  const Json answer = TRY(query_page(session, "options", TRY(page_element(session, picker)), Json::object()));
  int index = 0;
  for (const Json& option : member(answer, "options")) {
    if (wanted == (by_index ? std::to_string(index++) : text_at(option, "value"))) {
      return text_at(option, "label");
    }
  }
  return fail(
      Code::not_found,
      fmt::format("{} has no option with the {} {}", picker.name(), by_index ? "index" : "value", quote(wanted)),
      "choose by label, or see them: tapsight web query option --attrs value");
}

}  // namespace tapsight
