"""Drawing the picture, layer by layer from the bottom up."""

from collections.abc import Mapping

from bot.views.crop import whole_map
from bot.views.out_of_view import OutOfView
from bot.views.picture import arrows, axes, costs, ground, legend, routes, stored, walls, zones
from bot.views.picture.badges import badges_of
from bot.views.picture.canvas import Canvas
from bot.views.picture.frame import Frame
from bot.views.picture.light import draw_flames
from bot.views.picture.marks import draw_marks
from bot.views.picture.range_outline import draw_range
from bot.views.picture.seating import seat_tokens
from bot.views.picture.stored import Chunk, MissingPictureError
from bot.views.picture.surfaces import FullColour, Indexed, Surface
from bot.views.picture.token_sprites import side_styles
from bot.views.picture.tokens import TokenLayer
from bot.views.picture.zoom import zoom_for
from bot.views.visible import Visible

# A picture is sent with every move, often over a slow line. A wide view is made to be zoomed in on.
_MOST_BYTES, _MOST_BYTES_TO_ZOOM = 59_000, 950_000


def draw(
    visible: Visible,
    labels: Mapping[int, str],
    distant: OutOfView | None,
    pictures: Mapping[str, bytes],
) -> tuple[bytes, str]:
    """Return the picture's file, and its extension."""
    chunks, portraits = _artwork(visible, pictures), _portraits(visible, pictures)
    view, zoom = visible.view, zoom_for(visible, has_art=bool(chunks or portraits))
    styles = side_styles(visible.known)
    seats, areas = seat_tokens(visible.tokens, visible.crop), zones.styled_areas(visible)
    badges = {seat.token.id: badges_of(visible, seat, zoom.is_close) for seat in seats}
    key = legend.legend_items(visible, zoom, labels, styles, badges, distant)
    frame = Frame(visible.crop, zoom, key)
    surface: Surface
    if chunks or portraits:
        is_to_zoom = view.whole or not (zoom.is_close or view.routes)
        most_bytes = _MOST_BYTES_TO_ZOOM if is_to_zoom else _MOST_BYTES
        surface = FullColour(frame.size, bool(chunks), most_bytes)
    else:
        surface = Indexed(frame.size)
    canvas = Canvas(surface, frame.corner, visible.crop, zoom)
    tokens = TokenLayer(canvas, visible, seats, labels, styles, portraits)
    tracks = routes.tracks_of(canvas, visible)

    _draw_map(canvas, visible, chunks, areas)
    routes.draw_lines(canvas, tracks, styles)
    tokens.draw_bodies()
    frame.draw(canvas)
    # Tags keep clear of earlier tags, so the most needed go first.
    tokens.draw_badges(badges)
    costs.draw_totals(canvas, tracks, [canvas.at(seat.x, seat.y) for seat in seats])
    if not canvas.is_close:
        tokens.draw_callouts()
    costs.draw_running_costs(canvas, tracks)
    if distant:
        tokens.keep_clear()
        arrows.draw_arrows(canvas, distant, labels, styles)
    zones.draw_names(canvas, areas)
    ground.name_heights(canvas, visible)
    axes.name_squares(canvas)
    return surface.encode(), surface.extension


def _draw_map(
    canvas: Canvas,
    visible: Visible,
    chunks: Mapping[Chunk, bytes] | None,
    areas: list[zones.StyledArea],
) -> None:
    if chunks and isinstance(canvas.surface, FullColour):
        stored.draw_artwork(canvas.surface.image, canvas, chunks)
    codes = ground.tile_codes(visible, areas)
    canvas.surface.draw_tiles(codes, canvas.scale, canvas.box[:2])
    zones.draw_outlines(canvas, areas)
    if len(visible.walls) or len(visible.windows):
        walls.draw_walls(canvas, visible, over_art=bool(chunks))
        ground.cover_unexplored(canvas, visible, codes)
    axes.draw_guides(canvas)
    draw_range(canvas, visible)
    walls.draw_doors(canvas, visible)
    draw_flames(canvas, visible)
    draw_marks(canvas, visible)


def _missing(visible: Visible) -> set[str]:
    """Return the digests of the stored pictures that are needed and are not in the cache."""
    digests = {digest for digest in _token_art(visible) if not stored.cached_portrait(digest)}
    artwork, scale = visible.known.artwork, zoom_for(visible, has_art=True).scale
    if artwork and not stored.cached_chunks(artwork, visible.crop, scale):
        digests.add(artwork.digest)
    return digests


def _token_art(visible: Visible) -> set[str]:
    return {token.art for token, _ in visible.tokens if token.art}


def _artwork(visible: Visible, pictures: Mapping[str, bytes]) -> dict[Chunk, bytes] | None:
    artwork, crop = visible.known.artwork, visible.crop
    if artwork is None:
        return None
    scale = zoom_for(visible, has_art=True).scale
    if kept := stored.cached_chunks(artwork, crop, scale):
        return kept
    data = _given(artwork.digest, visible, pictures)
    return stored.load_chunks(artwork, crop, scale, whole_map(visible.known), data)


def _portraits(visible: Visible, pictures: Mapping[str, bytes]) -> dict[str, bytes]:
    portraits = {
        digest: stored.cached_portrait(digest)
        or stored.load_portrait(digest, _given(digest, visible, pictures))
        for digest in _token_art(visible)
    }
    return {digest: portrait for digest, portrait in portraits.items() if portrait}


def _given(digest: str, visible: Visible, pictures: Mapping[str, bytes]) -> bytes:
    if digest not in pictures:
        raise MissingPictureError({digest} | (_missing(visible) - pictures.keys()))
    return pictures[digest]
