#include "dumps/dump.hpp"

#include "base/text.hpp"
#include "dumps/json_dump.hpp"

namespace tapsight {
namespace {

/// Where the document begins: at the first line that starts like XML or JSON, or else at an XML declaration that
/// follows a tool's message on the same line.
size_t find_start(std::string_view text) {
  for (size_t at = text.find_first_not_of(" \t\r\n"); at != std::string_view::npos;
       at = text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n", at))) {
    const size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    const char second = next == std::string_view::npos ? '\0' : text[next];
    if (text[at] == '<' || text[at] == '{' ||
        (text[at] == '[' && std::string_view("{[]").find(second) != std::string_view::npos)) {
      return at;
    }
  }
  return text.find("<?xml");
}

}  // namespace

Failure bad_dump(std::string problem) {
  return fail(Code::bad_input, std::move(problem),
              "dump the screen again: uiautomator or Appium XML, WebDriverAgent XML or JSON, or the JSON of idb, AXe, "
              "Maestro or DroidBot");
}

Failure dump_too_deep() {
  return bad_dump(fmt::format("it is nested more than the limit of {} levels deep", k_max_dump_depth));
}

Result<Tree> parse_dump(std::string_view text) {
  const size_t start = find_start(text);
  if (start == std::string_view::npos) {
    const std::string opening = normalize_space(text.substr(0, 400));
    return bad_dump(opening.empty() ? "it is empty" : "it is not a screen dump; it begins " + quote(cut(opening, 70)));
  }
  Tree tree = TRY(text[start] == '<' ? parse_xml_dump(text, start) : parse_json_dump(text, start));
  tree.finish();
  if (tree.screen.empty()) {
    return bad_dump("it has no element with a size; the app may still have been starting");
  }
  return tree;
}

Result<Tree> read_dump(const Path& path) {
  return parse_dump(TRY(read_text_file(path, k_max_dump_bytes))).map_error([&](Error error) {
    error.message = fmt::format("cannot read {}: {}", display_path(path), error.message);
    return error;
  });
}

Result<Screen> read_screen(const Path& path, Identities& identities) {
  Screen screen = build_screen(TRY(read_dump(path)));
  identities.identify(screen);
  return screen;
}

}  // namespace tapsight
