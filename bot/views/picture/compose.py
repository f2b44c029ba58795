"""The layers of the picture, from the bottom up."""

from collections.abc import Mapping

from bot.views.crop import whole_map
from bot.views.picture import costs, ground, legend, routes, stored, walls, zones
from bot.views.picture.badges import badges_of
from bot.views.picture.canvas import Canvas, scale_for
from bot.views.picture.frame import Frame
from bot.views.picture.seating import seat_tokens
from bot.views.picture.stored import Chunk, MissingPictureError
from bot.views.picture.surfaces import FullColour, Indexed, Surface
from bot.views.picture.token_sprites import side_looks
from bot.views.picture.tokens import TokenLayer
from bot.views.visible import Visible


def _missing(visible: Visible) -> set[str]:
    digests = {digest for digest in _token_art(visible) if not stored.kept_portrait(digest)}
    artwork, crop = visible.known.artwork, visible.crop
    if artwork and not stored.kept_chunks(artwork, crop, scale_for(crop)):
        digests.add(artwork.digest)
    return digests


def draw(
    visible: Visible, labels: Mapping[int, str], pictures: Mapping[str, bytes]
) -> tuple[bytes, str]:
    """The picture's file, and its extension."""
    chunks, portraits = _artwork(visible, pictures), _portraits(visible, pictures)
    looks = side_looks(visible.known)
    seats, tinted = seat_tokens(visible.tokens, visible.crop), zones.tinted(visible)
    badges = {seat.token.id: badges_of(visible, seat) for seat in seats}
    frame = Frame(visible.crop, legend.wordings(visible, labels, looks, badges))
    surface: Surface = (
        FullColour(frame.size, over_art=bool(chunks))
        if chunks or portraits
        else Indexed(frame.size)
    )
    canvas = Canvas(surface, frame.corner, visible.crop)
    tokens = TokenLayer(canvas, visible, seats, labels, looks, portraits)
    tracks = routes.tracks_of(canvas, visible)

    _draw_map(canvas, visible, chunks, tinted)
    routes.draw_lines(canvas, tracks, looks)
    tokens.draw_bodies()
    frame.draw(canvas)
    # Tags keep clear of earlier tags, so the most needed go first.
    tokens.draw_badges(badges)
    costs.draw_totals(canvas, tracks, [canvas.at(seat.x, seat.y) for seat in seats])
    if not canvas.is_close:
        tokens.call_out()
    costs.draw_running_costs(canvas, tracks)
    zones.draw_names(canvas, tinted)
    ground.name_heights(canvas, visible)
    return surface.encode(), surface.extension


def _draw_map(
    canvas: Canvas,
    visible: Visible,
    chunks: Mapping[Chunk, bytes] | None,
    tinted: list[zones.Tinted],
) -> None:
    if chunks and isinstance(canvas.surface, FullColour):
        stored.draw_artwork(canvas.surface.image, canvas, chunks)
    codes = ground.tile_codes(visible, tinted)
    canvas.surface.lay(codes, canvas.scale, canvas.box[:2])
    ground.outline_range(canvas, visible)
    zones.draw_outlines(canvas, tinted)
    if len(visible.walls) or len(visible.windows):
        walls.draw_walls(canvas, visible, over_art=bool(chunks))
        ground.cover_unexplored(canvas, visible, codes)
    walls.draw_doors(canvas, visible)


def _token_art(visible: Visible) -> set[str]:
    return {token.art for token, _ in visible.tokens if token.art}


def _artwork(visible: Visible, pictures: Mapping[str, bytes]) -> dict[Chunk, bytes] | None:
    artwork, crop, scale = visible.known.artwork, visible.crop, scale_for(visible.crop)
    if artwork is None:
        return None
    if kept := stored.kept_chunks(artwork, crop, scale):
        return kept
    data = _given(artwork.digest, visible, pictures)
    return stored.cut_chunks(artwork, crop, scale, whole_map(visible.known), data)


def _portraits(visible: Visible, pictures: Mapping[str, bytes]) -> dict[str, bytes]:
    portraits = {
        digest: stored.kept_portrait(digest)
        or stored.cut_portrait(digest, _given(digest, visible, pictures))
        for digest in _token_art(visible)
    }
    return {digest: portrait for digest, portrait in portraits.items() if portrait}


def _given(digest: str, visible: Visible, pictures: Mapping[str, bytes]) -> bytes:
    if digest not in pictures:
        raise MissingPictureError({digest} | (_missing(visible) - pictures.keys()))
    return pictures[digest]
