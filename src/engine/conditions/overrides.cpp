#include "engine/conditions/overrides.hpp"

#include "base/text.hpp"
#include "engine/conditions/changes.hpp"

namespace tapsight {
namespace {

Overrides read_overrides(Session& session) {
  Overrides found;
  for (const Condition condition : changed_conditions(session).value_or(std::set<Condition>())) {
    const auto read = [&](StateControl* device) { return device->read_condition(condition, "", session.cancel()); };
    found.conditions[condition_name(condition)] = adjustable(session).and_then(read).value_or(ConditionState{}).value;
  }
  if (auto* network = dynamic_cast<MockControl*>(&session.device())) {
    found.mocks = network->mocks(session.cancel());
  }
  return found;
}

std::string describe_overrides(const Overrides& overrides) {
  std::vector<std::string> parts;
  parts.reserve(overrides.conditions.size());
  for (const auto& [name, value] : overrides.conditions) {
    parts.push_back(value.empty() ? name : name + "=" + escape(value));
  }
  for (const Json& mock : overrides.mocks) {
    parts.push_back("mock " + text_at(mock, "description"));
  }
  return join(parts, ", ");
}

}  // namespace

void notify_overrides(Session& session) {
  if (std::string text = describe_overrides(read_overrides(session)); !text.empty()) {
    std::ranges::replace(text, '"', '\'');  // A notice is quoted as a whole.
    session.memory().journal.notify({Notice::Kind::in_force, std::move(text)});
  }
}

std::string save_overrides(Session& session) {
  session.memory().flow_start = read_overrides(session);
  return describe_overrides(session.memory().flow_start);
}

Result<> restore_overrides(Session& session) {
  const Overrides start = std::exchange(session.memory().flow_start, {});
  if (auto* network = dynamic_cast<MockControl*>(&session.device())) {
    network->restore_mocks(start.mocks, session.cancel());
  }
  if (read_overrides(session).conditions == start.conditions) {
    return {};
  }
  TRY(undo_conditions(session, Lifetime::until_reset));
  std::vector<std::string> pairs;
  pairs.reserve(start.conditions.size());
  for (const auto& [name, value] : start.conditions) {
    pairs.push_back(fmt::format("{}={}", name, value));
  }
  if (!pairs.empty()) {
    TRY(change_conditions(session, TRY(parse_conditions(pairs)), Lifetime::until_reset));
  }
  return {};
}

}  // namespace tapsight
