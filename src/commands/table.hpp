#pragma once

#include "base/fd.hpp"
#include "commands/command.hpp"

namespace tapsight {

struct Family {
  std::string_view name;
  std::vector<Command> commands;
};

const std::vector<Family>& command_families();

/// The command of this name, or the error that suggests one.
Result<const Command*> find_command(std::string_view name);

/// The options that every command takes.
const Options& common_options();

/// Runs a command in the caller's process.
Result<Reply> run_command(Arguments arguments, Host& host);

/// Checks a command's arguments and gives the work that they ask for.
Result<Work> plan_command(Arguments arguments);

/// The flag of a reply which means that the command is waiting, and is to be sent again.
inline constexpr const char* k_yielded = "yielded";

/// Does planned work on a session, adds what every answer says unasked, and masks the secrets in all of it.
Result<Reply> perform(const Arguments& arguments, const Work& work, Session& session, std::string caller,
                      const Cancel& cancel, Millis waited = 0ms);

// Each file of this folder supplies its own rows.
std::vector<Command> seeing_commands();
std::vector<Command> snapshot_commands();
std::vector<Command> screenshot_commands();
std::vector<Command> state_commands();
std::vector<Command> log_commands();
std::vector<Command> gesture_commands();
std::vector<Command> health_commands();
std::vector<Command> update_commands();
std::vector<Command> video_commands();
std::vector<Command> audit_commands();
std::vector<Command> touch_commands();
std::vector<Command> text_commands();
std::vector<Command> scroll_commands();
std::vector<Command> check_commands();
std::vector<Command> app_commands();
std::vector<Command> setup_commands();
std::vector<Command> doctor_commands();
std::vector<Command> android_commands();
std::vector<Command> ios_commands();
std::vector<Command> web_commands();
std::vector<Command> session_commands();
std::vector<Command> server_commands();
std::vector<Command> demo_commands();
std::vector<Command> batch_commands();
std::vector<Command> run_commands();
std::vector<Command> history_commands();
std::vector<Command> skill_commands();
std::vector<Command> serving_commands();

}  // namespace tapsight
