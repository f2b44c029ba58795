"""A seeded player who sets up a random dungeon, and then makes up commands from the registry."""

from typing import NamedTuple

from discord import AppCommandOptionType as Kind

from bot.commands.core.slash_commands import slash_commands
from bot.rules.grid.square import Square
from tests.game.table import USERS, Answer
from tests.secrecy.samples import NEEDED, SQUARES, values_of
from tests.secrecy.twins import controls_of

WIDTH, HEIGHT, DIVIDING_WALL = 11, 6, 6
OWN_TOKENS = {"ann": ("Aria",), "bob": ("Bram", "Mule"), "cat": (), "dm": ("Orc", "Ogre", "Imp")}
NAMES = [name for names in OWN_TOKENS.values() for name in names]
# No command is made up with these words, so only a leak can put one in a message.
SECRET_NAMES = ("Xorvak", "Quillfall", "Zyzzyva")
SECRET_TOKEN, SECRET_TRAP, SECRET_NOTE = SECRET_NAMES
CAST = (
    "Aria owner:ann speed:30, fly 40 strength:16 light:torch",
    "Bram owner:bob species:dwarf",
    "Mule owner:bob size:large speed:40",
    "Orc side:enemies",
    "Ogre",
    "Imp",
    f"{SECRET_TOKEN} side:enemies hidden:true",
)
MORE_TEXTS = {
    "condition": ("prone", "hiding", "invisible", "blinded", "haste", "unconscious", "enlarge"),
    "spell": ("Darkness", "Daylight", "Light", "Fog Cloud", "Spirit Guardians", "Fly", "Grease"),
    "name": ("Darkness", "Grease", "Map", "The Ford", "Goblin"),
}
# How often a command is chosen, where that is not 1. These keep a game moving.
WEIGHTS = {"move": 30, "endturn": 6, "cast": 6, "moves": 3, "turns next": 3, "grapple": 2}


class Turn(NamedTuple):
    who: str
    name: str
    arguments: dict
    is_typed: bool
    answer: Answer


class RandomPlayer:
    def __init__(self, new_table, rng):
        self.new_table, self.rng = new_table, rng
        self.commands = sorted(slash_commands(), key=lambda command: command.qualified_name)
        self.weights = [WEIGHTS.get(command.qualified_name, 1) for command in self.commands]
        self.set_up()

    def is_game_over(self):
        """Whether the encounter, its DM or all the players' tokens are gone."""
        state = self.table.state
        is_run = state and USERS["dm"] in state.header.dms
        return not (is_run and any(token.owner for token in state.tokens.values()))

    def square(self, columns=range(WIDTH)):
        return str(Square(self.rng.choice(columns), self.rng.randrange(HEIGHT)))

    def set_up(self):
        """Two floors side by side, with stairs, traps, a light, a note and a turn order."""
        self.table, self.names_seen = self.new_table(), set()
        self.controls = []  # who may see it, its message and its index, newest last
        rng, table = self.rng, self.table
        rows = [rng.choices(".#:~_^+", (60, 3, 4, 2, 1, 1, 1), k=WIDTH) for _ in range(HEIGHT)]
        for row in rows:
            row[DIVIDING_WALL] = "#"
        settings = (
            f"rules:{rng.choice(('2014', '2024'))} fog:{rng.choice(('on', 'on', 'off'))} "
            f"light:{rng.choice(('bright', 'dim', 'dark', 'dark'))}"
        )
        table.draw("\n".join(map(" ".join, rows)), settings)
        left, right = range(DIVIDING_WALL), range(DIVIDING_WALL + 1, WIDTH)
        for entry in CAST:
            tries = (self.square(left if "owner" in entry else range(WIDTH)) for _ in range(20))
            before = table.state
            next(
                at for at in tries if table.dm(f"/place {entry} at:{at}") and table.state != before
            )
        for _ in range(2):
            table.dm(f"/mark add stairs {self.square(left)} to:{self.square(right)}")
            table.dm(f"/zone add {SECRET_TRAP} at:{self.square(left)} effect:trap")
        table.dm(f"/mark add light {self.square()}")
        table.does("dm", f"/mark add note {self.square()} text:{SECRET_NOTE}")
        table.dm(f"/wall add {self.square()} {self.square()} edge:line")
        table.dm(f"/turns start {rng.choice(('free', 'initiative', 'sides', 'explore'))}")

    def take_a_turn(self):
        rng = self.rng
        is_typed = not self.controls or rng.random() > 0.35
        if not is_typed:
            # Mostly a button of the latest answers, but at times one that is long out of date.
            pool = self.controls[-8:] if rng.random() < 0.8 else self.controls
            users, message, index = rng.choice(pool)
            who, offer = rng.choice(users), message.offers[index]
            name, arguments = offer.command, offer.arguments
            self.doing = f"{who} presses {name} {arguments}"
            answer = self.table.press(who, message, index)
        else:
            who = rng.choices(list(OWN_TOKENS), (4, 4, 1, 6))[0]
            (command,) = rng.choices(self.commands, self.weights)
            name, arguments = command.qualified_name, self.arguments(who, command)
            self.doing = f"{who} types /{name} {arguments}"
            answer = self.table.command(who, name, arguments)
        for number, index, _ in controls_of(answer):
            message = answer.messages[number]
            self.controls.append(([who] if message.private else [who, *OWN_TOKENS], message, index))
        return Turn(who, name, arguments, is_typed, answer)

    def arguments(self, who, command):
        name, options = command.qualified_name, command.parameters

        def is_given(option):
            if option.required or option.name in NEEDED.get(name, ()):
                return self.rng.random() < 0.9 or option.required
            return self.rng.random() < (
                0.8 if option.name == "token" else min(0.4, 1 / len(options))
            )

        return {o.name: self.value(who, name, o) for o in options if is_given(o)}

    def value(self, who, command, option):
        """Mostly a value that suits this game; otherwise any sample."""
        rng, samples = self.rng, values_of(command, option)
        if option.type is Kind.user:
            return USERS[rng.choice(list(OWN_TOKENS))]
        if option.type is not Kind.string or option.choices or rng.random() < 0.15:
            return rng.choice(samples)
        if (command, option.name) == ("move", "token") and rng.random() < 0.15:
            return "party"
        if option.name == "token":
            return rng.choice(OWN_TOKENS[who] if OWN_TOKENS[who] and rng.random() < 0.8 else NAMES)
        if option.name == "orders":
            return "; ".join(f"{name} {self.square()}" for name in rng.sample(NAMES, 2))
        if "Orc" in samples and (SQUARES[-2] not in samples or rng.random() < 0.25):
            return rng.choice(NAMES)
        if set(samples) & set(SQUARES):
            ways = ("up", "down", "stairs", "away", "cover", "2e", "1up", "Orc") * (
                command == "move"
            )
            return rng.choice(ways) if ways and rng.random() < 0.2 else self.square()
        return rng.choice((*samples, *MORE_TEXTS.get(option.name, ())))
