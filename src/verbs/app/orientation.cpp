#include "verbs/common/acting.hpp"

namespace tapsight {
namespace {

Result<Work> plan_orientation(Arguments& arguments) {
  static const std::vector<std::string> names = {"portrait", "landscape-left", "portrait-upside-down",
                                                 "landscape-right", "landscape"};
  const auto rotatable = [](Session& session) {
    return ability<SystemServices>(session.device(), "be turned", "turn it by hand");
  };
  if (arguments.words.empty()) {
    return [rotatable](Session& session) -> Result<Reply> {
      SystemServices& device = *TRY(rotatable(session));
      const std::string& name = names[static_cast<size_t>(TRY(device.orientation()))];
      return Reply{name, {{"orientation", name}}};
    };
  }
  const size_t choice = TRY(arguments.require_choice("a NAME", names));
  const Orientation wanted =
      names[choice] == "landscape" ? Orientation::landscape_left : static_cast<Orientation>(choice);
  return action(arguments, [rotatable, wanted](Session& session) -> Result<Reply> {
    SystemServices& device = *TRY(rotatable(session));
    session.abandon_held_finger("the screen was turned");
    TRY(device.turn(wanted, session.cancel()));
    return Reply{"", {{"orientation", names[static_cast<size_t>(wanted)]}}};
  });
}

const RegisterVerb orientation_verb([] {
  return Verb{.name = "orientation",
              .family = Family::app,
              .words = {{"[NAME]"}},
              .summary = "Print the orientation, or turn to portrait or landscape",
              .details =
                  "Also landscape-left, landscape-right and portrait-upside-down. Refs stay, and points are always as "
                  "the user\nsees the screen.",
              .examples = {"orientation landscape"},
              .options = answer_options(),
              .traits = {Trait::recorded, Trait::read_only_without_words},
              .plan = plan_orientation};
});

}  // namespace
}  // namespace tapsight
