"""What Discord's errors mean, and what a person can do about them."""

from enum import IntEnum

import aiohttp
import discord

# OSError covers timeouts and lost connections.
DISCORD_FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
    pin_messages=True,
)
ENDPOINT_IS_SET = (
    "No command will arrive until you empty Interactions Endpoint URL, under General "
    "Information at https://discord.com/developers/applications."
)
NO_PICTURES = "-# For a picture, give me the Attach Files permission here."


class Code(IntEnum):
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_INTERACTION = 10062
    PICTURE_FILTERED = 20009
    TOO_MANY_PINS = 30003
    TOO_MANY_EDITS = 30046
    TOO_LARGE = 40005
    ALREADY_ANSWERED = 40060
    NO_ACCESS = 50001
    NO_PERMISSION = 50013
    THREAD_ARCHIVED = 50083
    ENTRY_POINT_OMITTED = 50240
    THREAD_LOCKED = 160005
    UPLOADS_LIMITED = 400001


_EXPLANATIONS = {
    Code.UNKNOWN_CHANNEL: "The channel has been deleted. Start an encounter in another one.",
    Code.UNKNOWN_INTERACTION: (
        "Discord had stopped waiting for the answer. If this goes on, the machine is too busy "
        "or its network too slow."
    ),
    Code.TOO_MANY_PINS: "This channel has all the pins that Discord allows. Unpin an old one.",
    Code.TOO_LARGE: "The file is larger than Discord allows here.",
    Code.NO_ACCESS: "I cannot see this channel. Ask a moderator to give me View Channel here.",
    Code.THREAD_ARCHIVED: "This thread is archived. Write a message in it to reopen it.",
    Code.ENTRY_POINT_OMITTED: (
        "Switch off Activities at https://discord.com/developers/applications, and delete their "
        "Entry Point command."
    ),
    Code.THREAD_LOCKED: "This thread is locked. Ask a moderator to unlock it.",
}


def code_of(error: BaseException) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_temporary(error: BaseException) -> bool:
    """Returns whether the same request may work later."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return True


def blames_upload(error: discord.HTTPException) -> bool:
    """Returns whether the same message may get through without its files."""
    codes = (Code.TOO_LARGE, Code.NO_PERMISSION, Code.PICTURE_FILTERED, Code.UPLOADS_LIMITED)
    return error.status == 413 or error.code in codes


def invite_address(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)


def lacking(permission: str, place: str = "this channel") -> str:
    return f"I lack a permission. Ask a moderator to give me {permission} in {place}."


def explain_code(code: int) -> str:
    """Explains an error of which only the code was kept."""
    if code in _EXPLANATIONS:
        return _EXPLANATIONS[Code(code)]
    return f"Discord refused it (code {code})."


def bad_certificate(error: aiohttp.ClientConnectorCertificateError) -> str:
    reason = getattr(error.certificate_error, "verify_message", "") or "it is not trusted"
    return (
        f"Discord's certificate could not be verified ({reason}). Check the date and time of the "
        "bot's machine. If a proxy or an antivirus inspects its connections, set SSL_CERT_FILE in "
        "the environment to that program's certificate."
    )


def explain(error: BaseException, permission: str) -> str:
    """Says what went wrong and how to fix it. `permission` is what the request needed."""
    code = code_of(error)
    if code in _EXPLANATIONS:
        return _EXPLANATIONS[Code(code)]
    if isinstance(error, discord.Forbidden):
        return lacking(permission)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return bad_certificate(error)
    if not isinstance(error, discord.HTTPException):
        return f"Discord could not be reached ({type(error).__name__}). Try again in a moment."
    if is_temporary(error):
        return f"Discord is in trouble or busy (HTTP {error.status}). Try again in a moment."
    return f"Discord refused it (HTTP {error.status}, code {code}): {error.text[:300]}"
