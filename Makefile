# Each target first installs what it needs and is missing. `make SETUP=true ...` skips that.
SETUP ?= scripts/setup.sh
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# A folder of screen dumps for the benchmark of hit-test recovery, which otherwise generates screens.
DUMPS ?=
ACTIONS ?= 20000
COMMANDS ?= 10000
CASES ?= 1000000
FUZZ_SECONDS ?= 600
# Where the formula will find the tarballs. By default that is dist/.
RELEASE_URL ?=
PACKAGER = PATH="$(CURDIR)/.venv/bin:$$PATH" PYTHONPATH=packaging .venv/bin/python -m tapsight_build
BUILD = cmake --build -j $(JOBS) --preset

.PHONY: build demo unit-tests coverage test test-thorough test-sanitized test-rotations test-jvm test-expo census regressions exploring oracles outline-oracles translator stress faults fuzz lint check-apple format bench package test-packages install clean

build:
	@$(SETUP) build agent
	@cmake --preset release --log-level=WARNING >/dev/null
	@$(BUILD) release

demo: build
	@$(SETUP) browser
	build/tapsight demo --android
	build/tapsight demo

unit-tests: build
	@$(SETUP) unit
	@cmake --preset release -DTAPSIGHT_TESTS=ON --log-level=WARNING >/dev/null
	$(BUILD) release --target unit_tests
	ctest --test-dir build --output-on-failure -j 6

coverage:
	@$(SETUP) build unit python
	JOBS=$(JOBS) scripts/coverage.sh

test: unit-tests
	@$(SETUP) browser test servers
	node --test tests/agent/*.mjs
	.venv/bin/pytest -q -n 4 --dist loadgroup $(if $(THOROUGH),,tests/e2e --quick)

# What CI has no time for: the sanitizers, and the end-to-end tests with all their repeats.
test-thorough: test-sanitized test-rotations faults
	THOROUGH=1 $(MAKE) test

test-sanitized: build
	@$(SETUP) browser test servers
	scripts/sanitized.sh asan
	scripts/sanitized.sh tsan

# `test` runs each of these in one rotation.
test-rotations: build
	@$(SETUP) browser scripts
	for name in portrait landscape-left portrait-upside-down landscape-right; do \
	  THOROUGH=1 .venv/bin/pytest -q -n 3 tests/e2e/test_every_platform.py -k 'simulator or runner' --rotation $$name || exit; done

# The oracle's first run takes about half an hour; its answers are kept in build/census.
census: build
	@$(SETUP) browser census device
	status=0; for judge in census wob faults; do PYTHONPATH=lab .venv/bin/python -m $$judge build/tapsight || status=1; done; exit $$status

# PAGES are the addresses of more apps to seed.
regressions: build
	@$(SETUP) browser census device
	PYTHONPATH=lab .venv/bin/python -m regressions build/tapsight $(PAGES)

# APP is an address on this machine or an APK, followed by any options of lab/exploring.
exploring: build
	@$(SETUP) browser census device
	PYTHONPATH=lab .venv/bin/python -m exploring build/tapsight $(or $(APP),node_modules/android-apidemos/apks/ApiDemos-debug.apk)

oracles: build
	@$(SETUP) browser census
	PYTHONPATH=lab .venv/bin/python -m oracles build/tapsight --commands $(COMMANDS)

# The built-in Android device's long runs. `stress` and `bench` have the rest.
test-jvm: build
	@$(SETUP) browser device census
	PYTHONPATH=lab .venv/bin/python -m apidemos build/tapsight
	PYTHONPATH=lab .venv/bin/python -m oracles build/tapsight --jvm --jobs 2 --commands 1000

# Edits under a real Expo development server. `test` has the same tests under Vite.
test-expo: build
	@$(SETUP) browser expo
	WITH_EXPO=1 .venv/bin/pytest -q -rP --show-capture=stdout tests/e2e/test_dev_servers.py -k 'Expo or Vite'

outline-oracles: build
	@$(SETUP) browser census
	PYTHONPATH=lab .venv/bin/python -m outlines build/tapsight --kits --changes $(COMMANDS) $(if $(DUMPS),--dumps $(DUMPS))

translator:
	@$(SETUP) device translator
	PYTHONPATH=lab .venv/bin/python -m translator

stress: build
	@$(SETUP) browser test
	@cmake --preset release -DTAPSIGHT_TESTS=ON --log-level=WARNING >/dev/null
	$(BUILD) release --target touch_model
	MODEL_CASES=$(CASES) build/touch_model
	STRESS_ACTIONS=$(ACTIONS) .venv/bin/pytest -q -n 3 -rP tests/e2e/test_stress.py
	PYTHONPATH=lab .venv/bin/python bench/settling.py build/tapsight

# In a mount namespace of its own, for the disks that it fills.
faults: build
	@$(SETUP) browser test
	ALL_FAULTS=1 unshare --mount --map-root-user .venv/bin/pytest -q -n 4 tests/e2e/test_faults.py

fuzz: build
	@$(SETUP) fuzz
	@cmake --preset fuzz --log-level=WARNING >/dev/null
	$(BUILD) fuzz --target fuzz
	printf '%s\n' targets flows frames requests output | xargs -P $(JOBS) -I {} scripts/fuzz.sh {} $(FUZZ_SECONDS)

lint:
	@$(SETUP) build test lint
	scripts/lint.sh

check-apple: build
	@$(SETUP) scripts
	scripts/check_apple.sh

format: build
	@$(SETUP) lint
	scripts/lint.sh --fix
	build/tapsight help reference >docs/commands.md

# It runs every part, and fails if any has missed a limit.
bench: build
	@$(SETUP) browser bench census
	@$(BUILD) release --target recovery_bench
	status=0; build/recovery_bench $(DUMPS) || status=1; \
	for run in compare "tasks --chart docs/tasks.svg" scale round_trips jvm; do \
	  PYTHONPATH=lab:bench .venv/bin/python -m $$run build/tapsight || status=1; done; exit $$status

# All four binaries and their packages, in dist/. It takes about a quarter of an hour on two cores.
package:
	@$(SETUP) package
	$(PACKAGER) $(if $(RELEASE_URL),--url "$(RELEASE_URL)")

# It installs the last commit from its git URL, too.
test-packages: package build
	@$(SETUP) browser test cross
	TAPSIGHT_DIST=dist .venv/bin/pytest -q tests/dist tests/e2e/test_packages.py
	$(PACKAGER) --unit-tests linux-arm64
	RC_PARAMS="seed=1 max_success=200" qemu-aarch64 -L /usr/aarch64-linux-gnu build/targets/linux-arm64/unit_tests --gtest_brief=1

install: build
	cmake --install build --strip --prefix "$(PREFIX)"

clean:
	rm -rf build dist
