#include "verbs/common/typing.hpp"

namespace tapsight {
namespace {

const RegisterVerb paste_verb([] {
  return Verb{.name = "paste",
              .family = Family::act,
              .words = {k_typed_word},
              .summary = "Paste text through the clipboard",
              .examples = {"paste 123456 --in Code"},
              .options = insertion_options(),
              .traits = {Trait::sends_input},
              .plan = [](Arguments& arguments) { return plan_insertion(arguments, true); },
              .run_in_client = run_with_text};
});

}  // namespace
}  // namespace tapsight
