#include "screen/query/purposes.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// Each must match in full. `name` is for an icon's name or an id, less the words that any may have.
struct PurposePatterns {
  RE2 label;
  RE2 name;
};

const PurposePatterns& purpose_patterns(Purpose purpose) {
  static const std::array<PurposePatterns, 7> patterns{{
      {RE2("[‹<←〈]|(?:[‹<←] ?)?(?:(?:go |navigate )?back(?: button| to .*)?|navigate up|zurück|nach oben|retour|atrás|"
           "volver|regresar|indietro|voltar|terug|vorige|tillbaka|tilbage|tilbake|takaisin|wstecz|wróć|zpět|späť|"
           "vissza|"
           "înapoi|natrag|nazaj|enrere|назад|πίσω|geri|رجوع|عودة|الخلف|بازگشت|חזרה|חזור|הקודם|वापस(?: "
           "जाएं)?|戻る|もどる|"
           "返回|后退|上一页|上一頁|뒤로(?: 가기)?|ย้อนกลับ|กลับ|quay lại|kembali)"),
       RE2("(?:arrow |go )?back(?:ward)?(?: arrow)?|(?:arrow )?(?:left|back)|left arrow")},
      {RE2("[‹<«←]+|(?:(?:go|change|switch|move backward to switch) to (?:the )?)?prev(?:ious)?(?: (?:month|year).*)?"),
       RE2("(?:\\w+ )*(?:prev(?:ious)?|back(?:ward)?|left)(?: \\w+)*")},
      {RE2("[›>»→]+|(?:(?:go|change|switch|move forward to switch) to (?:the )?)?next(?: (?:month|year).*)?"),
       RE2("(?:\\w+ )*(?:next|forward|right)(?: \\w+)*")},
      {RE2("[-−–]|minus|less|fewer|remove one|(?:decrement|decrease)(?: .*)?|(?:fewer|remove one) \\pL+"),
       RE2("(?:\\w+ )*(?:minus|decrement|decrease|dec)(?: \\w+)*|remove|(?:arrow |spinner )?down|triangle s")},
      {RE2("\\+|plus|more|add one|(?:increment|increase)(?: .*)?|add one \\pL+"),
       RE2("(?:\\w+ )*(?:plus|increment|increase|inc)(?: \\w+)*|add|(?:arrow |spinner )?up|triangle n")},
      {RE2("ok|okay|done|confirm|set|apply|fertig|aceptar|valider|terminé|确定|确认|完成|完了|확인"),
       RE2("check|done")},
      {RE2("[×✕]|close|schließen|cerrar|fermer|关闭|閉じる|닫기"), RE2("close|xmark")},
  }};
  return patterns.at(static_cast<size_t>(purpose));
}

/// `ic_arrow_back_24` and `headerBackButton` give "arrow back" and "back".
std::string telling_words(std::string name) {
  static const RE2 word_start("([a-z])([A-Z])");
  static const RE2 separators("[^a-z]+");
  static const RE2 filler(
      "\\b(?:btn|button|icon|ic|img|image|nav|navbar|navigation|header|toolbar|app|action|bar|top|ui|ios|md|new|"
      "keyboard|chevron|angle|caret|circle|outlined?|sharp|round(?:ed)?|filled|solid|black|white|dp)\\b");
  RE2::GlobalReplace(&name, word_start, "\\1 \\2");
  name = fold(name);
  RE2::GlobalReplace(&name, "backbutton", "back");
  RE2::GlobalReplace(&name, separators, " ");
  RE2::GlobalReplace(&name, filler, " ");
  return squash(name);
}

}  // namespace

bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose) {
  if (!is_control(entry.role) || !screen.place(entry).is_clear()) {
    return false;
  }
  const PurposePatterns& patterns = purpose_patterns(purpose);
  if (!entry.label.empty()) {  // What a person reads is never overruled by what only a developer does.
    const auto is_glyph = [](const std::string& text) {
      return count_characters(text) == 1 && without_digits(text) == text;
    };
    return std::ranges::all_of(entry.texts, is_glyph) && RE2::FullMatch(fold(entry.label), patterns.label);
  }
  return RE2::FullMatch(telling_words(entry.icon), patterns.name) ||
         RE2::FullMatch(telling_words(screen.node(entry).id), patterns.name);
}

std::string wording_of(const Screen& screen, const Entry& entry) {
  return fmt::format("{} {} {}", entry.label, fmt::join(entry.texts, " "), screen.node(entry).value);
}

}  // namespace tapsight
