"""`python -m tests.loopback.launch PORT [COMMAND]`: the real program, aimed at 127.0.0.1."""

import sys

import discord
import yarl

from bot.cli import main


def aim_at_loopback(port):
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")


if __name__ == "__main__":
    aim_at_loopback(int(sys.argv[1]))
    sys.exit(main(sys.argv[2:] or ["run"]))
