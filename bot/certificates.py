"""The certificate authorities that the bot trusts when it connects to a server."""

import ssl

import certifi


def trusting_context() -> ssl.SSLContext:
    """Trusts this machine's authorities and Mozilla's: python.org's Python on macOS has none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
