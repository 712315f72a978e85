package dev.tapsight.sample;

import android.content.Intent;
import android.os.Bundle;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.ListView;
import android.widget.TextView;

/** The first screen, with what `doctor --selftest` needs: a search field, and a long list whose rows open a page. */
public final class Settings extends Page {
  private static final String[] TOPICS = {"Account", "Appearance", "Backups", "Blocked people", "Bookmarks", "Data use",
      "Devices", "Drafts", "Help", "Language", "Licences", "Lists", "Media", "Mentions", "Muted words", "Notifications",
      "Passkeys", "Privacy", "Replies", "Sounds", "Storage", "Text size", "Timeline", "Updates"};

  private TextView account;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    ArrayAdapter<String> topics = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, TOPICS);
    ListView list = new ListView(this);
    list.setAdapter(topics);
    list.setOnItemClickListener(
        (parent, row, index,
            id) -> startActivity(new Intent(this, Topic.class).putExtra(Intent.EXTRA_TITLE, topics.getItem(index))));
    EditText search = new EditText(this);
    search.setHint("Search");
    search.setSingleLine();
    search.setOnEditorActionListener((field, action, key) -> {
      topics.getFilter().filter(field.getText());
      return false;
    });
    Button edit = new Button(this);
    edit.setAllCaps(false);
    edit.setText("Edit profile");
    edit.setOnClickListener(button -> startActivity(new Intent(this, Profile.class)));
    account = text("");
    show(account, edit, search, list);
  }

  @Override
  protected void onStart() {
    super.onStart();
    account.setText("Signed in as " + profile().getString("name", "Guest"));
  }
}
