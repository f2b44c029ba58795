"""Arguments for every command in the registry, made up from its options' names and types."""

import io
from dataclasses import dataclass

from discord import AppCommandOptionType as Kind
from PIL import Image

from bot.commands.core import registry
from bot.commands.core.slash_commands import slash_commands
from tests.game.table import USERS

# What only the DM knows of, on the table of `twins.py`.
SECRET_TOKENS = ("Lurker", "Ghoul")
UNSEEN_SQUARES = ("H4", "G2", "I1")
SECRET_NAMES = (*SECRET_TOKENS, "Snare", "Mire")
SECRETS = (*SECRET_NAMES, *UNSEEN_SQUARES)

TOKENS = ("Orc", "Mule", *SECRET_TOKENS, "enemies", "?1")
SQUARES = ("B1", "D2", "D5", "E1", "E3", *UNSEEN_SQUARES)
GOALS_AND_SLIPS = ("away", "cover", "Lurkr")
# By the option's name, or by the command's and the option's. The first value is the usual one.
TEXTS = {
    "area": SQUARES,
    "at": (*SQUARES, "Orc", "Lurker"),
    "condition": ("frightened", "grappled", "dead", "dazed"),
    "direction": ("e", "s"),
    "grid": ("10x5",),
    "light": ("torch", "none"),
    "monster": ("Ogre",),
    "name": ("Web", "Pip", "Ghoul", "Lurker", "Snare", "Mire"),
    "note": ("Click",),
    "orders": ("Aria B1", "Aria C1; Mule A4", "Orc Lurker", "Ghoul H4", "Lurker C5"),
    "party": ("B2",),
    "reach": ("10",),
    "reason": ("Miscounted",),
    "rename": ("Pip", "Lurker"),
    "say": ("Onward",),
    "senses": ("darkvision 60",),
    "side": ("neutral",),
    "spell": ("Shatter", "Web", "Thunderwave", "Wall of Stone", "Misty Step", "Haste"),
    "species": ("dwarf",),
    "speed": ("40",),
    "to": (*SQUARES, "Orc", *SECRET_TOKENS, "2n", "5e"),
    "topic": ("fog",),
    "traits": ("flyby",),
    "trigger": ("A door opens",),
    "url": ("https://otfbm.io/5x5",),
    "value": ("12",),
    "what": ("Lurker", "Snare", "E1"),
    ("encounter start", "name"): ("The Ford",),
    ("move", "to"): (*SQUARES, "Orc", *SECRET_TOKENS, "2n", "5e", *GOALS_AND_SLIPS),
    ("mark add", "source"): ("candle",),
    ("zone move", "name"): ("Grease", "Snare", "Mire"),
    ("zone remove", "name"): ("Grease", "Snare", "Mire"),
}
# An option that is new and not listed above gets a little of everything.
ANY_TEXT = (*TOKENS, "B1", "H4")
NUMBERS = {"count": (3, 30), "level": (1,), "rounds": (1,), "size": (5, 30)}
# Options that a command needs beyond those that it requires.
NEEDED = {
    "cast": ("at",),
    "move": ("to",),
    "push": ("direction",),
    "zone add": ("at",),
    "zone move": ("at",),
    "fix": ("at",),
}


@dataclass(frozen=True)
class Picture:
    filename: str = "art.png"
    size: int = 100

    async def read(self):
        file = io.BytesIO()
        Image.new("RGB", (100, 50), "green").save(file, "PNG")
        return file.getvalue()


def values_of(command, option):
    if option.choices:
        return [choice.value for choice in option.choices]
    return {
        Kind.boolean: (True, False),
        Kind.integer: NUMBERS.get(option.name, (10,)),
        Kind.number: (1.5,),
        Kind.user: (USERS["bob"],),
        Kind.attachment: (Picture(),),
        Kind.string: TEXTS.get((command, option.name)) or TEXTS.get(option.name, ANY_TEXT),
    }[option.type]


def calls(own_tokens, *, thorough):
    """Each command with values for each option in turn, for each of `own_tokens` (None: left out).

    Unless `thorough`, an option gets one value that is secret and one that is not.
    """

    def sample(values):
        secret = [value for value in values if value in SECRETS]
        return values if thorough else [values[0], *secret[:1]]

    for command in slash_commands():
        name, options = command.qualified_name, command.parameters
        needed = [o for o in options if o.required or o.name in NEEDED.get(name, ())]
        usual = {option.name: values_of(name, option)[0] for option in needed}
        found = [usual]
        for token in own_tokens:
            base = usual | ({"token": token} if token and command.get_parameter("token") else {})
            varied = options if token == own_tokens[0] else needed
            found += [
                base,
                *(base | {o.name: v} for o in varied for v in sample(values_of(name, o))),
            ]
        yield from ((name, each) for each in {repr(each): each for each in found}.values())


def completions():
    for name in registry.names("command"):
        for option in registry.declaration(name).completers:
            yield from ((name, option, typed) for typed in ("", "H4"))
