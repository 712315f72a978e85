screen: 'com.example.settings'
screen_id: '950b6f'
source: 'native'

tree:
- button "Search" [ref:search_button] bounds=(340, 20, 390, 70)
- list [ref:settings_list] [scrollable:vertical] bounds=(0, 100, 400, 800):
  - row "Wi-Fi" [ref:wifi] bounds=(0, 100, 400, 180):
    - text "Connected" bounds=(0, 100, 400, 180)
    - switch "Wi-Fi" [ref:wifi_switch] [off] bounds=(320, 120, 390, 160)
  - row "Display" [ref:row_display] bounds=(0, 180, 400, 260)

alerts: none
