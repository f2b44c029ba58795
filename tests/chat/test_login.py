"""Which certificates are trusted, and what the owner is told of one that is not."""

import ssl
from unittest.mock import Mock

import aiohttp
import pytest

from bot.certificates import trusting_context
from bot.chat.login import explaining_faults


def test_a_python_with_no_root_certificates_still_trusts_the_usual_authorities(monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)

    assert ssl.create_default_context().get_ca_certs() == []
    assert len(trusting_context().get_ca_certs()) > 50


def test_a_certificate_error_is_named_as_one():
    cause = ssl.SSLCertVerificationError()
    cause.verify_message = "certificate has expired"

    with (
        pytest.raises(ConnectionError, match=r"certificate has expired.*date"),
        explaining_faults(),
    ):
        raise aiohttp.ClientConnectorCertificateError(Mock(), cause)
