"""The verbs under `web`, and two whole tasks in appium-cli's spelling."""

import re

import pytest

from harness import RECORDER, ref
from pages import bundled

in_any_page = pytest.mark.parametrize("route", ["phone", "android"])


def test_an_issue_list_is_filtered_and_one_is_read(desk):
    def titles():
        desk("web_snapshot")
        return dict(re.findall(r'(\S+): link "(.*?)"', desk("snapshot_refs", "latest", "--role=link", "--limit", "5")))

    desk("goto", desk.site.url("/lab/widgets/issues.html"))
    assert list(titles().values())[:2] == ["Editor needs a dark theme in 10.0", "Terminal has no manual in 11.0"]
    desk("goto", desk("webview_url") + "?q=is%3Aopen+label%3Abug")
    bugs = titles()
    assert [title.split()[1] for title in bugs.values()] == ["freezes"] * 5
    desk("tap", next(iter(bugs)))
    assert desk.page("location.search") == "?issue=498"
    desk("web_snapshot")
    detail = desk("snapshot_show")
    assert all(text in detail for text in ['heading "Search freezes on start in 12.0"', "by user-14", "Label: bug"])


def test_a_form_with_a_date_picker_and_react_select_is_confirmed(cold, tmp_path):
    cold.cwd = tmp_path
    (tmp_path / "me.png").write_bytes(b"\x89PNG")
    cold("goto", cold.site.add(bundled("enrolment.mjs")))
    cold("web_snapshot")
    for name, text in {
        "firstname": "Taro",
        "lastname": "山田",
        "email": "t@example.com",
        "mobile": "0901234567",
    }.items():
        cold("fill", f"web_{name}", text)
    cold("click", "web_radio_male")
    cold("set_date", "web_born", "15 May 1990")
    cold("click", ref(cold("fill", "web_subjects", "Comp", "--slowly"), 'Option "Computer Science"'))
    cold("click", "web_chk_sports")
    cold("file_upload", "web_picture", "me.png")
    cold("fill", "web_address", "1 Chome, Tokyo")
    assert (
        '"Kansai" "Kanto"'
        in cold.refusal("not_found", "select_option", "web_region", "Kyushu", "--timeout", "0")["hint"]
    )
    cold("select_option", "web_region", "Kanto")
    cold("select_option", "web_city", "Yoko", "--no-exact")
    assert "Thanks for enrolling" in cold("tap", "web_submit")
    texts = re.findall(r'text "(.*?)"', cold("--raw", "web_snapshot", "--scope", "active_layer"))
    assert dict(zip(texts[::2], texts[1::2], strict=True)) == {
        "Name": "Taro 山田", "Email": "t@example.com", "Gender": "Male", "Mobile": "0901234567", "Born": "Tue May 15 1990",
        "Subjects": "Computer Science", "Hobbies": "Sports", "Picture": "me.png", "Address": "1 Chome, Tokyo", "Place": "Kanto Yokohama",
    }  # fmt: skip


@in_any_page
def test_a_page_is_queried_scripted_and_navigated(request, route, tmp_path):
    phone = request.getfixturevalue(route)
    phone.show("""<title>First</title><a href=/x class=go>Go</a><input type=date id=day><input type=file id=doc hidden>
        <p style='margin-top: 2000px'>Far "below"<p hidden>Unseen</p>""")
    assert re.fullmatch(r'@\d+ <a> "Go" href="/x"', phone("web", "query", ".go"))
    assert phone("web", "text") == '"Go"\n"Far \\"below\\""'
    assert phone("web", "eval", "element.className + 1", "--on", "Go") == '"go1"'
    assert phone.data("web", "eval", "const a = await fetch('/missing'); return {n: a.status}")["value"] == {"n": 404}
    assert re.fullmatch(r'404 GET ".*/missing"', phone("web", "network", "--grep", "missing"))
    phone("web", "date", "id=day", "05/15/1990")
    (file := tmp_path / "it's.txt").write_text("héllo")
    phone("web", "upload", "css=#doc", file)
    assert phone.page("doc.files[0].text().then((text) => [day.value, doc.files[0].name, text])") == [
        "1990-05-15",
        "it's.txt",
        "héllo",
    ]
    assert '"Second"' in phone("web", "goto", phone.site.add("<h1>Second</h1>"))
    phone("web", "back")
    assert phone("web", "title") == "First"
    assert '"Second"' in phone("web", "forward")
    phone.refusal("not_found", "web", "forward")
    assert re.fullmatch(r"NATIVE_APP.*\n(CHROMIUM|WEBVIEW_\S+).*", phone("web", "contexts"))


def test_scripts_that_fail_say_whether_they_ran(phone):
    phone.show("<p>Text")
    assert phone.refusal("usage", "web", "eval", "1 +* 2", status=64)["sent"] is False
    assert phone.refusal("assertion_failed", "web", "eval", "nothing.here")["sent"] is True
    assert phone.call("web", "eval", "while (true);", "--timeout", "300ms").returncode in (1, 75)
    assert phone.call("web", "eval", "new Promise(() => {})", "--timeout", "300ms").returncode in (1, 75)
    assert phone("web", "eval", "'a\\n@1 Button'") == '"a\\n@1 Button"'
    phone.refusal("usage", "web", "query", "a[", status=64)
    phone.refusal("usage", "web", "url", "--limit", "3", status=64)
    phone.refusal("usage", "web", "date", "css=p", "31 Feb 2020", status=64)


def test_a_password_is_in_no_tools_answer(phone):
    phone.show("""<form action=/in><input name=user value=bo><input type=password name=word aria-label=Word>
        <input type=password value=preset-secret><input type=hidden name=csrf_token value=hidden-secret></form>""")
    phone("fill", "Word", "typed secret!")
    assert phone("web", "form", "Word").splitlines()[1:] == [
        '"user"="bo"',
        '"word"="[REDACTED]"',
        '"csrf_token"="[REDACTED]"',
    ]
    said = phone("web", "query", "[type=password]", "--attrs", "value") + phone(
        "web", "text", "[type=password]", "--html"
    )
    said += phone("web", "eval", "document.forms[0].word.value") + phone("web", "eval", "document.forms[0].submit()")
    assert "secret" not in (said + phone("web", "url") + phone("web", "network") + phone("web", "tabs")).replace(
        "hidden-secret", ""
    )


def test_a_select_goes_by_label_value_or_index_and_waits_for_late_options(phone):
    phone.show("""<select id=size><option value=s>Small<option value=m>Medium<option value=l>Large</select>
        <button role=combobox id=late onclick="setTimeout(() => menu.innerHTML = '<button role=option>Plum</button>', 1500)">Fruit</button>
        <div id=menu onclick="late.textContent = 'Plum'"></div>""")
    for words, value in [(["m"], "m"), (["Small"], "s"), (["2", "--by", "index"], "l"), (["Med", "--partial"], "m")]:
        phone("select", "id=size", *words)
        assert phone.page("size.value") == value
    assert phone.refusal("not_found", "select", "id=size", "Small", "--by", "value")["sent"] is False
    phone("select", "Fruit", "Plum", "--timeout", "10s")
    assert phone.clicks[-1] == "Plum"


def test_a_tab_keeps_its_number(cold):
    cold.show("<title>A</title><button>In A</button>")
    for title in "BC":
        cold("web", "tabs", "new", cold.site.add(f"{RECORDER}<title>{title}</title><button>In {title}</button>"))
    assert '"In A"' in cold("web", "tabs", "switch", "0")
    assert [(tab["title"], tab["current"]) for tab in cold.data("web", "tabs")["tabs"]] == [
        ("A", True),
        ("B", False),
        ("C", False),
    ]
    cold("web", "tabs", "close", "1")
    assert '"In C"' in cold("web", "tabs", "close")
    assert cold.refusal("not_found", "web", "tabs", "close")["sent"] is False


def test_fill_sets_the_browsers_date_and_time_fields(phone):
    assert '"Day" hint="YYYY-MM-DD"' in phone.show(
        "<label>Day <input type=date id=day></label><label>At <input type=time id=at></label>"
    )
    assert 'value="2027-03-14"' in phone("fill", "Day", "2027-03-14")
    phone("fill", "At", "18:30")
    assert phone.refusal("not_found", "fill", "Day", "2027-02-31")["sent"] is False
    assert phone.page("[day.value, at.value]") == ["2027-03-14", "18:30"]
    phone("fill", "Day", "")
    assert phone.page("day.value") == ""
