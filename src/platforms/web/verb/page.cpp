#include <re2/re2.h>

#include "base/base64.hpp"
#include "base/secret_names.hpp"
#include "base/text.hpp"
#include "engine/act/page_forms.hpp"
#include "engine/act/text_entry.hpp"
#include "gesture/paths.hpp"
#include "platforms/web/verb/parts.hpp"
#include "protocols/page_agent/wire_node.hpp"
#include "verbs/common/outputs.hpp"
#include "verbs/common/targets.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_script_result = 6000;
constexpr size_t k_max_upload_bytes = size_t{16} << 20U;

/// Finds the outline entry of an element, or of the control that contains it.
const Entry* entry_for_handle(const Screen& screen, uint64_t handle) {
  int node = static_cast<int>(std::ranges::find(screen.tree.nodes, handle, &Node::handle) - screen.tree.nodes.begin());
  for (bool is_element_itself = true; node >= 0 && node < screen.tree.size();
       node = screen.tree.nodes[node].parent, is_element_itself = false) {
    if (const Entry* entry = screen.entry_of(node);
        entry != nullptr && (is_element_itself || is_control(entry->role))) {
      return entry;
    }
  }
  return nullptr;
}

std::string element_line(const Json& element) {
  std::string line = element.contains("ref") ? fmt::format("@{} ", number_at(element, "ref")) : "";
  line += fmt::format("<{}>", escape(cut(text_at(element, "tag"), 40)));
  if (const std::string text = normalize_space(text_at(element, "text")); !text.empty()) {
    line += " " + quote(cut(text, 100));
  }
  for (const auto& attribute : member(element, "attributes").items()) {
    line += fmt::format(" {}={}", escape(attribute.key()),
                        quote(cut(text_at(element["attributes"], attribute.key().c_str()), 200)));
  }
  return line + (text_at(element, "value").empty() ? "" : " value=" + quote(cut(text_at(element, "value"), 100)));
}

Result<Reply> query_reply(Session& session, const Json& request) {
  // Read the screen with the selector first, so that each match gets a node and can have a ref.
  const View view = TRY(session.look({{.whole = true, .css = text_at(request, "selector")}}));
  const Json answer = TRY(query_page(session, "query", {}, request));
  Reply reply{.data = {{"count", member(answer, "count")}}};
  std::vector<std::string> lines;
  for (Json element : member(answer, "elements")) {
    const uint64_t handle = document_handle(text_at(answer, "document")) + rounded(number_at(element, "handle"));
    if (const Entry* found = entry_for_handle(view.screen, handle)) {
      Entry entry = *found;
      session.record_shown(view.screen, {&entry, 1});
      element["ref"] = entry.ref;
    }
    element.erase("handle");
    lines.push_back(element_line(element));
    reply.data["elements"].push_back(std::move(element));
  }
  if (lines.empty()) {
    return fail(Code::not_found, "nothing matches " + quote(text_at(request, "selector")), "tapsight ui --ids");
  }
  if (const double left_out = number_at(answer, "count") - static_cast<double>(lines.size()); left_out > 0) {
    lines.push_back(fmt::format("{} {} more: narrow the selector, or raise --limit", k_ellipsis, left_out));
  }
  reply.text = join(lines, "\n");
  return reply;
}

Result<Work> plan_query(Arguments& arguments) {
  std::vector<std::string> names =
      split(arguments.has("--attrs") ? arguments.text("--attrs") : "id,href,name,type,aria-label", ',');
  std::ranges::transform(names, names.begin(), normalize_space);
  const std::string selector = TRY(arguments.require_word("a CSS selector"));
  const double limit = arguments.number("--limit");
  const Json request = {
      {"selector", selector.substr(selector.starts_with("css=") ? 4 : 0)}, {"attributes", names}, {"limit", limit}};
  return [request](Session& session) { return query_reply(session, request); };
}

/// Replaces control characters, which could affect a terminal. Quotes stay unescaped, since this is for markup.
std::string printable(std::string line) {
  RE2::GlobalReplace(&line, R"([^\PC\t])", "\uFFFD");
  return line;
}

Result<Work> plan_text(Arguments& arguments) {
  const double offset = arguments.number("--offset");
  const double limit = arguments.number("--limit");
  return [offset, limit, html = arguments.has("--html"),
          selector = arguments.take_word().value_or(arguments.has("--html") ? "html" : "body")](
             Session& session) -> Result<Reply> {
    TRY(session.look());
    // Redact before slicing, since a secret could span two slices.
    const std::string whole = session.memory().secrets.redact(
        text_at(TRY(query_page(session, "text", {}, {{"selector", selector}, {"html", html}})), "text"));
    const size_t start = character_offset(whole, rounded(offset));
    const size_t end = character_offset(whole, rounded(offset + limit));
    const std::string part = whole.substr(start, end - start);
    std::vector<std::string> lines;
    for (const std::string& line : split(part, '\n')) {
      if (!normalize_space(line).empty()) {
        lines.push_back(html ? printable(line) : quote(normalize_space(line)));
      }
    }
    Reply reply{lines.empty() ? "(no text)" : join(lines, "\n"), {{"text", part}}};
    if (end < whole.size()) {
      reply.text += fmt::format("\n{} there is more: --offset {}", k_ellipsis, offset + limit);
      reply.data["nextOffset"] = rounded(offset + limit);
    }
    return reply;
  };
}

Result<Work> plan_eval(Arguments& arguments) {
  const std::string script = TRY(arguments.require_word("a SCRIPT"));
  const std::optional<Target> target = TRY(target_in_option(arguments, "--on"));
  const Millis max_wait = arguments.time("--timeout");
  const AnswerOptions options = read_answer_options(arguments);
  return [script, target, max_wait, options](Session& session) -> Result<Reply> {
    const PageElement element = target ? TRY(page_element(session, *target)) : PageElement();
    const PageTools page = TRY(page_tools(session));
    Json value;
    TRY(session.send([&] {
      return page.run_script(script, element, max_wait).map([&](const std::string& json) {
        value = json.empty() ? Json() : parse_json(json);
      });
    }));
    session.memory().secrets.redact_json(value);
    // Both forms escape special characters, so that the page cannot print something that looks like our own output.
    const std::string shown = value.is_string() ? quote(cut(value.get<std::string>(), k_max_script_result))
                                                : cut(value.dump(-1, ' ', true), k_max_script_result);
    const bool has_baseline = session.baseline() != nullptr;
    // The last argument keeps unprinted changes out of the caller's record, since a script may change anything.
    const Answer answered =
        TRY(answer(session, {options.wait, options.quiet || !has_baseline, options.max_wait, false}));
    Reply reply = action_reply(answered, options, "", {{"value", value}});
    const bool screen_changed = !reply.text.empty() && (answered.changed || !answered.caveats.empty());
    reply.text = screen_changed ? shown + "\n" + reply.text : shown;
    return reply;
  };
}

Result<Work> plan_form(Arguments& arguments) {
  const Target target = TRY(take_target(arguments));
  const auto limit = static_cast<size_t>(arguments.number("--limit"));
  const auto length = static_cast<size_t>(arguments.number("--length"));
  return [target, limit, length](Session& session) -> Result<Reply> {
    const Json form = TRY(query_page(session, "form", TRY(page_element(session, target)), Json::object()));
    const std::string action = url_without_credentials(text_at(form, "action"));
    Reply reply{escape(text_at(form, "method")) + " " + quote(cut(action, 300)),
                {{"method", member(form, "method")}, {"action", action}, {"fields", Json::array()}}};
    for (const Json& field : member(form, "fields")) {
      if (reply.data["fields"].size() == limit) {
        reply.text += fmt::format("\n{} {} more: raise --limit", k_ellipsis, form["fields"].size() - limit);
        break;
      }
      const bool is_secret = is_secret_name(text_at(field, "name")) || is_secret_name(text_at(field, "purpose"));
      std::string value;
      if (length > 0) {
        value = cut(is_secret ? k_redacted : text_at(field, "value"), length);
      }
      reply.text += "\n" + quote(cut(text_at(field, "name"), 100)) + (length == 0 ? "" : "=" + quote(value));
      reply.data["fields"].push_back({{"name", member(field, "name")}, {"value", value}});
    }
    return reply;
  };
}

/// Types into a date picker that is built on a text field, and closes any calendar that opens over the next fields.
Result<Reply> type_date(Session& session, const Target& field, const std::string& typed) {
  const auto count_dialogs = [](const View& view) {
    return std::ranges::count(view.screen.entries, Role::dialog, &Entry::role);
  };
  const auto dialogs_before = count_dialogs(TRY(session.look({.max_wait = k_aim_timeout})));
  const Entered entered = TRY(enter_text(session, {.text = typed, .field = field, .replace = true}, {}));
  if (count_dialogs(entered.view) > dialogs_before) {
    TRY(session.press(Key::escape));
  }
  return Reply{};
}

Result<Work> plan_date(Arguments& arguments) {
  const Target field = TRY(take_target(arguments));
  const std::string typed = TRY(arguments.require_word("a DATE"));
  if (!TRY(iso_date(typed))) {
    return arguments.misuse(quote(cut(typed, 40)) + " is not a date like 1990-05-15 or 15 May 1990");
  }
  return action(arguments, [field, typed](Session& session) -> Result<Reply> {
    return TRY(set_native_date(session, TRY(page_element(session, field)), typed)) ? Reply{}
                                                                                   : type_date(session, field, typed);
  });
}

Result<Work> plan_hover(Arguments& arguments) {
  return action(arguments, [target = TRY(take_target(arguments))](Session& session) -> Result<Reply> {
    const PageTools page = TRY(page_tools(session));
    const Found found = TRY(aim(session, target, {.may_be_disabled = true}));
    const std::vector<Node>& nodes = found.view.screen.tree.nodes;
    int web_view = found.entry.node;
    while (web_view >= 0 && nodes[web_view].origin.web) {
      web_view = nodes[web_view].parent;
    }
    if (web_view == found.entry.node) {
      return fail(Code::not_found, found.name() + " is not part of a web page", "tapsight long-press TARGET");
    }
    TRY(session.send(
        [&] { return page.hover(found.entry.tap - (web_view < 0 ? Point() : nodes[web_view].frame.origin())); }));
    return Reply{"", rounded_json(found.entry.tap)};
  });
}

std::string media_type(const Path& file) {
  static const std::map<std::string, std::string> types = {
      {".png", "image/png"},   {".jpg", "image/jpeg"},        {".jpeg", "image/jpeg"},     {".gif", "image/gif"},
      {".webp", "image/webp"}, {".svg", "image/svg+xml"},     {".pdf", "application/pdf"}, {".txt", "text/plain"},
      {".csv", "text/csv"},    {".json", "application/json"}, {".zip", "application/zip"}, {".mp4", "video/mp4"},
      {".mp3", "audio/mpeg"},  {".html", "text/html"}};
  const auto found = types.find(extension_of(file));
  return found == types.end() ? "" : found->second;
}

/// A file input gets the files directly, even if it is hidden. Any other target is tapped, and must open a chooser.
Result<> upload_files(Session& session, const Target& target, const Json& files) {
  const PageElement element = TRY(page_element(session, target));
  if (flag_at(TRY(query_page(session, "takesFiles", element, Json::object())), "isInput")) {
    return change_page(session, "upload", element, {{"files", files}}).map([](const Json& /*nothing*/) {});
  }
  const auto prefer_unlabelled_control = [](const Screen& screen, const Entry& named) -> Result<Entry> {
    const Entry* next = control_after_caption(screen, named);
    return next != nullptr && screen.node(*next).origin.web && next->label.empty() ? *next : named;
  };
  const Found button = TRY(aim(session, target, {.refine = prefer_unlabelled_control}));
  const PageTools page = TRY(page_tools(session));
  const bool opened = TRY(page.give_to_chooser(files, [&] { return session.touch(press_path({button.entry.tap})); }));
  session.collect_reports();
  std::erase_if(session.memory().journal.notices,
                [](const Notice& notice) { return notice.kind == Notice::Kind::chooser; });
  if (!opened) {
    return fail(Code::not_found, button.name() + " was tapped, but opened no file chooser",
                "see what it did: tapsight diff; or name the input: css=input[type=file]");
  }
  return {};
}

// The bytes go through DevTools, so a phone needs no copy of the file and no permission to read one.
Result<Work> plan_upload(Arguments& arguments) {
  const Target input = TRY(take_target(arguments));
  std::vector<std::string> paths{TRY(arguments.require_word("a FILE"))};
  std::ranges::move(std::exchange(arguments.words, {}), std::back_inserter(paths));
  return action(arguments, [input, paths](Session& session) -> Result<Reply> {
    Json files;
    for (const Path path : paths) {
      const std::string bytes = TRY(read_file(path, k_max_upload_bytes));
      files.push_back({{"name", path.filename()}, {"type", media_type(path)}, {"base64", to_base64(bytes)}});
    }
    TRY(upload_files(session, input, files));
    return Reply{fmt::format("attached {} {}", paths.size(), paths.size() == 1 ? "file" : "files")};
  });
}

Result<Reply> run_upload(Arguments& arguments, Host& host) {
  for (size_t i = 0; i < arguments.words.size(); ++i) {
    if (std::string& word = arguments.words[i]; arguments.type_of_word(i) != Type::target) {
      if (std::error_code ignored; !std::filesystem::is_regular_file(word, ignored)) {
        return fail(Code::bad_input, "there is no file " + quote(word), "give the path of a file on this machine");
      }
      word = std::filesystem::absolute(word);
    }
  }
  return host.on_device(arguments);
}

}  // namespace

std::vector<Verb> page_subverbs() {
  return {
      {.name = "query",
       .words = {{"CSS"}},
       .summary = "List the matching elements, with refs",
       .options = {{"--attrs", "NAMES", "The attributes to print, with commas (id,href,name,type,aria-label)"},
                   number_option("--limit", "COUNT", "At most this many elements ({})", {20, 1, 200})},
       .plan = plan_query},
      {.name = "text",
       .words = {{"[CSS]"}},
       .summary = "Print the page's text, in view or not",
       .options = {number_option("--offset", "COUNT", "Skip this many characters", {0, 0, 1e9}),
                   number_option("--limit", "COUNT", "At most this many characters ({})", {6000, 1, 1e6}),
                   {"--html", "", "Print the markup instead"}},
       .plan = plan_text},
      web_action({.name = "eval",
                  .words = {{"SCRIPT"}},
                  .summary = "Run an expression or a function's body",
                  .options = {target_option("--on", "Give this to the script, as element and arguments[0]"),
                              time_option("--timeout", "Stop the script after this long ({})", 10s)},
                  .plan = plan_eval}),
      {.name = "form",
       .words = {k_target_word},
       .summary = "Print what the target's form would send",
       .options = {number_option("--limit", "COUNT", "At most this many fields ({})", {50, 1, 500}),
                   number_option("--length", "COUNT",
                                 "Cut each value to this many characters ({}); 0 prints names only", {200, 0, 1e5})},
       .plan = plan_form},
      web_action({.name = "date",
                  .words = {k_target_word, {"DATE"}},
                  .summary = "Set a date field, or type into a date picker",
                  .plan = plan_date}),
      web_action({.name = "hover",
                  .words = {k_target_word},
                  .summary = "Move a mouse over the target, for a menu or a tooltip that needs one",
                  .plan = plan_hover}),
      web_action({.name = "upload",
                  .words = {k_target_word, {"FILE..."}},
                  .summary = "Give files to a file input, even a hidden one, or to the chooser that a button opens",
                  .plan = plan_upload,
                  .run_in_client = run_upload}),
  };
}

}  // namespace tapsight
