#!/usr/bin/env bash
# Compiles the iOS kit for the simulator and the product for arm64 macOS, with zig and no Apple SDK. Nothing is linked
# or run. The argument is a finished unity build's folder, which supplies the embedded files. APPLE_UNITS is a pattern
# that chooses among the unity groups.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${1:-build}
zig=(.venv/bin/python -m ziglang)
warnings=(-Wall -Wextra -Wno-missing-field-initializers -Werror)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ZIG_GLOBAL_CACHE_DIR=$work/cache ZIG_LOCAL_CACHE_DIR=$work/cache

# Zig has Darwin's C headers but no frameworks; tests/apple stands in for those.
zig_lib=$(.venv/bin/python -c 'import ziglang; print(ziglang.__path__[0])')/lib
for file in kits/ios/*.m; do
  echo "#line 1 \"$file\""
  cat "$file"
done >"$work/kit.m"
"${zig[@]}" clang -target arm64-apple-ios15.0-simulator -fobjc-arc "${warnings[@]}" -nostdinc -isystem tests/apple \
  -isystem "$zig_lib/include" -isystem "$zig_lib/libc/include/any-macos-any" -c "$work/kit.m" -o "$work/kit.o"

# Only the libraries' own headers are shown to the compiler. Their whole folder would bring glibc's too.
headers=/usr/include
if [ "$(uname)" = Darwin ]; then headers=$(brew --prefix)/include; fi
mkdir "$work/include"
for name in CLI absl boost fmt nghttp2 nlohmann protozero pugiconfig.hpp pugixml.hpp re2 spng.h tl turbojpeg.h utf8proc.h yaml.h; do
  ln -s "$headers/$name" "$work/include/"
done
ln -s "$(pkg-config --variable=includedir libcurl)/curl" "$work/include/"
ln -s "$headers"/minizip/{ioapi,unzip}.h "$(pkg-config --variable=includedir zlib)"/{zconf,zlib}.h "$work/include/"

# The files go in the build's own groups.
mkdir "$work/units"
find "$build/src" -name 'unity_*.cxx' | grep -E "${APPLE_UNITS:-.}" | while read -r unit; do cp "$unit" "$(mktemp "$work/units/XXXXXX").cxx"; done
# Debian's Boost is too old to find out that this libc++ has std::invoke_result.
definitions=(-DBOOST_ASIO_HAS_STD_INVOKE_RESULT -DFMT_HEADER_ONLY '-DTAPSIGHT_VERSION="0"')
find "$work/units" -name '*.cxx' | sort | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I {} \
  "${zig[@]}" c++ -target aarch64-macos.13.0 -std=c++20 -O0 -g0 -fno-sanitize=undefined "${warnings[@]}" \
  "${definitions[@]}" -I src -I "$build/generated" -isystem build/sources/quickjs -isystem "$work/include" -c {} -o {}.o
