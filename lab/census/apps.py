"""The census's apps: one for each UI kit, with a few screens each."""

import subprocess
from functools import cache
from pathlib import Path

from pages import ROOT, Site

FOLDER = Path(__file__).parent

# The product's rules were tuned on these.
TUNED = {
    "ionic": ["lists", "form", "calendar", "sheet"],
    "framework7": ["lists", "form", "calendar", "sheet"],
    "mui": ["lists", "form", "sheet"],
    "paper": ["lists", "form", "sheet"],
    "vant": ["lists", "form", "calendar", "sheet"],
    "bootstrap": ["lists", "form", "sheet"],
    "jquery-mobile": ["lists", "form"],
    "flutter": ["lists", "form"],
}

# These were added afterwards.
LATE = {"quasar": ["lists", "form", "calendar", "sheet"], "onsen": ["lists", "form", "sheet"]}


@cache
def bundle(kit: str, app: str = "kits") -> str:
    """The kit's app as one production build."""
    [source] = FOLDER.glob(f"{app}/{kit}.*")
    flags = ["--bundle", "--minify", "--format=esm", "--jsx=automatic", "--loader:.js=jsx", "--loader:.png=dataurl"]
    flags += ["--alias:react-native=react-native-web", "--resolve-extensions=.web.js,.js,.mjs", "--log-level=error"]
    flags += ["--define:global=window", "--define:__DEV__=false"]
    flags += ["--alias:@expo/vector-icons/MaterialCommunityIcons=./kits/paper-icon.jsx"]
    flags += ["--alias:vue=vue/dist/vue.esm-bundler.js"] if kit == "quasar" or app == "people" else []
    words = [str(ROOT / "node_modules/.bin/esbuild"), str(source), *flags]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, cwd=FOLDER).stdout


def address(site: Site, kit: str, screen: str) -> str:
    script = site.add_at(f"/kits/{kit}.js", bundle(kit))
    return site.add(f'<title>{kit}</title><body><script type="module" src="{script}"></script>') + f"?screen={screen}"


def people_page(site: Site, kit: str) -> str:
    """The body of the stress test's page in a kit. Its address must end in `?screen=KIT`."""
    source = kit if any(FOLDER.glob(f"people/{kit}.*")) else "markup"
    script = site.add_at(f"/people/{source}.js", bundle(source, "people"))
    return f'<script src="/lab/widgets/people.js"></script><script type="module" src="{script}"></script>'
