#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Where a command writes its file. That is `--output`, or a new numbered file if `--output` is a folder. The default
/// folder is the device's. `extensions` are those allowed, with their dots; the first is the default.
Result<Path> output_path(const Arguments& arguments, Host& host, std::string_view stem,
                         const std::vector<std::string>& extensions);

/// Refuses to write binary `what` to a standard output that is a terminal, or that carries a protocol such as MCP.
Result<> expect_pipe(const Host& host, std::string_view what, std::string hint);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// A `name: value` line and a JSON field for each pair.
Reply details_reply(const std::vector<std::pair<std::string, std::string>>& details);

/// Fails unless the bytes were written or the reader has closed the pipe.
Result<> write_output(std::string_view bytes);

}  // namespace tapsight
