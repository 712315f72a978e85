#include "base/os/install_command.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include <array>

#include "base/os/files.hpp"

namespace tapsight {
namespace {

struct Installer {
  const char* system;                   ///< As os-release has it, in ID or ID_LIKE.
  std::array<const char*, 4> commands;  ///< In the order of HelperProgram.
};

// Ubuntu must come before Debian, since its ID_LIKE is debian. Ubuntu's Chromium is a snap, which cannot keep a profile
// in tapsight's folder, so Chrome is installed instead.
constexpr auto k_installers = std::to_array<Installer>({
    {"macos",
     {"brew install --cask google-chrome", "brew install --cask android-platform-tools", "brew install ffmpeg",
      "brew install --cask temurin"}},
    {"ubuntu",
     {("sudo apt-get install -y curl && curl -fLo /tmp/chrome.deb "
       "https://dl.google.com/linux/direct/google-chrome-stable_current_$(dpkg --print-architecture).deb && "
       "sudo apt-get install -y /tmp/chrome.deb"),
      "sudo apt-get install -y adb", "sudo apt-get install -y ffmpeg",
      "sudo apt-get install -y openjdk-17-jre-headless"}},
    {"debian",
     {"sudo apt-get install -y chromium", "sudo apt-get install -y adb", "sudo apt-get install -y ffmpeg",
      "sudo apt-get install -y default-jre-headless"}},
    {"fedora",
     {"sudo dnf install chromium", "sudo dnf install android-tools", "sudo dnf install ffmpeg-free",
      "sudo dnf install java-latest-openjdk-headless"}},
    {"arch",
     {"sudo pacman -S chromium", "sudo pacman -S android-tools", "sudo pacman -S ffmpeg",
      "sudo pacman -S jre-openjdk-headless"}},
    {"suse",
     {"sudo zypper install chromium", "sudo zypper install android-tools", "sudo zypper install ffmpeg",
      "sudo zypper install java-21-openjdk-headless"}},
});

constexpr std::array k_general_advice = {
    "npx playwright install chromium", "install your system's package of adb, or Android Studio",
    "install your system's package of ffmpeg", "install your system's package of Java 17 or later"};

}  // namespace

std::string install_command(HelperProgram program, std::string_view os_release, bool is_root) {
  const auto column = static_cast<size_t>(program);
  for (const Installer& installer : k_installers) {
    if (RE2::PartialMatch(std::string(os_release), fmt::format(R"((?m)^ID(_LIKE)?=.*\b{}\b)", installer.system))) {
      std::string command = installer.commands.at(column);
      RE2::GlobalReplace(&command, "sudo ", is_root ? "" : "sudo ");
      return command;
    }
  }
  return k_general_advice.at(column);
}

std::string install_command(HelperProgram program) {
#ifdef __APPLE__
  return install_command(program, "ID=macos", false);
#else
  return install_command(program, read_file("/etc/os-release", size_t{1} << 16U).value_or(""), geteuid() == 0);
#endif
}

}  // namespace tapsight
