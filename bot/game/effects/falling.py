"""Falls: where a creature lands, the damage to roll, and Prone."""

from bot.game.effects.conditions import apply_condition, end_conditions
from bot.game.effects.hazards import is_own_turn, tell_all_hazards
from bot.game.effects.relocate import relocate
from bot.game.effects.traps import spring_traps
from bot.game.play import Play
from bot.rules.grid.square import Position
from bot.rules.model.creature import Condition, Creature
from bot.rules.movement.falling import Fall
from bot.rules.movement.hazards import Hazards
from bot.rules.srd.conditions import condition_effect


def land(play: Play, token: Creature, fall: Fall) -> None:
    """Land a falling creature and its riders. A fall that deals damage knocks them Prone."""
    scene = play.scene_for(token)
    start, end = token.position, Position(*token.at, fall.lands_at)
    relocate(play, token, end)
    where = "into water" if fall.into_water else f"at {token.at}"
    harm = f": {fall.dice}d6 Bludgeoning" if fall.dice else ", too short a fall to hurt"
    text = f"falls {fall.feet} ft {where}{harm}"
    is_carried_softly = scene.effect(token).falls_softly
    if fall.dice and fall.into_water and scene.edition_rules.water_landing:
        text += f" ({scene.edition_rules.water_landing})"
    for creature in (token, *scene.riders_of(token)):
        if is_carried_softly or scene.effect(creature).falls_softly:
            _land_softly(play, creature, f"{fall.feet} ft {where}")
            continue
        play.tell(f"{creature.name} {text}.", creature, shows_map=True)
        if fall.dice and not creature.has("dead"):
            apply_condition(play, play.token(creature), Condition("prone"), thrown=False)
    own_turn, steps = is_own_turn(play, token, forced=True), [(start, end, False)]
    tell_all_hazards(play, token, lambda s: Hazards(s, token, own_turn=own_turn).along(steps))
    spring_traps(play, token, [start, end])


def _land_softly(play: Play, creature: Creature, how_far: str) -> None:
    play.tell(f"{creature.name} floats down {how_far}, unhurt.", creature, shows_map=True)
    token, rules = play.token(creature), play.encounter.settings.rules
    spent = [
        held for held in token.conditions if condition_effect(held.name, 0, rules).falls_softly
    ]
    end_conditions(play, token, spent)
