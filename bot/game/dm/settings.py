"""Changing the encounter's settings."""

from typing import Any

from msgspec.structs import replace

from bot.game.errors import RefusedError, within
from bot.game.phrases import listed
from bot.game.play import Play

_MOST_HOURS = 24 * 365
_FARTHEST_SIGHT = 2_000


def change_settings(play: Play, changes: dict[str, Any]) -> None:
    settings = play.encounter.settings
    within(changes.get("sight", 0), 0, _FARTHEST_SIGHT, "sight", " ft")
    for name in ("remind", "skip"):
        if not 0 <= changes.get(name, 0) <= _MOST_HOURS:
            raise RefusedError(f"{name} is in hours, from 0 for never to {_MOST_HOURS:,}.")
    play.update(settings=replace(settings, **changes))
    if play.encounter.settings.follow != settings.follow:
        play.update(avrae=replace(play.encounter.avrae, turn=None))  # it is out of date
    said = listed((f"{name}: {setting_text(value)}" for name, value in changes.items()), most=20)
    changes_the_view = bool({"fog", "sight", "light"} & changes.keys())
    play.tell(f"The settings are now {said}.", shows_map=changes_the_view)


def setting_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
