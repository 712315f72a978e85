#include "platforms/ios/simctl/state_kit.hpp"

#include "base/net/unix_socket.hpp"
#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr std::string_view k_kit_source =
#include "ios_kit.inc"
    ;

}  // namespace

Result<Environment> build_state_kit(const Xcode& xcode, const Path& folder, const Path& socket, const Cancel& cancel) {
  const Path library = folder / fmt::format("kit-{:016x}.dylib", hash_text(k_kit_source));
  if (!std::filesystem::exists(library)) {
    const Path source = folder / "kit.m";
    const Path draft = folder / "kit.dylib";
    TRY(write_file(source, k_kit_source));
    const ProcessResult compiled = TRY(xcode.run(
        {"--sdk", "iphonesimulator", "clang", "-dynamiclib", "-fobjc-arc", "-O1", "-mios-simulator-version-min=15.0",
         "-framework", "Foundation", "-framework", "UIKit", "-framework", "QuartzCore", "-o", draft, source},
        cancel, 120s));
    std::error_code error;
    std::filesystem::rename(draft, library, error);
    if (compiled.status != 0 || error) {
      return fail(Code::device_unavailable, "the state kit did not compile: " + error_output_of(compiled),
                  "tapsight doctor; without --state, the app runs as usual");
    }
  }
  return Environment{{"DYLD_INSERT_LIBRARIES", library}, {"TAPSIGHT_STATE_SOCKET", socket}};
}

Json ask_state_kit(const Path& socket, const Json& request, Millis max_wait, const Cancel& cancel) {
  const Instant deadline = after(max_wait);
  const Fd link = connect_to(socket).value_or(Fd());
  std::string line;
  if (!link || write_all(link.get(), json_line(request) + "\n", deadline) != Io::done ||
      MessageReader('\n', size_t{1} << 20U).read(link.get(), line, deadline, &cancel) != Io::done) {
    return {};
  }
  Json answer = parse_json(line);
  return answer.is_object() ? answer : Json();
}

}  // namespace tapsight
