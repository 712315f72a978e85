"""`web mock`, `web request`, and requests that fail during an action."""

import json

import pytest

PAGE = """<input type=password id=word aria-label=Word><button onclick='load()'>Load</button><p id=out>Empty</p><script>
const load = () => fetch(window.api ?? "/slow/0?cart=1", window.options).then(
  async (reply) => (out.textContent = `${reply.status} ${await reply.text()}`), () => (out.textContent = "No connection"));
</script>"""


@pytest.mark.parametrize("device", ["cold", "android"])
def test_a_mock_answers_delays_or_fails_until_it_is_cleared(request, device):
    phone = request.getfixturevalue(device)
    phone.show(PAGE)
    phone("web", "mock", "/slow/*?cart", "--status", "404")
    phone("web", "mock", "0?cart=", "--status", "503", "--body", "Zoë is out", "--delay", "300ms")
    answer = phone("tap", "Load")
    assert '"503 Zoë is out"' in answer
    assert f'! request "503 GET 127.0.0.1:{phone.site.server.server_port}/slow/0"' in answer
    assert phone.page("performance.getEntriesByType('resource').at(-1).duration") >= 300
    assert [mock["uses"] for mock in phone.data("web", "mock")["mocks"]] == [0, 1]
    phone("web", "mock", "0?cart=", "--fail")
    assert "ERR_CONNECTION_REFUSED" in phone("tap", "Load")
    assert phone("web", "mock", "--clear") == "no mocks"
    answer = phone("tap", "Load")
    assert ("It has arrived" in answer, "! request" in answer) == (True, False)


def test_another_origin_is_mocked_and_bodies_are_read_without_their_secrets(cold):
    reply = {"author": "Bo", "access_token": "abc123", "id": "eyJhbGci.eyJzdWIi.c2ln"}
    cold("web", "mock", "https://api.shop.test/*", "--body", json.dumps(reply))
    cold.show(PAGE + """<script>api = "https://api.shop.test/login?key=1&api_key=k9";
      word.oninput = () => options = {method: "PUT", headers: {"X-App": "1"}, credentials: "include", body: JSON.stringify({typed: word.value, password: "p"})}</script>""")  # fmt: skip
    cold("fill", "Word", "hunter2hunter2")
    cold("tap", "Load")
    assert cold("web", "request", "login").splitlines() == [
        '200 PUT "https://api.shop.test/login?key=1&api_key=[REDACTED]"',
        'request: {"typed":"••••••••••••••","password":"[REDACTED]"}',
        'response: {"author": "Bo", "access_token": "[REDACTED]", "id": "[REDACTED]"}',
    ]
    requests = cold.data("web", "network", "--grep", "login")["requests"]
    assert {one["method"]: one["type"] for one in requests} == {"OPTIONS": "Preflight", "PUT": "Fetch"}
    for words in [["a"], ["a", "--status", "99"], ["a", "--fail", "--body", "x"], ["--delay", "1s"]]:
        cold.refusal("usage", "web", "mock", *words, status=64)
