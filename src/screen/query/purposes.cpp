#include "screen/query/purposes.hpp"

#include <re2/re2.h>

#include <array>

#include "base/text.hpp"

namespace tapsight {
namespace {

/// A label must match in full. An icon or an id need only have the words in it.
struct PurposePatterns {
  RE2 label;
  RE2 name;  ///< For an icon name or an id.
};

const PurposePatterns& purpose_patterns(Purpose purpose) {
  static const std::array<PurposePatterns, 7> patterns{{
      {RE2("[‹<←〈]|(?:[‹<←] ?)?(?:(?:go |navigate )?back(?: button| to .*)?|navigate up|zurück|nach "
           "oben|retour|atrás|volver|"
           "regresar|indietro|voltar|terug|vorige|tillbaka|tilbage|tilbake|takaisin|wstecz|wróć|zpět|späť|vissza|"
           "înapoi|"
           "natrag|nazaj|enrere|назад|πίσω|geri|رجوع|عودة|الخلف|بازگشت|חזרה|חזור|הקודם|वापस(?: "
           "जाएं)?|戻る|もどる|返回|后退|"
           "上一页|上一頁|뒤로(?: 가기)?|ย้อนกลับ|กลับ|quay lại|kembali)"),
       RE2("(?:^|[^a-z])(?:back(?:button)?|(?:chevron|arrow|angle|caret)[-_]?(?:left|back))(?:$|[^a-z])")},
      {RE2("[‹<«←]|prev(?:ious)?\\b.*|(?:go|change|switch) to previous.*"), RE2("prev|back|left")},
      {RE2("[›>»→]|next\\b.*|(?:go|change|switch) to next.*"), RE2("next|forward|right")},
      {RE2("[-−–]|(?:decrement|decrease|minus|less|fewer|remove one)\\b.*"),
       RE2("minus|decre|^remove|triangle-1-s|(?:^|[^a-z])down$")},
      {RE2("\\+|(?:increment|increase|plus|more|add one)\\b.*"), RE2("plus|incre|^add|triangle-1-n|(?:^|[^a-z])up$")},
      {RE2("ok|okay|done|confirm|set|apply|fertig|aceptar|valider|terminé|确定|确认|完成|完了|확인"),
       RE2("^(?:check|done)$")},
      {RE2("[×✕]|close|schließen|cerrar|fermer|关闭|閉じる|닫기"), RE2("^(?:close|xmark)$")},
  }};
  return patterns.at(static_cast<size_t>(purpose));
}

}  // namespace

bool has_purpose(const Screen& screen, const Entry& entry, Purpose purpose) {
  const PurposePatterns& patterns = purpose_patterns(purpose);
  return is_control(entry.role) && screen.place(entry).is_clear() &&
         (RE2::FullMatch(fold(entry.label), patterns.label) || RE2::PartialMatch(fold(entry.icon), patterns.name) ||
          ((entry.label.empty() || purpose == Purpose::back) &&
           RE2::PartialMatch(fold(screen.node(entry).id), patterns.name)));
}

std::string wording_of(const Screen& screen, const Entry& entry) {
  return fmt::format("{} {} {}", entry.label, fmt::join(entry.texts, " "), screen.node(entry).value);
}

}  // namespace tapsight
