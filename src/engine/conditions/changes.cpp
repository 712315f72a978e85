#include "engine/conditions/changes.hpp"

#include "base/text.hpp"
#include "engine/conditions/undo_file.hpp"

namespace tapsight {
namespace {

constexpr int k_conditions_version = 1;
constexpr const char* k_conditions_undo = "conditions";

struct Undo {
  std::string condition;
  std::string app;
  Json undo;           ///< What the device needs to restore the old value.
  bool brief = false;  ///< The change has `Lifetime::temporary`.

  Condition as_condition() const {
    return static_cast<Condition>(std::ranges::find(k_condition_names, condition) - k_condition_names.begin());
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Undo, condition, app, undo, brief)

/// Reads the changes that have yet to be undone, oldest first.
Result<std::vector<Undo>> load_undos(Session& session) {
  std::vector<Undo> undos;
  const std::optional<Path> file = find_undo_file(session, k_conditions_undo);
  if (!file) {
    return undos;
  }
  const Json saved = parse_json(TRY(read_file(*file, size_t{1} << 20U)));
  const auto is_known = [](const Undo& one) { return std::ranges::count(k_condition_names, one.condition) > 0; };
  if (member(saved, "version") != k_conditions_version || !read_member(saved, "changes", undos) ||
      !std::ranges::all_of(undos, is_known)) {
    return fail(Code::bad_input, display_path(*file) + " is damaged, or from a newer tapsight",
                "put the device's settings back by hand, and delete that file");
  }
  return undos;
}

Result<> save_undos(Session& session, const std::vector<Undo>& undos) {
  if (undos.empty()) {
    remove_undo_file(session, k_conditions_undo);
    return {};
  }
  return write_undo_file(session, k_conditions_undo, {{"version", k_conditions_version}, {"changes", undos}});
}

/// Undoes the changes from index `first` on, newest first. Continues after a failure, and returns the first error.
Result<std::vector<Condition>> undo_from(Session& session, std::vector<Undo> undos, size_t first) {
  std::vector<Condition> undone;
  Result<> outcome;
  for (size_t i = undos.size(); i-- > first;) {
    StateControl& device = *TRY(adjustable(session));
    const Result<> restored = device.restore_condition(undos[i].as_condition(), undos[i].undo);
    // If the device refused the change, the undo fails too, but there is nothing to undo.
    const auto is_unchanged = [&](const ConditionState& now) { return now.undo == undos[i].undo; };
    if (restored ||
        device.read_condition(undos[i].as_condition(), "", session.cancel()).map(is_unchanged).value_or(false)) {
      undone.insert(undone.begin(), undos[i].as_condition());
      undos.erase(undos.begin() + static_cast<ptrdiff_t>(i));
    } else if (outcome) {
      outcome = fail(restored.error().code,
                     fmt::format("{} could not be put back: {}", undos[i].condition, restored.error().message),
                     "try again: tapsight conditions --reset");
    }
  }
  TRY(save_undos(session, undos));
  return outcome.map([&] { return undone; });
}

Result<std::map<Condition, ConditionState>> apply_changes(Session& session, const Conditions& wanted,
                                                          const std::map<Condition, ConditionState>& before) {
  StateControl& device = *TRY(adjustable(session));
  std::map<Condition, ConditionState> states;
  for (const auto& [condition, value] : wanted) {
    TRY(device.set_condition(condition, value, session.cancel()));
    const ConditionState& now = states[condition] = TRY(device.read_condition(condition, "", session.cancel()));
    // A device may round a value, or know it by another name.
    const bool must_be_exact = condition == Condition::appearance || condition == Condition::network ||
                               condition == Condition::animations || condition == Condition::locale;
    const bool is_too_different =
        condition == Condition::font_scale &&
        std::abs(parse_number(now.value).value_or(0) - parse_number(value).value_or(0)) > 0.25;
    const bool is_unchanged = condition == Condition::size && now.value == before.at(condition).value;
    if (now.value != value && (must_be_exact || is_too_different || is_unchanged)) {
      return fail(Code::unsupported,
                  fmt::format("the device did not take {}={}: it reads {}", condition_name(condition), value,
                              escape(now.value)),
                  "change it in the device's own settings");
    }
  }
  return states;
}

}  // namespace

Result<StateControl*> adjustable(Session& session) {
  return ability<StateControl>(session.device(), "change its conditions",
                               "set them in its own settings, or in the session's capabilities");
}

Result<std::map<Condition, ConditionState>> change_conditions(Session& session, const Conditions& wanted,
                                                              Lifetime lifetime) {
  std::vector<Undo> undos = TRY(load_undos(session));
  const size_t earlier_count = undos.size();
  std::map<Condition, ConditionState> before;
  for (const auto& [condition, value] : wanted) {
    const ConditionState& state = before[condition] =
        TRY(TRY(adjustable(session))->read_condition(condition, value, session.cancel()));
    undos.push_back({condition_name(condition), state.app, state.undo, true});
  }
  TRY(save_undos(session, undos));
  session.abandon_held_finger("the device's conditions were changed");
  Result<std::map<Condition, ConditionState>> states = apply_changes(session, wanted, before);
  if (!states) {
    TRY(undo_from(session, std::move(undos), earlier_count));
    states.error().message += "; nothing was changed";
    states.error().sent = Sent::no;
    return states;
  }
  session.note_change();
  if (lifetime == Lifetime::until_reset) {  // Keep the first change of each condition, which has the original value.
    std::vector<Undo> originals;
    for (Undo& one : undos) {
      const auto is_same = [&](const Undo& other) { return other.condition == one.condition && other.app == one.app; };
      one.brief = false;
      if (std::ranges::none_of(originals, is_same)) {
        originals.push_back(one);
      }
    }
    TRY(save_undos(session, originals));
  }
  return states;
}

Result<std::vector<Condition>> undo_conditions(Session& session, Lifetime lifetime) {
  const std::vector<Undo> undos = TRY(load_undos(session));
  const auto first = lifetime == Lifetime::temporary ? std::ranges::find(undos, true, &Undo::brief) : undos.begin();
  if (first == undos.end()) {
    return std::vector<Condition>();
  }
  session.note_change();
  return undo_from(session, undos, static_cast<size_t>(first - undos.begin()));
}

void undo_interrupted_changes(Session& session) {
  const Result<std::vector<Condition>> undone = undo_conditions(session, Lifetime::temporary);
  std::vector<std::string> names;
  std::ranges::transform(undone.value_or(std::vector<Condition>()), std::back_inserter(names), condition_name);
  if (!undone) {
    session.memory().journal.notify({Notice::Kind::device, undone.error().message + "; " + undone.error().hint});
  } else if (!names.empty()) {
    session.memory().journal.notify(
        {Notice::Kind::device, "put back what an interrupted command had changed: " + join(names, ", ")});
  }
}

Result<std::set<Condition>> changed_conditions(Session& session) {
  std::set<Condition> changed;
  for (const Undo& one : TRY(load_undos(session))) {
    changed.insert(one.as_condition());
  }
  return changed;
}

}  // namespace tapsight
