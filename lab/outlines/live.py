"""The page in the product's own browser as a screen. A change is an edit of its document."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from oracles.browsers import Page, PageError, RunningChromium, comes_true
from outlines.layout import Layout
from outlines.screen import Edit, Screen
from pages import write_offline_browser
from product import Product

EDIT = (Path(__file__).parent / "edit.js").read_text().rstrip(";\n")


class Browser:
    def __init__(self, product: Product, folder: Path) -> None:
        """`folder` is the one that `product` was made with."""
        write_offline_browser(folder, "--remote-debugging-port=0", shell=True)
        product("open", "about:blank")
        [port_file] = folder.glob("home/*/profiles/*/DevToolsActivePort")
        self.client = RunningChromium(port_file)

    def targets(self) -> list[str]:
        targets = self.client.ask("Target.getTargets")["targetInfos"]
        return [target["targetId"] for target in targets if target["type"] == "page"]

    @contextmanager
    def page(self) -> Iterator[Page]:
        if not comes_true(lambda: len(self.targets()) == 1, 10):
            raise PageError("more than one page is open")
        session = self.client.ask("Target.attachToTarget", targetId=self.targets()[0], flatten=True)["sessionId"]
        try:
            yield Page(self.client, session)
        finally:
            self.client.ask("Target.detachFromTarget", sessionId=session)


class Live(Screen):
    refs_last = True

    def __init__(self, product: Product, page: Page) -> None:
        self.product = product
        self.page = page
        # The truth counts only if the page stood still while it was taken.
        for _ in range(5):
            earlier = self.outline("--budget", "0")
            layout = Layout(page)
            if self.outline("--budget", "0") == earlier:
                break
        else:
            raise PageError("the page keeps changing")
        self.texts, self.states, self.moves = list(layout.texts()), list(layout.states()), list(layout.moves())

    def ask(self, method: str, **params: object) -> Any:
        reply = self.page.browser.ask(method, self.page.session, **params)
        if not reply or "exceptionDetails" in reply:
            raise PageError(f"{method} failed, so the page may have replaced the node")
        return reply

    def handle(self, node: object) -> str:
        return str(self.ask("DOM.resolveNode", backendNodeId=node)["object"]["objectId"])

    def call(self, handle: str, function: str, *arguments: object) -> Any:
        reply = self.ask("Runtime.callFunctionOn", objectId=handle, functionDeclaration=function, arguments=arguments)
        return reply["result"].get("objectId")

    @contextmanager
    def changed(self, edits: list[Edit]) -> Iterator[None]:
        undoers = []
        try:
            for node, what, value in edits:
                argument = {"objectId": self.handle(value)} if what == "column" else {"value": value}
                undoers.append(self.call(self.handle(node), EDIT, {"value": what}, argument))
            yield
        finally:
            for undoer in reversed(undoers):
                self.call(undoer, "function () { this(); }")

    def outline(self, *flags: str) -> str:
        return self.product("ui", *flags)

    def difference(self) -> str:
        return self.product("diff")
