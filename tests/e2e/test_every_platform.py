"""The same tasks on the sample app: in the browser, on Android by two routes and in three toolkits,
on iOS by two, and through Appium."""

import json

import pytest
from PIL import Image

from harness import THOROUGH, ref, until

WEB_RECORD = """({
  listOffset: scrollY, dates: isOn("absolute-times"), account: byId("account").textContent, ...tapsight.state(),
  clicks: timeline.posts.filter((post) => post.likes != post.number * 7 % 23).map((post) => `post ${post.number}`),
  form: Object.fromEntries([...byId("profile-form").elements].map((e) => [e.labels?.[0]?.firstChild.data?.trim(), e.value])),
})"""

ROTATIONS = ["landscape-left", "portrait-upside-down", "landscape-right", "portrait"]

NATIVE = ["android", "stock", "compose", "recycler"]
ROUTES = ["phone", *NATIVE, "simulator", "runner", "appium"]


def on(*in_ci, but=()):
    """A task that differs little between a platform's routes takes only some of them in CI."""
    routes = [route for route in ROUTES if route not in but and (THOROUGH or not in_ci or route in in_ci)]
    return pytest.mark.parametrize("app", routes, indirect=True)


everywhere = on()
with_all_abilities = on("phone", "android", "compose", "simulator", "appium", but=["stock"])
above_the_route = on("phone", "android", "compose", "simulator")


@pytest.fixture
def app(request):
    device = request.getfixturevalue(request.param)
    if request.param not in NATIVE:
        device.record = lambda: device.page(WEB_RECORD)
    if request.param in ("simulator", "runner"):
        turn = [name for name in globals() if name.startswith("test_")].index(request.node.originalname)
        device.sim.screen.turn(request.config.getoption("--rotation") or ROTATIONS[(turn + len(request.param)) % 4])
    device.outline = device.sample()
    return device


@everywhere
def test_a_tap_answers_with_its_change(app):
    like = ref(app.outline, '"Like 10"')
    assert app("tap", like) == f'~ {like} Button "Liked 11"'
    assert app.record()["clicks"] == ["post 100"]
    assert app("diff") == "no change"
    tab = ref(app.outline, '"Notifications"')
    assert ref(app("tap", tab), '"Notifications" selected') == tab


@on("phone", "android", "compose", "recycler")
def test_a_ref_never_passes_to_another_row(app):
    like = ref(app.outline, '"Like 10"')
    app("scroll", "down", "1500")
    assert like + " " not in app("ui")
    # The web scrolls back to it. Android has recycled its row, and refuses.
    code = json.loads(app.call("tap", like, "--json").stdout).get("code")
    assert (code, set(app.record()["clicks"])) in [(None, {"post 100"}), ("stale_ref", set())]
    app("scroll", "up", "--until", "Frost over the common")
    app("scroll", "up")
    app("assert", like)


@everywhere
def test_scrolling_is_exact_and_knows_the_end(app):
    assert app.data("scroll", "down", "300")["moved"]["y"] == pytest.approx(300, abs=1)
    assert app.record()["listOffset"] == pytest.approx(300, abs=1)
    assert app("scroll", "up", "900", "--quiet").endswith("reached the end")
    assert app.record()["listOffset"] == 0


@above_the_route
def test_a_setting_a_disabled_button_and_a_dialog(app):
    app("tap", "Settings")
    assert '"Show times as dates" on' in app("tap", "Show times as dates")
    assert app.record()["dates"]
    assert app.refusal("disabled", "tap", "Export posts")["sent"] is False
    assert '"Sign out?"' in app("tap", "Sign out")
    assert app.call("tap", "Edit profile").returncode == 1
    app("tap", "Cancel")
    assert app.record()["account"] == "Signed in as Robin"
    app("tap", "Sign out")
    app("tap", "--label-regex", "(?i)^sign out$", "--element-type", "Button")
    assert app.record()["account"] == "Signed out"


@on("phone", "android", "compose", "simulator", "runner")
def test_a_form_is_filled_read_back_and_saved(app):
    text = "a'b\"c $(id) `x` 100%s; &<>"
    app("tap", "Settings")
    app("tap", "Edit profile")
    app("select", "Country", "Japan")
    assert app.refusal("not_found", "select", "Text size", "80")["sent"] is False
    assert app.data("fill", "Display name", text)["readBack"] == "exact"
    app.refusal("text_mismatch", "fill", "Handle", "longer than fifteen characters")
    assert "hunter2" not in app("fill", "New password", "hunter2hunter2") + app("ui", "--json")
    form = app.record()["form"]
    assert (form["Display name"], form["Country"], form["New password"]) == (text, "Japan", "hunter2hunter2")
    app("tap", "Save")  # The app is busy for a while, with nothing on screen to show it.
    assert app.record()["account"] == f"Signed in as {text}"


@with_all_abilities
def test_any_text_is_typed_pasted_and_toasted(app):
    app("tap", "Settings")
    app("tap", "Edit profile")
    app("fill", "Display name", "Zoë 山田")
    app("button", "left")
    app("type", "😀")
    app("paste", "語")
    assert app.record()["form"]["Display name"] == "Zoë 山😀語田"
    assert '"Profile saved"' in app("tap", "Save")


@above_the_route
def test_the_viewer_turns_a_page_and_a_crop_shows_an_icon(app):
    assert '"3 of 4"' in app("tap", "Dusk")
    assert '"4 of 4"' in app("swipe", "left")
    app("assert", "state=viewer.picture", "--value", "4")
    app("tap", "Close")
    app("tap", "Notifications")
    picture = Image.open(app.data("screenshot", "Like icon")["path"])
    assert picture.size == pytest.approx((32, 32), abs=1)
    red, green, _ = picture.getpixel((16, 16))
    assert red > 200 > 60 > green


@with_all_abilities
def test_two_fingers_pinch_and_turn(app, request):
    # The other apps measure the fingers. Compose's own detector drops what they travel within the touch slop.
    lost = 0.15 * ("compose" in request.node.name)
    app("tap", "Dawn")
    app("gesture", "pinch-out")
    scale = app.record()["viewer"]["scale"]
    assert 1.98 * (1 - lost) <= scale <= 2.02
    app("gesture", "rotate-cw", "--angle", "180")
    assert 179 * (1 - lost) <= app.record()["viewer"]["degrees"] <= 181
    assert app.record()["viewer"]["scale"] == pytest.approx(scale, abs=0.02)


@on("android", "simulator")
def test_a_hold_keeps_new_posts_waiting(app):
    app.sample(live=1500)
    app("updates", "hold")
    posts = app.record()["timeline"]["posts"]
    until(lambda: app.record()["timeline"]["waiting"])
    assert app.record()["timeline"]["posts"] == posts
    assert "~ state timeline.posts=" in app("updates", "release")


@on("phone", "android", "simulator")
def test_targets_and_pictures_are_right_in_every_rotation(app):
    """Report 8."""
    for name in ROTATIONS:
        app("orientation", name, "--quiet")
        screen = app.data("ui")["screen"]
        assert (screen["width"] > screen["height"]) == name.startswith("landscape")
        tab = "Settings" if name.startswith("landscape") else "Notifications"
        app("tap", tab, "--quiet")
        assert app.record()["tab"] == tab.lower()
        assert Image.open(app.data("screenshot")["path"]).size == pytest.approx(
            (screen["width"], screen["height"]), abs=1
        )


@on("phone", "android", "simulator", but=["compose", "recycler"])
def test_the_selftest_passes(app, tmp_path):
    checks = app.data("doctor", "--selftest", "--report", tmp_path / "report.json")["checks"]
    results = {check["name"]: check["result"] for check in checks}
    report = json.loads((tmp_path / "report.json").read_text())
    assert {check["name"]: check["result"] for check in report["checks"]} == results
    assert {key for check in report["checks"] for key in check} <= {"name", "result", "milliseconds", "code", "cause"}
    beyond = ["type Unicode", "two fingers"] if app.env.get("TAPSIGHT_ANDROID_AGENT") else []
    assert len(results) == 10
    assert results == {name: "n/a" if name in beyond else "ok" for name in results}
    assert '"Like 10"' in app("ui")
