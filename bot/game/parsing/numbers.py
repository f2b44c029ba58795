"""Numbers that are written as words, and the metric size of a square."""

SQUARE_METRES = 1.5

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"

NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
NUMBER_WORDS["fourty"] = 40
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}


def in_digits(word: str) -> str:
    """Returns `2` for `two`, and any other word as it is."""
    return str(NUMBER_WORDS.get(word, word))
