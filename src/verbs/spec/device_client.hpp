#pragma once

#include "verbs/spec/procedure.hpp"

namespace tapsight {

/// How flows, the MCP server and the viewer run commands. The commands run in this process and reach the daemon over
/// its socket. Any thread may use a client. A cancel closes the connection, which makes the daemon stop the command.
class DeviceClient {
 public:
  /// With an empty `device`, each command picks its own. `cancel` must outlive the client.
  DeviceClient(Host& host, std::string device, const Cancel& cancel, const std::string& caller = "")
      : m_host(host.client_host(cancel, caller)), m_device(std::move(device)) {}

  /// For a command line that a user wrote: a step of a flow, or the words of an MCP call.
  Result<Arguments> parse(std::vector<std::string> words) const;

  Result<Reply> run(Arguments command) const;

  template <typename Input, typename Output>
  Result<ProcedureReply<Output>> call(const Procedure<Input, Output>& procedure,
                                      const std::type_identity_t<Input>& input = {}) const {
    Output output{};
    Reply reply = TRY(execute([&]() -> Result<Reply> {
      Reply answer = TRY(m_host->call_procedure(TRY(chosen_device()), {procedure.name(), input}));
      answer.data.at(k_procedure_output).get_to(output);
      return answer;
    }));
    return ProcedureReply<Output>{std::move(reply), std::move(output)};
  }

  Result<std::string> device() const;
  const Cancel& cancel() const { return m_host->cancel(); }

 private:
  Result<Reply> execute(const std::function<Result<Reply>()>& work) const;
  Result<std::string> chosen_device() const;

  std::unique_ptr<Host> m_host;
  std::string m_device;
};

}  // namespace tapsight
