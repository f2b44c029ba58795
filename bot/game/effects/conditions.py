"""Adding conditions and temporary effects to tokens, and removing them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from bot.game import limits
from bot.game.describe import condition_line
from bot.game.effects.markers import UnknownConditionError, marker_key
from bot.game.errors import Reading, RefusedError, UnclearError, unknown, within
from bot.game.matching import match_key, matches
from bot.game.parsing.choices import choose
from bot.game.phrases import listed, with_verb
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import format_feet
from bot.rules.model.creature import Condition
from bot.rules.movement.speed import main_mode, speeds_here
from bot.rules.reach import within_reach
from bot.rules.scene import Scene
from bot.rules.srd.conditions import (
    AS_CONDITION,
    CONDITIONS,
    DEADLY_EXHAUSTION,
    MARKERS,
    condition_effect,
    key_of,
    title_of,
)
from bot.rules.srd.editions import STAY_MOUNTED

_MOST_HELD = 40
_MOST_LINES = 4
_SIZE_SPELL = (Reading("Enlarge", "enlarge"), Reading("Reduce", "reduce"))
_VERBS = {"is": "are", "has": "have"}
_SYNONYMS = {
    "exhausted": "Exhaustion",
    "enlarged": "Enlarge",
    "reduced": "Reduce",
    "hasted": "Haste",
    "paralysed": "Paralyzed",
    "paralyse": "Paralyzed",
    "paralysis": "Paralyzed",
    "petrify": "Petrified",
    "invisibility": "Invisible",
    "slowed": "Slow",
    "fear": "Frightened",
    "feared": "Frightened",
    "afraid": "Frightened",
    "scared": "Frightened",
    "grabbed": "Grappled",
    "knocked prone": "Prone",
    "knocked down": "Prone",
    "tripped": "Prone",
    "knocked out": "Unconscious",
    "asleep": "Unconscious",
    "ko": "Unconscious",
    "killed": "Dead",
    "hide": "Hiding",
    "sneaking": "Hiding",
    "stealth": "Hiding",
    "levitating": "Levitate",
    "rage": "Raging",
    "dodge": "Dodging",
    "concentration": "Concentrating",
}
_EXHAUSTION_LEVEL = re.compile(r"(?i)exhaust\w*?\W*(?:level|lvl)?\W*([0-9]{1,3})\W*")
# A creature can have one of these several times, each from a different source.
_BY_SOURCE = ("charmed", "frightened", "grappled")


class NothingToChangeError(RefusedError):
    """The tokens have the condition already, lack it, or are immune to it."""


def condition_key(text: str, tokens: Sequence[Token] = ()) -> str:
    """Return the condition that was typed, or a marker or health word that a token has."""
    if any(token.has(key_of(text)) or token.health == key_of(text) for token in tokens):
        return key_of(text)
    if key_of(text) in AS_CONDITION:
        return key_of(text)
    if key_of(text.replace("/", " ")) == "enlarge-reduce":
        raise UnclearError("That spell has two effects. Which one?", text, _SIZE_SPELL, "condition")
    if key_of(text) == "hidden":  # a DM may mean the token's own `hidden`, which is a secret
        message = "Did you mean Hiding, which leaves the token on the map?"
        raise UnknownConditionError(message, text, [Reading("Hiding", "hiding")], "condition")
    held = [condition.name for token in tokens for condition in token.conditions]
    keys = {title_of(key): key for key in (*AS_CONDITION, *held)}
    # Only these may be shortened: "stun" is not Stunning Strike, and "web" is not Web Walker.
    usual = [title_of(key) for key in (*CONDITIONS, *MARKERS, *held)]
    whole = [title for title in keys if match_key(title) == match_key(text)]
    advice = "/rule topic:conditions lists them all."
    try:
        if not (whole or matches(text, [*usual, *_SYNONYMS])):
            raise unknown("condition", text, [*usual, *keys], advice)
        return keys[choose("condition", text, whole or usual, advice, synonyms=_SYNONYMS)]
    except UnclearError as error:
        raise UnknownConditionError(str(error), text, error.readings, "condition") from None


def add_condition(
    play: Play,
    tokens: Sequence[Token],
    text: str,
    source: Token | None = None,
    level: int | None = None,
    rounds: int | None = None,
    *,
    as_marker: bool = False,
) -> None:
    """Add the condition named by `text` to the tokens, skipping any that are immune."""
    if level is None and not as_marker and (with_level := _EXHAUSTION_LEVEL.fullmatch(text)):
        text, level = "exhaustion", int(with_level[1])
    name = marker_key(text) if as_marker else condition_key(text)
    is_marker = name not in AS_CONDITION
    title = title_of(name)
    if level is not None and name != "exhaustion":
        raise RefusedError(f"Only Exhaustion has levels. Leave level out for {title}.")
    if level is not None:
        within(level, 1, DEADLY_EXHAUSTION, "Exhaustion's level")
    if rounds is not None:
        within(rounds, 1, limits.ROUNDS, "rounds")
    effect = condition_effect(name, 0, play.encounter.settings.rules)
    rounds = rounds or effect.lasts or None
    if effect.until_source_turn and not (source or rounds):
        source = _likely_source(play, tokens)
    immune = [token for token in tokens if name in token.immunities]
    if len(immune) == len(tokens):
        who = with_verb(token.name for token in immune)
        raise NothingToChangeError(f"{who} immune to {title}, as the stat block says.")
    before, start = play.state, len(play.events)
    for token in tokens:
        if source and source.id == token.id:
            raise RefusedError(f"{token.name} cannot be its own source. Name another token.")
        if source and name == "grappled" and not within_reach(play.view.scene, source, token):
            raise RefusedError(
                f"{token.name} is out of the reach of {source.name}, so cannot be held by it."
            )
        if token not in immune:
            worse = min(DEADLY_EXHAUSTION, _exhaustion(token) + 1) if name == "exhaustion" else 0
            held = Condition(name, source.id if source else None, level or worse, rounds, is_marker)
            apply_condition(play, token, held)
    if play.state is before:
        raise NothingToChangeError(
            f"Nothing to add: {title} is on {listed(t.name for t in tokens)} already."
        )
    _sum_up(play, start, tokens, f"{_verb(name)} {title}.", f"{_VERBS[_verb(name)]} {title}.")
    play.tell_of_each(immune, f"is immune to {title}.", f"are immune to {title}.")


def _likely_source(play: Play, targets: Sequence[Token]) -> Token | None:
    """Return the one token whose turn it is, unless it is among the targets."""
    up = play.views.players.tokens_up
    return up[0] if len(up) == 1 and all(up[0].id != each.id for each in targets) else None


def apply_condition(
    play: Play, token: Token, held: Condition, why: str = "", *, thrown: bool = True
) -> None:
    """Give the token a condition, unless it is immune, and apply what follows from it.

    `thrown` says whether Prone calls for a rider's save to stay mounted.
    """
    token = play.token(token)
    if held.name in token.immunities or held in token.conditions:
        return
    kept = [
        other
        for other in token.conditions
        if other.name != held.name or (held.name in _BY_SOURCE and other.source != held.source)
    ]
    if len(kept) >= _MOST_HELD:
        raise RefusedError(f"{token.name} has {_MOST_HELD} conditions, the limit. Remove one.")
    scene = play.scene_for(token)
    now = play.update_token(token, conditions=(*kept, held))
    view = play.views.players if play.is_seen(token) else play.views.dm
    shown = replace(held, source=None) if held.source == token.id else held  # a spell on oneself
    text = f"{token.name} {_verb(held.name)} {condition_line(view, shown)}{why}."
    play.tell(" ".join([text, *_consequences(scene, token, now, held)]), token)
    if held.name == "prone" and thrown:
        _tell_of_riding_saves(play, now)
    if held.name == "dead":
        _dismount_the_dead(play, now)
    if held.level >= DEADLY_EXHAUSTION:
        apply_condition(play, now, Condition("dead"))
    if condition_effect(held.name, held.level, scene.options.rules).falls_prone:
        apply_condition(play, now, Condition("prone"))


def _consequences(scene: Scene, was: Token, now: Token, held: Condition) -> Iterator[str]:
    speeds, earlier = speeds_here(scene, now), speeds_here(scene, was)
    main = main_mode(scene, now)
    if speeds.get(main) != earlier.get(main) and held.name != "dead":
        yield f"Speed {format_feet(speeds.get(main, 0))}."
    for mode, feet in speeds.items():
        if mode not in earlier:
            yield f"{mode.value.title()} Speed {format_feet(feet)}."
    if held.name in ("paralyzed", "restrained") and scene.effect(now).freedom_of_movement:
        yield "If magic caused that, Freedom of Movement prevents it, so /undo."
    if held.name == "frightened" and held.source is None:
        yield "No source was named, so I will not stop it moving closer to anyone."


def _tell_of_riding_saves(play: Play, token: Token) -> None:
    scene = play.scene_for(token)
    if token.mount is not None:
        play.tell(f"{token.name} must save to stay mounted: {STAY_MOUNTED}.", token)
    for rider in scene.riders_of(token):
        play.tell(
            f"{rider.name}'s mount is down. The rider needs: {scene.edition_rules.thrown_rider}.",
            rider,
            token,
        )


def _dismount_the_dead(play: Play, dead: Token) -> None:
    for rider in play.encounter.tokens.values():
        if rider.mount is not None and dead.id in (rider.id, rider.mount):
            play.update_token(rider, mount=None)
            save = (
                ""
                if rider.id == dead.id
                else f" The rider needs: {play.views.everything.edition_rules.thrown_rider}."
            )
            play.tell(f"{rider.name} is no longer mounted.{save}", rider)


def remove_condition(
    play: Play,
    tokens: Sequence[Token],
    text: str,
    source: Token | None = None,
    level: int | None = None,
) -> None:
    """Remove the condition named by `text`. With a `level`, lower Exhaustion by that much."""
    name = condition_key(text, tokens)
    before, start = play.state, len(play.events)
    if level is not None:
        within(level, 1, DEADLY_EXHAUSTION, "Exhaustion's level")
    for token in tokens:
        found = [
            held
            for held in play.token(token).conditions
            if held.name == name and (source is None or held.source == source.id)
        ]
        if found and name == "prone":
            check_may_stop_being_prone(play, token)
        if found and level and found[0].level > level:
            apply_condition(play, token, replace(found[0], level=found[0].level - level))
        elif found:
            end_conditions(play, token, found)
        if token.health == name:
            play.update_token(token, health=None)
            if not found:
                play.tell(f"{token.name} is no longer {title_of(name)}.", token)
    if play.state is before:
        raise _nothing_to_remove(tokens, name, source)
    lost = f"{title_of(name)} levels." if level else f"{title_of(name)}."
    _sum_up(play, start, tokens, f"loses {lost}", f"lose {lost}")


def check_may_stop_being_prone(play: Play, token: Token) -> None:
    """Refuse if another condition, such as Unconscious, keeps the token Prone."""
    for held in token.conditions:
        if condition_effect(held.name, held.level, play.encounter.settings.rules).falls_prone:
            cause = f"{_verb(held.name)} {title_of(held.name)}"
            raise RefusedError(f"{token.name} {cause}, and so Prone. Remove that first.")


def _nothing_to_remove(tokens: Sequence[Token], name: str, source: Token | None) -> RefusedError:
    who = with_verb((token.name for token in tokens), "has", "have")
    wanted = f"{title_of(name)} from {source.name}" if source else title_of(name)
    present = dict.fromkeys(title_of(held.name) for token in tokens for held in token.conditions)
    only = f", only {listed(present)}" if present else ""
    return NothingToChangeError(f"{who} no {wanted} to remove{only}.")


def _sum_up(play: Play, start: int, tokens: Sequence[Token], one: str, several: str) -> None:
    """For many tokens, merge each one's first event since index `start` into a single line."""
    if len(tokens) > _MOST_LINES:
        firsts = {event.tokens[0]: event for event in reversed(play.events[start:])}
        rest = [event for event in play.events[start:] if event != firsts[event.tokens[0]]]
        del play.events[start:]
        play.tell_of_each((token for token in tokens if token.id in firsts), one, several)
        play.events += rest


def end_conditions(play: Play, token: Token, ending: Iterable[Condition], why: str = "") -> None:
    token, ending = play.token(token), list(ending)
    now = play.update_token(token, conditions=tuple(c for c in token.conditions if c not in ending))
    for name in dict.fromkeys(held.name for held in ending):
        if now.has(name):
            text = f"{token.name} is free of one source, and still {title_of(name)} by another."
            play.tell(text, token)
            continue
        verb = "is no longer" if _verb(name) == "is" else "no longer has"
        play.tell(f"{token.name} {verb} {title_of(name)}{why}.", token)
        for after in condition_effect(name, 0, play.encounter.settings.rules).leaves_behind:
            falls_softly = condition_effect(after, 0, play.encounter.settings.rules).falls_softly
            if falls_softly and play.scene_for(now).height_of(now) <= 0:
                continue
            # It lasts through the next turn, and a turn that is under way counts down too.
            rounds = 2 if token.id in play.encounter.turns.up else 1
            apply_condition(play, token, Condition(after, rounds=rounds))


def count_down(play: Play, token: Token) -> None:
    """Take one round off each of the token's timed conditions, and end those that run out."""
    conditions = play.token(token).conditions
    ending = [held for held in conditions if held.rounds is not None and held.rounds <= 1]
    lasting = [
        held if held.rounds is None or held in ending else replace(held, rounds=held.rounds - 1)
        for held in conditions
    ]
    play.update_token(token, conditions=tuple(lasting))
    if ending:
        end_conditions(play, token, ending)


def _exhaustion(token: Token) -> int:
    return max((held.level for held in token.conditions if held.name == "exhaustion"), default=0)


def _verb(name: str) -> str:
    """Return the verb that goes with a condition: `is Prone`, but `has Haste`."""
    adjective = name in ("dead", "invisible", "lethargic", "prone", "unconscious")
    participle = name.endswith(("ed", "ing")) and "-of-" not in name  # not Ring of Jumping
    return "is" if adjective or participle else "has"


def drop_conditions(play: Play, token: Token, *names: str) -> Token:
    """Remove the named conditions from the token without announcing it."""
    kept = tuple(held for held in play.token(token).conditions if held.name not in names)
    return play.update_token(token, conditions=kept)
