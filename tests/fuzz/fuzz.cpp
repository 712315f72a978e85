// libFuzzer's entry for each parser. FUZZER names the one to run: `make fuzz`.

#include <sys/socket.h>

#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "bundle/artifacts.hpp"
#include "daemon/protocol.hpp"
#include "dumps/dump.hpp"
#include "flows/steps.hpp"
#include "platforms/android/adb/adb.hpp"
#include "platforms/android/logcat.hpp"
#include "platforms/ios/idb/grpc.hpp"
#include "platforms/ios/idb/idb_messages.hpp"
#include "platforms/ios/simctl/simulator_log.hpp"
#include "screen/identity/names.hpp"
#include "screen/query/durable.hpp"
#include "screen/query/match.hpp"
#include "screen/render/page_source.hpp"
#include "trees.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void fuzz_targets(const std::string& text) {
  static const Screen screen = [] {
    Identities identities;
    return identified(list_tree(contact_names(4), 0), identities);
  }();
  if (first_invalid_byte(text)) {  // The command line refuses it.
    return;
  }
  if (const Result<Target> target = parse_target(text)) {
    match_target(screen, *target);
    require(target->name().find('\n') == std::string::npos);
  }
  std::ignore = parse_frame_limits(text);
}

void fuzz_flows(const std::string& text) {
  for (const FlowStep& step : parse_flow(text, {{"A", "-a b"}}, "").value_or(std::vector<FlowStep>())) {
    if (step.source.find("--file") == std::string::npos && step.words[0] != "diff" &&
        step.source.find("--compare") == std::string::npos) {
      std::ignore = check_step(step, true, "");
    }
  }
  const auto written = parse_flow("type " + flow_word(text), {}, "");
  require(written && written->size() == 1 && written->at(0).words == std::vector<std::string>{"type", text});
}

/// A socket whose peer has sent the bytes, and then ended its side. The peer is in `kept`.
Fd socket_with(const std::string& bytes, Fd& kept) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  kept = Fd(ends[1]);
  write_all(kept.get(), bytes, after(1s));
  shutdown(kept.get(), SHUT_WR);
  Fd own(ends[0]);
  own.set_blocking(false);
  return own;
}

void fuzz_frames(const std::string& bytes) {
  Fd peer;
  AdbStream listing(socket_with(bytes, peer));
  std::ignore =
      listing.request("host:devices", after(1s)).and_then([&] { return listing.read_length_prefixed(after(1s)); });
  AdbStream shell(socket_with(bytes, peer));
  std::ignore = read_shell_output(shell, after(1s), nullptr, [](const ShellOutput&) { return false; });

  const std::string settings("\0\0\0\4\0\0\0\0\0", 9);
  GrpcChannel channel(socket_with(settings + bytes, peer));
  channel.start("/a/b");
  channel.end_sending();
  if (channel.pump(after(1s), nullptr) == Io::done) {
    parse_screenshot_response(channel.take_reply().message);
  }
  parse_screenshot_response(bytes);
  parse_orientation_response(bytes);
  parse_description_response(bytes);
}

void fuzz_requests(const std::string& text) {
  const Json message = parse_json(text);
  if (const std::optional<Request> request = request_from(message)) {
    std::ignore = plan_verb(request->arguments);
  }
  // Most of the checks lie behind a well-formed message, so the text is also taken as its fields.
  const std::vector<std::string> parts = split(text, '\n');
  Arguments arguments{parts[0]};
  for (const std::string& part : std::span(parts).subspan(1)) {
    if (const size_t gap = part.find(' '); part.starts_with('-')) {
      arguments.options[part.substr(0, gap)] =
          gap == std::string::npos ? std::vector<std::string>() : std::vector{part.substr(gap + 1)};
    } else {
      arguments.words.push_back(part);
    }
  }
  std::ignore = first_invalid_byte(text) ? Work() : plan_verb(arguments).value_or(Work());
}

void fuzz_output(const std::string& text) {
  if (Result<Tree> tree = parse_dump(text)) {
    Identities identities;
    const Screen screen = identified(*std::move(tree), identities);
    render_outline(screen, {.frames = true, .all = true});
    page_source(screen.tree);
    render_artifacts(
        bundle_of(screen, NamedRefs().assign(screen, identities), {std::vector<bool>(screen.tree.nodes.size(), true)}),
        false);
    for (const Entry& entry : std::span(screen.entries).first(std::min<size_t>(screen.entries.size(), 2))) {
      durable_target(screen, entry);
    }
  }
  LogFilter android;
  android.watch("a", {1});
  AppLogFilter ios;
  ios.watched[1] = "a";
  for (const std::string& line : split(text, '\n')) {
    android.add_line(line);
    ios.add_line(line);
  }
  android.take_reports();
}

}  // namespace
}  // namespace tapsight

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tapsight;
  static const auto fuzz = std::map<std::string, void (*)(const std::string&)>{
      {"targets", fuzz_targets},
      {"flows", fuzz_flows},
      {"frames", fuzz_frames},
      {"requests", fuzz_requests},
      {"output", fuzz_output}}.at(environment_value("FUZZER"));
  fuzz(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
