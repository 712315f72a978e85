#include "verbs/common/typing.hpp"

namespace tapsight {
namespace {

const RegisterVerb type_verb([] {
  return Verb{.name = "type",
              .family = Family::act,
              .help_order = 3,
              .words = {k_typed_word},
              .summary = "Add text at the focus",
              .details =
                  "Any Unicode works. The field is read back, and text that it lost is an error. Put -- before text "
                  "that\nstarts with a dash.",
              .examples = {"type 'running shoes' --enter"},
              .options = joined(
                  {{{"--blind", "", "Type although no field has the focus, and read nothing back"}, slowly_option()},
                   insertion_options()}),
              .traits = {Trait::sends_input},
              .plan = [](Arguments& arguments) { return plan_insertion(arguments, false); },
              .run_in_client = run_with_text};
});

}  // namespace
}  // namespace tapsight
