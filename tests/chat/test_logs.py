"""Logs hold no secret, and a traceback only for a bug."""

import logging

import pytest

from bot.chat.logs import PlainFormatter
from bot.service import StoreError


def logged(text, error=None):
    cause = (type(error), error, None) if error else None
    record = logging.LogRecord("bot", logging.ERROR, "", 0, text, (), cause)
    return PlainFormatter("abc.SECRET").format(record)


@pytest.mark.parametrize(
    "text",
    [
        "Bot abc.SECRET",
        "POST https://discord.com/api/v10/interactions/12/aWSECRET/callback",
        "PATCH https://discord.com/api/v10/webhooks/12/aWSECRET/messages/@original",
        "postgresql+asyncpg://ann:p@SECRET@db/games",
    ],
)
def test_secrets_are_removed_from_messages_and_errors(text):
    assert "SECRET" not in logged(text) + logged("Failed.", ValueError(text))


def test_an_expected_fault_takes_one_line_and_a_bug_more():
    assert logged("Failed.", StoreError("The disk\nis full.")).endswith(
        "Failed. (The disk is full.)"
    )
    assert logged("Failed.", KeyError("x")).endswith("Failed.\nKeyError: 'x'")
