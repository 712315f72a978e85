#include "base/text.hpp"
#include "compat/aliases.hpp"
#include "platforms/registry.hpp"

// The command line of `maestro test`.

namespace tapsight {
namespace {

Flag repeated_custom(std::string_view name, std::string_view value) {
  return {repeated({name, value})};
}

void rewrite_maestro_variables(const Rewriting& line) {
  auto& options = line.arguments.options;
  for (const char* name : {"-e", "--env"}) {
    if (const auto given = options.extract(name)) {
      std::ranges::copy(given.mapped(), std::back_inserter(options["--var"]));
    }
  }
}

Result<> rewrite_maestro_reports(const Rewriting& line) {
  const Arguments& arguments = line.arguments;
  const std::string format = fold_case(line.take("--format").value_or("noop"));
  if (format == "junit") {
    TRY(arguments.refuse({"--junit"}, "together with --format junit"));
    line.set("--junit", line.take("--output").value_or("report.xml"));
  } else if (format == "html" || format == "html-detailed") {
    TRY(arguments.refuse({"--report"}, "together with --format html"));
    line.set("--report", line.take("--output").value_or("report.html"));
  } else if (format == "noop") {
    line.take("--output");  // Maestro writes no report without a format.
  } else {
    return arguments.misuse("--format takes junit, html, html-detailed or noop");
  }
  for (const char* name : {"--test-output-dir", "--debug-output"}) {
    if (const std::optional<std::string> folder = line.take(name); folder && !arguments.has("--report")) {
      line.set("--report", folder);
    }
  }
  return {};
}

std::vector<std::string> attached_ids(const std::string& platform) {
  std::vector<std::string> ids;
  for (const AttachedDevice& device : attached_devices(device_environment()).devices) {
    if (device.state == "attached" && !device.is_alternate &&
        (platform.empty() || platform_of(device.id) == platform)) {
      ids.push_back(device.id);
    }
  }
  return ids;
}

/// Spreads the flows over the devices that are named or attached, or over built-in ones if there are none.
Result<> rewrite_maestro_shards(const Rewriting& line, const std::string& option) {
  Arguments& arguments = line.arguments;
  const auto count = static_cast<size_t>(TRY(line.take_number(option, {1, 1, 64})));
  if (count == 1) {
    return {};
  }
  TRY(arguments.refuse({"--jobs"}, "together with " + option));
  std::vector<std::string> devices = arguments.texts("--device");
  if (devices.empty() && !arguments.has("--grid")) {
    devices = attached_ids(arguments.platform);
  }
  if (devices.empty() && (arguments.platform.empty() || arguments.platform == "web" || arguments.has("--app"))) {
    line.set("--jobs", std::to_string(count));
    return {};
  }
  if (devices.size() < count) {
    return fail(Code::no_device, fmt::format("{} {} needs as many devices, and has {}", option, count, devices.size()),
                "tapsight devices");
  }
  devices.resize(count);
  arguments.options["--device"] = devices;
  return {};
}

Result<> rewrite_maestro_test(Rewriting& line) {
  Arguments& arguments = line.arguments;
  rewrite_maestro_variables(line);
  TRY(rewrite_maestro_reports(line));
  if (arguments.has("-p")) {
    TRY(arguments.check(choice_option("-p", "NAME", "", platform_names())));
    arguments.platform = line.take("-p").value_or("");
  }
  // A device's id has no comma, unless it is a URL.
  if (const std::vector<std::string> ids = arguments.texts("--device");
      ids.size() == 1 && ids[0].find("://") == std::string::npos) {
    arguments.options["--device"] = split(ids[0], ',');
  }
  for (const char* option : {"--shard-split", "--shards", "-s"}) {
    TRY(rewrite_maestro_shards(line, option));
  }
  return {};
}

}  // namespace

std::vector<Alias> maestro_aliases() {
  const std::vector<Flag> flags = {
      repeated_custom("-e", "NAME=VALUE"),
      repeated_custom("--env", "NAME=VALUE"),
      custom("--format", "FORMAT"),
      custom("--output", "FILE"),
      custom("--test-output-dir", "DIR"),
      custom("--debug-output", "DIR"),
      custom("--shard-split", "COUNT"),
      custom("--shards", "COUNT"),
      custom("-s", "COUNT"),
      custom("-p", "NAME"),
      ignored("--flatten-debug-output"),
      ignored("--headless"),
      ignored("--no-ansi"),
      ignored("--no-color"),
      ignored("--reinstall-driver"),
      ignored("--no-reinstall-driver"),
      ignored("--test-suite-name", "NAME"),
      refused("--shard-all", "COUNT", "a run plays each flow once, so start one run for each device"),
      refused("--screen-size", "SIZE", "the page's size is a condition: tapsight conditions size=WxH"),
      refused("--continuous", "", "a run does not watch its files"),
      refused("--analyze", "", "it needs Maestro's AI service")};
  return {{"test", "FLOW...", "run", flags, rewrite_maestro_test},
          {"run", "FLOW...", "run", flags, rewrite_maestro_test}};
}

}  // namespace tapsight
