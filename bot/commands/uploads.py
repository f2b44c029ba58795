"""Reading what a user attaches to a command."""

import hashlib

from bot.commands.registry import Upload
from bot.game import limits
from bot.game.refusal import RefusedError
from bot.maps.importer import import_token_art


async def token_art(upload: Upload) -> tuple[str, bytes]:
    """The digest and the bytes of the small square picture that is kept of an upload."""
    if upload.size > limits.UPLOAD_BYTES:
        raise RefusedError(
            f"That file is over the limit of {limits.UPLOAD_BYTES // limits.MIB} MiB. "
            "Save it smaller: a token needs only a few hundred pixels a side."
        )
    art = await import_token_art(upload.read)
    return hashlib.sha256(art).hexdigest(), art
