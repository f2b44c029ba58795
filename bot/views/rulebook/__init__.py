"""How the bot rules on everything, for /rule and docs/rules.md alike. The prose is in `data/`."""
