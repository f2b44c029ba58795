"""`fivefoot play`, with lines from a pipe."""

import json

from PIL import Image

BLANK = ("/encounter start width:10 height:3", "click Confirm", "/place Aria A1 owner:ann")


def test_with_no_token_it_says_how_to_get_one_and_opens_a_sample_that_can_be_played(play, tmp_path):
    printed = play("/move G5", arguments=())

    assert "Reset Token" in printed
    assert "sample encounter" in printed
    assert "Aria moves B4 → G5" in printed
    with Image.open(tmp_path / "fivefoot-map.png") as picture:
        assert picture.width > 300


def test_it_opens_on_the_last_encounter_with_its_players(play):
    play(*BLANK)

    printed = play("/token info Aria")

    assert "sample" not in printed
    assert "Ogre" not in printed
    assert "@ann" in printed


def test_a_button_is_pressed_by_label_or_number_by_whoever_can_see_it(play):
    printed = play(
        *BLANK, "as ann", "/move J1", "as bob", "click Dash and move", "as ann", "1", "click undo"
    )

    unseen, pressed = printed.split("bob> click Dash and move")[1].split("ann> 1")
    assert "no button called" in unseen
    assert "Aria moves A1 → J1 for 45 ft" in pressed
    assert "Und" in pressed.split("ann> click undo")[1]


def test_a_pasted_map_and_an_export_that_overwrites_nothing(play, tmp_path):
    paste = ("/encounter paste", "", "..#.", "....", "", "click Confirm")
    play(*paste, "/encounter export", "/encounter export")

    exports = [json.loads(path.read_bytes()) for path in tmp_path.glob("*.json")]
    assert [(each["width"], each["height"]) for each in exports] == [(4, 2), (4, 2)]


def test_lines_saved_on_windows_mistakes_and_quit(play):
    printed = play("\ufeff/mvoe G5\r", "# a comment\r", "\r", "/move G5\r", "quit\r", "/move A1")

    assert "Did you mean /move" in printed
    assert printed.count("Aria moves") == 1


def test_a_dragged_file_needs_no_option_and_a_whole_label_needs_no_click(play, tmp_path):
    (tmp_path / "old mill (1).txt").write_text("..#..\n.....")

    printed = play(r"/encounter start old\ mill\ \(1\).txt", "confirm")

    assert "starts an encounter on 5×2 squares" in printed
