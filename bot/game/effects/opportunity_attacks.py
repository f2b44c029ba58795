"""Recording the opportunity attacks that a move provokes."""

from bot.game import limits
from bot.game.play import Play
from bot.game.state.encounter import Attack, Token, Trail
from bot.game.state.events import Provoked
from bot.game.visibility.audience import Passing
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature


def provoke(
    play: Play, mover: Token, trail: Trail, step: int, attacker: Creature, *, entering: bool = False
) -> None:
    """Record an opportunity attack: with buttons if the players see it, else as a DM's note.

    The attack comes just before that step of the trail, or just after it if the mover is
    `entering` the attacker's reach.
    """
    step += entering
    attacker, leaving = play.token(attacker), trail.footfalls[step].at
    if not play.table_sees(attacker, Passing(mover.id, [leaving])):
        tell_dm_of_attack(play, mover, attacker, leaving)
        return
    attack = Attack(
        id=play.new_id(),
        attacker=attacker.id,
        attacker_turn=attacker.reactions_renewed,
        mover=mover.id,
        trail=trail.id,
        step=step,
        leaving=leaving.square,
    )
    play.save(attack)
    play.delete(*list(play.encounter.attacks.values())[: -limits.OPEN_ATTACKS])
    answerers = play.view.runners(attacker)
    mounted = mover.mount is not None or bool(play.views.players_scene.riders_of(mover))
    play.emit(
        Provoked(
            tokens=(attacker.id, mover.id),
            attack=attack.id,
            attacker=attacker.name,
            mover=mover.name,
            leaving=leaving,
            or_rider=mounted and play.views.everything.edition_rules.attacks_choose_mount_or_rider,
            pings=tuple(user for user in answerers if user != play.actor.id),
            entering=entering,
        )
    )
    scene = play.views.everything
    if scene.effect(mover).evades_its_targets:
        text = f"{mover.name} is Mobile: if it attacked {attacker.name} in melee this turn, Pass."
        play.tell(text, mover, attacker)
    if scene.effect(attacker).halts_on_a_hit:
        play.tell(f"{attacker.name} is a Sentinel: on a hit, press Stop here.", attacker, mover)


def tell_dm_of_attack(play: Play, mover: Token, attacker: Creature, leaving: Position) -> None:
    """Note in the DM's log an opportunity attack that the table does not see."""
    kind = (
        "Hidden, so no opportunity attack" if play.token(attacker).hidden else "Opportunity attack"
    )
    play.tell_dm(
        f"{kind}: {attacker.name}, as {mover.name} leaves {leaving.square}.", attacker, mover
    )
