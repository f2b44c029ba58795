"""A file as people really save it gives the same map as a clean one."""

import json

import pytest

from bot.game.errors import RefusedError
from bot.rules.grid.ground import Terrain
from tests.maps import files
from tests.maps.files import TEXT_MAP, read, size_of

ROWS = TEXT_MAP.splitlines()
CLEAN = {
    "text": TEXT_MAP,
    "table": files.DONJON_TABLE,
    "address": files.ADDRESS,
    **{
        make.__name__: json.dumps(make(), indent=1, ensure_ascii=False)
        for make in (files.uvtt, files.foundry, files.donjon, files.watabou, files.minimal_export)
    },
}
SAVED = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows code page": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n\n{text}\n\n",
    "code fence": lambda text: f"```\n{text}\n```\n",
}


def separated(separator, clear="."):
    return [separator.join(clear if c == "." else c for c in row) for row in ROWS]


def same_map(first, second):
    one, other = read(first).encounter, read(second).encounter
    return (one.ground, one.doors) == (other.ground, other.doors)


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("kind", CLEAN)
def test_every_text_format_in_every_encoding(kind, form):
    assert read(SAVED[form](CLEAN[kind])).encounter == read(CLEAN[kind]).encounter


@pytest.mark.parametrize("comment", ["// level 2\n", "/* level\n2 */ "])
def test_a_comment_above_json(comment):
    assert same_map(comment + CLEAN["watabou"], CLEAN["watabou"])


def test_each_symbol_of_a_text_map():
    imported = read(TEXT_MAP)
    kinds = [Terrain.WALL, 0, Terrain.DIFFICULT, Terrain.WATER, Terrain.CLIMB, Terrain.PIT]
    doors = [(str(door.square), door.open) for door in imported.encounter.doors.values()]
    assert imported.encounter.ground.cells["kinds"][1, :6].tolist() == kinds
    assert doors == [("D3", False), ("F3", True)]
    assert imported.shown


@pytest.mark.parametrize(
    "lines",
    [
        separated(" "),
        separated("\t", ""),
        separated(",", ""),
        ["sep=;", *separated(";", "")],
        [f'"{row}"' for row in separated('","')],
        ["Cellar,,,,,,", ",,,,,,", *separated(","), ",,,,,,"],
        ["### The cellar", *ROWS, "", "# wall, . floor"],
        ["# Cellar #", *ROWS, "#,wall,.,floor"],
        ["######## The cellar ########", *ROWS],
        ["  A B C D E F G", *(f"{n} {row}" for n, row in enumerate(separated(" "), 1))],
        [",A,B,C,D,E,F,G", *(f"{n},{row}" for n, row in enumerate(separated(",", ""), 1))],
        [
            f"{row},{note}"
            for row, note in zip(separated(","), ["gate", "", "a trap", ""], strict=True)
        ],
    ],
)
def test_a_text_map_as_it_is_typed_or_kept_in_a_spreadsheet(lines):
    assert same_map("\n".join(lines), TEXT_MAP)


def test_a_title_names_the_encounter():
    assert read(f"The cellar\n\n{TEXT_MAP}").encounter.header.name == "The cellar"


def test_three_dots_that_a_phone_joined_are_three_squares():
    assert size_of(read("#…#\n#...#")) == (5, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("####\n#..\n####", "row 2 .* has 3 squares, where others have 4"),
        ("####\n#.X#\n####", "Line 2 has “X”"),
        (".,Goblin,.\n.,.,.\n.,#,.", "Line 1 has “Goblin”"),
        (". # .\n. . .\n. . chest", "Line 3 has “chest”"),
        ("####### north gate\n#.....#\n#######", "Line 1 has “northgate”"),
    ],
)
def test_a_doubtful_row_is_refused_and_never_dropped(text, cause):
    with pytest.raises(RefusedError, match=cause):
        read(text)


@pytest.mark.parametrize("separator", ",;")
def test_a_donjon_table_that_went_through_a_spreadsheet(separator):
    assert same_map(files.DONJON_TABLE.replace("\t", separator).lower(), files.DONJON_TABLE)


def test_a_markdown_table():
    first, *rest = (f"| {row} |" for row in separated(" | "))
    assert same_map("\n".join([first, "|:---" * 7 + "|", *rest]), TEXT_MAP)


def test_empty_cells_that_an_editor_trimmed_off_the_ends_of_rows_are_clear():
    assert same_map("#\t#\t#\t#\n#\t\t~\n#\n", "####\n#.~.\n#...")


def test_a_sheet_with_only_its_axes_is_a_clear_map():
    assert same_map(",A,B,C\n1,,,\n2,,,\n", "...\n...")


# As donjon saves one: odd each way, with a wide margin of rock.
DUNGEON = ["\t".join("F" * (3 <= x < 12 and 3 <= y < 14) for x in range(15)) for y in range(17)]
BLANK = DUNGEON[0]


@pytest.mark.parametrize(
    "lines",
    [
        [f"{row}\t" for row in DUNGEON],
        [*DUNGEON, BLANK],
        [*DUNGEON[:6], BLANK, *DUNGEON[6:]],
        [f"Level one{BLANK}", BLANK, *DUNGEON],
        ["Level one", BLANK, *DUNGEON],
        [f"Level one{BLANK}", *DUNGEON],
    ],
)
def test_a_stray_blank_row_or_column_in_a_donjon_table_is_no_rock(lines):
    assert size_of(read("\n".join(DUNGEON))) == (30, 34)
    assert same_map("\n".join(lines), "\n".join(DUNGEON))


@pytest.mark.parametrize("strays", range(5))
@pytest.mark.parametrize(("corridor", "spare"), [(5, 0), (4, 1)])
def test_a_donjon_table_ends_where_its_way_out_does(corridor, spare, strays):
    way_out = "\t".join("F" * (x == 5) for x in range(15))
    lines = [*DUNGEON[:14], *[way_out] * corridor, *[BLANK] * (spare + strays)]
    assert size_of(read("\n".join(lines))) == (30, 38)
