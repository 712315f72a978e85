screen: 'com.example.settings'
screen_id: '950b6f'
source: 'native'

tree:
- button "Search" [ref:search_button]
- list [ref:settings_list] [scrollable:vertical]:
  - row "Wi-Fi" [ref:wifi]:
    - text "Connected"
    - switch "Wi-Fi" [ref:wifi_switch] [off]
  - row "Display" [ref:row_display]

alerts: none
