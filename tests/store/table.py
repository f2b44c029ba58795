"""Small made-up actions, so that these tests depend on no rule of the game."""

import hashlib
import itertools
from dataclasses import dataclass

from msgspec.structs import replace

from bot.game.play import Actor
from bot.game.state.encounter import Encounter, Header, Token, Turns
from bot.game.state.events import Note
from bot.game.state.offer import Offer
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Square
from bot.service import Call, Service
from bot.views.reply import Button, Choice, Menu, Message, Reply

DM, ANN, BOB = 1 << 60, 2, 3
ARIA, BRAM, LURKER = 1, 2, 3
GUILD, CHANNEL = 1 << 59, 1 << 58
HOUR, DAY = 3600, 24 * 3600
CONFIRM = Offer("move", {"to": "G7", "change": 1 << 62}, user=ANN, single_use=True)

_call_ids = itertools.count(1 << 61)


class Clock:
    now = 1.8e9

    def __call__(self):
        return self.now


def sample(encounter_id=1, dm=DM):
    tokens = [
        Token(id=ARIA, name="Aria", at=Square(0, 0), owner=ANN),
        Token(id=BRAM, name="Bram", at=Square(0, 1), owner=BOB),
        Token(id=LURKER, name="Lurker", at=Square(0, 2), side="enemies", hidden=True),
    ]
    return Encounter(
        header=Header(id=encounter_id, dms=(dm,)),
        ground=Ground.blank(10, 10),
        tokens={token.id: token for token in tokens},
    )


def with_token(state, token, **fields):
    return replace(state, tokens=state.tokens | {token: replace(state.tokens[token], **fields)})


def stepped(state, token):
    x, y = state.tokens[token].at
    return with_token(state, token, at=Square(x + 1, y))


def question(**options):
    menu = Menu("Which?", [Choice("Aria", Offer("range"))])
    return Message("Sure?", rows=((Button("Confirm", CONFIRM),),), menu=menu, **options)


def up(token):
    return lambda state: replace(state, turns=Turns(mode="initiative", up=(token,)))


def hours(**settings):
    return lambda state: replace(state, settings=replace(state.settings, **settings))


def digest(picture):
    return hashlib.sha256(picture).hexdigest()


def say_nothing(play, entry):
    return Reply()


@dataclass
class Table:
    service: Service
    channel: int = CHANNEL
    guild: int = GUILD

    def call(self, user=DM, settles=None):
        return Call(next(_call_ids), self.guild, self.channel, Actor(user), settles)

    async def state(self):
        return await self.service.look(self.channel)

    async def column(self, token=ARIA):
        return (await self.state()).tokens[token].at.x

    async def change(
        self, edit, user=DM, *, call=None, events=None, revealed=False, messages=(), pictures=None
    ):
        """Returns the call."""

        def action(play):
            play.state = edit(play.state)
            play.events += [Note(text="A change.")] if events is None else events
            play.revealed = revealed
            return Reply(messages or [Message("Done.", private=True)])

        call = call or self.call(user)
        await self.service.act(call, action, pictures)
        return call

    async def step(self, token=ARIA, user=ANN, **options):
        events = [Note(text="A step.", tokens=(token,), secret=token == LURKER)]
        return await self.change(lambda s: stepped(s, token), user, events=events, **options)

    async def secretly(self, edit):
        return await self.change(edit, events=[Note(text="A secret.", secret=True)])

    async def paint(self, picture):
        """Give Aria this picture, or none."""
        art = picture and digest(picture)
        await self.change(lambda s: with_token(s, ARIA, art=art), pictures={art: picture})

    async def undo(self, user=DM, change=None):
        await self.service.undo(self.call(user), say_nothing, change)

    async def redo(self, user=DM):
        await self.service.redo(self.call(user), say_nothing)
