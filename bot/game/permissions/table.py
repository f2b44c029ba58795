"""Who may use each command and button. Every one of them has a row here.

A row is checked whenever its handler looks at or acts on the encounter, so a button is checked
against the table as it is when pressed. Which token a player may use it on is in `tokens.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Role(Enum):
    ANYONE = auto()
    MEMBER = auto()  # anyone, unless `join:invited` keeps out those with no token
    PLAYER = auto()  # someone with a token, or a member under `control:anyone`
    DM = auto()
    DM_OR_MANAGER = auto()  # or whoever manages the channel
    DM_IF_RUNNING = auto()  # anyone, in a channel with no encounter
    DM_IF_CHANGING = auto()  # anyone, if no option is given
    CLOCK = auto()  # the bot itself
    AVRAE = auto()  # the bot itself, on a message of Avrae's


@dataclass(frozen=True)
class Permission:
    """`action` completes "Only a DM can ...". So does each value of `dm_only`, whose keys are
    an option and the value of it that takes a DM.
    """

    role: Role
    action: str = ""
    dm_only: Mapping[tuple[str, object], str] = field(default_factory=dict)


def _member(dm_only: Mapping[tuple[str, object], str]) -> Permission:
    return Permission(Role.MEMBER, dm_only=dm_only)


def _dm(action: str) -> Permission:
    return Permission(Role.DM, action)


_ANYONE = Permission(Role.ANYONE)
_MEMBER = Permission(Role.MEMBER)
_START = Permission(Role.DM_IF_RUNNING, "replace the running encounter")
_SYNC = Permission(Role.DM_IF_RUNNING, "sync from Avrae")

PERMISSIONS: dict[str, Permission] = {
    # Looking
    "catch-up": _ANYONE,
    "distance": _ANYONE,
    "help": _ANYONE,
    "log": _ANYONE,
    "log-page": _ANYONE,
    "map": _ANYONE,
    "range": _ANYONE,
    "rule": _ANYONE,
    "token info": _ANYONE,
    "token-info-page": _ANYONE,
    "token list": _ANYONE,
    "token-list-page": _ANYONE,
    "turns show": _ANYONE,
    "turns-page": _ANYONE,
    "whole-map": _ANYONE,
    # One's own saved things
    "character forget": _ANYONE,
    "character import": _ANYONE,
    "character save": _ANYONE,
    "Read stat block": _ANYONE,
    "stat-block-pasted": _ANYONE,
    "choose-unit": _ANYONE,
    "encounter forget": _ANYONE,
    # These depend on the channel's history, and have their rules in `history.py`.
    "forget": _ANYONE,
    "forget-confirmed": _ANYONE,
    "redo": _ANYONE,
    "undo": _ANYONE,
    "undo-change": _ANYONE,
    # Moving
    "answer-attack": _MEMBER,  # `Stop here` has a rule of its own in `tokens.py`
    "ask-the-dm": _MEMBER,
    "cancel-order": _MEMBER,
    "dash": _MEMBER,
    "disengage": _MEMBER,
    "dismount": _MEMBER,
    "displace": _MEMBER,
    "door close": _MEMBER,
    "door open": _MEMBER,
    "grapple": _MEMBER,
    "jump": _MEMBER,
    "make-readied-move": _MEMBER,
    "mount": _MEMBER,
    "move": _member({("force", True): "force a move"}),
    "moves": _MEMBER,
    "open-pad": _MEMBER,
    "prepare-and-do": _MEMBER,
    "preview-destination": _MEMBER,
    "prone": _MEMBER,
    "push": _MEMBER,
    "queue-cast": _MEMBER,
    "queue-move": _MEMBER,
    "reaction": _MEMBER,
    "release": _MEMBER,
    "show-handed-back": _MEMBER,
    "stand": _MEMBER,
    "take-route": _member({("overrules", True): "let a move through"}),
    "tap-pad": _MEMBER,
    "teleport": _MEMBER,
    # Casting
    "ask-to-cast": _MEMBER,
    "cast": _member({("force", True): "force a cast"}),
    "failed-save": _MEMBER,
    "take-aim": _member({("force", True): "force a cast"}),
    # Tokens and zones
    "add-marker": Permission(Role.PLAYER, "put a marker on a token"),
    "condition add": Permission(Role.PLAYER, "put a condition on a token"),
    "condition remove": Permission(Role.PLAYER, "take a condition off a token"),
    "place": _member(
        {("hidden", True): "place a hidden token", ("force", True): "force a placing"}
    ),
    "switch-sides": _MEMBER,
    "not-a-monster": _MEMBER,
    "token edit": _member({("hidden", True): "hide a token", ("hidden", False): "reveal a token"}),
    "token remove": _MEMBER,
    "zone add": _member({("hidden", True): "hide a zone", ("effect", "trap"): "set a trap"}),
    "zone move": Permission(Role.PLAYER, "move a zone"),
    "zone remove": Permission(Role.PLAYER, "end a zone"),
    # Turns
    "away": _MEMBER,
    "avrae-summary": Permission(Role.AVRAE),
    "avrae-turn": Permission(Role.AVRAE),
    "back": _ANYONE,
    "end-turn": _MEMBER,
    "endturn": _MEMBER,
    "initiative": _MEMBER,
    "remind": _ANYONE,  # it changes nothing
    "skip": Permission(Role.CLOCK),
    "turns back": _dm("turn the order back"),
    "turns next": _dm("pass the turn on for others. /endturn ends your own"),
    "turns start": _dm("start a turn order"),
    # Starting, and the DM's seat
    "be-a-player": _MEMBER,
    "be-the-dm": _MEMBER,
    "encounter dm": Permission(
        Role.DM_OR_MANAGER, "name a DM, as can whoever manages this channel"
    ),
    "encounter load": _START,
    "encounter paste": _START,
    "encounter start": _START,
    "start-held": _START,
    "start-on-grid": _START,
    "start-pasted": _START,
    "start-scene": _START,
    "Sync from Avrae": _SYNC,
    "sync-confirmed": _SYNC,
    # Running the game
    "allow": _dm("rule on a move"),
    "carry-on": _dm("say what comes of that"),
    "deny": _dm("rule on a move"),
    "door lock": _dm("lock a door"),
    "door unlock": _dm("unlock a door"),
    "encounter end": _dm("end the encounter"),
    "encounter export": _dm("export the encounter"),
    "encounter grid": _dm("correct the grid"),
    "encounter save": _dm("save the encounter"),
    "encounter settings": Permission(Role.DM_IF_CHANGING, "change the settings"),
    "encounter show": _dm("show the table"),
    "end-encounter": _dm("end the encounter"),
    "fix": _dm("fix a token"),
    "fog hide": _dm("change the fog"),
    "fog reveal": _dm("change the fog"),
    "interrupt": _dm("interrupt a move"),
    "mark add": _dm("put a mark on the map"),
    "mark remove": _dm("remove a mark"),
    "reveal": _dm("reveal something"),
    "reveal-trap": _dm("reveal something"),
    "rulings": _dm("see the waiting requests"),
    "rulings-page": _dm("see the waiting requests"),
    "terrain": _dm("change the ground"),
    "wall add": _dm("change the walls"),
    "wall remove": _dm("change the walls"),
}
