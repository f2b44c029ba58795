"""Effects that end as a turn starts, such as Shocking Grasp and Ray of Frost."""

from msgspec.structs import replace

from bot.game.effects.conditions import end_conditions
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Token
from bot.rules.model.creature import Condition
from bot.rules.srd.conditions import condition_effect


def end_effects_at_start_of_turn(play: Play, token: Token) -> None:
    """End every effect, on any creature, that lasts until this token's turn starts."""
    for bearer in play.encounter.tokens.values():
        if ending := [c for c in bearer.conditions if _ends_with(play, bearer, c) == token.id]:
            end_conditions(play, bearer, ending)
            _save_for_turns_back(play, bearer, ending)


def _ends_with(play: Play, bearer: Token, held: Condition) -> int | None:
    """Return the id of the token whose next turn ends the effect, if there is one."""
    effect = condition_effect(held.name, held.level, play.encounter.settings.rules)
    if held.rounds is not None:
        return None
    if effect.until_source_turn and held.source is not None:
        # With no order, a token's next turn starts as its last one ends. Waiting for the bearer's
        # turn gives the effect the one turn that it would have had.
        return held.source if play.encounter.turns.mode in ORDERED else bearer.id
    return bearer.id if effect.until_own_turn else None


def _save_for_turns_back(play: Play, bearer: Token, ended: list[Condition]) -> None:
    turns = play.encounter.turns
    if turns.past and turns.mode in ORDERED and play.is_seen(bearer):
        *earlier, last = turns.past
        last = replace(last, expired=(*last.expired, (bearer.id, tuple(ended))))
        play.update(turns=replace(turns, past=(*earlier, last)))
