#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "base/os/install_command.hpp"
#include "base/text.hpp"
#include "protocols/chromium/find_browser.hpp"
#include "verbs/setup/agent_settings.hpp"

namespace tapsight {
namespace {

Json server_entry() {
  return {{"command", "tapsight"}, {"args", {"mcp"}}};
}

std::string with_server(const std::string& text, SettingsFormat format) {
  return with_mcp_entry(text, format, server_entry()).value().text;
}

std::string without_server(const std::string& text, SettingsFormat format) {
  return with_mcp_entry(text, format, Json()).value().text;
}

TEST(McpSettings, JsonKeepsEveryOtherMemberAndComment) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  const auto gap = [&] { return pick({"", " ", "\n  ", "\r\n", " // a \"note\", }\n", "/* { */"}); };
  const auto object = [&](std::vector<std::string> members) {
    for (size_t others = random() % 3; others > 0; --others) {
      const std::string value = pick({"-1.5e+3", "null", R"("} \" //")", R"([{"mcpServers": {"tapsight": 1}}, []])"});
      members.push_back(fmt::format("\"k{}\"{}:{}{}", others, gap(), gap(), value));
    }
    std::ranges::shuffle(members, random);
    std::ranges::for_each(members, [&](std::string& text) { text = gap() + text + gap(); });
    return "{" + join(members, ",") + gap() + "}";
  };
  const auto read = [](const std::string& text) {
    return Json::parse(text.empty() ? "{}" : text, nullptr, true, true);
  };
  const auto comments = [](const std::string& text) { return std::ranges::count(text, '/'); };
  for (int round = 0; round < 500; ++round) {
    const std::string entry = "\"tapsight\": " + pick({json_line(server_entry()), "{}"});
    const std::string servers = random() % 2 == 0 ? object({}) : object({entry});
    const std::string text = gap() + (random() % 4 == 0 ? object({}) : object({"\"mcpServers\": " + servers}));
    SCOPED_TRACE(text);
    Json expected = read(text);
    expected["mcpServers"]["tapsight"] = server_entry();
    const std::string added = with_server(text, SettingsFormat::json);
    ASSERT_EQ(read(added), expected);
    expected["mcpServers"].erase("tapsight");
    const std::string removed = without_server(added, SettingsFormat::json);
    Json left = read(removed);
    left.emplace("mcpServers", Json::object());
    ASSERT_EQ(left, expected);
    ASSERT_EQ(comments(removed), comments(text));
  }
}

TEST(McpSettings, TomlLosesOnlyItsOwnTables) {
  const std::string before = "[mcp_servers.tapsight-old]\ncommand = \"a\"\n";
  const std::string edited =
      "\n[mcp_servers.tapsight]\nargs = [\n  \"mcp\",\n]\n\n[mcp_servers.tapsight.env]\nA = \"1\"\n";
  const std::string behind = "\n# Mine\n[tui]\ntheme = \"dark\"\n";
  const EditedSettings removed = with_mcp_entry(before + edited + behind, SettingsFormat::toml, Json()).value();
  EXPECT_EQ(removed.text, before + behind);
  EXPECT_TRUE(removed.drops_user_edits);
  EXPECT_EQ(with_server("a = 1", SettingsFormat::toml),
            "a = 1\n\n[mcp_servers.tapsight]\ncommand = \"tapsight\"\nargs = [\"mcp\"]\n");
  EXPECT_EQ(without_server(with_server("a = 1\r\n", SettingsFormat::toml), SettingsFormat::toml), "a = 1\r\n");
  EXPECT_FALSE(with_mcp_entry("mcp_servers = { db = {} }\n", SettingsFormat::toml, server_entry()));
}

TEST(InstallCommand, FitsTheSystem) {
  const auto adb = [](const char* release, bool root) { return install_command(HelperProgram::adb, release, root); };
  EXPECT_EQ(adb("NAME=x\nID=debian\n", false), "sudo apt-get install -y adb");
  EXPECT_EQ(adb("ID=debian\n", true), "apt-get install -y adb");
  EXPECT_EQ(adb("ID=\"opensuse-leap\"\nID_LIKE=\"suse opensuse\"\n", false), "sudo zypper install android-tools");
  EXPECT_EQ(adb("ID=macos", false), "brew install --cask android-platform-tools");
  EXPECT_THAT(adb("ID=nixos\nNAME=debian\n", false), testing::StartsWith("install your system's"));
  EXPECT_THAT(install_command(HelperProgram::browser, "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", false),
              testing::HasSubstr("google-chrome-stable"));
}

TEST(FindBrowser, TakesTheBestThatOtherToolsHaveDownloaded) {
  const Path home = std::filesystem::temp_directory_path() / fmt::format("tapsight-browsers-{}", getpid());
  BrowserSettings settings{.environment = {{"HOME", home}, {"PATH", home / "bin"}}};
  EXPECT_THAT(find_browser(settings).error().hint, testing::StartsWith(install_command(HelperProgram::browser)));
  // Each is better than those before it.
  for (const char* name : {
           ".cache/puppeteer/chrome-headless-shell/linux-131.0.6778.85/chrome-headless-shell-linux64/"
           "chrome-headless-shell",
           ".cache/puppeteer/chrome/mac_arm-99.0.1/chrome-mac-arm64/Chrome for Testing.app/Contents/MacOS/Chrome for "
           "Testing",
           ".cache/puppeteer/chrome/linux-131.0.6778.85/chrome-linux64/chrome",
           "Library/Caches/ms-playwright/chromium-1140/chrome-mac/Chromium.app/Contents/MacOS/Chromium",
           ".cache/ms-playwright/chromium_headless_shell-1200/chrome-linux/headless_shell",
           ".cache/ms-playwright/chromium-999/chrome-linux/chrome",
           ".cache/ms-playwright/chromium-1200/chrome-linux64/chrome",
           "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
           "bin/google-chrome",
       }) {
    const Path program = home / name;
    std::filesystem::create_directories(program.parent_path());
    ASSERT_TRUE(write_file(program, ""));
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    settings.headed = false;
    EXPECT_EQ(find_browser(settings).value_or(""), program);
    settings.headed = true;
    EXPECT_EQ(find_browser(settings) == program, !program.string().ends_with("shell"));
  }
  remove_path(home);
}

}  // namespace
}  // namespace tapsight
