"""The key beneath the map. It names only what is in the picture."""

import textwrap
from collections.abc import Iterator, Mapping

from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES, PARTY
from bot.views.captions import condition_name, crop_caption, tokens_by_interest
from bot.views.out_of_view import OutOfView
from bot.views.picture import costs, routes, theme, tiles, token_sprites, walls
from bot.views.picture.badges import Badges, badge, letters_of
from bot.views.picture.cache import SPRITES
from bot.views.picture.lettering import drawable, fitted, on_frame_colour, pill
from bot.views.picture.light import ambient_code, light_key
from bot.views.picture.range_outline import line_symbol
from bot.views.picture.tiles import Sight
from bot.views.picture.token_sprites import SideStyle
from bot.views.picture.zoom import Zoom
from bot.views.visible import TERRAIN_NAMES, Visible

LegendItem = tuple[Image.Image | None, str]
Entry = tuple[Image.Image | None, Image.Image]

_MOST_ROWS = 7
_LONGEST_NOTE = 44  # letters


def legend_items(
    visible: Visible,
    zoom: Zoom,
    labels: Mapping[int, str],
    styles: Mapping[str, SideStyle],
    badges: Mapping[int, Badges],
    distant: OutOfView | None,
) -> Iterator[LegendItem]:
    """Yield each symbol with its words, the most important first."""
    size = round(13 * zoom.point)
    yield from _marks(visible, size)
    yield from _creatures(visible, styles, size)
    if zoom.is_close:
        yield from _health(visible, size)
    pinned = {condition_name(held): held for each in badges.values() for held in each.conditions}
    for name, condition in pinned.items():
        yield badge(letters_of(condition), size * 2 // 3), drawable(name) or "?"
    yield from _ground(visible, zoom, size)
    if distant:
        origin, ground = distant.origin, visible.known.ground
        start = origin if isinstance(origin, Square) else labels[origin.id]
        yield None, f"Part of {ground.width}×{ground.height}; distances from {start}"
        if more := visible.tokens_elsewhere - len(distant.tokens):
            yield None, f"{more} more out of view"
    elif caption := crop_caption(visible):
        yield None, caption
    if any(each.in_legend for each in badges.values()):
        for token in tokens_by_interest(visible):
            notes = drawable(", ".join(badges[token.id].in_legend)) or ""
            for line in textwrap.wrap(notes, _LONGEST_NOTE):
                yield pill(labels[token.id], size * 2 // 3, styles[token.side].colour), line


def in_rows(
    entries: Iterator[LegendItem], point: float, width: int
) -> list[list[tuple[int, Entry]]]:
    """Lay the legend out in rows, giving each entry its offset from the left."""
    rows: list[list[tuple[int, Entry]]] = []
    x, size = width, round(9.5 * point)
    for symbol, text in entries:
        indent = symbol.width + round(3 * point) if symbol else 0
        words = _words(text, size, width - indent, is_faint=symbol is None)
        needed = indent + words.width
        if x + needed > width:
            if len(rows) == _MOST_ROWS:
                last = rows[-1][-1][0]
                rows[-1][-1] = (last, (None, _words("and more", size, width - last, is_faint=True)))
                break
            rows.append([])
            x = 0
        rows[-1].append((x, (symbol, words)))
        x += needed + round(10 * point)
    return rows


def _marks(visible: Visible, size: int) -> Iterator[tuple[Image.Image, str]]:
    view = visible.view
    if (reach := visible.range) is not None:
        mover = visible.known.tokens.get(reach.token)
        corner = " (its top-left square)" if mover and mover.size.width > 1 else ""
        yield line_symbol(theme.IN_RANGE, False, size), f"in range{corner}"
        if reach.with_dash.any():
            yield line_symbol(theme.WITH_DASH, True, size), "with a Dash"
        if reach.provokes.any():
            yield routes.attack_sprite(size), "provokes, past the red line"
    if any(area.caught for area in visible.areas):
        yield token_sprites.target(size), "in the area"
    if any(route.attacks for route in view.routes):
        yield routes.attack_sprite(size), "opportunity attack"
    if any(route.falls_short for route in view.routes):
        yield costs.cost_sprite("ft", size * 2 // 3, theme.DANGER), "too far"


def _creatures(
    visible: Visible, styles: Mapping[str, SideStyle], size: int
) -> Iterator[tuple[Image.Image, str]]:
    shown = [token for token, _ in visible.tokens]
    sides = dict.fromkeys(token.side for token in shown)
    if sides.keys() - {PARTY, ENEMIES}:
        for side in sides:
            yield token_sprites.body(styles[side], size), (drawable(side) or "faction")[:16]
    if any(token.id in visible.known.up for token in shown):
        yield token_sprites.halo(size), "to act"
    if any(map(visible.is_secret, shown)):
        yield token_sprites.hidden_body(styles[ENEMIES], size), "unseen by players"


def _health(visible: Visible, size: int) -> Iterator[tuple[Image.Image, str]]:
    shown = {token.health for token, _ in visible.tokens if not token.has("dead")}
    for health in (word for word in theme.HEALTH if word in shown):
        yield token_sprites.health_bar(health, size * 3 // 2, size // 2), health.capitalize()


def _ground(visible: Visible, zoom: Zoom, size: int) -> Iterator[tuple[Image.Image, str]]:
    known = visible.known
    for kind in visible.terrain:
        if kind is not Terrain.WALL:
            yield _swatch(kind.value, size), TERRAIN_NAMES[kind]
    if len(visible.windows):
        yield walls.window_symbol(size), "window"
    is_marked = zoom.scale >= walls.LEAST_MARKED
    if is_marked and any(door.locked and not door.open for door in visible.doors):
        yield walls.padlock(size), "locked"
    if any(door.secret for door in visible.doors):
        yield pill("S", size * 2 // 3, theme.SECRET), "secret door"
    yield from light_key(visible, size)
    if known.explored is not None:
        explored = known.explored[visible.crop.slices]
        if known.in_sight is not None and (explored & ~known.in_sight[visible.crop.slices]).any():
            yield (
                _swatch(Sight.REMEMBERED << tiles.SIGHT | ambient_code(visible), size),
                "out of sight",
            )
        if not (explored if known.for_dm else visible.shown).all():
            sight = Sight.HINTED if known.for_dm else Sight.UNEXPLORED
            yield _swatch(sight << tiles.SIGHT | ambient_code(visible), size), "unexplored"


@SPRITES.cached
def _words(text: str, size: int, width: int, is_faint: bool) -> Image.Image:
    return on_frame_colour(
        fitted(text, size, width), theme.FRAME_FAINT if is_faint else theme.FRAME_TEXT
    )


@SPRITES.cached
def _swatch(code: int, size: int) -> Image.Image:
    return Image.frombytes("RGBA", (size, size), tiles.tile(code, size, False))
