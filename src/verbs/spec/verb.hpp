#pragma once

#include <functional>

#include "verbs/spec/host.hpp"

// What a verb is. Parsing, help, the MCP tools, flow checks, history and the reference page all derive from this.
// CONTRIBUTING.md has a worked example.

namespace tapsight {

class Session;

/// The part of a command that runs in the daemon.
using Work = std::function<Result<Reply>(Session&)>;

/// A verb's section in the help. It also decides the MCP tool: the tool `see` has the families see and check,
/// the tool `act` has act and app, and the tool `manage` has the rest.
enum class Family { see, act, check, app, record, setup };

enum class Trait {
  sends_input,  ///< The verb is never retried, its errors say whether input was sent, and `history` records it.
  recorded,     ///< `history` records the verb, although it sends no input.
  read_only_without_words,  ///< Without words, `--reset` or `--clear`, the verb only prints, and is not recorded.
  opens_app,                ///< A recorded flow starts at this verb.
  starts_device,            ///< The verb may start the built-in browser.
  persists,                 ///< The verb's settings persist, so `run` restores the old ones after a flow that used it.
  leaves_notices_queued,    ///< The verb does not consume toasts and other notices, which are for the caller that acts.
  ignores_crash,            ///< The verb helps to investigate a crash, so a crash does not make it fail.
  needs_shell,              ///< The verb can be neither a step of a flow nor an MCP call.
  runs_steps,               ///< The verb runs other commands, so it cannot be a step itself.
  reads_step_output,        ///< An earlier step of the same flow may write the file that the verb reads.
  own_mcp_tool,             ///< The MCP server has a separate tool for the verb.
};

struct Verb {
  std::string_view name;
  Family family = Family::setup;
  int help_order = 0;  ///< The verb's position in its family in `--help`. With 0, the verb is listed without a summary.
  std::vector<Word> words;
  std::string_view summary;
  std::string_view details;
  std::vector<std::string_view> examples;  ///< Command lines without `tapsight`. A test checks each.
  Options options;                         ///< A verb with no handler passes them on to its sub-verbs.
  std::vector<Trait> traits;

  /// Consumes the arguments and returns the work to do. It runs in the caller's process, so that misuse is found
  /// without a device, and again in the daemon.
  Result<Work> (*plan)(Arguments&) = nullptr;

  /// Runs in the caller's process, with its files and its standard input. `Host::on_device` then runs the `plan`.
  Result<Reply> (*run_in_client)(Arguments&, Host&) = nullptr;

  std::vector<Verb> subverbs;

  bool has(Trait trait) const;
  bool has_handler() const { return plan != nullptr || run_in_client != nullptr; }

  /// The name and the positional parameters, such as `fill TARGET TEXT`.
  std::string synopsis() const;

  /// The options of the verb and of its sub-verbs. A name may occur more than once.
  Options all_options() const;
};

/// A constant of this type adds a verb to the program. The function is first called when a verb is looked up.
struct RegisterVerb {
  explicit RegisterVerb(Verb (*describe)(), const char* file = __builtin_FILE());
};

/// In the order of the help.
const std::vector<Verb>& all_verbs();

std::string_view family_name(Family family);

/// For an unknown name, the error suggests a similar verb.
Result<const Verb*> find_verb(std::string_view name);

/// The options that every verb takes.
const Options& common_options();

/// Finds the verb and its sub-verb, and checks the options against their declarations.
Result<> resolve(Arguments& arguments);

/// Checks a command's arguments and returns the work that they ask for.
Result<Work> plan_verb(Arguments arguments);

}  // namespace tapsight
