#pragma once

#include <functional>

#include "verbs/spec/host.hpp"

// What a verb is. Parsing, help, the MCP tools, flow checks, history and the reference page all derive from this.
// CONTRIBUTING.md has a worked example.

namespace tapsight {

class Session;

/// The part of a command that runs beside the device.
using Work = std::function<Result<Reply>(Session&)>;

/// A verb's section in the help. It also decides the MCP tool: `see` has the verbs that see and check, `act` has
/// those that act and the app's, and `manage` has the rest.
enum class Family { see, act, check, app, record, setup };

enum class Trait {
  sends_input,          ///< It never runs twice, its errors say whether input was sent, and `history` records it.
  recorded,             ///< `history` records it, although it sends no input.
  reads_without_words,  ///< With no words, `--reset` or `--clear`, it only prints something, and is not recorded.
  opens_app,            ///< A recorded flow starts at it.
  starts_device,        ///< It may start the built-in browser.
  lasts,                ///< What it sets stays in force, so `run` puts back what was there before a flow that used it.
  only_watches,         ///< It leaves toasts and other notices for the caller that acts.
  diagnoses,            ///< It is for looking into a crash, so a crash does not make it fail.
  needs_shell,          ///< It can be neither a step of a flow nor an MCP call.
  runs_steps,           ///< It runs other commands, so it cannot be a step itself.
  reads_step_output,    ///< A file that it reads may be written by an earlier step of the same flow.
  own_mcp_tool,         ///< The MCP server has a tool for it alone.
};

struct Verb {
  std::string_view name;
  Family family = Family::setup;
  int rank = 0;  ///< Its place among the verbs that `--help` describes in its family. With 0 it is only named there.
  std::vector<Word> words;
  std::string_view summary;
  std::string_view details;
  std::vector<std::string_view> examples;  ///< Command lines without `tapsight`. A test checks each.
  Options options;                         ///< A verb with no handler passes them on to its sub-verbs.
  std::vector<Trait> traits;

  /// Takes the words that it uses, and gives the work to do. It runs in the caller's process, so that misuse is found
  /// without a device, and again beside the device.
  Result<Work> (*plan)(Arguments&) = nullptr;

  /// Runs in the caller's process, with its files and its standard input. `Host::on_device` then runs the `plan`.
  Result<Reply> (*local)(Arguments&, Host&) = nullptr;

  std::vector<Verb> subverbs;

  bool has(Trait trait) const;
  bool has_handler() const { return plan != nullptr || local != nullptr; }

  /// Its name and what follows it, such as `fill TARGET TEXT`.
  std::string synopsis() const;

  /// Its own options and those of its sub-verbs. A name may come more than once.
  Options all_options() const;
};

/// A constant of this type adds a verb to the program. The function is first called when a verb is looked up.
struct RegisterVerb {
  explicit RegisterVerb(Verb (*describe)(), const char* file = __builtin_FILE());
};

/// In the order of the help.
const std::vector<Verb>& all_verbs();

std::string_view family_name(Family family);

/// The verb of this name, or the error that suggests one.
Result<const Verb*> find_verb(std::string_view name);

/// The options that every verb takes.
const Options& common_options();

/// Finds the verb and its sub-verb, and checks the options against what that declares.
Result<> resolve(Arguments& arguments);

/// Runs a command in the caller's process.
Result<Reply> run_verb(Arguments arguments, Host& host);

/// Checks a command's arguments and gives the work that they ask for.
Result<Work> plan_verb(Arguments arguments);

}  // namespace tapsight
