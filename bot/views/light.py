"""Light as the picture, its alt text and the text map show it. A bright map shows none."""

from collections.abc import Iterator

from bot.game.state.encounter import Token
from bot.rules.grid.ground import Mask, Terrain
from bot.rules.grid.masks import squares_under
from bot.rules.model.light import Brightness
from bot.rules.model.mark import Mark
from bot.views.visible import Visible

LIGHT_NAMES = {
    Brightness.BRIGHT: "bright light",
    Brightness.DIM: "dim light",
    Brightness.DARK: "dark",
}


def light_areas(visible: Visible) -> dict[Brightness, Mask]:
    """The shown floor of the crop at each level of light that it has, the brightest first."""
    if visible.known.settings.light == "bright":
        return {}
    levels = visible.known.scene.lighting.levels[visible.crop.slices]
    floor = visible.shown & (visible.cells["kinds"] & Terrain.WALL.value == 0)
    return {level: area for level in LIGHT_NAMES if (area := floor & (levels == level)).any()}


def fixed_lights(visible: Visible) -> list[Mark]:
    """The lights that a DM has put on the crop's squares."""
    if visible.known.settings.light == "bright" and not visible.known.for_dm:
        return []
    return [mark for mark in visible.known.marks if mark.source and visible.shows(*mark.at)]


def light_notes(visible: Visible, token: Token) -> Iterator[str]:
    """The light that a token carries, and how it is lit if not brightly."""
    if visible.known.settings.light == "bright":
        return
    if token.light:
        yield f"with {token.light.name or 'a light'}"
    scene = visible.known.scene
    level = Brightness(scene.lighting.levels[squares_under(scene.body(token))].max())
    if level < Brightness.BRIGHT and not scene.height_of(token):
        yield "in dim light" if level is Brightness.DIM else "in the dark"
