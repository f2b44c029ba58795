"""Short phrases about a token, for the lines that actions report."""

from collections.abc import Iterable, Sequence

from msgspec.structs import asdict

from bot.game.phrases import counted, listed
from bot.game.state.encounter import ORDERED, Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import COMPASS, Square, format_feet
from bot.rules.model.creature import SENSE_NAMES, Condition, Creature, Mode, Senses, Speeds
from bot.rules.model.light import Light
from bot.rules.movement.speed import burdens, feet_left, main_mode, speeds_here, stopped_by
from bot.rules.scene import Scene
from bot.rules.srd.conditions import AS_TRAIT, condition_effect, in_edition, title_of


def _speed_line(speeds: Speeds) -> str:
    """Describe speeds as a stat block does: `30 ft, Fly 60 ft (hover)`."""
    parts = [format_feet(speeds.walk)]
    for mode in list(Mode)[1:]:
        if feet := getattr(speeds, mode.value):
            hover = " (hover)" if mode is Mode.FLY and speeds.hover else ""
            parts.append(f"{mode.value.title()} {format_feet(feet)}{hover}")
    return ", ".join(parts)


def _reach_line(token: Creature) -> str:
    return f"reach {listed(token.reaches)} ft" if token.reaches else "no melee attack"


def _trait_line(trait: str) -> str:
    bonus = in_edition(AS_TRAIT[trait], "2024").speed_bonus  # the same in both editions
    return title_of(trait) + (f" (Speed {bonus:+} ft)" if bonus else "")


def light_line(light: Light) -> str:
    """Describe a light, as in `Torch (20 ft bright, 20 ft more dim)`."""
    return f"{light.name or 'light'} ({light_ranges(light)})"


def light_ranges(light: Light) -> str:
    """Describe how far a light shines, as in `20 ft bright, 20 ft more dim`."""
    parts = [f"{format_feet(light.bright)} bright"] if light.bright else []
    if light.dim:
        parts.append(f"{format_feet(light.dim)} {'more ' if light.bright else ''}dim")
    parts += [f"pointing {name}" for name, way in COMPASS.items() if way == light.direction]
    return ", ".join(parts)


def sense_lines(senses: Senses) -> list[str]:
    """Describe each special sense, as in `Darkvision 60 ft`."""
    ranges = asdict(senses).items()
    return [f"{SENSE_NAMES[sense]} {format_feet(feet)}" for sense, feet in ranges if feet]


def stat_line(token: Token, *, with_senses: bool = False) -> str:
    parts = [token.size.title(), f"Speed {_speed_line(token.speeds)}", _reach_line(token)]
    parts += [f"side {token.side}", *map(_trait_line, token.traits)]
    parts += sense_lines(token.senses) if with_senses else []
    parts += [light_line(token.light)] if token.light else []
    return ", ".join(parts)


def sourced_stat_line(token: Token, *, with_senses: bool = False) -> str:
    stats = stat_line(token, with_senses=with_senses)
    source = "SRD" if token.own_actions is None else "Homebrew"
    return f"{source} {token.monster}: {stats}" if token.monster else stats


def left_line(scene: Scene, token: Creature, mode: Mode | None = None) -> str:
    """Describe the movement left, as in `10 ft left`, adding any other speed that differs."""
    left = feet_left(scene, token)
    if mode is None and token.flying:
        mode = Mode.FLY
    mode = mode if mode in left else main_mode(scene, token)
    feet = left.get(mode, 0)
    others = [f"{m.value} {format_feet(more)}" for m, more in left.items() if more != feet]
    used = f" to {mode.value}" if others and mode is not Mode.WALK else ""
    return f"{format_feet(feet)} left{used}" + (f" ({', '.join(others)})" if others else "")


def slowed_by(scene: Scene, token: Creature) -> list[str]:
    """Name everything that lowers the token's Speed."""
    causes = [title_of(name) for name in stopped_by(scene, token)]
    if scene.edition_rules.dragging_halves_speed:
        causes += [f"dragging {held.name}" for held in burdens(scene, token)]
    zones = [zone for zone in scene.zones_affecting(token) if "half-speed" in zone.effects]
    return causes + [z.name for z in zones if scene.space_of(z).touches(scene.body(token))]


def speed_now(scene: Scene, token: Creature) -> str:
    feet = speeds_here(scene, token).get(main_mode(scene, token), 0)
    causes = slowed_by(scene, token)
    return f"Speed {format_feet(feet)}" + (f" ({listed(causes)})" if causes else "")


def way_to_move_again(scene: Scene, token: Creature) -> str:
    """Return a sentence that says how to end whatever holds the token's Speed at 0."""
    causes = stopped_by(scene, token)
    if causes == ["grappled"]:
        return f" Once it has escaped: /release {token.name}."
    if causes and all(held.rounds == 1 for held in token.conditions if held.name in causes):
        return " That ends with its turn."
    return " When that ends: /condition remove." if causes else ""


def condition_line(view: Known, held: Condition) -> str:
    text = title_of(held.name) + (f" {held.level}" if held.level else "")
    effect = condition_effect(held.name, held.level, view.settings.rules)
    if held.source is not None and held.source in view.tokens:
        preposition = "of" if held.name == "frightened" else "by"
        if effect.until_source_turn and held.rounds is None:
            preposition = "until the next turn of" if view.mode in ORDERED else "for a turn, from"
        text += f" {preposition} {view.tokens[held.source].name}"
    if effect.until_own_turn and held.rounds is None:
        text += " until its next turn"
    if held.rounds is not None:
        text += f" for {counted(held.rounds, 'turn')}"
    return text


def with_riders(mount: Creature, riders: Sequence[Creature]) -> str:
    """Name a mount with its riders, as in `Aria on Warhorse`."""
    return f"{listed(rider.name for rider in riders)} on {mount.name}" if riders else mount.name


def taken_by(square: Square, width: int, others: Sequence[Creature]) -> str:
    """Say which square is really taken, when a creature that wide cannot stand at `square`."""

    def shared(other: Creature) -> Square:
        return Square(max(square.x, other.at.x), max(square.y, other.at.y))

    if all(shared(other) == square for other in others):
        return f"{square} is taken by {listed(other.name for other in others)}."
    taken = listed(f"{shared(other)} is taken by {other.name}" for other in others)
    return f"From {square} it would fill {width}×{width} squares, and {taken}."


def altitude(feet: int) -> str:
    """Describe a height, as in `, 10 ft up`. It is empty on the ground."""
    return f", {abs(feet)} ft {'up' if feet > 0 else 'down'}" if feet else ""


def users(ids: Iterable[int]) -> str:
    return listed((f"<@{user}>" for user in ids), most=25)


def titled(token: Token) -> str:
    return f"{token.name} ({token.label})"
