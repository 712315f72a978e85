package dev.tapsight.apps;

import android.content.Context;
import android.text.SpannableString;
import android.text.method.LinkMovementMethod;
import android.text.style.ClickableSpan;
import android.view.View;
import android.widget.TextView;
import java.util.List;

/** One sentence with two links in it. */
final class Links {
  private static final String SENTENCE = "By going on you accept the house rules and our use of cookies.";

  private Links() {}

  static View view(Context context) {
    SpannableString text = new SpannableString(SENTENCE);
    for (String words : List.of("house rules", "cookies")) {
      ClickableSpan link = new ClickableSpan() {
        @Override
        public void onClick(View view) {
          App.CLICKS.add(words);
        }
      };
      text.setSpan(link, SENTENCE.indexOf(words), SENTENCE.indexOf(words) + words.length(), 0);
    }
    TextView view = new TextView(context);
    view.setText(text);
    view.setMovementMethod(LinkMovementMethod.getInstance());
    return view;
  }
}
