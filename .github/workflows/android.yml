name: Android emulator
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
env:
  TAPSIGHT_SETUP_SUDO: "1"
jobs:
  selftest:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        api: [26, 30, 34, 36]
    steps:
      - uses: actions/checkout@v4
      - run: make unit-tests
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api }}
          arch: x86_64
          target: google_apis
          profile: pixel_2
          disable-animations: false
          script: scripts/prove_android.sh
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports-api-${{ matrix.api }}
          path: report-*.json
