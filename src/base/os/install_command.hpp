#pragma once

#include <string>
#include <string_view>

namespace tapsight {

/// A program that tapsight runs, but that the user must install.
enum class HelperProgram { browser, adb, ffmpeg, java };

/// The shell command that installs the program on this system.
std::string install_command(HelperProgram program);

/// The command for the system that `os_release`, the text of /etc/os-release, describes. For macOS, pass `ID=macos`.
std::string install_command(HelperProgram program, std::string_view os_release, bool is_root);

}  // namespace tapsight
