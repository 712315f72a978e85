#pragma once

#include <map>

#include "verbs/spec/verb.hpp"

namespace tapsight {

inline constexpr const char* k_procedure_output = "output";

struct RegisteredProcedure {
  Verb verb;  ///< Only a name and traits. The daemon treats a procedure as it would a verb with those traits.
  std::function<Result<Json>(Session&, const Json&)> run;
};

inline std::map<std::string, RegisteredProcedure>& registered_procedures() {
  static std::map<std::string, RegisteredProcedure> procedures;
  return procedures;
}

/// Work on a device that flows or the viewer need, and that has no command line. A constant of this type registers
/// the function, and `DeviceClient::call` runs it in the daemon. `Input` and `Output` must convert to and from JSON.
template <typename Input, typename Output>
class Procedure {
 public:
  Procedure(const char* name, Result<Output> (*run)(Session&, const Input&), const std::vector<Trait>& traits = {})
      : m_name(name) {
    registered_procedures()[name] = {{.name = name, .traits = traits},
                                     [run](Session& session, const Json& input) -> Result<Json> {
                                       return Json(TRY(run(session, input.get<Input>())));
                                     }};
  }

  const char* name() const { return m_name; }

 private:
  const char* m_name;
};

/// The input or the output of a procedure that has none.
using Nothing = std::nullptr_t;

/// A procedure's result is in `output`. The inherited `text` and `data` carry the notices.
template <typename Output>
struct ProcedureReply : Reply {
  Output output;
};

}  // namespace tapsight
