#include <set>

#include "audit/transcript.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {
namespace {

/// The named files, and the transcripts anywhere in the named folders, each once.
std::set<Path> find_transcripts(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::set<Path> files;
  std::error_code ignored;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path, ignored)) {
      files.insert(Path(path).lexically_normal());
      continue;
    }
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied, ignored)) {
      const std::string name = entry.path().filename();
      if (entry.is_regular_file(ignored) && (name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"))) {
        files.insert(entry.path().lexically_normal());
      }
    }
  }
  return files;
}

double fraction(int64_t part, int64_t whole) {
  return whole == 0 ? 0 : std::round(static_cast<double>(part) / static_cast<double>(whole) * 1e4) / 1e4;
}

Reply audit_reply(const AuditTotals& totals) {
  const double context_fraction = fraction(totals.context_image_tokens, totals.context_tokens);
  const double peak_fraction = fraction(totals.largest_context_images, totals.largest_context);
  std::string text = fmt::format("transcripts  {} files, {} lines, {} unreadable lines", totals.files, totals.lines,
                                 totals.unreadable_lines);
  if (totals.skipped_files > 0) {
    text += fmt::format("; {} compressed files skipped (zstd -dc FILE | tapsight audit -)", totals.skipped_files);
  }
  text += fmt::format("\nimages       {}, about {} tokens when first read", totals.images, totals.image_tokens);
  text += totals.unsized_images == 0 ? "" : fmt::format("; {} of unknown size are not priced", totals.unsized_images);
  text += fmt::format("\ncontext      {:.1f}% images, of the {} tokens that were read for all replies",
                      context_fraction * 100, totals.context_tokens);
  text += fmt::format("\n             {:.1f}% images, of the largest context ({} tokens)", peak_fraction * 100,
                      totals.largest_context);
  text += fmt::format("\nsleeps       {:.1f} s in {} calls that only slept; {:.1f} s with those inside other commands",
                      totals.bare_sleep_seconds, totals.bare_sleeps, totals.sleep_seconds);
  text += fmt::format("\nswipes       {}, of which {} had a screenshot straight after", totals.swipes,
                      totals.screenshots_after_swipe);
  return {text,
          {{"files", totals.files},
           {"skippedFiles", totals.skipped_files},
           {"lines", totals.lines},
           {"unreadableLines", totals.unreadable_lines},
           {"images", totals.images},
           {"unsizedImages", totals.unsized_images},
           {"imageTokens", totals.image_tokens},
           {"contextTokens", totals.context_tokens},
           {"contextImageTokens", totals.context_image_tokens},
           {"imageShare", context_fraction},
           {"largestContext", totals.largest_context},
           {"largestContextImageShare", peak_fraction},
           {"bareSleeps", totals.bare_sleeps},
           {"bareSleepSeconds", std::round(totals.bare_sleep_seconds * 1000) / 1000},
           {"sleepSeconds", std::round(totals.sleep_seconds * 1000) / 1000},
           {"swipes", totals.swipes},
           {"screenshotsAfterSwipe", totals.screenshots_after_swipe}}};
}

Result<Reply> run_audit(Arguments& arguments, Host& /*host*/) {
  constexpr const char* k_location_hint =
      "Claude Code keeps them in ~/.claude/projects, and Codex in ~/.codex/sessions";
  TRY(arguments.refuse({"--device"}, "to an audit"));
  if (arguments.words.empty()) {
    return fail(Code::usage, "audit needs the PATH of a transcript, or of a folder of them", k_location_hint);
  }
  Tally tally;
  for (const Path& file : find_transcripts(arguments.words)) {
    if (file.extension() == ".zst" && std::filesystem::exists(file)) {
      ++tally.totals.skipped_files;
    } else {
      TRY(read_transcript(file, tally));
    }
  }
  if (tally.totals.known_lines > 0) {
    return audit_reply(tally.totals);
  }
  if (tally.totals.skipped_files > 0) {
    return fail(Code::bad_input, "the transcripts are compressed", "zstd -dc FILE | tapsight audit -");
  }
  return fail(Code::bad_input, "no line of a Claude Code or Codex transcript was found", k_location_hint);
}

const RegisterVerb audit_verb([] {
  return Verb{.name = "audit",
              .family = Family::setup,
              .words = {{"PATH..."}},
              .summary = "Total the screenshots and sleeps in agents' transcripts",
              .details = "It reads Claude Code's and Codex's .jsonl files, or folders of them, and prints totals only.",
              .examples = {"audit ~/.claude/projects ~/.codex/sessions"},
              .run_in_client = run_audit};
});

}  // namespace
}  // namespace tapsight
