"""Generated pages whose record shows whether time and the built-in functions are as in a plain browser."""

from typing import Any

from oracles.episode import Episode
from oracles.steps import Intent

TIMED = ["race", "timeLimit", "lock", "throttle", "countdown", "hold"]
BUILT_IN = ["receivers", "shapes", "errors", "microtasks", "rejections", "callbacks", "request"]


def hold(episode: Episode, scenario: dict[str, Any]) -> None:
    name = scenario["name"]
    milliseconds = episode.random.choice([None, 60, scenario["long"] + 300])
    if milliseconds:
        episode.run(Intent(label=name), "tap", name, "--duration", f"{milliseconds}ms")
    elif episode.run(Intent(label=name), "touch", name, "--down", patient=False).status == 0:
        episode.run(Intent(label=name), "touch", "--up")


def play(episode: Episode) -> None:
    random = episode.random
    kinds = random.sample(TIMED, 3) + BUILT_IN
    random.shuffle(kinds)
    scenarios: list[dict[str, Any]] = []
    for kind in kinds:
        # The two times are far enough apart that load does not decide which comes first.
        short = random.randrange(60, 160, 20)
        times = {"short": short, "long": short + random.randrange(300, 400, 20), "timerWins": random.random() < 0.5}
        motion = random.choice(["transition", "keyframes", "script"])
        scenarios.append({"kind": kind, "name": f"Try {kind}", "motion": motion, **times})
    episode.open_generated({"scenarios": scenarios}, "timing.js", "builtins.js")
    for scenario in scenarios:
        undoes = scenario["kind"] == "countdown" and random.random() < 0.7
        if scenario["kind"] == "hold":
            hold(episode, scenario)
        else:
            episode.run(Intent(label=scenario["name"]), "tap", scenario["name"], patient=not undoes)
        if undoes:
            episode.run(Intent(label="Undo"), "tap", "Undo")
