"""The form of the loopback Discord's answers and errors."""

import json

from aiohttp import web


class ApiError(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


def respond(body, status=200):
    # discord.py wants this exact content type, and believes only a 429 that has a Via.
    headers = {"Content-Type": "application/json", "Via": "loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
