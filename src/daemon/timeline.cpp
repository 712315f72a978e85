#include "daemon/timeline.hpp"

#include "base/text.hpp"
#include "flows/flow_text.hpp"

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

std::string timeline_line(const Arguments& arguments, const Secrets& secrets) {
  const auto format_word = [&](const std::string& word, Type type) {
    const bool is_url_with_login = word.find("://") != std::string::npos && word.find('@') != std::string::npos;
    return " " + (type == Type::secret || is_url_with_login ? std::string(k_ellipsis)
                                                            : flow_word(cut(secrets.redact(word), 200)));
  };
  std::string line = arguments.command;
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    line += format_word(arguments.words[i], arguments.type_of_word(i));
  }
  for (const auto& [name, values] : arguments.options) {
    if (name != "--device" && name != "--json") {
      line += " " + name + (values.empty() ? "" : format_word(values[0], arguments.type_of(name)));
    }
  }
  return line;
}

std::string timeline_answer(const Error& error) {
  return error.hint.empty() ? error.message : error.message + "\nhint: " + error.hint;
}

Timeline& Timeline::of_this_process() {
  static Timeline timeline;
  return timeline;
}

Json* Timeline::current() {
  const auto found = std::ranges::find_if(m_entries, [&](const Json& entry) { return entry["id"] == m_current_id; });
  return found == m_entries.end() ? nullptr : &*found;
}

void Timeline::add(Json entry) {
  entry["id"] = ++m_last_id;
  m_entries.push_back(std::move(entry));
  if (m_entries.size() > k_max_timeline_entries) {
    m_entries.pop_front();
  }
}

void Timeline::note_refused(const Json& command) {
  const std::scoped_lock lock(m_mutex);
  if (m_refused.size() == k_max_timeline_entries) {
    m_refused.erase(m_refused.begin());
  }
  m_refused.push_back(command);
  m_refused.back()["began"] = epoch_ms();
}

void Timeline::list_refused(const Secrets& secrets) {
  const std::scoped_lock lock(m_mutex);
  for (const Json& command : std::exchange(m_refused, {})) {
    add({{"caller", text_at(command, "caller")},
         {"line", secrets.redact(text_at(command, "line"))},
         {"answer", cut(secrets.redact(text_at(command, "answer")), k_max_timeline_answer_length)},
         {"began", member(command, "began")},
         {"state", "failed"},
         {"ms", 0}});
  }
}

void Timeline::begin(const std::string& caller, const std::string& line, bool is_rerun, bool is_internal) {
  const std::scoped_lock lock(m_mutex);
  const auto earlier = std::find_if(m_entries.rbegin(), m_entries.rend(), [&](const Json& entry) {
    return is_rerun && entry["state"] == "waiting" && entry["caller"] == caller && entry["line"] == line;
  });
  if (earlier != m_entries.rend()) {
    m_current_id = (*earlier)["id"];
    (*earlier)["seen"] = epoch_ms();
    return;
  }
  add({{"caller", caller}, {"line", line}, {"began", epoch_ms()}, {"state", "running"}, {"isInternal", is_internal}});
  m_current_id = m_last_id;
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
    const std::string answer = outcome ? outcome->text : timeline_answer(outcome.error());
    entry->update({{"state", outcome ? "ok" : "failed"},
                   {"answer", cut(answer, k_max_timeline_answer_length)},
                   {"ms", epoch_ms() - entry->at("began").get<int64_t>()}});
    if (step != nullptr && outcome && !step->is_omitted()) {
      entry->update({{"line", step->line}, {"isStep", true}, {"opens", step->opens}});
    }
  }
  std::erase_if(m_entries,
                [&](const Json& entry) { return entry["id"] == m_current_id && flag_at(entry, "isInternal"); });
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
