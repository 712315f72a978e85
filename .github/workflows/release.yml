name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
env:
  TAPSIGHT_SETUP_SUDO: "1"
jobs:
  release:
    runs-on: ubuntu-24.04
    # The oldest system that the packages are for, since they need its C library or a newer one.
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y ca-certificates curl gh git make
      - uses: actions/checkout@v4
      - run: make package
      - name: Install the package, and try it
        run: |
          apt-get install -y ./build/packages/*.deb
          test "$(tapsight --version)" = "tapsight ${GITHUB_REF_NAME#v}"
          tapsight demo
      - name: Give the formula this release's archive
        run: |
          archive=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/archive/refs/tags/$GITHUB_REF_NAME.tar.gz
          curl -fsSL -o source.tar.gz "$archive"
          sum=$(sha256sum source.tar.gz | cut -d ' ' -f 1)
          sed -e '/^#/d' \
            -e "s|^  head .*|  homepage \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"\n  url \"$archive\"\n  sha256 \"$sum\"|" \
            packaging/tapsight.rb >build/packages/tapsight.rb
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd build/packages
          sha256sum ./*.deb ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.deb ./*.tar.gz tapsight.rb SHA256SUMS
