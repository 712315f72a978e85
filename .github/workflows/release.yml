name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git make
      - uses: actions/checkout@v4
      - run: make package RELEASE_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: Check the tag, and take its notes from the changelog
        run: |
          test "$(build/targets/linux-x64/tapsight --version)" = "tapsight ${GITHUB_REF_NAME#v}"
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { wanted = $2 == version; next } wanted' CHANGELOG.md >notes.md
          test -s notes.md
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist
            notes.md

  smoke-test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: linux-x64 }
          - { runner: ubuntu-22.04-arm, target: linux-arm64 }
          - { runner: macos-15-intel, target: darwin-x64 }
          - { runner: macos-15, target: darwin-arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Let Playwright download a browser, where the runner has none
        if: matrix.target == 'linux-arm64'
        run: npx --yes playwright@1 install --with-deps chromium
      - name: The wheel
        run: |
          python3 -m venv wheel
          wheel/bin/pip install --no-index --find-links dist tapsight
          wheel/bin/tapsight doctor
          wheel/bin/tapsight demo
      - name: The npm package
        run: |
          version=${GITHUB_REF_NAME#v}
          npm install --global --offline --prefix npm "./dist/tapsight-$version.tgz" "./dist/tapsight-$TARGET-$version.tgz"
          npm/bin/tapsight demo
      - name: The .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/tapsight_*_"$(dpkg --print-architecture)".deb
          tapsight demo
      - name: The formula, with the tarballs that are not yet released
        if: runner.os == 'macOS'
        run: |
          brew tap-new --no-git local/tapsight
          sed -E "s|url \".*/|url \"file://$PWD/dist/|" dist/tapsight.rb >"$(brew --repository local/tapsight)/Formula/tapsight.rb"
          brew install local/tapsight/tapsight
          brew test local/tapsight/tapsight
          codesign --verify --strict "$(brew --prefix)/bin/tapsight"
          tapsight demo

  # Each step passes over what an earlier attempt has published, so the job can be run again.
  publish:
    needs: smoke-test
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Check the secrets before anything is published
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          TAP: ${{ vars.HOMEBREW_TAP }}
          TAP_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
        run: |
          : "${NPM_TOKEN:?add the secret NPM_TOKEN}"
          if [ -n "$TAP" ]; then : "${TAP_TOKEN:?add the secret HOMEBREW_TAP_TOKEN}"; fi
      - name: PyPI
        run: pipx run uv publish --trusted-publishing always --check-url https://pypi.org/simple/ dist/*.whl
      - name: npm, with the binaries before the package that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=${GITHUB_REF_NAME#v}
          for package in ./dist/tapsight-{linux,darwin}-*.tgz "./dist/tapsight-$version.tgz"; do
            name=$(basename "$package" "-$version.tgz")
            if [ "$(npm view "$name@$version" version 2>/dev/null)" != "$version" ]; then npm publish "$package"; fi
          done
      - name: GitHub
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --draft --notes-file notes.md
          gh release upload "$GITHUB_REF_NAME" --clobber dist/*
          gh release edit "$GITHUB_REF_NAME" --draft=false
      - uses: actions/checkout@v4
        if: vars.HOMEBREW_TAP
        with:
          repository: ${{ vars.HOMEBREW_TAP }}
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
          path: tap
      - name: Homebrew
        if: vars.HOMEBREW_TAP
        run: |
          install -D -m 644 dist/tapsight.rb tap/Formula/tapsight.rb
          cd tap
          git add Formula
          if git diff --cached --quiet; then exit; fi
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit -m "tapsight ${GITHUB_REF_NAME#v}"
          git push
