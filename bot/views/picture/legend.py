"""The key beneath the map. It names only what is in the picture."""

from collections.abc import Iterator, Mapping

from PIL import Image

from bot.rules.creature import ENEMIES, PARTY
from bot.rules.ground import Terrain
from bot.views.captions import condition_name
from bot.views.picture import routes, theme, tiles, token_sprites, tokens, walls
from bot.views.picture.cache import SPRITES
from bot.views.picture.lettering import drawable, lettering, pill
from bot.views.picture.tiles import Reach, Sight
from bot.views.picture.token_sprites import Look
from bot.views.visible import TERRAIN_NAMES, Visible

Entry = tuple[Image.Image | None, Image.Image]

MOST_ROWS = 5


def legend_rows(
    visible: Visible, looks: Mapping[str, Look], point: float, width: int
) -> list[list[tuple[int, Entry]]]:
    """Rows of entries, each a symbol and a mask of words, with its offset from the left."""
    rows: list[list[tuple[int, Entry]]] = []
    x = width
    for symbol, text in _entries(visible, looks, round(13 * point)):
        words = lettering(text, round(9.5 * point))
        needed = words.width + (symbol.width + round(3 * point) if symbol else 0)
        if x + needed > width:
            rows.append([])
            x = 0
        rows[-1].append((x, (symbol, words)))
        x += needed + round(10 * point)
    return rows[:MOST_ROWS]


def _entries(
    visible: Visible, looks: Mapping[str, Look], size: int
) -> Iterator[tuple[Image.Image | None, str]]:
    yield from _marks(visible, size)
    yield from _creatures(visible, looks, size)
    yield from _ground(visible, size)
    if visible.tokens_elsewhere:
        count = visible.tokens_elsewhere
        yield None, f"+{count} token{'s' if count > 1 else ''} out of view"


def _marks(visible: Visible, size: int) -> Iterator[tuple[Image.Image, str]]:
    view = visible.view
    if view.range is not None:
        yield _swatch(Reach.NOW << tiles.REACH, size), "in range"
        if view.range.with_dash.any():
            yield _swatch(Reach.DASH << tiles.REACH, size), "with a Dash"
        if view.range.provokes.any():
            yield _swatch((Reach.NOW | Reach.PROVOKES) << tiles.REACH, size), "provokes"
    if any(route.attacks for route in view.routes):
        yield routes.attack_sprite(size), "opportunity attack"
    if any(r.affordable is not None and r.affordable < len(r.path) - 1 for r in view.routes):
        yield pill("ft", size * 2 // 3, theme.DANGER), "too far"


def _creatures(
    visible: Visible, looks: Mapping[str, Look], size: int
) -> Iterator[tuple[Image.Image, str]]:
    shown = [token for token, _ in visible.tokens]
    sides = dict.fromkeys(token.side for token in shown)
    if sides.keys() - {PARTY, ENEMIES}:
        for side in sides:
            yield token_sprites.body(looks[side], size), (drawable(side) or "faction")[:16]
    if any(token.id in visible.known.up for token in shown):
        yield token_sprites.halo(size), "to act"
    if any(map(visible.is_secret, shown)):
        yield token_sprites.veiled(looks[ENEMIES], size), "unseen by players"
    badges = {
        condition_name(condition): tokens.badge_text(condition)
        for token in shown
        if token.conditions and not token.has("dead")
        for condition in token.conditions
    }
    for name, text in badges.items():
        yield tokens.badge(text, size * 2 // 3), drawable(name) or "?"


def _ground(visible: Visible, size: int) -> Iterator[tuple[Image.Image, str]]:
    known = visible.known
    for kind in visible.terrain:
        if kind is not Terrain.WALL:
            yield _swatch(kind.value, size), TERRAIN_NAMES[kind]
    if any(door.locked and not door.open for door in visible.doors):
        yield walls.padlock(size), "locked"
    if any(door.secret for door in visible.doors):
        yield pill("S", size * 2 // 3, theme.SECRET), "secret door"
    if known.explored is not None:
        explored = known.explored[visible.crop.slices]
        if known.in_sight is not None and (explored & ~known.in_sight[visible.crop.slices]).any():
            yield _swatch(Sight.REMEMBERED << tiles.SIGHT, size), "out of sight"
        if not explored.all():
            sight = Sight.HINTED if known.for_dm else Sight.UNEXPLORED
            yield _swatch(sight << tiles.SIGHT, size), "unexplored"


@SPRITES.keeps
def _swatch(code: int, size: int) -> Image.Image:
    return Image.frombytes("RGBA", (size, size), tiles.tile(code, size, False))
