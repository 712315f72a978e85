#pragma once

#include "base/os/files.hpp"

// What the HTML reports of `run` and `explore` share.

namespace tapsight {

/// An answer's lines, coloured by their marks.
std::string answer_html(const std::string& answer);

/// Empty if there is no picture.
std::string picture_html(const std::string& jpeg, std::string_view description, std::string_view caption = "");

/// A self-contained page. `title` and `details` are plain text, and `body` is HTML.
std::string report_page(const std::string& title, const std::string& details, const std::string& body);

/// `place` is the value of `--report`: a folder, or a file that ends in `.html`.
Result<> check_report_replaceable(const Path& place);

/// Returns the file's path.
Result<Path> write_report(const Path& place, const std::string& html);

}  // namespace tapsight
