#!/usr/bin/env bash
# Installs what is missing for each named purpose: build, unit, package, cross, fuzz, agent, jars, browser, python, scripts, device, servers, expo, census, translator, test, lint or bench.
set -euo pipefail
cd "$(dirname "$0")/.."

dependency_plugin=org.apache.maven.plugins:maven-dependency-plugin:3.6.1
repositories='<repository><id>google</id><url>https://maven.google.com</url></repository>'

apt_packages() {
  case $1 in
    build) echo g++ make cmake ninja-build pkg-config libcli11-dev libfmt-dev libexpected-dev nlohmann-json3-dev \
      libpugixml-dev libutf8proc-dev libre2-dev libturbojpeg0-dev libspng-dev zlib1g-dev libboost-dev \
      libnghttp2-dev libprotozero-dev libcurl4-openssl-dev libyaml-dev libminizip-dev python3 ;;
    agent) has javac && has mvn || echo default-jdk-headless maven ;;
    test) echo libgtest-dev libgmock-dev librapidcheck-dev python3-venv ffmpeg fonts-dejavu-core dexdump \
      fonts-liberation openssl groff-base zsh fish
      if grep -q '^ID=debian' /etc/os-release; then echo chromium-headless-shell; fi ;;
    unit) echo libgtest-dev libgmock-dev librapidcheck-dev ;;
    fuzz) echo clang libclang-rt-dev libgtest-dev libgmock-dev librapidcheck-dev ;;
    package) echo nasm python3-venv ;;
    cross) echo llvm qemu-user libc6-arm64-cross ;;
    scripts) echo python3-venv ;;
    device) echo adb python3-venv ;;
    servers) has chromedriver || echo chromium-driver ;;
    lint) echo clang-format checkstyle shellcheck python3-venv
      if grep -q '^ID=debian' /etc/os-release; then echo clang-tidy-22; else echo clang-tidy; fi ;;
    bench) echo hyperfine time python3-venv ;;
  esac
}

brew_packages() {
  case $1 in
    build) echo cmake ninja pkgconf boost cli11 fmt tl-expected nlohmann-json pugixml utf8proc re2 jpeg-turbo libspng \
      libnghttp2 protozero libyaml minizip ;;
    agent) echo openjdk maven ;;
    unit) echo googletest ;;
    package) echo dpkg nasm python ;;
    test) echo googletest python ffmpeg ;;
    scripts) echo python ;;
    device) echo android-platform-tools python ;;
    servers) has chromedriver || echo chromedriver ;;
    lint) echo llvm actionlint checkstyle shellcheck python ;;
    bench) echo hyperfine gnu-time python ;;
  esac
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    confirm_sudo
    sudo "$@"
  fi
}

# Asks once. Without a terminal, only TAPSIGHT_SETUP_SUDO=1 is a yes.
confirm_sudo() {
  [ -z "${TAPSIGHT_SETUP_SUDO:-}" ] || return 0
  local answer=n
  if [ -t 0 ]; then read -r -p "That needs root. Run apt-get with sudo? [y/N] " answer; fi
  if [[ $answer != [yY]* ]]; then
    echo "error: nothing was installed. Install those packages yourself, or set TAPSIGHT_SETUP_SUDO=1 to allow sudo." >&2
    exit 1
  fi
  TAPSIGHT_SETUP_SUDO=1
}

apt_install() {
  local missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  fi
}

brew_install() {
  for package in "$@"; do
    brew list "$package" >/dev/null 2>&1 || brew install "$package"
  done
}

has_browser() {
  [ -n "${TAPSIGHT_BROWSER:-}" ] && return
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge; do
    has "$name" && return
  done
  [ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ] || [ -d "/Applications/Microsoft Edge.app" ]
}

# Ubuntu packages Chromium only as a snap, which cannot use a profile outside the home folder.
install_chrome_on_ubuntu() {
  echo "Installing Google Chrome"
  apt_install curl ca-certificates
  local package
  package=$(mktemp -d)/chrome.deb
  curl -fsSL -o "$package" "https://dl.google.com/linux/direct/google-chrome-stable_current_$(dpkg --print-architecture).deb"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$package" >/dev/null
  rm -r "$(dirname "$package")"
}

install_browser() {
  if has brew; then
    brew install --cask google-chrome
  elif grep -qi '^ID.*ubuntu' /etc/os-release; then
    install_chrome_on_ubuntu
  else
    apt_install chromium
  fi
}

install_packages() {
  # shellcheck disable=SC2046 # The lists are meant to be split into words.
  if [ "$(uname)" = Darwin ]; then
    has brew || { echo "error: Homebrew is needed; see https://brew.sh" >&2 && exit 1; }
    brew_install $(brew_packages "$1")
  elif has apt-get; then
    apt_install $(apt_packages "$1")
  else
    echo "No apt-get here, so nothing is installed. '$1' needs the equivalents of: $(apt_packages "$1")" >&2
  fi
}

install_node_modules() {
  if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed"; then
    (cd "$1" && npm ci --silent && cp package-lock.json node_modules/.installed)
  fi
}

install_python_tools() {
  if ! cat requirements-dev.txt packaging/requirements.txt | cmp -s - .venv/.installed; then
    python3 -m venv .venv
    .venv/bin/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
    cat requirements-dev.txt packaging/requirements.txt >.venv/.installed
  fi
}

install_script_tools() {
  if ! has npm; then
    if has brew; then brew_install node; else apt_install nodejs npm; fi
  fi
  install_node_modules .
  install_python_tools
}

fetch_build_sources() {
  PYTHONPATH=packaging python3 -B -c 'from tapsight_build.sources import fetch, fetch_from_npm; fetch("quickjs"); fetch_from_npm()'
}

maven() { mvn --batch-mode --quiet -Dstyle.color=never "$@" >&2; }

# copy_artifacts FOLDER puts the artifacts that standard input names there, without what they depend on.
copy_artifacts() {
  rm -rf "$1"
  mkdir -p "$1"
  {
    echo "<project><modelVersion>4.0.0</modelVersion><groupId>dev.tapsight</groupId><artifactId>tools</artifactId>"
    echo "<version>0</version><repositories>$repositories</repositories><dependencies>"
    grep '^[a-z]' | while IFS=: read -r group name version type classifier; do
      echo "<dependency><groupId>$group</groupId><artifactId>$name</artifactId><version>$version</version>"
      echo "<type>${type:-jar}</type><classifier>$classifier</classifier>"
      echo "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>"
    done
    echo "</dependencies></project>"
  } >"$1/pom.xml"
  maven -f "$1/pom.xml" "$dependency_plugin:copy-dependencies" -DoutputDirectory="$PWD/$1"
}

# fetch_jar NAME COORDINATES puts one artifact at .jars/NAME.jar.
fetch_jar() {
  [ -e ".jars/$1.jar" ] && return
  echo "Fetching $2"
  copy_artifacts .jars/new <<<"$2" && mv .jars/new/*.jar ".jars/$1.jar"
}

# fetch_jars NAME POM puts all that a POM depends on in .jars/NAME.
fetch_jars() {
  cmp -s "$2" ".jars/$1/.installed" && return
  rm -rf ".jars/$1"
  maven -f "$2" "$dependency_plugin:copy-dependencies" -DoutputDirectory="$PWD/.jars/$1"
  cp "$2" ".jars/$1/.installed"
}

# fetch_listed NAME LIST puts the artifacts that a file names in .jars/NAME.
fetch_listed() {
  cmp -s "$2" ".jars/$1/.installed" && return
  copy_artifacts ".jars/$1" <"$2"
  cp "$2" ".jars/$1/.installed"
}

# fetch_jvm_jars NAME TEST fetches the jars of the built-in Android device whose position in its list passes the test.
fetch_jvm_jars() {
  awk "/^[a-z]/ && ++position $2 { print \$2 }" agents/jvm/jars.txt >".jars/$1.txt" && fetch_listed "$1" ".jars/$1.txt"
}

fetch_agent_jars() {
  fetch_jar r8 com.android.tools:r8:8.5.35 && fetch_jar android-26 org.robolectric:android-all:8.0.0_r4-robolectric-r1 &&
    fetch_jar android-35 org.robolectric:android-all:15-robolectric-13954326 && fetch_jvm_jars jvm '> 2' &&
    fetch_jar aapt2 "com.android.tools.build:aapt2:8.5.2-11315950:jar:$([ "$(uname)" = Darwin ] && echo osx || echo linux)"
}

install_agent_tools() {
  install_packages agent && fetch_agent_jars
}

install_test_device() {
  install_agent_tools
  fetch_jar android-34 org.robolectric:android-all:14-robolectric-10818077
  local framework=14-robolectric-10818077-i7
  fetch_jar "android-all-instrumented-$framework" "org.robolectric:android-all-instrumented:$framework"
  fetch_jars lab lab/android/pom.xml
  fetch_listed toolkits lab/android/libraries.txt
  fetch_jvm_jars jvm-android '<= 2'
  fetch_listed probe lab/probe/libraries.txt
  PYTHONPATH=lab .venv/bin/python -m android.build
  PYTHONPATH=lab .venv/bin/python -m probe.build
}

# Of MiniWoB++ only the pages are used, so none of what its Python needs.
install_census() {
  install_script_tools
  install_node_modules lab/census
  .venv/bin/pip install --quiet --disable-pip-version-check --no-deps -r lab/wob/requirements.txt
}

# The real Appium and Selenium Grid, the official MCP clients, and Vite.
install_servers() {
  install_packages servers
  install_packages agent
  install_script_tools
  install_node_modules lab/webdriver
  install_node_modules lab/mcp
  install_node_modules lab/vite
  fetch_jars grid lab/webdriver/pom.xml
}

# Expo needs Node.js 22, which is newer than Debian 12's.
install_expo() {
  install_script_tools
  install_node_modules lab/vite
  install_node_modules lab/expo
  if [ "$(node -p 'parseInt(process.versions.node)')" -ge 22 ] || [ -x build/node/bin/node ]; then
    return
  elif has micromamba; then
    micromamba create --quiet --yes --prefix "$PWD/build/node" --channel conda-forge nodejs=22.22
  else
    echo "error: Expo needs Node.js 22, or micromamba to install it with" >&2
    exit 1
  fi
}

# The agent's reflection is checked against these too.
install_other_frameworks() {
  fetch_jar android-30 org.robolectric:android-all:11-robolectric-6757853
  fetch_jar android-33 org.robolectric:android-all:13-robolectric-9030017
  fetch_jar android-36 org.robolectric:android-all:16-robolectric-13921718
  fetch_jar android-37 org.robolectric:android-all:17-robolectric-15733970
}

# It checks the code that the dex translator writes.
fetch_analyzer() { fetch_jar asm-analysis org.ow2.asm:asm-analysis:9.11.1; }

# Debian has no actionlint.
install_workflow_linter() {
  if has actionlint || [ -x .venv/bin/actionlint ]; then
    return
  elif has micromamba; then
    micromamba create --quiet --yes --prefix "$PWD/.venv/conda" --channel conda-forge actionlint=1.7
    ln -s ../conda/bin/actionlint .venv/bin/actionlint
  else
    echo "error: the linters need actionlint, or micromamba to install it with" >&2
    exit 1
  fi
}

for purpose in "$@"; do
  case $purpose in
    build) install_packages build && fetch_build_sources ;;
    unit | cross | fuzz) install_packages "$purpose" ;;
    package) install_packages package && install_packages agent && install_python_tools ;;
    jars) fetch_agent_jars ;;
    agent) install_agent_tools || echo "warning: Android will be driven without the agent, which is slower" >&2 ;;
    browser) has_browser || install_browser ;;
    servers) install_servers ;;
    expo) install_packages scripts && install_expo ;;
    census) install_packages scripts && install_census ;;
    translator) fetch_analyzer && fetch_listed translator lab/translator/libraries.txt ;;
    python) install_packages scripts && install_python_tools ;;
    scripts) install_packages scripts && install_script_tools ;;
    device | test | lint | bench)
      install_packages "$purpose"
      install_packages device
      install_script_tools
      install_test_device
      if [ "$purpose" = test ]; then install_other_frameworks && install_census && fetch_analyzer; fi
      if [ "$purpose" = lint ]; then install_workflow_linter && fetch_jar ktfmt com.facebook:ktfmt:0.53:jar:jar-with-dependencies; fi
      if [ "$purpose" = bench ]; then install_node_modules bench; fi
      ;;
    *) echo "usage: $0 build|unit|package|cross|fuzz|agent|jars|browser|python|scripts|device|servers|expo|census|translator|test|lint|bench..." >&2 && exit 64 ;;
  esac
done
