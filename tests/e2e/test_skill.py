"""`tapsight init`."""

import re

import pytest
import yaml

from harness import count_tokens


@pytest.fixture
def project(cold, tmp_path):
    (tmp_path / "app").mkdir()
    cold.cwd = tmp_path / "app"
    cold.env["HOME"] = str(tmp_path / "user")
    cold.skills = lambda: sorted(
        str(path.parents[1].relative_to(tmp_path)) for path in tmp_path.rglob("tapsight/SKILL.md")
    )
    return cold


def test_the_skill_is_short_well_formed_and_knows_every_error(project):
    project("init")
    text = (project.cwd / ".claude/skills/tapsight/SKILL.md").read_text()
    assert text.startswith(project("init", "--print"))
    front = yaml.safe_load(text.split("---")[1])
    assert (front["name"], len(front["description"]) <= 1024) == ("tapsight", True)
    [tokens] = count_tokens(text)
    print(f"{tokens} tokens")
    assert tokens <= 1200
    codes = " ".join(re.findall(r"(?:^  |: )([a-z_ ]+)(?:$|\.)", project("help", "errors"), re.MULTILINE)).split()
    assert len(codes) > 20
    assert [code for code in codes if f"`{code}`" not in text] == []


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("init", ["app/.agents/skills", "app/.claude/skills"]),
        ("init --user", ["user/.agents/skills", "user/.claude/skills"]),
        ("init --client claude", ["user/.claude/skills"]),
        ("init --dest here", ["app/here"]),
        ("install --skills", ["app/.agents/skills"]),
        ("install --skills --target copilot-cli --force", ["user/.agents/skills"]),
    ],
)
def test_it_is_installed_and_removed(project, line, folders):
    project(*line.split(), "--dry-run")
    assert project.skills() == []
    project(*line.split())
    assert project.skills() == folders
    project(*line.split(), "--uninstall")
    assert project.skills() == []


def test_edits_are_kept_and_an_older_skill_is_replaced(project):
    project("init")
    first, second = (project.cwd / name / "skills/tapsight/SKILL.md" for name in [".claude", ".agents"])
    current = first.read_text()
    first.write_bytes(b"a\r\n<!-- tapsight 1507d7 -->\r\n")
    second.write_text(edited := current.replace("Never sleep", "Ask me first"))
    for words in [[], ["--uninstall"]]:
        assert ".agents" in project.refusal("usage", "init", *words, status=64)["error"]
    assert (first.read_text()[0], second.read_text()) == ("a", edited)
    second.unlink()
    project("init")
    assert first.read_text() == second.read_text() == current
    second.write_text(edited)
    project("init", "--force")
    assert second.read_text() == current
