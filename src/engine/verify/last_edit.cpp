#include "engine/verify/last_edit.hpp"

#include "base/text.hpp"
#include "engine/answer/answer.hpp"
#include "engine/verify/edited_files.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_edited_file_bytes = size_t{8} << 20U;

/// How long a fault must last before the wait gives up, since its fix may have been saved a moment ago.
constexpr Millis k_fault_patience = 700ms;
/// The same, when a file is newer than the fault. While the server is building, only the timeout counts.
constexpr Millis k_old_fault_patience = 4s;

constexpr const char* k_wait_for_target = "wait for what the edit shows: tapsight wait TARGET";

/// How far the page has got with the files on disk.
struct EditProgress {
  std::string missing;    ///< What the page has yet to do. Empty if it is up to date.
  std::string fault;      ///< The stack trace of a build error, or of an error that an update threw.
  Millis patience = 0ms;  ///< How long to give the fault.
  std::string version;    ///< Changes with each update and each load.
  std::string line;
};

Result<Json> ask_page(Session& session, std::string_view tool, const Json& request = Json::object()) {
  PageAccess& page = *TRY(ability<PageAccess>(session.device(), "follow a development server", k_wait_for_target));
  return page.use_page_tool(tool, {.css = ":root"}, request, false, session.cancel());
}

double newest_time(const std::vector<EditedFile>& files) {
  return files.empty() ? 0 : files[0].time;
}

/// The first of the files whose present version the page does not have.
Result<std::string> first_unloaded(Session& session, const Path& folder, const std::vector<EditedFile>& files) {
  Json request = {{"files", Json::array()}, {"lastChangeTime", newest_time(files)}};
  for (const EditedFile& file : files) {
    if (file.is_deleted) {
      return file.name;
    }
    request["files"].push_back({{"name", file.name}, {"changeTime", file.time}});
  }
  const Json proofs = member(TRY(ask_page(session, "proveFiles", request)), "proofs");
  for (size_t i = 0; i < files.size(); ++i) {
    const Json proof = proofs.is_array() && i < proofs.size() ? proofs[i] : Json();
    const auto is_built_from_it = [&] {
      const Result<std::string> text = read_file(folder / files[i].name, k_max_edited_file_bytes);
      return text && member(proof, "builtFrom") == *text;
    };
    if (!flag_at(proof, "isLoaded") && !is_built_from_it()) {
      return files[i].name;
    }
  }
  return std::string();
}

Millis patience_with_fault(const Json& server, double last_edit_time) {
  if (number_at(server, "faultTime") > last_edit_time) {
    return k_fault_patience;
  }
  return flag_at(server, "isBusy") ? Millis(24h) : k_old_fault_patience;
}

std::string last_edit_line(const Json& server, const std::vector<EditedFile>& own,
                           const std::vector<EditedFile>& others) {
  const bool has_own_edit = newest_time(own) > number_at(server, "loadTime");
  std::string line = has_own_edit ? "loaded " + quote(own[0].name) : "the page's files are up to date";
  if (newest_time(others) > newest_time(own)) {
    if (is_imported_style(server, others[0])) {
      return "loaded " + quote(others[0].name);
    }
    line += fmt::format("; {} is newer, but is not one of the page's modules", quote(others[0].name));
  }
  return line;
}

Result<EditProgress> edit_progress(Session& session, const Path& caller_folder) {
  const Json server = TRY(ask_page(session, "devServer"));
  if (flag_at(server, "isLoading")) {
    return EditProgress{.missing = "the page is still loading"};
  }
  if (!server.contains("name")) {
    return fail(Code::unsupported, "this page is not from Vite or Metro, so its edits cannot be followed",
                "load it again: tapsight open URL");
  }
  const Path folder = TRY(server_folder(server, caller_folder));
  const std::vector<EditedFile> own = edited_page_files(server, folder);
  const std::string unloaded = TRY(first_unloaded(session, folder, own));
  const std::vector<EditedFile> others = TRY(other_edited_files(server, folder));
  const auto ahead =
      std::ranges::find_if(others, [&](const EditedFile& other) { return is_behind(server, folder, other); });
  // The page is asked again, since the update that brought a file may have begun after the first answer.
  const Json later = TRY(ask_page(session, "devServer"));
  EditProgress progress{.fault = text_at(later, "fault"),
                        .patience = patience_with_fault(later, std::max(newest_time(own), newest_time(others))),
                        .version = text_at(later, "version"),
                        .line = last_edit_line(server, own, others)};
  if (!unloaded.empty()) {
    progress.missing = "the page has not loaded the last edit of " + quote(unloaded);
  } else if (ahead != others.end()) {
    progress.missing = fmt::format("{} has changed, and nothing shows that the page has it", quote(ahead->name));
  } else if (flag_at(later, "isBusy") || flag_at(later, "isLoading") ||
             progress.version != text_at(server, "version")) {
    progress.missing = "the page is still being updated";
  }
  if (!progress.missing.empty() && flag_at(later, "hasLostServer")) {
    progress.missing += ", and it has lost its server";
  }
  return progress;
}

/// The error carries the fault, so the notice that would repeat it is dropped.
Failure edit_failed(Session& session, std::string_view what, const std::string& trace) {
  const std::string summary = error_summary(trace, 1);
  session.collect_reports();
  std::erase_if(session.memory().journal.notices, [&](const Notice& notice) { return notice.text == summary; });
  return fail(Code::app_crashed, fmt::format("{}: {}", what, quote(summary)), "fix it, then: tapsight wait --edit");
}

Failure blank_after_edit(Session& session) {
  session.collect_reports();
  const Journal& journal = session.memory().journal;
  const std::vector<Report> errors = journal.errors_after(journal.page_start);
  const auto thrown = std::ranges::find(errors.rbegin(), errors.rend(), Report::Kind::uncaught, &Report::kind);
  if (thrown != errors.rend()) {
    return edit_failed(session, "the screen is blank after the last edit", thrown->text);
  }
  return fail(Code::timeout, "the last edit has loaded, but the screen is blank", "tapsight logs");
}

}  // namespace

Result<LoadedEdit> await_last_edit(Session& session, const Path& caller_folder, Millis timeout, Millis max_settle) {
  // Only then do the page and the files share a clock.
  TRY(ability<LocalBrowser>(session.device(), "tell when an edit has loaded", k_wait_for_target));
  std::optional<View> view;
  std::string viewed_version;
  while (true) {
    Result<EditProgress> asked = edit_progress(session, caller_folder);
    // A page that is being replaced cannot answer, or has no elements yet.
    if (!asked && asked.error().code != Code::device_unavailable && asked.error().code != Code::not_found) {
      return Failure(asked.error());
    }
    const EditProgress progress = asked ? *asked : EditProgress{.missing = asked.error().message};
    const bool is_late = passed(session.deadline_for(timeout));
    const bool is_up_to_date = progress.missing.empty() && progress.fault.empty();
    // The look counts only if the page had the same code before it and after it.
    if (is_up_to_date && view && viewed_version == progress.version) {
      if (view->has(Pending::Kind::blank)) {
        return blank_after_edit(session);
      }
      return LoadedEdit{*std::move(view), progress.line};
    }
    if (is_up_to_date && !(is_late && view)) {
      session.note_change();
      view = TRY(look_for_answer(session, {.max_wait = max_settle}));
      viewed_version = progress.version;
      continue;
    }
    if (!progress.fault.empty() && (is_late || passed(session.deadline_for(progress.patience)))) {
      return edit_failed(session, "the last edit did not load", progress.fault);
    }
    if (is_late) {
      return fail(Code::timeout, is_up_to_date ? "the page keeps being updated" : progress.missing,
                  "the server may have missed it: save the file again, or load the page again with tapsight open URL");
    }
    view.reset();
    TRY(session.pause_or_yield(25ms));
  }
}

}  // namespace tapsight
