from bot.rules.grid.square import Square
from bot.views.crop import Crop
from bot.views.framing import picture_crop
from tests.views.scenes import ground, known, mask, places, route, token, view


def test_a_move_on_a_large_map_is_cropped_to_what_a_phone_can_read():
    table = known(ground(200, 200), token(1, "Aria", "FF150"), token(2, "Far", "A1"))

    crop = picture_crop(view(table, routes=[route("FC147 FD148 FE149 FF150")]))

    assert all(crop.holds(place.x, place.y) for place in places("FB146 FG151"))
    assert max(crop.columns, crop.rows) <= 14


def test_with_nothing_asked_for_a_large_map_shows_who_is_up():
    table = known(ground(99, 99), token(1, "Aria", "B2"), token(2, "Orc", "CA80"), up=(2,))

    assert picture_crop(view(table)).holds(*table.tokens[2].at)


def test_a_move_far_beyond_its_means_shows_the_part_that_can_be_paid_for():
    walk = route(" ".join(str(Square(n, n)) for n in range(90)), planned=True, affordable=6)

    crop = picture_crop(view(known(ground(99, 99), token(1, "Aria", "A1")), routes=[walk]))

    assert crop == Crop(0, 0, 14, 14)


def test_a_teleport_shows_where_it_began_only_if_that_is_near():
    table = known(ground(99, 99), token(1, "Aria", "CA80"))
    near, far = (
        picture_crop(view(table, routes=[route(f"{start} CA80", kind="teleport")]))
        for start in ("BE70", "A1")
    )

    assert near.holds(*places("BE70")[0].square)
    assert far.holds(*table.tokens[1].at)
    assert far.columns == 12


def test_under_fog_the_crop_slides_onto_what_is_explored():
    table = known(ground(40, 40), token(1, "Aria", "K11"), explored=mask(40, 40, "J10:Z26"))

    assert picture_crop(view(table, focus=[Square(10, 10)])) == Crop(8, 8, 20, 17)
    assert picture_crop(view(table)) == Crop(8, 8, 27, 27)


def test_a_turns_picture_widens_to_keep_the_move_that_ended_the_last_turn():
    def crop(width, far):
        tokens = token(1, "Aria", "C3"), token(2, "Orc", far), token(3, "Wolf", "T30")
        table = known(ground(width, 30), *tokens, up=(2,))
        return picture_crop(view(table, routes=[route("A1 B2 C3")], overview=True))

    assert all(crop(40, "AK27").holds(place.x, place.y) for place in places("A1 AK27 T30"))
    assert crop(99, "CA27").columns == 12
