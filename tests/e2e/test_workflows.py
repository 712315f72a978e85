"""The steps of the GitHub workflows that can run without GitHub: on the test device, and with scripts for services."""

import json
import os
import subprocess

import pytest
import yaml

from harness import BINARY
from pages import ROOT


def steps_of(workflow, job):
    return yaml.safe_load((ROOT / ".github/workflows" / workflow).read_text())["jobs"][job]["steps"]


def run_emulator_step(android, folder):
    [script] = [
        step["with"]["script"] for step in steps_of("android.yml", "selftest") if "script" in step.get("with", {})
    ]
    environment = android.env | {"TAPSIGHT_BINARY": str(BINARY)}
    return subprocess.run([ROOT / script], cwd=folder, env=environment, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("api", [26, 30, 36])
def test_the_emulators_step_passes_on_the_test_device(android, api, tmp_path):
    android.lab("set", "api", api)
    done = run_emulator_step(android, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_emulators_step_fails_with_both_reports(android, tmp_path):
    android.lab("set", "screen", "locked")
    android.lab("set", "lock", "pin")
    assert run_emulator_step(android, tmp_path).returncode == 1
    reports = [json.loads((tmp_path / f"report-{route}.json").read_text()) for route in ["agent", "stock"]]
    assert [report["checks"][0]["result"] for report in reports] == ["FAIL", "FAIL"]


# Each refuses to publish the same thing twice, as its service does. npm also fails once, half way.
SERVICES = {
    "pipx": "touch published/wheels",
    "npm": """case $1 in
        view) [ -e "published/${2%@*}-${2#*@}.tgz" ] && echo "${2#*@}" ;;
        publish) if [ "$2" = ./dist/tapsight-1.2.3.tgz ] && mkdir outage; then exit 1; fi
                 mkdir "published/${2##*/}" ;;
        esac""",
    "gh": "case $2 in view) [ -e published/release ] ;; create) mkdir published/release ;; esac",
}


def test_publishing_starts_only_with_its_secrets_and_can_be_repeated(tmp_path):
    for folder in ["bin", "dist", "published"]:
        (tmp_path / folder).mkdir()
    for name, script in SERVICES.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    packages = {f"tapsight-{target}1.2.3.tgz" for target in ["", "linux-x64-", "darwin-arm64-"]}
    for name in packages:
        (tmp_path / "dist" / name).touch()
    scripts = [step["run"] for step in steps_of("release.yml", "publish") if "run" in step and "if" not in step]

    def publish(token):
        environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "GITHUB_REF_NAME": "v1.2.3", "NPM_TOKEN": token}
        passed = all(
            subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment).returncode == 0 for script in scripts
        )
        return passed, {path.name for path in (tmp_path / "published").iterdir()}

    assert publish("") == (False, set())
    assert publish("token") == (False, packages - {"tapsight-1.2.3.tgz"} | {"wheels"})
    for _ in range(2):
        assert publish("token") == (True, packages | {"wheels", "release"})
