import itertools
import json
import logging
import shutil
from dataclasses import dataclass

import msgspec
import pytest

from bot.commands.core import dispatch, registry
from bot.commands.core.context import Context
from bot.game.play import Actor
from bot.maps import importer, worker
from bot.service import Call, Service
from tests.maps.files import as_bytes

USERS = {"dm": Actor(1), "ann": Actor(2), "admin": Actor(3, manages_channel=True)}


@dataclass
class Attachment:
    filename: str
    data: bytes

    @property
    def size(self):
        return len(self.data)

    async def read(self):
        return self.data


class Answer:
    def __init__(self, reply):
        self.messages = reply.messages
        self.text = "\n".join(message.text for message in self.messages)
        self.public = "\n".join(m.text for m in self.messages if not m.private)
        self.labels = [b.label for m in self.messages for row in m.rows for b in row]


class Table:
    """The real commands and database, without Discord."""

    def __init__(self, service):
        self.service = service
        self.channel = 1
        self._calls = itertools.count(1)

    def call(self, who):
        return Call(next(self._calls), 9, self.channel, USERS[who])

    async def run(self, who, command, /, **options):
        context = Context(self.service, self.call(who))
        return Answer(await dispatch.run(context, command, options))

    async def click(self, who, answer, label):
        labels = [(m, [b.label for row in m.rows for b in row]) for m in answer.messages]
        message, index = next((m, found.index(label)) for m, found in labels if label in found)
        return Answer(await dispatch.run_offer(self.service, self.call(who), message.id, index))

    async def upload(self, content, filename="map", who="dm", **options):
        file = Attachment(filename, as_bytes(content))
        return await self.run(who, "encounter start", map=file, **options)

    async def state(self):
        return await self.service.look(self.channel)

    async def export(self):
        (file,) = (await self.run("dm", "encounter export")).messages[0].files
        return json.loads(file.data)

    async def tokens(self):
        return {token["name"]: token for token in (await self.export())["tokens"]}


async def worker_in_this_process(job, files):
    """Saves starting Python for each upload. `test_worker.py` starts the real worker."""
    sent = msgspec.json.decode(msgspec.json.encode(job), type=worker.Job)
    return msgspec.msgpack.encode(worker.work(sent, files[0], b"".join(files[1:])))


@pytest.fixture
async def table(tmp_path, template, caplog, monkeypatch):
    monkeypatch.setattr(importer, "_worker_output", worker_in_this_process)
    registry.load()
    service = await Service.open(f"sqlite:///{shutil.copy(template, tmp_path)}")
    yield Table(service)
    await service.close()
    assert [r.message for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []
