"""The `source` line of `describe`."""

import subprocess

import pytest

from pages import ROOT


@pytest.mark.parametrize(("app", "file"), [("react18", "Cart.jsx"), ("react19", "Cart.jsx"), ("vue", "Cart.vue"), ("svelte", "Cart.svelte")])  # fmt: skip
def test_a_development_build_says_where_an_element_was_written(desk, tmp_path, app, file):
    desk.cwd = ROOT / "lab/vite" / app.rstrip("189")
    lines = (desk.cwd / file).read_text().splitlines()
    with subprocess.Popen(
        ["node", ROOT / "lab/vite/serve.mjs", app, tmp_path / "node_modules"],
        stdout=subprocess.PIPE,
        text=True,
        cwd=desk.cwd,
    ) as server:
        try:
            desk("open", server.stdout.readline().strip(), "--quiet")
            desk("wait", "Check out", "--timeout", "60s")
            for label in ["Your cart", "Check out"]:
                [line] = [number for number, text in enumerate(lines, 1) if label in text]
                assert desk.data("describe", label)["source"] == {"file": file, "line": line, "guess": app == "vue"}
            [line] = [number for number, text in enumerate(lines, 1) if "<p" in text]
            expected = "1 (a guess, only the file is known)" if app == "vue" else line
            assert desk("describe", "Rice").endswith(f"\nsource {file}:{expected}")
        finally:
            server.kill()


def test_a_native_element_is_looked_for_in_the_project(android, tmp_path):
    files = {
        "res/values/strings.xml": '<resources>\n<string name="edit">Edit profile</string>\n</resources>',
        "src/Settings.kt": 'fun show() {\n  Text("Signed in as Robin")\n  Text(stringResource(R.string.edit))\n}',
        "build/Made.kt": 'Text("Signed in as Robin")',
    }
    android.cwd = tmp_path / "app"
    for name, text in files.items():
        (android.cwd / name).parent.mkdir(parents=True)
        (android.cwd / name).write_text(text)
    android("tap", "Settings", "--quiet")
    assert "source" not in android.data("describe", "Edit profile")
    (android.cwd / "settings.gradle").touch()
    assert android("describe", "Edit profile").endswith(
        "source src/Settings.kt:3 (a guess, by the string resource edit)"
    )
    assert android("describe", "Signed in as Robin").endswith("source src/Settings.kt:2 (a guess, by its text)")
