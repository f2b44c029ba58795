"""The English words that may appear in a route, other than directions, numbers and names."""

import re
from enum import StrEnum, auto

from bot.game.parsing.numbers import SQUARE_METRES

SYNTAX = "Give a square (G7), waypoints (C3 G7), directions (3e 2ne, 15ft n) or a token's name."


class Kind(StrEnum):
    """What a word of a route is. Those up to COVER are the terminals of the route grammar."""

    SQUARE = auto()
    NAME = auto()
    AMOUNT = auto()
    DIRECTION = auto()
    STRIDE = auto()  # an amount and a direction with no space between, such as 3ne
    THEN = auto()
    NEAR = auto()
    OF = auto()
    FROM = auto()
    TOWARD = auto()
    AWAY = auto()
    WITHIN = auto()
    BEHIND = auto()
    FLANK = auto()
    COVER = auto()
    TO = auto()
    VIA = auto()
    NEAREST = auto()
    FILLER = auto()
    OPTION = auto()  # a verb that sets an option of /move
    UNSUPPORTED = auto()


GOAL_KINDS = (Kind.TOWARD, Kind.AWAY, Kind.WITHIN, Kind.BEHIND, Kind.FLANK, Kind.COVER)

# The option of /move that each verb sets.
OPTION_WORDS: dict[str, tuple[str, object]] = {
    **dict.fromkeys(("dash", "dashes", "dashing"), ("dash", True)),
    **dict.fromkeys(("disengage", "disengages", "disengaging"), ("disengage", True)),
    **dict.fromkeys(("fly", "flies", "flying"), ("mode", "fly")),
    **dict.fromkeys(("crawl", "crawls", "crawling"), ("mode", "crawl")),
    **dict.fromkeys(("swim", "swims", "swimming"), ("mode", "swim")),
    **dict.fromkeys(("climb", "climbs", "climbing"), ("mode", "climb")),
    **dict.fromkeys(("burrow", "burrows", "burrowing"), ("mode", "burrow")),
    **dict.fromkeys(("end turn", "end my turn", "end the turn", "endturn"), ("end", True)),
}

_ADVICE = {
    "forward, forwards, ahead, back, backward, backwards, back up, sideways": (
        "A token faces no particular way. Say north, south, east or west, or toward or away from "
        "someone."
    ),
    "in front of, infront of, front of": "A token has no front. Did you mean next to it?",
    "jump, jumps, leap, leaps, hop": "A jump has its own command: /jump.",
    "teleport, teleports, misty step, blink": "A teleport has its own command: /teleport.",
    "around, round, past, avoid, avoiding, without, not, dont, except, between, but": (
        "Give the square to end on, after any squares to go through, as in C3 G7."
    ),
    "or, either, maybe, if, unless": "Give just one route. preview:true lets you look first.",
    "stay, wait, nowhere, here, nothing, none": "To stay where you are, just /endturn.",
    "stays, waits": "A token that stays where it is needs no order.",
    "at least, more than": "Say away from someone to get as far as you can, or give a square.",
    "range": "Say how near, as in within 30 ft of Ogre.",
    "cast, casts, dodge, shoot, fire, heal, hit, grapple, shove, help, ready, search": (
        "Give just the way to go. What you do there can go in the option say."
    ),
    "above, below, under, on top of, beneath": (
        "Say north of or south of it. For feet above the ground, use the option height."
    ),
    "all the way, as far, full, max, half, yards, yard, couple, few, bit": (
        "Give a distance, as in 15 ft north."
    ),
    "diagonal, diagonally": "Say which diagonal, as in 2 north-east.",
    "end, done": "To end your turn with the move, add end:true.",
    "door, doors": "Give the square beyond the door, and I will offer to open it.",
    # Everyday words that must not be taken for the start of a name.
    "no, as, be, do, he, she, it, is, him, her, them, his, all, are, was, off, out, far, "
    "there, too, for, you, us": "",
}
# What to say about each word that is understood, but cannot be acted on.
UNSUPPORTED_WORDS = {
    word: advice for words, advice in _ADVICE.items() for word in words.split(", ")
}

# After a leg, these may say what the token does there, not where it goes next.
ATTACK_WORDS = ("attack", "attacks", "engage", "engages")
# These put a waypoint after the destination: "F6 via H6".
BY_WAY_OF = ("via", "through", "thru", "by way of")

_PHRASES = {
    Kind.THEN: "then, and, after that, followed by, next, finally, plus",
    Kind.TO: "to, back to, into, onto, at, until, till",
    Kind.VIA: f"{', '.join(BY_WAY_OF)}, by, move, moves, moving",
    Kind.NEAR: "next to, nextto, beside, besides, adjacent to, adjacent, adj, near, near to, "
    "melee range of, close to, alongside",
    Kind.OF: "of",
    Kind.FROM: "from",
    Kind.TOWARD: "toward, towards, closer to, nearer to, in the direction of",
    Kind.AWAY: "away, back away, back off, step back, fall back, move back, back from, retreat, "
    "retreats, flee, flees, run from, escape, withdraw, further, farther, far away, far from, "
    "out of reach, out of range",
    Kind.WITHIN: "within, with in",
    Kind.BEHIND: "behind, hide behind, other side of, far side of, opposite side of",
    Kind.FLANK: "flank, flanks, flanking",
    Kind.COVER: "cover, take cover, find cover, behind cover, hide, out of sight",
    Kind.NEAREST: "nearest, closest",
    Kind.FILLER: "go, goes, going, goto, walk, walks, walking, run, runs, running, step, steps, "
    "head, heads, heading, get, gets, take, stand up, get up, stand, stop, approach, approaches, "
    "attack, attacks, engage, engages, charge, charges, chase, chases, follow, follows, reach, "
    "close in, in melee with, melee with, "
    "melee, the, a, an, that, this, my, me, myself, we, i, im, ill, id, i will, we will, "
    "want, wanna, would, "
    "like, can, lets, please, pls, plz, thanks, thx, ty, ok, okay, so, just, now, right now, "
    "right away, first, also, over, on, in, straight, directly, due, quickly, more, another, with, "
    "square, cell, tile, space, spot, position",
    Kind.OPTION: ", ".join(OPTION_WORDS),
    Kind.UNSUPPORTED: ", ".join(UNSUPPORTED_WORDS),
}
KIND_OF = {phrase: kind for kind, phrases in _PHRASES.items() for phrase in phrases.split(", ")}
LONGEST_PHRASE = max(len(phrase.split()) for phrase in KIND_OF)

# What may be meant by a word that cannot be used. Most are the work of autocorrect and dictation.
SOUNDS_LIKE = {
    "in front of": ("next to",),
    "infront of": ("next to",),
    "front of": ("next to",),
    "twice": ("2 squares",),
    "thrice": ("3 squares",),
    "too": ("2", "to"),
    "for": ("4",),
    "won": ("1",),
    "tree": ("3",),
    "ate": ("8",),
    "feat": ("feet",),
    "write": ("right",),
    "rite": ("right",),
    "l": ("left",),
    "r": ("right",),
}

# Each unit's spellings, and the size of a square in it.
UNITS = {
    "feet": (r"ft\.?|feet|foot|['’′]", 5),
    "squares": (
        r"squares?|(?<=\s)sqs\b|sqs(?= [a-z]{4})|sq\.?|steps?|spaces?|tiles?|cells?|times",
        1,
    ),
    "metres": (r"metres?|meters?|m", SQUARE_METRES),
}
UNIT = re.compile(
    r"[\s-]*(?:more\s+)?(?:" + "|".join(f"(?P<{n}>{each[0]})" for n, each in UNITS.items()) + ")",
    re.IGNORECASE,
)
