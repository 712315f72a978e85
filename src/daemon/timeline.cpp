#include "daemon/timeline.hpp"

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_timeline_entries = 100;
constexpr size_t k_max_timeline_answer_length = 2000;

/// A command that has yielded runs again within this time, unless its caller has gone.
constexpr int64_t k_yield_timeout_ms = 5000;

int64_t epoch_ms() {
  return std::chrono::duration_cast<Millis>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

Timeline& Timeline::of_this_process() {
  static Timeline timeline;
  return timeline;
}

Json* Timeline::current() {
  const auto found = std::ranges::find_if(m_entries, [&](const Json& entry) { return entry["id"] == m_current_id; });
  return found == m_entries.end() ? nullptr : &*found;
}

void Timeline::begin(const std::string& caller, const std::string& line, bool is_rerun) {
  const std::scoped_lock lock(m_mutex);
  const auto earlier = std::find_if(m_entries.rbegin(), m_entries.rend(), [&](const Json& entry) {
    return is_rerun && entry["state"] == "waiting" && entry["caller"] == caller && entry["line"] == line;
  });
  if (earlier != m_entries.rend()) {
    m_current_id = (*earlier)["id"];
    (*earlier)["seen"] = epoch_ms();
    return;
  }
  m_current_id = ++m_last_id;
  m_entries.push_back(
      {{"id", m_current_id}, {"caller", caller}, {"line", line}, {"began", epoch_ms()}, {"state", "running"}});
  if (m_entries.size() > k_max_timeline_entries) {
    m_entries.pop_front();
  }
}

void Timeline::yield() {
  const std::scoped_lock lock(m_mutex);
  if (Json* entry = current()) {
    entry->update({{"state", "waiting"}, {"seen", epoch_ms()}});
  }
}

void Timeline::end(const Result<Reply>& outcome, const PastStep* step, const Secrets& secrets) {
  const std::scoped_lock lock(m_mutex);
  if (Json* entry = current()) {
    const std::string& answer = outcome ? outcome->text : outcome.error().message;
    entry->update({{"state", outcome ? "ok" : "failed"},
                   {"answer", cut(answer, k_max_timeline_answer_length)},
                   {"ms", epoch_ms() - entry->at("began").get<int64_t>()}});
    if (step != nullptr && outcome && !step->is_omitted()) {
      entry->update({{"line", step->line}, {"isStep", true}, {"opens", step->opens}});
    }
  }
  // An earlier entry may show a text that has only now become a secret.
  if (m_secrets_revision != secrets.revision()) {
    m_secrets_revision = secrets.revision();
    for (Json& entry : m_entries) {
      entry["line"] = secrets.redact(text_at(entry, "line"));
      entry["answer"] = secrets.redact(text_at(entry, "answer"));
    }
  }
}

Json Timeline::entries() const {
  const std::scoped_lock lock(m_mutex);
  std::vector<Json> entries(m_entries.begin(), m_entries.end());
  for (Json& entry : entries) {
    if (entry["state"] == "waiting" && epoch_ms() - entry["seen"].get<int64_t>() > k_yield_timeout_ms) {
      entry["state"] = "abandoned";
    }
    entry.erase("seen");
  }
  return entries;
}

}  // namespace tapsight
