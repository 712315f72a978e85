#include "audit/transcript.hpp"

#include <re2/re2.h>

#include <array>

#include "base/time.hpp"

namespace tapsight {
namespace {

/// Parsed JSON takes several times the memory of its text.
constexpr int k_max_json_values = 200'000;
constexpr int k_max_json_depth = 100;
constexpr size_t k_max_transcript_line = size_t{8} << 20U;

/// Enough for a JPEG whose size comes after its EXIF data and a colour profile.
constexpr size_t k_max_base64_run = size_t{192} << 10U;

bool is_base64(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '/' && c <= '9') || c == '+';
}

/// Streams a file, or standard input for "-", a line at a time, in bounded memory. Long runs of base64 are cut short,
/// since an image's size is in its header. A line that is still too long is cut one byte past the limit.
Result<> each_transcript_line(const Path& path, const std::function<void(std::string_view)>& visit) {
  std::string line;
  size_t base64_run = 0;
  bool is_first_chunk = true;
  TRY(each_chunk(path, [&](std::string_view chunk) -> Result<> {
    if (is_first_chunk && (chunk.starts_with("\xFF\xFE") || chunk.starts_with("\xFE\xFF"))) {
      return fail(Code::bad_input, fmt::format("{} is UTF-16, and transcripts are UTF-8", display_path(path)),
                  "copy the original file, or save it as UTF-8");
    }
    is_first_chunk = false;
    for (const char c : chunk) {
      base64_run = is_base64(c) ? base64_run + 1 : 0;
      if (c == '\n') {
        visit(line);
        line.clear();
      } else if (base64_run <= k_max_base64_run && line.size() <= k_max_transcript_line) {
        line += c;
      }
    }
    return {};
  }));
  visit(line);
  return {};
}

std::optional<double> time_of(const Json& line) {
  static const RE2 timestamp(R"((\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):([\d.]+).*)");
  int year = 0;
  int month = 0;
  int day = 0;
  double hour = 0;
  double minute = 0;
  double second = 0;
  if (!RE2::FullMatch(text_at(line, "timestamp"), timestamp, &year, &month, &day, &hour, &minute, &second)) {
    return std::nullopt;
  }
  const auto days = std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count();
  return ((static_cast<double>(days) * 24 + hour) * 60 + minute) * 60 + second;
}

ImagePricing claude_pricing(const std::string& model) {
  static const RE2 opus(R"(opus-(\d+)(?:[-.](\d\d?)\b)?)");
  int major = 0;
  std::string minor;
  const bool large = RE2::PartialMatch(model, opus, &major, &minor) && major < 100 &&
                     std::pair(major, std::stoi("0" + minor)) >= std::pair(4, 7);
  return large ? k_claude_large_pricing : k_claude_pricing;
}

int64_t count_at(const Json& object, const char* key) {
  return std::clamp(rounded(number_at(object, key)), 0, 100'000'000);
}

/// Skips Claude's duplicate of each tool result, and any values past the depth and count limits.
Json parse_line(std::string_view text) {
  std::array<int, 2> values{};  // Shallow and deep values each have their own limit.
  const auto keep = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth < k_max_json_depth && (depth == 0 || ++values[depth <= 3 ? 0 : 1] < k_max_json_values) &&
           !(depth == 1 && event == Json::parse_event_t::key && parsed == "toolUseResult");
  };
  return Json::parse(text, keep, false);
}

class TranscriptReader {
 public:
  explicit TranscriptReader(Tally& tally) : m_tally(tally) {}

  void read(std::string_view text) {
    if (text.find_first_not_of(" \t\r") == std::string_view::npos) {
      return;
    }
    ++m_tally.totals.lines;
    const Json line = text.size() <= k_max_transcript_line ? parse_line(text) : Json();
    m_tally.totals.unreadable_lines += line.is_object() ? 0 : 1;
    const bool has_content = line.contains("payload") || line.contains("message") || line.contains("sessionId");
    m_tally.totals.known_lines += line.contains("type") && has_content ? 1 : 0;
    if (line.contains("payload")) {
      read_codex(line);
    } else {
      read_claude(line);
    }
  }

 private:
  void read_claude(const Json& line) {
    Conversation& conversation = flag_at(line, "isSidechain") ? m_subagent : m_main;
    const Json& message = member(line, "message");
    if (text_at(line, "subtype") == "compact_boundary" || flag_at(line, "isCompactSummary")) {
      conversation.image_tokens = 0;
    }
    if (const Json& usage = member(message, "usage"); usage.is_object()) {
      conversation.pricing =
          text_at(message, "model").starts_with('<') ? conversation.pricing : claude_pricing(text_at(message, "model"));
      m_tally.add_reply(conversation, text_at(message, "id"),
                        count_at(usage, "input_tokens") + count_at(usage, "cache_creation_input_tokens") +
                            count_at(usage, "cache_read_input_tokens"));
    }
    add_claude_images(conversation, text_at(line, "uuid"), member(message, "content"));
    for (const Json& item : member(message, "content")) {
      if (member(item, "type") == "tool_use") {
        m_tally.add_call(conversation, text_at(item, "id"), steps_of_call(text_at(item, "name"), member(item, "input")),
                         time_of(line));
      } else if (member(item, "type") == "tool_result") {
        m_tally.add_result(text_at(item, "tool_use_id"), time_of(line));
        add_claude_images(conversation, text_at(item, "tool_use_id"), member(item, "content"));
      }
    }
  }

  static std::string image_id(const std::string& id, int index) {
    return id.empty() ? "" : fmt::format("{} image {}", id, index);
  }

  void add_claude_images(Conversation& conversation, const std::string& id, const Json& content) {
    int index = 0;
    for (const Json& item : content) {
      if (member(item, "type") == "image") {
        m_tally.add_image(conversation, image_id(id, index++), text_at(member(item, "source"), "data"),
                          conversation.pricing);
      }
    }
  }

  void read_codex(const Json& line) {
    const Json& payload = member(line, "payload");
    const std::string type = text_at(payload, "type");
    const std::string id = text_at(payload, "call_id");
    if (member(line, "type") == "compacted") {
      m_main.image_tokens = 0;
    } else if (type == "token_count") {
      // The count is cumulative, and is often repeated.
      const Json& info = member(payload, "info");
      const double total = number_at(member(info, "total_token_usage"), "input_tokens", m_codex_total);
      const int64_t tokens = info.contains("last_token_usage") ? count_at(info["last_token_usage"], "input_tokens")
                                                               : rounded(total - m_codex_total);
      if (m_codex_total != total) {
        m_codex_total = total;
        m_tally.add_reply(m_main, "", tokens);
      }
    } else if (member(line, "type") != "response_item") {
      return;
    } else if (type == "function_call" || type == "custom_tool_call" || type == "local_shell_call") {
      const char* key = type == "local_shell_call" ? "action" : "input";
      const Json input = type == "function_call" ? parse_line(text_at(payload, "arguments")) : member(payload, key);
      m_tally.add_call(m_main, id, steps_of_call(text_at(payload, "name"), input), time_of(line));
    } else {
      m_tally.add_result(id, time_of(line));
      int index = 0;
      for (const Json& item : member(payload, type == "message" ? "content" : "output")) {
        if (const std::string address = text_at(item, "image_url"); member(item, "type") == "input_image") {
          m_tally.add_image(m_main, image_id(id, index++), std::string_view(address).substr(address.find(',') + 1),
                            member(item, "detail") == "original" ? k_openai_original_pricing : k_openai_pricing);
        }
      }
    }
  }

  Tally& m_tally;
  Conversation m_main;
  Conversation m_subagent;
  double m_codex_total = 0;
};

}  // namespace

Result<> read_transcript(const Path& path, Tally& tally) {
  TranscriptReader reader(tally);
  TRY(each_transcript_line(path, [&](std::string_view line) { reader.read(line); }));
  tally.count_pending_sleeps();
  ++tally.totals.files;
  return {};
}

}  // namespace tapsight
