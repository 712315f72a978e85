"""The sums of a run."""

from collections import Counter
from dataclasses import dataclass, field

from oracles.verdicts import Verdict


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "none"


@dataclass
class Tally:
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def commands(self) -> int:
        return sum(len(verdict.steps) for verdict in self.verdicts)

    @property
    def passes(self) -> bool:
        return self.commands > 0 and not any(verdict.differences or verdict.failure for verdict in self.verdicts)

    def source_line(self, source: str) -> str:
        verdicts = [verdict for verdict in self.verdicts if verdict.source == source]
        steps = [step for verdict in verdicts for step in verdict.steps]
        refusals = Counter(step.answer["code"] for step in steps if step.status != 0)
        oracles = Counter(difference.oracle for verdict in verdicts for difference in verdict.differences)
        cells = [source, len(verdicts), len(steps), len(steps) - refusals.total(), listed(refusals)]
        return f"| {' | '.join(map(str, [*cells, oracles['accounting'], oracles['transparency']]))} |"

    def __str__(self) -> str:
        differences = [difference for verdict in self.verdicts for difference in verdict.differences]
        rules = Counter(rule for difference in differences for rule in difference.rules)
        calls = [count for verdict in self.verdicts for count in verdict.live_calls]
        reruns = sum(verdict.reruns > 0 for verdict in self.verdicts)
        lasting = sum(difference.oracle == "transparency" for difference in differences)
        return "\n".join(
            [
                "| Source | Episodes | Commands | Exit 0 | Refused | Accounting | Transparency |",
                *map(self.source_line, sorted({verdict.source for verdict in self.verdicts})),
                f"Broken rules: {listed(rules)}",
                f"Episodes run again because their records differed: {reruns}, of which {reruns - lasting} then agreed",
                f"Episodes not judged to their end: {sum(bool(verdict.failure) for verdict in self.verdicts)}",
                f"Taps on an untouched live row that took over two calls: {sum(n > 2 for n in calls)} of {len(calls)}",
                f"{len(differences)} differences in {self.commands} commands",
            ]
        )
