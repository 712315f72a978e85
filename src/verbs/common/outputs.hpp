#pragma once

#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Where a command writes its file: `--output`, or a new name in that folder if it is one, or else a new name among the
/// device's recent files. `extensions` are those allowed, with their dots; the first is the default.
Result<Path> output_path(const Arguments& arguments, Host& host, std::string_view stem,
                         const std::vector<std::string>& extensions);

/// Refuses to write binary `what` to a standard output that is a terminal, or that serves something else.
Result<> expect_pipe(const Host& host, std::string_view what, std::string hint);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// One line for each named fact.
Reply details_reply(const std::vector<std::pair<std::string, std::string>>& details);

/// Fails unless the bytes were written or the reader has closed the pipe.
Result<> write_output(std::string_view bytes);

}  // namespace tapsight
