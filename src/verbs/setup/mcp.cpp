#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Reply> run_mcp(Arguments& arguments, Host& host) {
  TRY(arguments.refuse({"--device", "--json"}, "to the server; set TAPSIGHT_DEVICE, or give it in a call"));
  return host.serve(arguments);
}

const RegisterVerb mcp_verb([] {
  return Verb{
      .name = "mcp",
      .family = Family::setup,
      .summary = "Serve these commands to an MCP client, on standard input and output",
      .details = R"(In the client's settings: {"mcpServers": {"tapsight": {"command": "tapsight", "args": ["mcp"]}}})",
      .traits = {Trait::needs_shell},
      .run_in_client = run_mcp};
});

}  // namespace
}  // namespace tapsight
