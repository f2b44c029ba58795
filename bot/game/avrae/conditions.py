"""Giving a token the conditions that it has gained in Avrae, and ending those that it has lost."""

from collections.abc import Mapping, Sequence
from typing import cast

from bot.game.effects.conditions import apply_condition, end_conditions
from bot.game.play import Play
from bot.game.state.avrae import AvraeCondition, AvraeEntry
from bot.game.state.encounter import Health, Token
from bot.rules.model.creature import Condition
from bot.rules.reach import within_reach
from bot.rules.srd.conditions import DEADLY_EXHAUSTION


def update_conditions(
    play: Play, token: Token, was: AvraeEntry, now: AvraeEntry, by_name: Mapping[str, int]
) -> None:
    """Apply the difference between two readings. `by_name` has the token of each folded name."""
    before, after = _conditions_of(was), _conditions_of(now)
    for lost in (each for each in before if each not in after):
        _end(play, play.token(token), lost, after, by_name.get(lost.source.casefold()))
    for gained in (each for each in after if each not in before):
        _give(play, play.token(token), gained, by_name.get(gained.source.casefold()))
    if now.health != was.health:
        play.update_token(token, health=cast(Health, now.health) or None)
        if now.health not in ("", "dead") and (was.health or now.health != "healthy"):
            play.tell(f"{token.name} is {now.health.title()}.", token)


def release_those_held_by(play: Play, grappler: str, entries: Sequence[AvraeEntry]) -> None:
    """End the grapples of one who is down, which have no source here if it was out of reach."""
    for entry in entries:
        sources = {each.source.casefold() for each in entry.effects if each.name == "grappled"}
        if sources == {grappler.casefold()} and entry.token in play.encounter.tokens:
            token = play.token(entry.token)
            held = [c for c in token.conditions if c.name == "grappled" and c.source is None]
            end_conditions(play, token, held, ": the grappler is down")


def _conditions_of(entry: AvraeEntry) -> list[AvraeCondition]:
    down = [AvraeCondition(entry.down)] if entry.down else []
    return list(dict.fromkeys([*entry.effects, *down]))


def _end(
    play: Play, token: Token, lost: AvraeCondition, kept: list[AvraeCondition], source: int | None
) -> None:
    ending = [held for held in token.conditions if held.name == lost.name]
    if any(each.name == lost.name for each in kept):  # from another source, or at another level
        ending = [held for held in ending if source is not None and held.source == source]
    elif source is not None:
        ending = [held for held in ending if held.source in (source, None)]
    names = {each.name for each in kept}
    if lost.name == "prone" and "unconscious" in names:
        return
    if lost.level == DEADLY_EXHAUSTION and "dead" not in names:
        ending += [held for held in token.conditions if held.name == "dead"]
    end_conditions(play, token, ending)


def _give(play: Play, token: Token, gained: AvraeCondition, source: int | None) -> None:
    cause = play.encounter.tokens.get(source) if source and source != token.id else None
    # A grapple from out of reach would end at once. With no source, it lasts as Avrae says.
    if cause and gained.name == "grappled":
        cause = cause if within_reach(play.views.everything, cause, token) else None
    has_it = any(
        (held.name, held.level) == (gained.name, gained.level)
        and (cause is None or held.source == cause.id)
        for held in token.conditions
    )
    if not has_it:
        held = Condition(gained.name, cause.id if cause else None, gained.level)
        apply_condition(play, token, held)
