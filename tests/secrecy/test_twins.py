"""Whatever is hidden, the players get the same answer from every command, option and button."""

import numpy as np
import pytest
from msgspec import to_builtins

from bot.commands.core import registry
from bot.game import play
from bot.game.actions.retry import Action, Retry
from bot.game.turns.order import waiting_key
from bot.game.visibility import audience, views
from bot.rules.grid.ground import Door
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from tests.secrecy.samples import SECRET_TOKENS, SECRETS, calls, completions
from tests.secrecy.twins import LeakError

AVRAE_SUMMARY = """```md
Current initiative: 20 (round 1)
===
# 20: Aria <Healthy>
  10: Orc <Healthy>
```"""
AVRAE_TURN = "**Initiative 20 (round 2)**: Aria (<@2>)\n```md\nAria <Healthy>```"


def other_calls(twins):
    """What leads to the handlers that the samples do not: the clock's, forms and rarer buttons."""
    state = twins.states[0]
    aria, orc = (next(t.id for t in state.tokens.values() if t.name == n) for n in ("Aria", "Orc"))
    jump, at, turn = (
        Action("jump", "D2"),
        state.tokens[aria].position,
        state.tokens[aria].turn_number,
    )
    for name in ("remind", "skip"):
        yield "clock", name, {"key": waiting_key(state) or ""}
    yield "avrae", "avrae-summary", {"text": AVRAE_SUMMARY, "message": 1, "time": 2}
    yield "avrae", "avrae-turn", {"text": AVRAE_TURN, "message": 3}
    yield "ann", "move", {"to": "A5 D1 A5 D2", "token": "Aria"}
    yield "ann", "move", {"to": "5e", "token": "Aria"}
    push = {"caster": aria, "spell": "Thunderwave", "result": {"feet": 10}}
    yield "ann", "failed-save", push | {"caught": [[orc, list(state.tokens[orc].position)]]}
    yield "ann", "cast", {"spell": "Grease", "at": "H4", "token": "Aria"}
    # With no turn order these are refused; a test below queues orders in one.
    move = {"order": {"to": "H4"}, "terms": [list(at), turn, 5, [], [], list(at)]}
    yield "ann", "queue-move", {"token": aria} | move
    cast = {
        "order": {"spell": "Grease", "at": "H4"},
        "terms": {"at": at, "turn": turn, "caught": []},
    }
    yield "ann", "queue-cast", {"token": aria} | to_builtins(cast)
    previews = [["move", {"to": "H4", "token": "Aria", "preview": True}]]
    yield "ann", "show-handed-back", {"reason": "it is too far", "previews": previews}
    yield "ann", "condition add", {"condition": "dazed", "token": "Aria"}
    for who in ("ann", "dm"):
        yield who, "Sync from Avrae", {"text": AVRAE_SUMMARY}
        yield who, "start-pasted", {"text": ". .\n. ."}
        yield who, "be-a-player", {"tokens": [orc]}
        yield who, "displace", {"token": aria, "was": [1, 1], "to": [3, 4]}
        yield who, "start-on-grid", {"key": "expired", "grid": "10x5"}
        yield (
            who,
            "prepare-and-do",
            {"cure": to_builtins(Retry("Dash", aria, jump, aria, at, turn))},
        )
        yield who, "start-scene", {"digest": "expired", "index": 0, "rules": None, "fog": None}
        yield who, "Read stat block", {"text": "Ghoul\nLarge Undead, Evil\nSpeed 20 ft."}
        yield who, "stat-block-pasted", {"text": "Lurker\nTiny Ooze, Evil\nSpeed 5 ft."}
        yield who, "reveal-trap", {"zones": list(twins.states[1].zones)}
        yield who, "carry-on", {"token": aria, "at": list(at), "turn": turn, "rest": "B1"}
        yield who, "whole-map", {}
        yield who, "log-page", {"token": None}
        yield who, "rulings-page", {}
        yield who, "token-info-page", {"token": "enemies"}
        yield who, "token-list-page", {"token": None}
        yield who, "turns-page", {}


def play_everything(twins, *, thorough=False):
    for name, arguments in calls(("Aria",), thorough=thorough):
        twins.check("ann", name, arguments)
    tokens = ("Orc", None, *SECRET_TOKENS) if thorough else ("Ghoul", None)
    for name, arguments in calls(tokens, thorough=thorough):
        twins.check("dm", name, arguments)
    for who, name, arguments in other_calls(twins):
        twins.check(who, name, arguments)
        twins.pressed.add(name)
    for completion in completions():
        twins.check_completion(*completion)


def test_under_fog_no_command_or_option_aimed_at_a_secret_gives_it_away(make_twins):
    twins = make_twins("fog:on", "free")
    for who, tokens in (("ann", ("Aria",)), ("dm", (None,))):
        for name, arguments in calls(tokens, thorough=False):
            if not arguments or any(value in SECRETS for value in arguments.values()):
                twins.check(who, name, arguments)


@pytest.mark.slow
def test_under_fog_every_command_option_and_button_keeps_the_secrets(make_twins):
    twins = make_twins("fog:on follow:avrae", "free")
    play_everything(twins)
    # A new button that no command offers on this table needs a line in `other_calls`.
    assert set(registry.names("press", "message")) - twins.pressed == set()


@pytest.mark.slow
def test_orders_out_of_turn_and_the_turn_messages_controls_keep_the_secrets(make_twins):
    twins = make_twins("fog:on", "initiative")
    for place in ("B4", "D5", "H4", "Lurker"):
        twins.check("ann", "move", {"to": place, "token": "Mule"})
        twins.check("ann", "cast", {"spell": "Shatter", "at": place, "token": "Mule"})
    twins.check("dm", "turns start", {"mode": "initiative"})
    assert {"queue-move", "queue-cast", "catch-up", "preview-destination"} <= twins.pressed


@pytest.mark.slow
@pytest.mark.parametrize(("fog", "mode"), [("on", "initiative"), ("off", "explore")])
def test_the_secrets_are_kept_with_every_sample_value_and_in_every_turn_mode(make_twins, fog, mode):
    play_everything(make_twins(f"fog:{fog} follow:avrae", mode), thorough=mode == "initiative")


@pytest.mark.slow
def test_the_secrets_are_kept_in_the_dark(make_twins):
    play_everything(make_twins("fog:on light:dark", "free"))


def passing(kinds):
    """The central filter, but blind to one kind of thing that an event can name."""

    def table_sees(now, before, subject):
        return isinstance(subject, kinds) or audience.table_sees(now, before, subject)

    return play, "table_sees", table_sees


# How the filter is weakened, and one of the sample calls that then leaks.
WEAKENINGS = {
    "tokens": (passing((int, Creature)), "dm", "dash", {"token": "Ghoul"}),
    "routes": (passing(audience.Passing), "dm", "teleport", {"to": "B1", "token": "Ghoul"}),
    "zones": (passing(Zone), "dm", "zone remove", {"name": "Snare"}),
    "doors": (passing(Door), "dm", "door open", {"at": "H4"}),
    "squares": (passing(np.ndarray), "dm", "terrain", {"kind": "difficult", "area": "H4"}),
    "tokens in the view": ((views.Visibility, "sees", lambda *_: True), "ann", "token list", {}),
    "zones in the view": ((views.Visibility, "sees_some_of", lambda *_: True), "ann", "map", {}),
    "ground in the view": ((views, "known_map", lambda e, *_: (e.ground, ())), "ann", "map", {}),
}


@pytest.mark.parametrize(("patch", "who", "name", "arguments"), WEAKENINGS.values(), ids=WEAKENINGS)
def test_the_twins_disagree_when_the_central_filter_is_weakened(
    make_twins, monkeypatch, patch, who, name, arguments
):
    assert (name, arguments) in calls(("Ghoul", None), thorough=False)
    twins = make_twins("fog:on", "free")
    monkeypatch.setattr(*patch)
    with pytest.raises(LeakError):
        twins.check(who, name, arguments)
