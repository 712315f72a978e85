"""What the tasks cost, as Markdown tables and a chart."""

import statistics
from dataclasses import dataclass

MEASURES = ("calls", "tokens", "seconds")


@dataclass
class Cost:
    solved: bool
    calls: float
    tokens: float
    seconds: float
    pictures: int = 0


Costs = dict[str, dict[str, Cost]]
"""By tool and then by task. Ours is first."""


def figure(value: float, measure: str) -> str:
    return f"{value:,.{2 if measure == 'seconds' else 0}f}"


def shared_tasks(costs: Costs, peer: str) -> list[str]:
    """Only what both solved is compared, since giving up is cheap."""
    return [task for task, cost in costs["tapsight"].items() if cost.solved and costs[peer][task].solved]


def total(costs: Costs, tool: str, tasks: list[str], measure: str) -> float:
    return float(sum(getattr(costs[tool][task], measure) for task in tasks))


def ratio(costs: Costs, peer: str, measure: str, skills: dict[str, int] | None = None) -> float:
    tasks = shared_tasks(costs, peer)
    extra = skills if skills and measure == "tokens" else {}
    ours, theirs = (total(costs, tool, tasks, measure) + extra.get(tool, 0) for tool in ("tapsight", peer))
    return ours / theirs


def print_tasks(costs: Costs) -> None:
    """A peer's figure is bold where it is lower than ours."""
    print(f"| Calls / tokens / seconds | {' | '.join(costs)} |\n|---|{'--:|' * len(costs)}")
    for task, ours in costs["tapsight"].items():
        cells = []
        for cost in (own[task] for own in costs.values()):
            wins = [getattr(cost, measure) < getattr(ours, measure) or not ours.solved for measure in MEASURES]
            figures = [figure(getattr(cost, measure), measure) for measure in MEASURES]
            marked = (f"**{text}**" if won else text for text, won in zip(figures, wins, strict=True))
            cells.append(" / ".join(marked) if cost.solved else "not solved")
        print(f"| {task} | {' | '.join(cells)} |")


def print_summary(costs: Costs, skills: dict[str, int]) -> None:
    print("\n| | Solved | Calls | Tokens | Skill's tokens | Pictures | Seconds |\n|---|--:|--:|--:|--:|--:|--:|")
    for tool, own in costs.items():
        calls, tokens, seconds = (total(costs, tool, list(own), measure) for measure in MEASURES)
        solved, pictures = sum(cost.solved for cost in own.values()), sum(cost.pictures for cost in own.values())
        print(
            f"| {tool} | {solved} of {len(own)} | {calls:.0f} | {tokens:,.0f} | {skills[tool]:,} | {pictures} "
            f"| {seconds:.1f} |"
        )
    print("\n| tapsight against | Measure | Total | Median task | Worst task | Tasks that the peer wins |")
    print("|---|---|--:|--:|---|--:|")
    for peer in list(costs)[1:]:
        for measure in MEASURES:
            ratios = {
                task: total(costs, "tapsight", [task], measure) / total(costs, peer, [task], measure)
                for task in shared_tasks(costs, peer)
            }
            worst = max(ratios, key=ratios.__getitem__)
            alone = f" ({ratio(costs, peer, measure):.2f} without skills)" if measure == "tokens" else ""
            print(
                f"| {peer} | {measure} | {ratio(costs, peer, measure, skills):.2f}{alone} "
                f"| {statistics.median(ratios.values()):.2f} | {ratios[worst]:.2f}, {worst} "
                f"| {sum(one > 1 for one in ratios.values())} of {len(ratios)} |"
            )


def meets_limits(costs: Costs, skills: dict[str, int], limits: dict[str, float]) -> bool:
    """Prints each limit, against the peer that is best by its measure."""
    solved = {tool: sum(cost.solved for cost in own.values()) for tool, own in costs.items()}
    met = [solved["tapsight"] == max(solved.values())]
    print(f"\nsolved: {'ok' if met[0] else 'MISSED'} (at least as many as each peer)")
    for measure, limit in limits.items():
        result, peer = max((ratio(costs, peer, measure, skills), peer) for peer in list(costs)[1:])
        met.append(result <= limit)
        print(f"{measure}: {result:.2f} of {peer}'s, {'ok' if met[-1] else 'MISSED'} (at most {limit})")
    return all(met)


def chart(costs: Costs, skills: dict[str, int]) -> str:
    tasks = [task for task in costs["tapsight"] if all(own[task].solved for own in costs.values())]
    parts = []
    for column, measure in enumerate(MEASURES):
        left = 130 + column * 220
        values = {tool: total(costs, tool, tasks, measure) + skills[tool] * (measure == "tokens") for tool in costs}
        parts.append(f'<text x="{left}" y="24" font-weight="bold">{measure.title()}</text>')
        for row, (tool, value) in enumerate(values.items()):
            top, width, colour = 38 + row * 30, 150 * value / max(values.values()), "#8c959f" if row else "#0969da"
            parts.append(f'<rect x="{left}" y="{top}" width="{width:.1f}" height="20" fill="{colour}"/>')
            parts.append(f'<text x="{left + width + 6:.0f}" y="{top + 15}">{value:,.0f}</text>')
            parts += [f'<text x="12" y="{top + 15}">{tool}</text>'] if column == 0 else []
    parts.append(f'<text x="12" y="172" fill="#57606a">Scripts, on the {len(tasks)} tasks that all solve</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="790" height="186" font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="790" height="186" fill="white"/>', *parts, "</svg>\n"])
