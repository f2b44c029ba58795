"""Changing the encounter's settings."""

from collections.abc import Mapping

from msgspec import convert
from msgspec.structs import asdict, replace

from bot.game.errors import RefusedError, within
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Settings
from bot.game.turns.kept_by_avrae import forget_turn_unless_current

_MOST_HOURS = 24 * 365
_FARTHEST_SIGHT = 2_000


def change_settings(play: Play, changes: Mapping[str, object]) -> None:
    """Change the named settings. Each value is checked against its field's type."""
    settings = play.encounter.settings
    new = convert(asdict(replace(settings, **changes)), Settings)
    within(new.sight, 0, _FARTHEST_SIGHT, "sight", " ft")
    for name, hours in (("remind", new.remind), ("skip", new.skip)):
        if not 0 <= hours <= _MOST_HOURS:
            raise RefusedError(f"{name} is in hours, from 0 for never to {_MOST_HOURS:,}.")
    play.update(settings=new)
    if (settings.follow, new.follow) == ("off", "avrae"):
        forget_turn_unless_current(play)
    elif (settings.follow, new.follow) == ("avrae", "off"):
        play.update(avrae=replace(play.encounter.avrae, turn=None))
    said = listed((f"{name}: {setting_text(value)}" for name, value in changes.items()), most=20)
    changes_the_view = bool({"fog", "sight", "light"} & changes.keys())
    play.tell(f"The settings are now {said}.", shows_map=changes_the_view)


def setting_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
