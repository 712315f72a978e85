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
      - run: build/tapsight ios setup
      - name: Start the newest iPhone simulator
        run: |
          udid=$(xcrun simctl list -j devices | jq -er '[.devices | to_entries | sort_by(.key)[] | select(.key | contains(".iOS-"))
            | .value[] | select(.isAvailable and (.name | contains("iPhone")))] | last | .udid')
          build/tapsight ios boot "$udid"
          echo "TAPSIGHT_DEVICE=$udid" >>"$GITHUB_ENV"
      - run: build/tapsight doctor
      - run: build/tapsight doctor --selftest --report report.json
      - run: build/tapsight run .github/flows/ios-settings.flow
        if: ${{ !cancelled() }}
      - name: Load the state kit into Settings
        if: ${{ !cancelled() }}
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
        run: build/tapsight ui --frames || true; tail -n 200 /tmp/tapsight-*/*/*.log
