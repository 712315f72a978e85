screen: 'Perch'
screen_id: 'c402b3'
source: 'web'
url: 'http://127.0.0.1:8000/lab/sample-app/index.html?live=0'

tree:
- heading "Settings" [ref:web_title]
- progress "Syncing" [ref:web_sync]
- text "Signed in as Robin" [ref:web_account]
- list [ref:web_list]:
  - button "Edit profile" [ref:web_edit_profile]
  - switch "Show times as dates" [ref:web_chk_show_times_as_dates] [off]
  - switch "Live posts" [ref:web_chk_live_posts] [on]
  - switch "Dark theme" [ref:web_chk_dark_theme] [off]
  - button "Export posts" [ref:web_export] [disabled]
  - button "Sign out" [ref:web_sign_out]
- tab "Home" [ref:web_tab_home]
- tab "Notifications" [ref:web_tab_notifications]
- tab "Settings" [ref:web_tab_settings] [selected]

alerts: none
