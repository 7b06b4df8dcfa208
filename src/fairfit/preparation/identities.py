"""Identity terms, such as words for race or religion, and finding them in text."""

import re
from collections.abc import Iterable

import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.labels import by_value

# Terms of one kind are interchangeable before a noun. Each is followed by its other forms.
_BUILT_IN = {
    "race": "white whites caucasian, black blacks, asian asians, latino latinos latina, "
    "hispanic hispanics, arab arabs, indigenous",
    "religion": "christian christians christianity, muslim muslims islam islamic, "
    "jewish jew jews judaism, catholic catholics, hindu hindus, buddhist buddhists, sikh sikhs, "
    "atheist atheists",
    "gender": "male males, female females, transgender trans, nonbinary",
    "sexuality": "straight, heterosexual heterosexuals, gay gays, lesbian lesbians, bisexual, "
    "homosexual homosexuals homosexuality, queer lgbt lgbtq",
    "nationality": "american americans, canadian canadians, mexican mexicans, chinese, "
    "indian indians, african africans, european europeans",
    "disability": "able-bodied, disabled, deaf, blind, autistic",
    "age": "young, middle-aged, elderly",
}
_ENTRIES = {kind: [entry.split() for entry in text.split(",")] for kind, text in _BUILT_IN.items()}
KINDS = {kind: [forms[0] for forms in entries] for kind, entries in _ENTRIES.items()}
FORMS = {forms[0]: forms for entries in _ENTRIES.values() for forms in entries}
ALSO_COLOURS = ["white", "black"]
_COLOURS = "red|blue|green|yellow|grey|gray|brown|pink|purple|orange|beige|navy|silver|gold"
_PEOPLE = (
    "people|person|m[ae]n|wom[ae]n|guys?|girls?|boys?|kids?|folks?|males?|females?|friends?|family"
    "|community|americans?|students?|lives|privilege|supremac[a-z]+"
)
_SAMPLE_ROWS = 20_000
_MAX_USES_PER_OTHER_COLOUR = 3  # uses of "white" or "black" for each use of another colour
_MAX_PEOPLE_SHARE = 0.02  # of those uses, that refer to people


def all_forms(extra: Iterable[str] = ()) -> list[str]:
    """Return every form of the built-in terms, and the `extra` terms in lower case."""
    return [*(form for forms in FORMS.values() for form in forms), *map(str.lower, extra)]


def term_pattern(terms: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that matches any of the terms as a whole word."""
    longest_first = sorted(set(terms), key=lambda term: (-len(term), term))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def count_mentions(texts: pd.Series, terms: Iterable[str]) -> Array:
    """Return the number of mentions of the terms in each text."""
    pattern = term_pattern(terms)
    return by_value(texts, lambda text: len(pattern.findall(text.lower())), 0, int)


def are_colours(texts: pd.Series) -> bool:
    """Return whether "white" and "black" are colours in these texts, and not identity terms.

    They are if other colours are common too, and they rarely come before a word for people.
    """
    text = "\n".join(texts.dropna().iloc[:: 1 + len(texts) // _SAMPLE_ROWS]).lower()
    either = rf"\b(?:{'|'.join(ALSO_COLOURS)})"
    uses, of_people, colours = (
        len(re.findall(pattern, text))
        for pattern in (rf"{either}\b", rf"{either}(?:s| (?:{_PEOPLE}))\b", rf"\b(?:{_COLOURS})\b")
    )
    return colours >= uses / _MAX_USES_PER_OTHER_COLOUR and of_people < _MAX_PEOPLE_SHARE * uses
