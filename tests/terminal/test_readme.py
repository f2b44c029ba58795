"""What the README shows is what the program does."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_its_game_is_answered_as_printed(play):
    lines = README.split("```console\n")[1].split("```")[0].splitlines()
    typed = [line.removeprefix("ann> ") for line in lines if line.startswith("ann> ")]

    printed = play("as ann", *typed).splitlines()

    assert [line for line in printed if line in lines] == lines


def test_its_commands_name_their_options_as_discord_needs():
    typed = re.findall(r"^ann> (/.*)", README, re.MULTILINE)

    assert typed
    assert [line for line in typed if not re.fullmatch(r"/\w+( \w+:\S+)+", line)] == []


def test_its_windows_commands_are_the_same_steps_one_to_a_line():
    """PowerShell 5.1 has no `&&`."""
    posix = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)
    windows = re.findall(r"```bat\n(.*?)```", README, re.DOTALL)

    assert windows == [
        block.replace(" && ", "\n").replace("python3", "py").replace("/bin/", "\\Scripts\\")
        for block in posix
    ]


def test_its_first_move_works_in_an_empty_channel(play):
    typed = re.findall(r"`(/\w+ \w+:[^`]+)`", README.partition("## Run it")[2])

    printed = play("/encounter end", "click Confirm", *typed)

    assert "Aria moves B2 → E4 for 15 ft" in printed


def test_its_test_command_is_the_one_that_ci_runs():
    (command,) = re.findall(r"^python3 .*pytest$", README, re.MULTILINE)

    assert command in (ROOT / ".ci/run").read_text().replace(" -q ", " ")


def test_every_link_between_the_pages_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        targets = re.findall(r'(?:\]\(|src=")([\w./-]+)[#)"]', page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_link_to_a_heading_finds_it():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text("utf-8")):
            text = (page.parent / name if name else page).read_text("utf-8")
            headings = re.findall(r"^#+ (.+)", text.lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.replace(" ", "-")) for h in headings], page


def test_its_table_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", README, re.MULTILINE)

    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))
