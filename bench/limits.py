"""Prints a benchmark's results beside their limits."""

import math

Rows = list[tuple[str, float, float]]  # Name, result and limit.


def report(rows: Rows, decimals: int) -> int:
    """Gives the exit status."""
    for title, result, limit in rows:
        verdict = f"{'ok' if result <= limit else 'OVER'} (at most {limit})" if limit < math.inf else ""
        print(f"{title:58}{result:7.{decimals}f}  {verdict}")
    return int(any(result > limit for _, result, limit in rows))
