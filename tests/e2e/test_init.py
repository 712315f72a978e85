"""`tapsight init`."""

import json
import re
import tomllib

import pytest
import yaml

from harness import BINARY, count_tokens


@pytest.fixture
def project(cold, tmp_path):
    (tmp_path / "app").mkdir()
    cold.cwd = tmp_path / "app"
    cold.env |= {
        "HOME": str(tmp_path / "user"),
        "CLAUDE_CONFIG_DIR": "",
        "CODEX_HOME": "",
        "COPILOT_HOME": "",
        "GEMINI_CLI_HOME": "",
    }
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
    assert tokens <= 1500
    codes = " ".join(re.findall(r"(?:^  |: )([a-z_ ]+)(?:$|\.)", project("help", "errors"), re.MULTILINE)).split()
    assert len(codes) > 20
    assert [code for code in codes if f"`{code}`" not in text] == []


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("init", ["app/.agents/skills", "app/.claude/skills"]),
        ("init --user", ["user/.agents/skills", "user/.claude/skills"]),
        ("init --client claude", ["user/.claude/skills"]),
        ("init --agent gemini", ["app/.agents/skills"]),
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


SETTINGS = {
    ".claude.json": '{\n  "numStartups": 12345678901234567890,\n  "mcpServers": {\n    "db": {"command": "db"}\n  }\n}',
    ".codex/config.toml": '# Mine\nmodel = "o3"\n\n[mcp_servers.db]\ncommand = "db"\n',
    ".cursor/mcp.json": '{\r\n  "mcpServers": {\r\n    "db": {"command": "db"}\r\n  }\r\n}\r\n',
    ".copilot/mcp-config.json": '{"mcpServers":{"db":{"command":"db"}}}',
    ".gemini/settings.json": '{\n  "theme": "dark"\n}\n',
}


def servers_in(path):
    if path.suffix == ".toml":
        return tomllib.loads(path.read_text())["mcp_servers"]
    return json.loads(path.read_text())["mcpServers"]


def test_mcp_is_added_to_each_agents_settings_and_taken_out_without_a_trace(project, tmp_path):
    home = tmp_path / "user"
    for name, text in SETTINGS.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text.encode())
    (home / ".claude").mkdir()
    (home / ".claude.json").chmod(0o600)
    (home / ".cursor/mcp.json").rename(home / "dotfile")
    (home / ".cursor/mcp.json").symlink_to(home / "dotfile")
    assert "not installed on PATH" in project("init", "--mcp", "--user", env={"PATH": "/none"})
    for name, text in SETTINGS.items():
        servers = servers_in(home / name)
        assert ("db" in servers, servers["tapsight"]["args"]) == ("db" in text, ["mcp"])
        assert servers["tapsight"]["command"] == str(BINARY)
    assert project("init", "--mcp", "--user", env={"PATH": str(BINARY.parent)}).count("wrote") == 5
    assert project("init", "--mcp", "--user", env={"PATH": str(BINARY.parent)}).count("up to date") == 5
    assert {servers_in(home / name)["tapsight"]["command"] for name in SETTINGS} == {"tapsight"}
    project("init", "--mcp", "--user", "--uninstall")
    assert {name: (home / name).read_bytes().decode() for name in SETTINGS} == SETTINGS
    assert ((home / ".claude.json").stat().st_mode & 0o777, (home / ".cursor/mcp.json").is_symlink()) == (0o600, True)


def test_mcp_in_a_project_is_only_for_the_agents_in_use(project):
    assert "--agent" in project.refusal("usage", "init", "--mcp", status=64)["error"]
    project.refusal("usage", "init", "--mcp", "--agent", "emacs", "--agent", "codex", status=64)
    (project.cwd / ".cursor").mkdir()
    assert project.data("init", "--mcp")["paths"] == [".cursor/mcp.json"]
    named = ["--agent", "claude", "--agent", "copilot", "--agent", "codex"]
    assert project.data("init", "--mcp", *named)["paths"] == [".mcp.json", ".codex/config.toml"]
    project("init", "--mcp", "--uninstall")
    assert [path.name for path in project.cwd.rglob("*")] == [".cursor"]


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [("claude", ".mcp.json", text) for text in ["", "{ }", '{"mcpServers": {}}\n']]
    + [("codex", ".codex/config.toml", "")],
)
def test_uninstall_leaves_a_file_that_was_there_before(project, agent, name, text):
    (file := project.cwd / name).parent.mkdir(exist_ok=True)
    file.write_text(text)
    for _ in range(2):
        project("init", "--mcp", "--agent", agent)
    assert "tapsight" in servers_in(file)
    project("init", "--mcp", "--uninstall")
    assert file.read_text() == text


def test_uninstall_leaves_a_file_that_it_does_not_know_to_be_its_own(project):
    (file := project.cwd / ".mcp.json").write_text('{"mcpServers": {"tapsight": {"command": "tapsight"}}}')
    project("init", "--mcp", "--uninstall")
    assert file.read_text() == "{}\n"


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ('{"mcpServers": {"tapsight": {"command": "tapsight", "env": {"A": "1"}}}}', "usage", "edits of its own"),
        ('{"mcpServers": {},}', "bad_input", "not valid JSON"),
        ('{"mcpServers": []}', "bad_input", "does not hold settings"),
    ],
)
def test_settings_that_cannot_be_kept_stop_it_before_any_file_changes(project, text, code, cause):
    (project.cwd / ".cursor").mkdir()
    (project.cwd / ".cursor/mcp.json").write_text(text)
    answer = json.loads(project.call("--json", "init", "--mcp", "--agent", "claude", "--agent", "cursor").stdout)
    assert (answer["code"], cause in answer["error"]) == (code, True)
    assert ((project.cwd / ".cursor/mcp.json").read_text(), (project.cwd / ".mcp.json").exists()) == (text, False)


@pytest.mark.parametrize(
    ("variable", "agent"), [("CODEX_SANDBOX_NETWORK_DISABLED", "codex"), ("SANDBOX_RUNTIME", "claude")]
)
def test_an_error_in_a_sandbox_gives_the_command_that_cures_it(project, variable, agent):
    done = project.call("ui", env={variable: "1"})
    assert (done.returncode, "'s sandbox keeps" in done.stderr) == (69, True)
    assert "no pipe" in done.stderr
    assert "may now run outside the sandbox" in project(*done.stderr.split(": tapsight ")[-1].split())
    [file] = [path for path in project.cwd.rglob("*") if path.is_file()]
    assert (file.relative_to(project.cwd).parts[0], '"tapsight' in file.read_text()) == (f".{agent}", True)
    project("init", "--outside-sandbox", "--uninstall")
    assert not file.exists()


def test_an_exemption_keeps_the_others(project):
    (file := project.cwd / ".claude/settings.local.json").parent.mkdir()
    file.write_text(before := '{"sandbox": {"enabled": true, "excludedCommands": ["docker *"]}}')
    project("init", "--outside-sandbox")
    assert json.loads(file.read_text())["sandbox"] == {"enabled": True, "excludedCommands": ["docker *", "tapsight *"]}
    project("init", "--outside-sandbox", "--uninstall")
    assert file.read_text() == before


def test_each_agent_gets_its_own_folder_and_format(project, tmp_path):
    project.env |= {"CLAUDE_CONFIG_DIR": str(tmp_path / "c"), "GEMINI_CLI_HOME": str(tmp_path / "g")}
    project("init", "--user", "--agent", "claude")
    assert project.skills() == ["c/skills"]
    project("init", "--mcp", "--user", "--agent", "gemini")
    assert "tapsight" in servers_in(tmp_path / "g/.gemini/settings.json")
    assert "trust the folder" in project("init", "--mcp", "--agent", "codex", "--agent", "vscode")
    codex = servers_in(project.cwd / ".codex/config.toml")["tapsight"]
    assert {"ANDROID_HOME", "TAPSIGHT_DEVICE", "DISPLAY"} < set(codex["env_vars"])
    assert codex["tool_timeout_sec"] > 600
    assert "tapsight" in json.loads((project.cwd / ".vscode/mcp.json").read_text())["servers"]
    (project.cwd / ".mcp.json").write_text('{"db": {"command": "db"}}')
    project.refusal("bad_input", "init", "--mcp", "--agent", "copilot", status=65)


def test_the_method_goes_into_agents_md_once_and_comes_out_again(project):
    (file := project.cwd / "AGENTS.md").write_text(own := "# Rules\n\nBe kind.\n")
    assert [project("init", "--agents-md").split()[0] for _ in range(2)] == ["wrote", "up"]
    assert (file.read_text().startswith(own), file.read_text().count("## tapsight")) == (True, 1)
    project("init", "--agents-md", "--uninstall")
    assert file.read_text() == own
