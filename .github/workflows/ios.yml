name: iOS simulator
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
env:
  TAPSIGHT_SETUP_SUDO: "1"
jobs:
  selftest:
    runs-on: macos-26
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: make build
      - name: Install idb's companion
        run: |
          brew tap facebook/fb
          brew trust facebook/fb || true # Older Homebrews have no such command.
          brew install facebook/fb/idb-companion
      - name: Start a simulator
        run: |
          udid=$(build/tapsight ios boot "iPhone 17 Pro" --json | jq -er .data.deviceId)
          for key in AccessibilityEnabled ApplicationAccessibilityEnabled; do
            xcrun simctl spawn "$udid" defaults write com.apple.Accessibility "$key" -bool true
          done
          echo "TAPSIGHT_DEVICE=$udid" >>"$GITHUB_ENV"
      - run: build/tapsight doctor
      - run: build/tapsight doctor --selftest --report report.json
      - run: build/tapsight run .github/flows/ios-settings.flow
      - name: Load the state kit into Settings
        run: |
          build/tapsight app launch com.apple.Preferences --state
          build/tapsight scroll down 100
          build/tapsight state | grep '^scroll'
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.json
      - name: Keep the logs
        if: failure()
        run: build/tapsight ui --frames; tail -n 200 /tmp/tapsight-*/*/*.log
