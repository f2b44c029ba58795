"""Every stated limit. Past one of these the answer is a quick refusal that names it."""

MIB = 1 << 20

MAP_SIDE = 400
MAP_SQUARES = 100_000
WALLS = 20_000
WALL_LENGTH = 100_000
HEIGHT = 1_000

TOKENS = 300
TOKENS_AT_ONCE = 50
ZONES = 100
# The limits above count only what the caller knows of, so that a refusal reveals no secret.
# These two count everything.
TOKENS_STORED = 2 * TOKENS
ZONES_STORED = 2 * ZONES
FOG_VIEWERS = 30
MARKS = 1_000
RULINGS = 50
OPEN_ATTACKS = 100  # older ones lose their buttons
ORDERS = 50

FEET = 1_000  # speed, allowance, push, zone size
AREA_FEET = 5_280  # the size of the largest spell
REACH = 100
REACHES = 4  # of one creature
ABILITY_SCORE = 30
DASHES = 10
ROUNDS = 1_000  # that a condition or a zone lasts

NAME = 32
NOTE = 300
NARRATION = 500
ROUTE_TEXT = 500
ROUTE_PARTS = 50
DICE_TEXT = 100

UPLOAD_BYTES = 64 * MIB
JSON_BYTES = 16 * MIB
JSON_DEPTH = 32
PICTURE_PIXELS = 150_000_000
WEBP_PIXELS = 50_000_000
TOKEN_ART_PIXELS = 25_000_000
EXPORT_BYTES = 10 * MIB

JOURNAL_ENTRIES = 50_000
SERVER_BYTES = 1024 * MIB
KEPT_MAPS = 10
SAVED_ENCOUNTERS = 100
SAVED_CHARACTERS = 100
STAT_BLOCK_BYTES = 512 * 1024
STAT_BLOCKS_AT_ONCE = 20
OWN_ACTIONS = 10  # areas of one stat block

MENU_CHOICES = 25  # the most that a Discord menu, or a list of suggestions, holds

WAITING_COMMANDS = 50
WAITING_IMPORTS = 10
