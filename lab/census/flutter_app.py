"""A real Flutter web app: flet's build of Flutter, showing one of the screens below."""

import socket
import threading
from collections.abc import Callable
from typing import Any

import flet as ft
import flet_web.fastapi
import uvicorn


class FlutterApp:
    """It draws on a canvas, so it keeps its own record of the handlers that ran and of the texts that it shows."""

    def __init__(self, screen: str) -> None:
        self.screen = {"lists": self.lists, "form": self.form}[screen]
        self.notes: list[str] = []
        self.texts: list[str] = []
        self.shown = threading.Event()
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        app = flet_web.fastapi.app(self.show, no_cdn=True, web_renderer=ft.WebRenderer.CANVAS_KIT)
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()

    def on(self, what: str) -> Callable[[Any], None]:
        return lambda _: self.notes.append(what)

    def say(self, text: str) -> str:
        self.texts.append(text)
        return text

    def icon_button(self, icon: ft.IconData, tooltip: str) -> ft.IconButton:
        return ft.IconButton(icon, tooltip=tooltip, on_click=self.on(tooltip))

    def lists(self, page: ft.Page) -> list[ft.Control]:
        on, say = self.on, self.say
        page.floating_action_button = ft.FloatingActionButton(icon=ft.Icons.ADD, tooltip="Add", on_click=on("add"))
        places = [ft.NavigationBarDestination(icon=ft.Icons.STAR, label=say(name)) for name in ("Pets", "Visits", "Me")]
        page.navigation_bar = ft.NavigationBar(places, on_change=lambda event: self.notes.append(f"place {event.data}"))
        remove = self.icon_button(ft.Icons.DELETE, "Remove")
        return [
            ft.Row([ft.Chip(say("Cats"), on_click=on("cats")), ft.Chip(say("Dogs"), on_delete=on("drop dogs"))]),
            ft.ListTile(say("Miso"), subtitle=say("Due in May"), trailing=remove, on_click=on("miso")),
            ft.ListTile(say("Pepper"), subtitle=say("Up to date")),
            ft.ExpansionTile(say("Insurance"), [ft.Text("None")], on_change=on("insurance")),
            ft.Container(ft.Text(say("Book a check-up")), padding=16, bgcolor=ft.Colors.AMBER, on_click=on("book")),
            ft.GestureDetector(ft.Text(say("Call the surgery")), on_tap=on("call")),
            ft.Card(
                ft.Container(
                    ft.Column([ft.Text(say("Flea season")), ft.TextButton(say("Read"), on_click=on("read"))]),
                    padding=12,
                )
            ),
            ft.Text(say("Two animals are registered")),
        ]

    def form(self, _: ft.Page) -> list[ft.Control]:
        on, say = self.on, self.say
        sexes: list[ft.Control] = [ft.Radio(say(sex), value=sex) for sex in ("Female", "Male")]
        return [
            ft.TextField(label=say("Name"), on_focus=on("name")),
            ft.TextField(say("Tabby"), label=say("Breed"), on_focus=on("breed")),
            ft.Checkbox(say("Chipped"), on_change=on("chipped")),
            ft.Switch(label=say("Reminders"), on_change=on("reminders")),
            ft.RadioGroup(ft.Row(sexes), on_change=lambda event: self.notes.append(f"sex {event.data}")),
            ft.Text(say("Weight")),
            ft.Slider(3, min=0, max=10, divisions=10, on_change_start=on("weight")),
            ft.Row([ft.FilledButton(say("Save"), on_click=on("save")), ft.OutlinedButton(say("Share"), disabled=True)]),
        ]

    def show(self, page: ft.Page) -> None:
        self.texts = []
        menu = self.icon_button(ft.Icons.MENU, "Menu")
        page.appbar = ft.AppBar(menu, title=self.say("Vet"), actions=[self.icon_button(ft.Icons.SEARCH, "Search")])
        page.add(*self.screen(page))
        self.shown.set()
