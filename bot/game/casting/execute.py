"""Making a planned cast: announcing it, leaving its zone, and moving or changing a creature."""

from msgspec.structs import replace

from bot.game.actions.teleport import teleport
from bot.game.battlemap.spell_walls import push_aside
from bot.game.battlemap.zones import check_room_for_a_zone, store_zone, zone_line
from bot.game.casting.announcement import cast_event
from bot.game.casting.dispelling import dispel
from bot.game.casting.plan import CastPlan
from bot.game.concentration import start_concentrating
from bot.game.describe import titled
from bot.game.effects.conditions import apply_condition
from bot.game.effects.relocate import relocate
from bot.game.move.single import narrate
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Token
from bot.game.turns.ending import end_turn_afterwards
from bot.game.turns.order import is_its_turn
from bot.rules.grid.distance import Body
from bot.rules.grid.square import Position
from bot.rules.model.creature import Condition
from bot.rules.model.zone import Zone
from bot.rules.srd.conditions import condition_effect
from bot.rules.srd.spells import Spell
from bot.rules.targeting.caught import caught_by
from bot.rules.targeting.obstacles import AimObstacle, aim_obstacles


def make_cast(play: Play, plan: CastPlan) -> None:
    """Carry out a plan, whatever its problems. The caller has checked or overruled those."""
    spell, caster, aiming = plan.spell, plan.caster, plan.aiming
    narrate(play, caster, plan.order.say)
    if plan.order.end and is_its_turn(play, caster):
        end_turn_afterwards(play, caster)
    play.emit(cast_event(plan))
    if spell.concentration and not plan.is_kept_up:
        start_concentrating(play, caster)
    _tell_dm_what_differs(play, plan)
    for zone in aiming.zones:
        dispel(play, spell, zone)
        if spell.lasts:
            _leave_zone(play, plan, zone)
    if spell.origin == "teleport":
        teleport(play, play.token(caster), aiming.at)
    elif spell.condition and aiming.target and not aiming.zones:
        give_condition(play, caster, spell, aiming.target)
        if spell.lifts and aiming.height is not None:
            _lift(play, play.token(aiming.target), aiming.height)


def _lift(play: Play, token: Token, elevation: int) -> None:
    if token.mount is not None:
        play.tell(f"{token.name} leaves the saddle.", token)
        play.update_token(token, mount=None)
    token = relocate(play, token, Position(*token.at, elevation))
    feet = play.scene_for(token).height_of(token)
    where = f"hangs {feet} ft above" if feet else "is on the ground at"
    play.tell(f"{token.name} {where} {token.at}.", token, shows_map=True)


def give_condition(play: Play, caster: Token, spell: Spell, target: Token) -> None:
    """Put the spell's condition on a target, with the caster as source if that decides its end."""
    effect = condition_effect(spell.condition, 0, play.view.settings.rules)
    source = caster.id if spell.concentration or effect.until_source_turn else None
    apply_condition(play, target, Condition(spell.condition, source, rounds=effect.lasts or None))


def _leave_zone(play: Play, plan: CastPlan, zone: Zone) -> None:
    caster = plan.caster
    if zone.follows is not None:  # using an aura again does not make a second one
        others = play.encounter.zones.values()
        play.delete(*(each for each in others if replace(each, id=0, name=zone.name) == zone))
    check_room_for_a_zone(play)
    rounds = plan.spell.rounds
    # It lasts through the caster's next turn, and a turn that is under way counts down too.
    if rounds and (play.encounter.turns.mode not in ORDERED or is_its_turn(play, caster)):
        rounds += 1
    was_public = play.is_seen(caster)
    zone = store_zone(play, replace(zone, id=play.new_id(), rounds=rounds))
    if not was_public and play.table_sees(zone):
        play.tell(zone_line(play.views.players, zone), zone, shows_map=True, squares=[zone.at])
    elif zone.name != plan.spell.name:
        play.tell(f"On the map it is called {zone.name}.", zone)
    if zone.hazard and "cast" in zone.hazard.triggers:
        for creature in caught_by(play.views.everything, zone):
            play.update_turn(creature, hazards_met=(*creature.turn.hazards_met, zone.id))
    push_aside(play, zone)


def _tell_dm_what_differs(play: Play, plan: CastPlan) -> None:
    """Tell the DM where the true map differs from the view that the cast was worked out on."""
    truth, spell, aiming = play.views.everything, plan.spell, plan.aiming
    caught = {each.id for zone in aiming.zones for each in caught_by(truth, zone)}
    listed_ids = {token.id for token in plan.caught}
    if more := [play.token(key) for key in sorted(caught - listed_ids)]:
        names = listed((f"{titled(token)} at {token.at}" for token in more), most=len(more))
        play.tell_dm(f"{spell.name} also catches, unknown to the party: {names}.", *more)
    if fewer := [token for token in plan.caught if token.id not in caught]:
        names = listed((token.name for token in fewer), most=len(fewer))
        play.tell_dm(f"Something that the party has not seen shields {names}.", *fewer)
    if spell.origin == "point" and not aiming.problem and truth.board is not plan.view.scene.board:
        origins = [Body(*zone.at, zone.elevation) for zone in aiming.zones]
        if AimObstacle.NO_CLEAR_PATH in aim_obstacles(truth, plan.caster, spell, origins):
            play.tell_dm(f"Something that the party has not seen blocks the path to {aiming.at}.")
