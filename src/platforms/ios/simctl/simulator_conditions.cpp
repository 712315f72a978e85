#include "platforms/ios/simctl/simulator_conditions.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

struct ContentSize {
  std::string_view name;
  double scale;  ///< The scale of body text.
};

constexpr auto k_content_sizes = std::to_array<ContentSize>({{"extra-small", 0.82},
                                                             {"small", 0.88},
                                                             {"medium", 0.94},
                                                             {"large", 1},
                                                             {"extra-large", 1.12},
                                                             {"extra-extra-large", 1.24},
                                                             {"extra-extra-extra-large", 1.35},
                                                             {"accessibility-medium", 1.65},
                                                             {"accessibility-large", 1.94},
                                                             {"accessibility-extra-large", 2.35},
                                                             {"accessibility-extra-extra-large", 2.76},
                                                             {"accessibility-extra-extra-extra-large", 3.12}});

constexpr const char* k_global_domain = ".GlobalPreferences.plist";
constexpr const char* k_accessibility_domain = "com.apple.Accessibility";

/// Returns the value in the format that `defaults` prints and reads, or an empty string if it is unset.
Result<std::string> read_default(const Simctl& simctl, const char* domain, const char* key, const Cancel& cancel) {
  const ProcessResult result = TRY(simctl.attempt("spawn", {"defaults", "read", domain, key}, cancel));
  return result.status == 0 ? normalize_space(result.out) : "";
}

Result<> write_default(const Simctl& simctl, const char* domain, const char* key, std::vector<std::string> value) {
  if (value.back().empty()) {
    return simctl.attempt("spawn", {"defaults", "delete", domain, key}, Cancel()).map([](const ProcessResult&) {});
  }
  value.insert(value.begin(), {"defaults", "write", domain, key});
  return simctl.run("spawn", std::move(value), Cancel()).map([](const std::string&) {});
}

}  // namespace

Result<ConditionState> SimulatorConditions::read(Condition condition, const Cancel& cancel) const {
  switch (condition) {
    case Condition::appearance: {
      const std::string value = normalize_space(TRY(simctl.run("ui", {"appearance"}, cancel)));
      return ConditionState{value, value};
    }
    case Condition::font_scale: {
      const std::string name = fold_case(normalize_space(TRY(simctl.run("ui", {"content_size"}, cancel))));
      const auto* size = std::ranges::find(k_content_sizes, name, &ContentSize::name);
      return ConditionState{size == k_content_sizes.end() ? name : fmt::format("{:g}", size->scale), name};
    }
    case Condition::locale: {
      const std::string languages = TRY(read_default(simctl, k_global_domain, "AppleLanguages", cancel));
      const std::string region = TRY(read_default(simctl, k_global_domain, "AppleLocale", cancel));
      std::string first_language = split(languages, ',')[0];
      std::erase_if(first_language, [](char c) { return std::string_view("(\" )").find(c) != std::string::npos; });
      return ConditionState{first_language, {{"languages", languages}, {"region", region}}, "", true};
    }
    case Condition::location:
      return ConditionState{location.empty() ? "none" : location, location};
    case Condition::animations: {
      const std::string setting = TRY(read_default(simctl, k_accessibility_domain, "ReduceMotionEnabled", cancel));
      return ConditionState{setting == "1" ? "off" : "on", setting, "", true};
    }
    case Condition::size:
      return fail(Code::unsupported, "a simulator has one size", "start one of another size: tapsight ios boot NAME");
    case Condition::timezone:
      return fail(Code::unsupported, "a simulator has the Mac's time zone",
                  "start the app with another: SIMCTL_CHILD_TZ=Asia/Tokyo xcrun simctl launch booted APP");
    default:
      return fail(Code::unsupported, "a simulator has the Mac's network", "use the Mac's Network Link Conditioner");
  }
}

Result<> SimulatorConditions::set(Condition condition, const std::string& value) const {
  if (condition == Condition::font_scale) {
    const auto distance = [&](const ContentSize& size) {
      return std::abs(size.scale - parse_number(value).value_or(1) - 0.001);  // A tie goes to the larger size.
    };
    return restore(condition, std::ranges::min(k_content_sizes, {}, distance).name);
  }
  if (condition == Condition::locale) {
    std::string region = value;
    std::ranges::replace(region, '-', '_');
    return restore(condition, {{"languages", fmt::format(R"(("{}"))", value)}, {"region", region}});
  }
  if (condition == Condition::animations) {
    return restore(condition, value == "off" ? "1" : "0");
  }
  return restore(condition, value);
}

Result<> SimulatorConditions::restore(Condition condition, const Json& undo) const {
  const std::string value = as_text(undo);
  switch (condition) {
    case Condition::locale:
      TRY(write_default(simctl, k_global_domain, "AppleLanguages", {text_at(undo, "languages")}));
      return write_default(simctl, k_global_domain, "AppleLocale", {"-string", text_at(undo, "region")});
    case Condition::animations: {
      const char* flag = value == "1" ? "true" : "false";
      return write_default(simctl, k_accessibility_domain, "ReduceMotionEnabled", {"-bool", value.empty() ? "" : flag});
    }
    case Condition::location:
      TRY(value.empty() ? simctl.run("location", {"clear"}, Cancel())
                        : simctl.run("location", {"set", value}, Cancel()));
      location = value;
      return {};
    default:
      TRY(simctl.run("ui", {condition == Condition::appearance ? "appearance" : "content_size", value}, Cancel()));
      return {};
  }
}

}  // namespace tapsight
