#include "engine/conditions/in_force.hpp"

#include "base/text.hpp"
#include "engine/conditions/changes.hpp"

namespace tapsight {
namespace {

FlowStart read_in_force(Session& session) {
  FlowStart found;
  for (const Condition condition : changed_conditions(session).value_or(std::set<Condition>())) {
    const auto read = [&](Adjustable* device) { return device->read_condition(condition, "", session.cancel()); };
    found.conditions[condition_name(condition)] = adjustable(session).and_then(read).value_or(ConditionState{}).value;
  }
  if (auto* mocking = dynamic_cast<Mocking*>(&session.device())) {
    found.mocks = mocking->mocks(session.cancel());
  }
  return found;
}

std::string describe_in_force(const FlowStart& in_force) {
  std::vector<std::string> parts;
  parts.reserve(in_force.conditions.size());
  for (const auto& [name, value] : in_force.conditions) {
    parts.push_back(value.empty() ? name : name + "=" + escape(value));
  }
  for (const Json& mock : in_force.mocks) {
    parts.push_back("mock " + text_at(mock, "description"));
  }
  return join(parts, ", ");
}

}  // namespace

void report_in_force(Session& session) {
  if (std::string text = describe_in_force(read_in_force(session)); !text.empty()) {
    std::ranges::replace(text, '"', '\'');  // A notice is quoted as a whole.
    session.memory().journal.notify({"in force", std::move(text)});
  }
}

std::string remember_in_force(Session& session) {
  return describe_in_force(session.memory().flow_start = read_in_force(session));
}

Result<> restore_in_force(Session& session) {
  const FlowStart start = std::exchange(session.memory().flow_start, {});
  if (auto* mocking = dynamic_cast<Mocking*>(&session.device())) {
    mocking->restore_mocks(start.mocks, session.cancel());
  }
  if (read_in_force(session).conditions == start.conditions) {
    return {};
  }
  TRY(undo_conditions(session, Lasting::until_reset));
  std::vector<std::string> pairs;
  pairs.reserve(start.conditions.size());
  for (const auto& [name, value] : start.conditions) {
    pairs.push_back(fmt::format("{}={}", name, value));
  }
  if (!pairs.empty()) {
    TRY(change_conditions(session, TRY(parse_conditions(pairs)), Lasting::until_reset));
  }
  return {};
}

}  // namespace tapsight
