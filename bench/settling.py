"""Whether answers wait for work of up to 2 s, and how long a tap that does nothing takes: settling.py BINARY"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pages import Site
from product import Product

TRIALS = 20
LEAST_FINAL = 0.99
LONGEST_IDLE_TAP = 0.15

# Each begins work of `ms` that ends in done().
ROUTES = {
    "timer": "setTimeout(done, ms)",
    "debounced request": "setTimeout(() => fetch(`/slow/${ms >> 1}`).then((reply) => reply.text()).then(done), ms / 2)",
    "XMLHttpRequest": "const x = new XMLHttpRequest(); x.onload = done; x.open('GET', `/slow/${ms}`); x.send()",
    "lazy route": "import(`/slow/${ms >> 1}`).catch(() => setTimeout(done, ms / 2))",
    "navigation": "location = `/slow/${ms}`",
    "worker": "worker.onmessage = done; worker.postMessage(ms)",
    "interval": "let left = 8; const timer = setInterval(() => --left || (clearInterval(timer), done()), ms / 8)",
    # Nothing that is watched ends these two.
    "spinner": "bar.hidden = false; (window.kept = AbortSignal.timeout(ms)).onabort = done",
    "spinner with no role": "ring.hidden = false; (window.kept = AbortSignal.timeout(ms)).onabort = done",
}

PAGE = """<style>@keyframes turn {{ to {{ rotate: 360deg }} }} .ring {{ width: 20px; height: 20px; background: red;
  animation: turn 1s linear infinite }}</style><div class=ring role=progressbar></div>
  <button onclick="go({ms})">Go</button>
  <p id=out></p><progress id=bar hidden></progress><div id=ring class=ring hidden></div><script>
  const code = 'onmessage = ({{data}}) => setTimeout(() => postMessage(0), data)';
  const worker = new Worker(URL.createObjectURL(new Blob([code])));
  const done = () => {{ bar.hidden = ring.hidden = true; out.textContent = 'It has arrived' }};
  function go(ms) {{ {work} }}
  (function poll() {{ fetch('/slow/80').then(() => setTimeout(poll, 200)) }})()</script>"""


def main() -> int:
    site = Site()
    chance = random.Random(1)
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, Product(Path(sys.argv[1]), Path(folder)) as product:
        for route, work in ROUTES.items():
            tally: Counter[str] = Counter()
            for _ in range(TRIALS):
                product("open", site.add(PAGE.format(work=work, ms=chance.randrange(2000))))
                answer = product.data("tap", "Go")
                final = "It has arrived" in answer["outline"]
                tally["final" if final else "premature" if answer["settled"] else "said to be pending"] += 1
            print(f"{route}: {dict(tally)}", flush=True)
            total += tally
        product("open", site.add(PAGE.format(work="", ms=0)))
        times = []
        for _ in range(60):
            start = time.perf_counter()
            total["idle taps that said more"] += product("tap", "Go").strip() != "no change"
            times.append(time.perf_counter() - start)
    print(dict(total))
    print(
        f"A tap that does nothing: median {statistics.median(times) * 1000:.0f} ms, at most {max(times) * 1000:.0f} ms"
    )
    right = total["final"] >= LEAST_FINAL * TRIALS * len(ROUTES) and not total["premature"]
    return 0 if right and not total["idle taps that said more"] and statistics.median(times) < LONGEST_IDLE_TAP else 1


sys.exit(main())
