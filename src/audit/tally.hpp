#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "audit/steps.hpp"
#include "picture/tokens.hpp"

namespace tapsight {

struct AuditTotals {
  int64_t files = 0;
  int64_t skipped_files = 0;
  int64_t lines = 0;
  int64_t unreadable_lines = 0;
  int64_t known_lines = 0;  ///< Lines in Claude Code's or Codex's format.
  int64_t images = 0;
  int64_t unsized_images = 0;
  int64_t image_tokens = 0;          ///< Each image counted once.
  int64_t context_tokens = 0;        ///< Summed over all the model's replies.
  int64_t context_image_tokens = 0;  ///< The part of `context_tokens` that is images.
  int64_t largest_context = 0;
  int64_t largest_context_images = 0;
  int64_t bare_sleeps = 0;  ///< Calls that did nothing but sleep.
  double bare_sleep_seconds = 0;
  double sleep_seconds = 0;  ///< Includes sleeps inside longer commands.
  int64_t swipes = 0;
  int64_t screenshots_after_swipe = 0;
};

/// One model's context: a transcript's main thread, or a subagent's.
struct Conversation {
  ImagePricing pricing = k_claude_pricing;
  int64_t image_tokens = 0;
  bool just_swiped = false;
};

/// Adds up the events in transcripts. A resumed session repeats earlier lines, so each event has an id, and counts
/// once. An empty id always counts.
class Tally {
 public:
  AuditTotals totals;

  void add_image(Conversation& conversation, const std::string& id, std::string_view base64,
                 const ImagePricing& pricing);

  /// A reply may be spread over several lines with the same id. Only its largest token count is added.
  void add_reply(const Conversation& conversation, const std::string& id, int64_t context_tokens);

  /// Times are in seconds, where the transcript has them.
  void add_call(Conversation& conversation, const std::string& id, const std::vector<Step>& steps,
                std::optional<double> time);
  void add_result(const std::string& id, std::optional<double> time);

  void count_pending_sleeps();

 private:
  struct Sleep {
    double seconds = 0;
    bool bare = false;  ///< The call did nothing but sleep.
    std::optional<double> started_at;
  };

  bool is_new(const std::string& id);

  std::unordered_set<uint64_t> m_seen_ids;
  std::unordered_map<uint64_t, int32_t> m_reply_tokens;
  std::unordered_map<std::string, Sleep> m_pending_sleeps;
};

}  // namespace tapsight
