"""The websocket: one resumable session for each shard."""

import asyncio
import contextlib
import secrets
from collections import deque

from aiohttp import WSMsgType, web

from tests.loopback import payloads
from tests.loopback.line import Line

EVENT, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, shard_count, frames):
        self.id = secrets.token_hex(8)
        self.shard_count = shard_count
        self.frames = frames
        self.sent = deque(maxlen=1000)

    def emit(self, name, data):
        number = self.sent[-1]["s"] + 1 if self.sent else 1
        self.sent.append({"op": EVENT, "t": name, "s": number, "d": data})
        self.frames.put_nowait(self.sent[-1])


class Gateway:
    def __init__(self, guilds):
        self.guilds = guilds
        self.url = ""
        self.line = Line()
        self.sessions = {}
        self.intents = None
        self.identified = 0
        self.resumed = 0
        self._sockets = set()

    def emit(self, guild_id, name, data):
        for shard, session in self.sessions.items():
            if (guild_id >> 22) % session.shard_count != shard:
                continue
            if self.line.latency:
                later = asyncio.get_running_loop().call_later
                later(self.line.latency / 2, session.emit, name, data)
            else:
                session.emit(name, data)

    async def drop(self, code=4000):
        for socket in list(self._sockets):
            await socket.close(code=code)

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        frames = asyncio.Queue()
        frames.put_nowait({"op": HELLO, "d": {"heartbeat_interval": 45_000}})
        writer = asyncio.create_task(self._write(socket, frames))
        self._sockets.add(socket)
        try:
            async for received in socket:
                if received.type is WSMsgType.TEXT:
                    self._read(received.json(), frames)
        finally:
            self._sockets.discard(socket)
            writer.cancel()
        return socket

    async def _write(self, socket, frames):
        with contextlib.suppress(ConnectionError):
            while True:
                await socket.send_json(await frames.get())

    def _read(self, frame, frames):
        if frame["op"] == HEARTBEAT:
            frames.put_nowait({"op": ACK})
        elif frame["op"] == IDENTIFY:
            self._identify(frame["d"], frames)
        elif frame["op"] == RESUME:
            self._resume(frame["d"], frames)

    def _identify(self, data, frames):
        shard, count = data.get("shard", (0, 1))
        session = self.sessions[shard] = Session(count, frames)
        mine = [guild for guild in self.guilds if (guild >> 22) % count == shard]
        ready = {
            "user": payloads.user(payloads.BOT_ID),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in mine],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, count],
        }
        session.emit("READY", ready)
        for guild in mine:
            session.emit("GUILD_CREATE", payloads.guild(guild, self.guilds[guild]))
        self.intents = data["intents"]
        self.identified += 1

    def _resume(self, data, frames):
        for session in self.sessions.values():
            if session.id == data["session_id"]:
                session.frames = frames
                for missed in session.sent:
                    if missed["s"] > (data["seq"] or 0):
                        frames.put_nowait(missed)
                session.emit("RESUMED", {})
                self.resumed += 1
                return
        frames.put_nowait({"op": INVALID_SESSION, "d": False})
