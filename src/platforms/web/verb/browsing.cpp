#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/proof/dialog_guards.hpp"
#include "platforms/registry.hpp"
#include "platforms/web/verb/parts.hpp"

namespace tapsight {
namespace {

/// An action that navigates to another page.
Result<Work> navigation_action(const Arguments& arguments, std::function<Result<>(const PageTools&)> change) {
  return action(arguments, [change = std::move(change)](Session& session) -> Result<Reply> {
    const PageTools page = TRY(page_tools(session));
    session.abandon_held_finger("another page was opened");
    TRY(session.send([&] { return change(page); }));
    return Reply{};
  });
}

Result<Work> plan_goto(Arguments& arguments) {
  return navigation_action(
      arguments, [url = TRY(arguments.require_word("a URL"))](const PageTools& page) { return page.navigate(url); });
}

/// Falls back to `open` for a browser that is not running, or that has no DevTools.
Result<Reply> run_goto(Arguments& arguments, Host& host) {
  TRY(plan_verb(arguments));
  const std::string device = TRY(host.chosen_device(arguments));
  if (is_remote(device) || (is_built_in(device) && !is_in_use(device, TRY(host.device_folder(device))))) {
    return host.run_parsed({"open", arguments.words, arguments.options});
  }
  return host.on_device(arguments);
}

template <int Steps>
Result<Work> plan_history_step(Arguments& arguments) {
  return navigation_action(arguments, [](const PageTools& page) { return page.step_history(Steps); });
}

Json tab_json(const TabInfo& tab) {
  return {{"title", url_without_credentials(tab.title)},
          {"url", url_without_credentials(tab.url)},
          {"current", tab.in_front}};
}

template <bool PrintsTitle>
Result<Work> plan_title_or_url(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    const std::vector<TabInfo> tabs = TRY(TRY(page_tools(session)).list_tabs());
    const auto front = std::ranges::find(tabs, true, &TabInfo::in_front);
    const Json data = tab_json(front == tabs.end() ? TabInfo() : *front);
    return Reply{escape(cut(text_at(data, PrintsTitle ? "title" : "url"), 2000)), data};
  };
}

Result<Reply> tabs_reply(Session& session) {
  Reply reply{.data = {{"tabs", Json::array()}}};
  std::vector<std::string> lines;
  for (const TabInfo& tab : TRY(TRY(page_tools(session)).list_tabs())) {
    Json& listed = reply.data["tabs"];
    listed.push_back(tab_json(tab));
    lines.push_back(fmt::format("{} {} {}{}", listed.size() - 1, quote(cut(text_at(listed.back(), "title"), 60)),
                                quote(cut(text_at(listed.back(), "url"), 200)), tab.in_front ? " current" : ""));
  }
  reply.text = join(lines, "\n");
  return reply;
}

Result<> change_tab(const PageTools& page, bool close, std::optional<double> index) {
  const std::vector<TabInfo> tabs = TRY(page.list_tabs());
  if (index && *index >= static_cast<double>(tabs.size())) {
    return fail(Code::not_found, fmt::format("there is no tab {}", *index), "tapsight web tabs");
  }
  const auto tab = index ? tabs.begin() + rounded(*index) : std::ranges::find(tabs, true, &TabInfo::in_front);
  if (close && (tabs.size() == 1 || tab == tabs.end())) {
    return fail(Code::not_found, "the last tab cannot be closed", "tapsight web goto URL");
  }
  return close ? page.close_tab(*tab) : page.show_tab(*tab);
}

Result<Work> plan_tab_list(Arguments& /*arguments*/) {
  return tabs_reply;
}

Result<Work> plan_new_tab(Arguments& arguments) {
  return navigation_action(arguments, [url = arguments.take_word().value_or("")](const PageTools& page) {
    return page.list_tabs().and_then([&](const auto&) { return page.open_tab(url); });
  });
}

template <bool Close>
Result<Work> plan_tab_change(Arguments& arguments) {
  const std::optional<std::string> word = arguments.take_word();
  const std::optional<double> index = parse_number(word.value_or(""));
  if ((word || !Close) && !(index && *index >= 0 && *index == std::floor(*index))) {
    return arguments.misuse("give the tab's number, as web tabs prints it");
  }
  return navigation_action(arguments, [index](const PageTools& page) { return change_tab(page, Close, index); });
}

Result<Work> plan_contexts(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    const WebContexts contexts = TRY(TRY(web_pages(session))->web_contexts(session.cancel()));
    std::vector<std::string> lines;
    std::ranges::transform(contexts.names, std::back_inserter(lines), [&](const std::string& name) {
      return escape(name) + (name == contexts.chosen ? " current" : "");
    });
    return Reply{join(lines, "\n"), {{"contexts", contexts.names}, {"current", contexts.chosen}}};
  };
}

Result<Work> plan_context(Arguments& arguments) {
  return [wanted = arguments.take_word()](Session& session) -> Result<Reply> {
    WebContentAccess& pages = *TRY(web_pages(session));
    WebContexts contexts = TRY(pages.web_contexts(session.cancel()));
    if (wanted) {
      const auto found = std::ranges::find_if(contexts.names, [&](const std::string& name) {
        return name == *wanted || (*wanted == "web" && name != k_native_context);
      });
      if (found == contexts.names.end()) {
        return fail(Code::not_found, "there is no context " + quote(cut(*wanted, 80)),
                    "there are " + escape(join(contexts.names, ", ")));
      }
      contexts.chosen = *found;
      pages.choose_context(*found);
    }
    return Reply{escape(contexts.chosen), {{"current", contexts.chosen}}};
  };
}

Result<Work> plan_dialog(Arguments& /*arguments*/) {
  return [](Session& session) -> Result<Reply> {
    const ScriptDialog dialog = TRY(TRY(page_tools(session)).dialog());
    const std::string& message = dialog.message;
    View view = TRY(session.look({.max_wait = 0ms}));
    session.record_shown(view.screen, view.screen.entries);
    return Reply{escape(dialog.kind) + " " + quote(cut(message, 2000)), {{"kind", dialog.kind}, {"message", message}}};
  };
}

template <bool Accept>
Result<Work> plan_dialog_answer(Arguments& arguments) {
  return action(arguments, [text = arguments.take_word()](Session& session) -> Result<Reply> {
    if (Accept) {
      TRY(refuse_unseen_dialog(session));
    }
    const PageTools page = TRY(page_tools(session));
    const ScriptDialog dialog = TRY(page.dialog());
    if (text && dialog.kind != "prompt") {
      return fail(Code::not_found, "this dialog takes no text", "tapsight web dialog accept");
    }
    session.memory().secrets.add(text && is_password_prompt(dialog.message) ? *text : "");
    TRY(session.send([&] { return page.answer_dialog(Accept, text.value_or(dialog.typed)); }));
    return Reply{};
  });
}

}  // namespace

std::vector<Verb> browsing_subverbs() {
  return {
      web_action({.name = "goto",
                  .words = {{"URL"}},
                  .summary = "Load a URL in this tab",
                  .plan = plan_goto,
                  .run_in_client = run_goto}),
      web_action({.name = "back", .summary = "Go back in the tab's history", .plan = plan_history_step<-1>}),
      web_action({.name = "forward", .summary = "Go forward", .plan = plan_history_step<1>}),
      web_action({.name = "reload", .summary = "Load the page again", .plan = plan_history_step<0>}),
      {.name = "url", .summary = "Print the page's address", .plan = plan_title_or_url<false>},
      {.name = "title", .summary = "Print the page's title", .plan = plan_title_or_url<true>},
      {.name = "tabs",
       .summary = "List the tabs",
       .options = answer_options(),
       .plan = plan_tab_list,
       .subverbs = {{.name = "list", .summary = "List the tabs", .options = answer_options(), .plan = plan_tab_list},
                    web_action({.name = "new", .words = {{"[URL]"}}, .summary = "Open a tab", .plan = plan_new_tab}),
                    web_action({.name = "switch",
                                .words = {{"N"}},
                                .summary = "Bring a tab to the front",
                                .plan = plan_tab_change<false>}),
                    web_action({.name = "close",
                                .words = {{"[N]"}},
                                .summary = "Close tab N, or the current tab",
                                .plan = plan_tab_change<true>})}},
      {.name = "contexts", .summary = "List the pages on screen, by Appium's names", .plan = plan_contexts},
      {.name = "context",
       .words = {{"[NAME|web]"}},
       .summary = "Print or choose the page that these verbs use",
       .plan = plan_context},
      {.name = "dialog",
       .summary = "Read an alert, a confirm or a prompt",
       .options = answer_options(),
       .plan = plan_dialog,
       .subverbs =
           {web_action(
                {.name = "accept", .words = {{"[TEXT]"}}, .summary = "Accept it", .plan = plan_dialog_answer<true>}),
            web_action({.name = "dismiss", .summary = "Dismiss it", .plan = plan_dialog_answer<false>})}},
  };
}

}  // namespace tapsight
