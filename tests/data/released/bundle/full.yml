screen: 'Perch'
screen_id: 'c402b3'
source: 'web'
url: 'http://127.0.0.1:8000/lab/sample-app/index.html?live=0'

tree:
- heading "Settings" [ref:web_title] bounds=(16, 16, 101, 36)
- progress "Syncing" [ref:web_sync] bounds=(368, 17, 386, 35)
- text "Signed in as Robin" [ref:web_account] bounds=(0, 52, 402, 104)
- list [ref:web_list] bounds=(0, 104, 402, 440):
  - button "Edit profile" [ref:web_edit_profile] bounds=(0, 104, 402, 160)
  - switch "Show times as dates" [ref:web_chk_show_times_as_dates] [off] bounds=(0, 160, 402, 216)
  - switch "Live posts" [ref:web_chk_live_posts] [on] bounds=(0, 216, 402, 272)
  - switch "Dark theme" [ref:web_chk_dark_theme] [off] bounds=(0, 272, 402, 328)
  - button "Export posts" [ref:web_export] [disabled] bounds=(0, 328, 402, 384)
  - button "Sign out" [ref:web_sign_out] bounds=(0, 384, 402, 440)
- tab "Home" [ref:web_tab_home] bounds=(0, 819, 134, 874)
- tab "Notifications" [ref:web_tab_notifications] bounds=(134, 819, 268, 874)
- tab "Settings" [ref:web_tab_settings] [selected] bounds=(268, 819, 402, 874)

alerts: none
