#include "frontends/viewer/api.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "daemon/client.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

/// A person's input may wait this long for the agent's command. Later, the screen would be another.
constexpr Millis k_longest_held_input = 300ms;

/// A device's own picture is several times larger than the page shows it.
Result<std::string> small_picture(const Json& data) {
  const Image whole = TRY(decode_image(from_base64(text_at(data, "png"))));
  const double scale = std::min(1.0, 1200.0 / std::max(whole.size.width, whole.size.height));
  const Size size{std::max(1, rounded(whole.size.width * scale)), std::max(1, rounded(whole.size.height * scale))};
  return "data:image/jpeg;base64," +
         to_base64(TRY(encode_image(resample(whole, whole.bounds(), size), ImageFormat::jpeg)));
}

/// The page controls the device, and has no way to a file.
Result<std::vector<std::string>> order_words(const Json& order) {
  static const std::set<std::string> verbs = {"tap",  "long-press", "drag",   "swipe",      "scroll",
                                              "type", "button",     "assert", "conditions", "orientation"};
  static const std::set<std::string> options = {"--in", "--hold", "--duration", "--reset", "--enter", "--quiet"};
  std::vector<std::string> words = {text_at(order, "verb")};
  std::ranges::transform(member(order, "options"), std::back_inserter(words), as_text);
  if (!verbs.contains(words[0]) || !std::all_of(words.begin() + 1, words.end(), [](const std::string& option) {
        return options.contains(split(option, '=')[0]);
      })) {
    return fail(Code::usage, "the viewer does not run that");
  }
  words.emplace_back("--");
  std::ranges::transform(member(order, "words"), std::back_inserter(words), as_text);
  return words;
}

}  // namespace

Result<Reply> ViewerApi::call(std::vector<std::string> words, const std::string& asked) const {
  if (const std::string& id = asked.empty() ? device : asked; !id.empty()) {
    words.insert(words.begin(), {"--device", id});
  }
  return host.run_in_child(words, cancel);
}

Result<Reply> ViewerApi::devices() const {
  return dump.is_null() ? host.run_in_child({"devices"}, cancel) : Reply{"", {{"devices", Json::array()}}};
}

Result<Reply> ViewerApi::look(const std::string& part, const std::string& asked) const {
  if (!dump.is_null()) {
    return Reply{"", dump};
  }
  Reply reply = TRY(call({"viewer", "--once", "--part", part}, asked));
  if (reply.data.contains("png")) {
    reply.data["picture"] = small_picture(reply.data).value_or("");
    reply.data.erase("png");
  }
  return reply;
}

Result<Reply> ViewerApi::timeline(const std::string& asked) const {
  return call({"viewer", "--once", "--part", "timeline"}, asked).and_then([](Reply chosen) -> Result<Reply> {
    chosen.data["commands"] =
        member(daemon_status_of(TRY(prepare_device_folder(text_at(chosen.data, "device"))), "timeline"), "commands");
    return chosen;
  });
}

Result<Reply> ViewerApi::tap(const Json& order) const {
  return act({{"verb", "tap"},
              {"words", {text_at(order, "target")}},
              {"options", {"--quiet"}},
              {"device", text_at(order, "device")}});
}

Result<Reply> ViewerApi::act(const Json& order) const {
  if (!dump.is_null()) {
    return fail(Code::unsupported, "a dump file takes no input");
  }
  const std::vector<std::string> words = TRY(order_words(order));
  for (const Instant deadline = after(k_longest_held_input);; TRY(cancel.sleep(20ms))) {
    const Json commands = TRY(timeline(text_at(order, "device"))).data["commands"];
    const auto busy = std::find_if(commands.begin(), commands.end(), [](const Json& command) {
      return command["state"] == "running" && command["caller"] != k_viewer_caller;
    });
    if (busy == commands.end()) {
      return call(words, text_at(order, "device"));
    }
    if (passed(deadline)) {
      return fail(Code::moving, fmt::format("the agent is running {}; nothing was sent", text_at(*busy, "line")));
    }
  }
}

}  // namespace tapsight
