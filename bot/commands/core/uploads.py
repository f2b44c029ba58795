"""Reading the maps and pictures that come with a command."""

from msgspec.structs import replace

from bot.commands.core.registry import Upload
from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps.imported import Imported
from bot.maps.importer import import_map, import_token_art
from bot.maps.otfbm import check_address
from bot.maps.pictures import digest_of
from bot.maps.reading import Request, check_upload_size


async def read_upload(upload: Upload, request: Request, art: Upload | None = None) -> Imported:
    check_upload_size(upload.size + (art.size if art else 0))
    named = replace(request, filename=upload.filename)
    return await import_map(upload.read, named, art.read if art else None)


async def read_text(text: str, request: Request, art: Upload | None = None) -> Imported:
    async def typed() -> bytes:
        return text.encode(errors="replace")

    check_upload_size(art.size if art else 0)
    return await import_map(typed, request, art.read if art else None)


async def read_address(url: str, request: Request, art: Upload | None = None) -> Imported:
    check_address(url)
    return await read_text(url, request, art)


async def token_art(upload: Upload) -> tuple[str, bytes]:
    """The digest and the bytes of the small square picture that is kept of an upload."""
    if upload.size > limits.UPLOAD_BYTES:
        raise RefusedError(
            f"That file is over the limit of {limits.UPLOAD_BYTES // limits.MIB} MiB. "
            "Save it smaller: a token needs only a few hundred pixels a side."
        )
    art = await import_token_art(upload.read)
    return digest_of(art), art
