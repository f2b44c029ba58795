import asyncio

from bot.commands.core.drawing import draw
from bot.rules.grid.square import Square
from bot.views.map_view import MapView
from bot.views.reply import TEXT_LIMIT, Message
from tests.views.scenes import ground, known, token, view


def texts(message):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return [part.message.text for part in runner.run(draw(None, message))]


def test_who_is_drawn_as_a_number_is_said_under_the_words_if_there_is_room():
    shown = view(known(ground(3, 3), token(1, "勇者_@here", "A1")))

    assert texts(Message("Placed.", map=shown)) == ["Placed.\n-# \\#1 is 勇者\\_@\u200bhere"]
    assert texts(Message("." * TEXT_LIMIT, map=shown)) == ["." * TEXT_LIMIT]


def test_a_text_map_takes_the_room_that_the_words_leave():
    crowd = [token(n, f"Goblin Archer {n}", str(Square(n % 8, n // 8))) for n in range(40)]

    (text,) = texts(Message("Round 1.", map=MapView(known(ground(12, 12), *crowd), "text")))

    assert "Goblin Archer 39 " in text
    assert len(text) <= TEXT_LIMIT
