"""What happens to those who failed a cast's save: a push, a condition, or both."""

from collections.abc import Mapping

from bot.game.actions.push import NobodyMovesError, Push, push_in_order
from bot.game.casting.execute import give_condition
from bot.game.casting.known_spells import find_spell
from bot.game.errors import RefusedError
from bot.game.parsing.tokens import still_there
from bot.game.permissions.tokens import check_runs, may_run
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import FailedSave
from bot.rules.grid.distance import range_between
from bot.rules.grid.square import Position
from bot.rules.movement.push import heading
from bot.rules.srd.conditions import CONCENTRATING


def apply_failed_saves(
    play: Play, caster: Token, spell: str, result: FailedSave, places: Mapping[int, Position]
) -> None:
    """Apply it to the tokens that were caught at those places. Their own players may do so too."""
    tokens = [still_there(play.view, key) for key in places]
    if not all(may_run(play, token) for token in tokens):
        check_runs(play, caster)
    if result.feet:
        try:
            push_in_order(play, _pushes(play, caster, result, places), result.feet)
        except NobodyMovesError:
            if all(not result.condition or token.has(result.condition) for token in tokens):
                raise
            play.tell_of_each(tokens, "cannot be moved that way.", "cannot be moved that way.")
    if result.condition:
        _give_condition(play, caster, spell, tokens)


def _pushes(
    play: Play, caster: Token, result: FailedSave, places: Mapping[int, Position]
) -> list[Push]:
    scene, pushes = play.view.scene, []
    source = scene.body(caster, result.cast_from)
    for token in map(play.token, places):
        if token.position != places[token.id]:
            raise RefusedError(
                f"{token.name} has moved since, to {token.at}, so nobody was pushed. Choose "
                "without it, or use /push."
            )
        way = result.direction or heading(source, scene.body(token))
        if way is None:
            raise RefusedError(f"{token.name} shares {caster.name}'s space. Use /push direction:.")
        feet = range_between(source, scene.body(token), scene.options.diagonals)
        pushes.append(Push(token, way, feet))
    return pushes


def _give_condition(play: Play, caster: Token, name: str, tokens: list[Token]) -> None:
    spell = find_spell([caster], play.view.settings.rules, name)
    if spell.concentration and not caster.has(CONCENTRATING):
        raise RefusedError(f"{spell.name} has ended: {caster.name} is no longer concentrating.")
    for token in tokens:
        give_condition(play, caster, spell, token)
