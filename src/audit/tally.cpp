#include "audit/tally.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

/// To bound memory, all ids are forgotten once there are this many. A later repeat of one then counts again.
constexpr size_t k_max_ids = 500'000;

}  // namespace

bool Tally::is_new(const std::string& id) {
  if (m_seen_ids.size() >= k_max_ids) {
    m_seen_ids.clear();
  }
  return id.empty() || m_seen_ids.insert(hash_text(id)).second;
}

void Tally::add_image(Conversation& conversation, const std::string& id, std::string_view base64,
                      const ImagePricing& pricing) {
  const std::optional<Size> size = size_of(from_base64(base64));
  const int tokens = size ? image_tokens(*size, pricing) : 0;
  conversation.image_tokens += tokens;
  if (is_new(id)) {
    ++totals.images;
    totals.unsized_images += size ? 0 : 1;
    totals.image_tokens += tokens;
  }
}

void Tally::add_reply(const Conversation& conversation, const std::string& id, int64_t context_tokens) {
  if (m_reply_tokens.size() >= k_max_ids) {
    m_reply_tokens.clear();
  }
  int32_t counted_without_id = 0;
  int32_t& counted = id.empty() ? counted_without_id : m_reply_tokens[hash_text(id)];
  if (context_tokens <= counted) {
    return;
  }
  const int64_t images = std::min(conversation.image_tokens, context_tokens);
  totals.context_tokens += context_tokens - counted;
  totals.context_image_tokens += images - std::min<int64_t>(conversation.image_tokens, counted);
  counted = static_cast<int32_t>(context_tokens);
  if (context_tokens > totals.largest_context) {
    totals.largest_context = context_tokens;
    totals.largest_context_images = images;
  }
}

void Tally::add_call(Conversation& conversation, const std::string& id, const std::vector<Step>& steps,
                     std::optional<double> time) {
  using Kind = Step::Kind;
  const bool is_relevant = std::ranges::any_of(steps, [](const Step& step) { return step.kind != Kind::other; });
  const bool is_counted = is_relevant && is_new(id);
  Sleep sleep{.bare = true, .started_at = time};
  for (const Step& step : steps) {
    totals.swipes += is_counted && step.kind == Kind::swipe ? 1 : 0;
    totals.screenshots_after_swipe += is_counted && step.kind == Kind::screenshot && conversation.just_swiped ? 1 : 0;
    conversation.just_swiped = step.kind == Kind::swipe;
    sleep.seconds += step.seconds;
    sleep.bare = sleep.bare && step.kind == Kind::sleep;
  }
  if (is_counted && sleep.seconds > 0) {
    add_result(id, std::nullopt);
    m_pending_sleeps[id] = sleep;
  }
  if (m_pending_sleeps.size() > 1000) {  // These calls will never get a result.
    count_pending_sleeps();
  }
}

void Tally::add_result(const std::string& id, std::optional<double> time) {
  if (const auto pending = m_pending_sleeps.extract(id)) {
    const Sleep& sleep = pending.mapped();
    // A sleep that was interrupted took less than it asked for.
    const double elapsed =
        time && sleep.started_at ? std::clamp(*time - *sleep.started_at, 0.0, sleep.seconds) : sleep.seconds;
    totals.sleep_seconds += elapsed;
    totals.bare_sleep_seconds += sleep.bare ? elapsed : 0;
    totals.bare_sleeps += sleep.bare ? 1 : 0;
  }
}

void Tally::count_pending_sleeps() {
  while (!m_pending_sleeps.empty()) {
    add_result(std::string(m_pending_sleeps.begin()->first), std::nullopt);
  }
}

}  // namespace tapsight
