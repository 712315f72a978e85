#include "flows/reports/report_parts.hpp"

#include <fmt/chrono.h>

#include <map>

#include "base/base64.hpp"
#include "base/os/own_files.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_report_style =
#include "report_style.inc"
    ;

Path report_file(const Path& place) {
  return place.extension() == ".html" ? place : place / "index.html";
}

}  // namespace

std::string answer_html(const std::string& answer) {
  static const std::map<std::string, std::string> classes = {
      {"+ ", "added"}, {"- ", "removed"}, {"~ ", "changed"}, {"! ", "notice"}};
  std::string html;
  for (const std::string& line : split(answer, '\n')) {
    const auto found = classes.find(line.substr(0, 2));
    html +=
        fmt::format("<span class={}>{}</span>\n", found == classes.end() ? "same" : found->second, markup_text(line));
  }
  return answer.empty() ? "" : "<pre>" + html + "</pre>";
}

std::string picture_html(const std::string& jpeg, std::string_view description, std::string_view caption) {
  if (jpeg.empty()) {
    return "";
  }
  const std::string image = fmt::format(R"(<img tabindex=0 alt="{}" src="data:image/jpeg;base64,{}">)",
                                        markup_text(description), to_base64(jpeg));
  return caption.empty() ? image : fmt::format("<figure><figcaption>{}</figcaption>{}</figure>", caption, image);
}

std::string report_page(const std::string& title, const std::string& details, const std::string& body) {
  return fmt::format(
      R"(<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>tapsight: {0}</title><style>{1}</style><h1>{0}</h1>
<p class=time>{2:%Y-%m-%d %H:%M:%S} UTC{3}, tapsight {4}</p>
{5})",
      markup_text(title), k_report_style, fmt::gmtime(std::time(nullptr)), markup_text(details), TAPSIGHT_VERSION,
      body);
}

Result<> check_report_replaceable(const Path& place) {
  return check_replaceable(report_file(place), R"(\A<!doctype html>(?s:.*)<title>tapsight: )");
}

Result<Path> write_report(const Path& place, const std::string& html) {
  Path file = report_file(place);
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  TRY(write_file(file, html));
  return file;
}

}  // namespace tapsight
