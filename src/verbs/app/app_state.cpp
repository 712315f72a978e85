#include "base/text.hpp"
#include "engine/session.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

Result<Work> plan_app_state(Arguments& arguments) {
  return [app_id = arguments.take_word(), reset = arguments.has("--reset")](Session& session) -> Result<Reply> {
    SystemServices& services = *TRY(ability<SystemServices>(session.device(), "say which app runs", "tapsight ui"));
    if (reset) {
      session.collect_reports();
      std::erase_if(session.memory().journal.notices,
                    [](const Notice& notice) { return notice.kind == Notice::Kind::crash; });
      services.forget_crash();
    }
    if (app_id) {
      const std::string state = TRY(services.is_running(*app_id, session.cancel())) ? "running" : "not_running";
      return Reply{state + " " + quote(cut(*app_id, 200)),
                   {{"app", *app_id}, {"state", state}, {"query", {{"bundleId", *app_id}, {"state", state}}}}};
    }
    const RunningApp app = TRY(services.foreground_app(session.cancel()));
    Reply reply{app.state + " " + quote(cut(app.id, 200)), {{"app", app.id}, {"state", app.state}}};
    if (!app.in_front.empty()) {
      reply.text += "\nin front is " + quote(app.in_front);
      reply.data["inFront"] = app.in_front;
    }
    auto* apps = dynamic_cast<Apps*>(&session.device());
    if (const std::string activity = apps == nullptr ? "" : apps->front_activity(session.cancel()); !activity.empty()) {
      reply.data["activity"] = activity;
    }
    return reply;
  };
}

const RegisterVerb app_state_verb([] {
  return Verb{.name = "app-state",
              .family = Family::app,
              .words = {{"[APP]"}},
              .summary = "Say whether the app is running, loading, not responding or crashed",
              .details = "With an APP, in front or not, it prints running or not_running.",
              .options = {{"--reset", "", "Forget a crash, and report on the app that is in front now"}},
              .traits = {Trait::ignores_crash},
              .plan = plan_app_state};
});

}  // namespace
}  // namespace tapsight
