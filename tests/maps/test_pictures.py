"""Pictures as maps, as artwork and as token art."""

import io

import numpy as np
import pytest
from PIL import Image

from bot.game.errors import RefusedError
from bot.maps import pictures
from bot.maps.artwork import scale_for
from bot.maps.grid import Grid
from bot.maps.pictures import Picture, encode_artwork, make_token_art
from tests.maps.files import blank_png, foundry, painting, read, saved, size_of, uvtt

PLAIN = saved(painting(600, 400))


def kept(imported):
    return Image.open(io.BytesIO(imported.pictures[imported.encounter.header.artwork.digest]))


@pytest.mark.parametrize(
    ("grid", "size", "corner"),
    [
        ("30x20", (30, 20), (0, 0)),
        ("15 × 10", (15, 10), (0, 0)),
        ("30 20", (30, 20), (0, 0)),
        ("30, 20", (30, 20), (0, 0)),
        ("37,5 px", (16, 11), (0, 0)),
        ("50PX", (12, 8), (0, 0)),
        ("50px+40+8", (11, 8), (40, 8)),
        ("14x9+20+20", (14, 9), (20, 20)),
    ],
)
def test_a_typed_grid_comes_before_the_name(grid, size, corner):
    imported = read(PLAIN, grid=grid, filename="field_6x4.jpg")
    artwork = imported.encounter.header.artwork
    assert (size_of(imported), (artwork.left, artwork.top)) == (size, corner)


@pytest.mark.parametrize(
    "name",
    [
        *("Field [12x8].jpg", "field_8x12_night", "field_600x400_12_x_8", "3x2_12x8"),
        *("Field 12W x 8H", "field_W12xH8", "Field_12inx8in", "field 60x40ft", "field_60ft_x_40ft"),
        *("field-50ppi", "Field_PPI_50", "field_dpi50", "field_50_pixels", "field_600x400px_50ppg"),
    ],
)
def test_the_name_gives_the_grid(name):
    assert size_of(read(PLAIN, filename=name)) == (12, 8)


@pytest.mark.parametrize("name", ["field.jpg", "field_600x400.jpg", "field_10x10.jpg"])
def test_with_no_lines_and_no_fitting_name_the_dm_is_asked(name):
    assert "12x8" in read(PLAIN, filename=name).question.guesses


@pytest.mark.parametrize(
    ("square", "left", "top", "size"),
    [(50, 0, 0, (16, 12)), (800 / 24, 0, 0, (24, 18)), (70, 23, 31, (11, 8))],
)
def test_faint_lines_give_the_grid(square, left, top, size):
    imported = read(saved(painting(800, 600, square, left, top)))
    artwork = imported.encounter.header.artwork
    assert size_of(imported) == size
    assert artwork.square_width == pytest.approx(square, abs=0.2)
    assert (artwork.left, artwork.top) == pytest.approx((left, top), abs=1.5)


def ruled(image, square, box=None, ink=20):
    """With a dark line every `square` pixels, inside `box` if one is given."""
    pixels = np.array(image)
    part = pixels if box is None else pixels[box[1] : box[3], box[0] : box[2]]
    part[::square] -= ink
    part[:, ::square] -= ink
    return Image.fromarray(pixels)


HALL = (180, 120, 780, 600)


@pytest.mark.parametrize("tiles", [2, 3, 4])
def test_the_tiles_of_a_hall_are_not_taken_for_the_grid_that_runs_over_them(tiles):
    picture = ruled(ruled(painting(1080, 840), 60 // tiles, HALL, ink=40), 60)
    assert size_of(read(saved(picture))) == (18, 14)


def test_where_bolder_lines_may_be_the_grid_or_mark_ten_feet_the_dm_is_offered_both():
    picture = ruled(ruled(painting(960, 720), 40), 80)
    assert read(saved(picture)).question.guesses[:2] == ["12x9", "24x18"]


@pytest.mark.parametrize(("square", "size"), [(140, (8, 6)), (20, (30, 20))])
def test_thin_lines_on_plain_paper(square, size):
    paper = Image.new("RGB", (square * size[0], square * size[1]), "wheat")
    assert size_of(read(saved(ruled(paper, square, ink=100), quality=85))) == size


def test_every_fifth_line_in_bold_is_graph_paper():
    assert size_of(read(saved(ruled(ruled(painting(1200, 800), 40), 200)))) == (30, 20)


def dotted(image, square, gap, left=0, top=0, size=2, box=None):
    """With a dot every `gap` pixels along the lines of a grid, inside `box` if one is given."""
    pixels = np.array(image)
    ys, xs = np.indices(pixels.shape[:2])
    xs, ys = xs - left + size // 2, ys - top + size // 2
    dots = (xs % square < size) & (ys % gap < size) | (ys % square < size) & (xs % gap < size)
    if box:
        dots &= (box[0] <= xs) & (xs < box[2]) & (box[1] <= ys) & (ys < box[3])
    pixels[dots] //= 2
    return Image.fromarray(pixels)


@pytest.mark.parametrize(("square", "gap", "size"), [(50, 4, (18, 14)), (70, 6, (13, 10))])
def test_dotted_lines_give_the_grid(square, gap, size):
    picture = dotted(painting(square * size[0], square * size[1]), square, gap)
    assert size_of(read(saved(picture, "PNG"))) == size


def test_dots_at_the_corners_give_the_grid_and_its_offset():
    imported = read(saved(dotted(painting(900, 700), 60, 60, left=20, top=35, size=4)))
    artwork = imported.encounter.header.artwork
    assert (artwork.square_width, artwork.left, artwork.top) == pytest.approx((60, 20, 35), abs=1.5)


def test_dots_in_one_room_are_a_grid_on_plain_paper_but_not_on_a_painted_floor():
    paper = Image.new("RGB", (1080, 840), "white")
    assert size_of(read(saved(dotted(paper, 60, 60, size=4, box=HALL), "PNG"))) == (18, 14)
    assert read(saved(dotted(painting(1080, 840), 60, 60, size=4, box=HALL), "PNG")).question


def test_lines_in_one_room_alone_are_only_a_guess():
    question = read(saved(ruled(painting(1080, 840), 30, HALL, ink=40))).question
    assert question.guesses[0] == "36x28"


def test_a_grid_on_a_dungeons_floor_alone_is_found_inside_its_blank_margin():
    picture = Image.new("RGB", (1200, 1000))
    picture.paste(ruled(Image.new("RGB", (440, 360), "white"), 40, ink=60), (400, 320))
    assert size_of(read(saved(picture, "PNG"))) == (30, 25)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_picture_is_turned_by_its_exif(form):
    image = Image.new("RGB", (120, 60))
    image.paste("white", (0, 0, 30, 60))
    exif = Image.Exif()
    exif[0x0112] = 6
    imported = read(saved(image, form, exif=exif), grid="30px")
    assert size_of(imported) == (2, 4)
    assert min(kept(imported).getpixel((30, 10))) > 240


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "I;16", "CMYK"])
def test_every_colour_mode_keeps_its_tone(mode):
    if mode == "I;16":
        image = Image.fromarray(np.full((40, 40), 200 * 257, np.uint16))
    else:
        image = Image.new("RGB", (40, 40), (204, 204, 204)).convert(mode)
    imported = read(saved(image, "JPEG" if mode == "CMYK" else "PNG"), grid="2x2")
    assert np.mean(kept(imported)) == pytest.approx(202, abs=8)


def test_embedded_artwork_is_kept_at_no_more_than_100_pixels_a_square():
    imported = read(uvtt(picture=blank_png(1536, 768)))
    assert kept(imported).size == (600, 300)
    assert imported.encounter.header.artwork.square_width == 100


def test_a_scenes_shift_moves_its_artwork_and_not_its_walls():
    imported = read(foundry(shiftX=35), art=blank_png(600, 300))
    assert imported.encounter.header.artwork.left == pytest.approx(35)
    assert imported.encounter.ground == read(foundry()).encounter.ground


def test_artwork_that_will_not_compress_is_made_smaller_until_it_fits():
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (600, 600, 3), np.uint8))
    data, size = encode_artwork(noise, 50_000)
    assert len(data) <= 50_000
    assert Image.open(io.BytesIO(data)).size == size


def test_token_art_is_a_small_square():
    assert Image.open(io.BytesIO(make_token_art(PLAIN))).size == (128, 128)
    with pytest.raises(RefusedError, match="25 megapixels"):
        make_token_art(blank_png(6000, 5000, rows=1))


@pytest.mark.parametrize("scale", [1, 0.77, 0.5, 0.3])
def test_shrinking_in_strips_leaves_no_seams(scale, monkeypatch):
    whole = np.asarray(Picture(PLAIN).decode(scale), int)
    monkeypatch.setattr(pictures, "_STRIP_PIXELS", 20_000)
    assert np.abs(np.asarray(Picture(PLAIN).decode(scale)) - whole).max() <= 2


@pytest.mark.parametrize("extra", [b"", b"\0", b"\0\0"])
def test_embedded_artwork_needs_no_padding(extra):
    document = uvtt(picture=blank_png(120, 60) + extra)
    assert kept(read(document | {"image": document["image"].rstrip("=")})).size == (120, 60)


@pytest.mark.parametrize(("given", "taken"), [(128, 64), (140, 70), (256, 256 / 3), (110, 100)])
def test_a_large_picture_is_cut_by_a_whole_step_if_that_leaves_it_sharp(given, taken):
    scale = scale_for(Grid(50, 50, given, given), (50 * given, 50 * given), certain=True)
    assert given * scale == pytest.approx(taken)


def test_dots_where_floor_tiles_meet_do_not_decide_the_grid():
    tiles = ruled(Image.new("RGB", (1080, 840), "wheat"), 30, HALL, ink=60)
    tiles = ruled(dotted(tiles, 30, 30, size=4, box=HALL), 60, HALL, ink=60)
    assert read(saved(tiles, "PNG")).question
