"""The HTTP routes that the bot uses, with Discord's errors and with faults on demand."""

import asyncio
import json
import re
from functools import partial

from aiohttp import web

from tests.loopback import payloads
from tests.loopback.rate_limits import RateLimits
from tests.loopback.records import Post
from tests.loopback.wire import ApiError, respond

API = "/api/v10"
MESSAGE, DEFER, UPDATE = 4, 5, 7


class Rest:
    def __init__(self, gateway):
        self.gateway = gateway
        self.channels = {}
        self.exchanges = {}
        self.faults = []
        self.uploads = {}
        self.commands = []
        self.syncs = 0
        self.entry_point = None  # the command of an application with Activities
        self.portal = {}  # fields of the application
        self.role_permissions = {}  # by guild, where they are not the usual ones
        self.rate_limits = RateLimits()
        self.methods = set()
        self.keep_pictures = True
        self.message_content = False  # the portal's switch

    def application(self):
        messages = API + "/channels/{channel}/messages"
        webhook = API + "/webhooks/{application}/{token}"
        app = web.Application(middlewares=[self._network, self._guard], client_max_size=11 << 20)
        app.add_routes(
            [
                web.get("/gateway", self.gateway.serve),
                web.get("/uploads/{id}", self._download),
                web.get(API + "/users/@me", self._me),
                web.get(API + "/users/@me/guilds", self._guilds),
                web.get(API + "/guilds/{guild}", self._guild),
                web.get(API + "/guilds/{guild}/members/{user}", self._member),
                web.get(API + "/oauth2/applications/@me", self._application),
                web.get(API + "/gateway/bot", self._gateway),
                web.get(API + "/applications/{application}/commands", self._registered),
                web.put(API + "/applications/{application}/commands", self._register),
                web.post(API + "/interactions/{id}/{token}/callback", self._callback),
                web.post(webhook, self._follow_up),
                web.get(webhook + "/messages/@original", self._original),
                web.patch(webhook + "/messages/@original", self._fill),
                web.delete(webhook + "/messages/@original", self._withdraw),
                web.get(API + "/channels/{channel}", self._describe),
                web.get(messages, self._history),
                web.get(messages + "/pins", self._pins),
                web.get(messages + "/{message}", self._fetch),
                web.post(messages, self._send),
                web.patch(messages + "/{message}", self._edit),
                web.delete(messages + "/{message}", self._delete),
                web.put(messages + "/pins/{message}", self._pin),
                web.delete(messages + "/pins/{message}", self._pin),
            ]
        )
        return app

    @web.middleware
    async def _network(self, request, handler):
        self.methods.add(request.method)
        if request.path == "/gateway":
            return await handler(request)
        limited = partial(self.rate_limits.guard, handler=handler)
        return await self.gateway.line.carry(request, limited)

    @web.middleware
    async def _guard(self, request, handler):
        line = f"{request.method} {request.path.removeprefix(API)}"
        fault = next((f for f in self.faults if f.times and re.search(f.pattern, line)), None)
        try:
            if fault is None:
                return await handler(request)
            fault.times -= 1
            response = await handler(request) if fault.applied else None
            fault.reached.set()
            await asyncio.sleep(fault.delay)
            if fault.status == 200:
                return response or await handler(request)
            raise ApiError(fault.status, fault.code)
        except ApiError as error:
            return respond({"code": error.code, "message": "No", "retry_after": 0.05}, error.status)
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)

    async def _download(self, request):
        return web.Response(body=self.uploads.pop(request.match_info["id"]))

    async def _me(self, request):
        if request.headers["Authorization"] != f"Bot {payloads.TOKEN}":
            raise ApiError(401, 0)
        return respond(payloads.user(payloads.BOT_ID))

    async def _application(self, request):
        return respond(payloads.application(self.message_content) | self.portal)

    async def _guilds(self, request):
        return respond([payloads.guild(guild, []) for guild in self.gateway.guilds])

    async def _guild(self, request):
        guild = int(request.match_info["guild"])
        everyone = payloads.role(guild, self.role_permissions.get(guild, payloads.PERMISSIONS))
        return respond(payloads.guild(guild, []) | {"roles": [everyone]})

    async def _member(self, request):
        return respond(payloads.member(int(request.match_info["user"])))

    async def _gateway(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return respond({"url": self.gateway.url, "shards": 1, "session_start_limit": limit})

    async def _registered(self, request):
        known = {"id": "1", "application_id": str(payloads.BOT_ID), "description": ""}
        listed = [known | {"name": each["name"]} for each in self.commands if each["type"] != 4]
        return respond(listed + ([known | self.entry_point] if self.entry_point else []))

    async def _register(self, request):
        commands = await request.json()
        if self.entry_point and not any(self.entry_point.items() <= c.items() for c in commands):
            raise ApiError(400, 50240)
        self.commands = commands
        self.syncs += 1
        return respond([])

    async def _callback(self, request):
        body, files = await self._read(request)
        exchange = self.exchanges.get(request.match_info["token"])
        if exchange and exchange.first_response is not None:
            raise ApiError(400, 40060)
        if exchange is None or exchange.age > 3:
            raise ApiError(404, 10062)
        data = body.get("data") or {}
        if body["type"] == MESSAGE:
            exchange.original = self._create(exchange.channel, exchange, data, files)
        elif body["type"] == DEFER:
            flags = data.get("flags", 0) | payloads.LOADING
            exchange.original = self._create(exchange.channel, exchange, {"flags": flags}, {})
        elif body["type"] == UPDATE:
            exchange.original = self._write(exchange.source, data, files)
        exchange.suggestions = [choice["name"] for choice in data.get("choices", ())]
        exchange.first_response = exchange.age
        exchange.deferred = body["type"] == DEFER
        if not exchange.deferred:
            exchange.answered.set()
        return respond({"interaction": {"id": str(exchange.id), "type": exchange.payload["type"]}})

    async def _follow_up(self, request):
        exchange = self._acknowledged(request)
        post = self._create(exchange.channel, exchange, *await self._read(request))
        return respond(payloads.message(post))

    async def _original(self, request):
        return respond(payloads.message(self._acknowledged(request).original))

    async def _fill(self, request):
        exchange = self._acknowledged(request)
        self._write(exchange.original, *await self._read(request))
        exchange.original.flags &= ~payloads.LOADING
        exchange.answered.set()
        return respond(payloads.message(exchange.original))

    async def _withdraw(self, request):
        exchange = self._acknowledged(request)
        del exchange.channel.posts[exchange.original.id]
        exchange.answered.set()
        return web.Response(status=204)

    async def _describe(self, request):
        return respond(payloads.channel(self._channel(request)))

    async def _history(self, request):
        after, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        posts = [p for p in self._channel(request).posts.values() if p.id > after and not p.private]
        page = posts[:limit] if after else posts[-limit:]
        return respond([payloads.message(post) for post in reversed(page)])

    async def _pins(self, request):
        pinned = [post for post in self._channel(request).posts.values() if post.pinned]
        messages = map(payloads.message, reversed(pinned))
        items = [{"pinned_at": each["timestamp"], "message": each} for each in messages]
        return respond({"items": items, "has_more": False})

    async def _fetch(self, request):
        return respond(payloads.message(self._post(request)))

    async def _send(self, request):
        channel = self._channel(request)
        body, files = await self._read(request)
        twins = (post for post in channel.posts.values() if post.nonce == body["nonce"])
        post = next(twins, None) or self._create(channel, None, body, files)
        return respond(payloads.message(post))

    async def _edit(self, request):
        post = self._write(self._post(request), *await self._read(request))
        post.edits += 1
        return respond(payloads.message(post))

    async def _delete(self, request):
        del self._channel(request).posts[self._post(request).id]
        return web.Response(status=204)

    async def _pin(self, request):
        self._post(request).pinned = request.method == "PUT"
        return web.Response(status=204)

    def _acknowledged(self, request):
        exchange = self.exchanges.get(request.match_info["token"])
        if exchange is None or exchange.first_response is None:
            raise ApiError(404, 10015)
        return exchange

    def _channel(self, request):
        if channel := self.channels.get(int(request.match_info["channel"])):
            if not channel.has_bot:
                raise ApiError(403, 50001)
            return channel
        raise ApiError(404, 10003)

    def _post(self, request):
        if post := self._channel(request).posts.get(int(request.match_info["message"])):
            return post
        raise ApiError(404, 10008)

    async def _read(self, request):
        if request.content_type == "application/json":
            return await request.json(), {}
        body, files = {}, {}
        # aiohttp's own reader would add milliseconds to every time that a benchmark takes.
        boundary = request.headers["Content-Type"].partition("boundary=")[2].encode()
        for part in (b"\r\n" + await request.read()).split(b"\r\n--" + boundary)[1:-1]:
            headers, _, data = part.partition(b"\r\n\r\n")
            if name := re.search(r'filename="(.*?)"', headers.decode()):
                files[name[1]] = data
            else:
                body = json.loads(data)
        return body, files

    def _create(self, channel, exchange, body, files):
        post = Post(channel, exchange, body.get("flags") or 0, nonce=body.get("nonce"))
        if not post.private:
            allowed = map(int, (body.get("allowed_mentions") or {}).get("users", ()))
            post.pings = tuple(user for user in allowed if f"<@{user}>" in body["content"])
        channel.posts[post.id] = self._write(post, body, files)
        return post

    def _write(self, post, body, files):
        if len(body.get("content") or "") > 2000:
            raise ApiError(400, 50035)
        post.text = body.get("content") or ""
        post.components = body.get("components") or []
        if self.keep_pictures:
            post.files = files
        return post
