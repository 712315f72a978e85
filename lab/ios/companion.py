"""The stand-in `idb_companion`: grpclib's server, on the protocol code that idb generates."""

import argparse
import asyncio
import json
import os
import sys
import time
from typing import Any

from grpclib import GRPCError, Status
from grpclib.server import Server, Stream
from idb.grpc import idb_pb2 as pb
from idb.grpc.idb_grpc import CompanionServiceBase

from ios.wire import ask

ORIENTATIONS = ["portrait", "portrait-upside-down", "landscape-left", "landscape-right"]


async def simulator(*request: object) -> Any:
    answer = await asyncio.to_thread(ask, "companion", os.getpid(), *request)
    if isinstance(answer, dict) and "die" in answer:
        os._exit(1)
    if isinstance(answer, dict) and "error" in answer:
        raise GRPCError(Status[answer.get("status", "INTERNAL")], answer["error"])
    return answer


class Calls:
    """The calls that are served. Any other is UNIMPLEMENTED, as on an older companion."""

    def __init__(self, udid: str, boot: int) -> None:
        self.udid = udid
        self.boot = boot

    def __mapping__(self) -> dict[str, Any]:
        names = [name for name in CompanionServiceBase.__abstractmethods__ if not hasattr(self, name)]
        service = type("Service", (Calls, CompanionServiceBase), dict.fromkeys(names))(self.udid, self.boot)
        return {path: handler for path, handler in CompanionServiceBase.__mapping__(service).items() if handler.func}

    async def connect(self, stream: Stream[Any, Any]) -> None:
        await stream.recv_message()
        await stream.send_message(pb.ConnectResponse(companion=pb.CompanionInfo(udid=self.udid, is_local=True)))

    async def describe(self, stream: Stream[Any, Any]) -> None:
        await stream.recv_message()
        screen = pb.ScreenDimensions(**await simulator("describe"))
        target = pb.TargetDescription(udid=self.udid, screen_dimensions=screen, target_type="simulator")
        await stream.send_message(pb.TargetDescriptionResponse(target_description=target))

    async def accessibility_info(self, stream: Stream[Any, Any]) -> None:
        request: Any = await stream.recv_message()
        point = [request.point.x, request.point.y] if request.HasField("point") else None
        nested = request.format == pb.AccessibilityInfoRequest.NESTED
        backend = pb.AccessibilityInfoRequest.Backend.Name(request.backend)
        found = await simulator("elements", point, nested, list(request.keys), backend)
        await stream.send_message(pb.AccessibilityInfoResponse(json=json.dumps(found).replace("/", "\\/")))

    async def screenshot(self, stream: Stream[Any, Any]) -> None:
        await stream.recv_message()
        await stream.send_message(pb.ScreenshotResponse(image_data=bytes.fromhex(await simulator("screenshot"))))

    async def setting(self, stream: Stream[Any, Any]) -> None:
        request: Any = await stream.recv_message()
        await simulator("attach_keyboard", request.hardwareKeyboard.enabled)
        await stream.send_message(pb.SettingResponse())

    async def approve(self, stream: Stream[Any, Any]) -> None:
        request: Any = await stream.recv_message()
        await simulator("permit", True, [request.Permission.Name(one).lower() for one in request.permissions])
        await stream.send_message(pb.ApproveResponse())

    async def revoke(self, stream: Stream[Any, Any]) -> None:
        request: Any = await stream.recv_message()
        await simulator("permit", False, [request.Permission.Name(one).lower() for one in request.permissions])
        await stream.send_message(pb.RevokeResponse())

    async def get_orientation(self, stream: Stream[Any, Any]) -> None:
        await stream.recv_message()
        name = (await simulator("get_orientation")).upper().replace("-", "_")
        await stream.send_message(pb.GetOrientationResponse(orientation=name))

    async def set_orientation(self, stream: Stream[Any, Any]) -> None:
        request: Any = await stream.recv_message()
        await simulator("set_orientation", ORIENTATIONS[request.orientation])
        await stream.send_message(pb.SetOrientationResponse())

    async def hid(self, stream: Stream[Any, Any]) -> None:
        # Events are stamped by the stream's own delays, so that a busy machine does not bend a gesture.
        pause, last_pause = await simulator("pauses")
        has_touched = False
        clock = time.time()
        async for event in stream:
            kind = event.WhichOneof("event")
            if kind == "delay":
                clock += event.delay.duration
                await asyncio.sleep(clock - time.time())
            elif kind == "press":
                await self.press(event.press, clock)
                has_touched |= event.press.action.HasField("touch")
                clock += pause
                await asyncio.sleep(pause and clock - time.time())
            elif kind == "pinch":
                clock = await self.pinch(event.pinch, clock)
            elif kind == "orientation":  # This event names a landscape by the interface.
                await simulator("turn", ORIENTATIONS[[0, 1, 3, 2][event.orientation.orientation]])
            else:
                raise GRPCError(Status.INVALID_ARGUMENT, "Unrecognized request.event")
        await asyncio.sleep(last_pause)
        if has_touched:
            await simulator("end_touch")
        await stream.send_message(pb.HIDResponse())

    async def press(self, press: Any, clock: float) -> None:
        down = press.direction == pb.HIDEvent.DOWN
        action = press.action
        if (kind := action.WhichOneof("action")) == "touch":
            await simulator("input", self.boot, "touch", down, [[action.touch.point.x, action.touch.point.y]], clock)
        elif kind == "key":
            await simulator("input", self.boot, "key", down, action.key.keycode, clock)
        elif kind == "button":
            name = pb.HIDEvent.HIDButtonType.Name(action.button.button)
            await simulator("input", self.boot, "button", down, name, clock)
        else:
            raise GRPCError(Status.INVALID_ARGUMENT, "Unrecognized press.action")

    async def pinch(self, pinch: Any, clock: float) -> float:
        steps = max(2, int(abs(pinch.radius * (pinch.scale - 1)) / 10))
        for step in range(steps + 3):
            radius = pinch.radius * (1 + (pinch.scale - 1) * min(1, step / steps))
            fingers = [[pinch.center.x + side * radius, pinch.center.y] for side in (-1, 1)]
            await simulator("input", self.boot, "touch", step < steps + 2, fingers, clock)
            clock += pinch.duration / (steps + 3)
            await asyncio.sleep(clock - time.time())
        return clock


async def serve(options: argparse.Namespace) -> None:
    boot = await simulator("start", options.udid, os.environ.get("DEVELOPER_DIR", ""))
    server = Server([Calls(options.udid, boot)])
    await server.start(path=options.grpc_domain_sock)
    print(json.dumps({"grpc_path": options.grpc_domain_sock}), flush=True)
    while not (options.terminate_offline == "1" and await simulator("has_gone_offline", boot)):
        await asyncio.sleep(0.2)


def main() -> int:
    if sys.argv[1:] == ["--version"]:
        print(json.dumps({"build_date": ask("companion", 0, "build_date"), "build_time": "08:51:20"}))
        return 0
    parser = argparse.ArgumentParser()
    for flag in ["udid", "grpc-domain-sock", "only", "log-level", "terminate-offline", "idle-shutdown-time"]:
        parser.add_argument(f"--{flag}")
    try:
        asyncio.run(serve(parser.parse_args()))
    except GRPCError as refusal:
        print(refusal.message, file=sys.stderr)  # The real one may exit with 0 here too.
    return 0


if __name__ == "__main__":
    sys.exit(main())
