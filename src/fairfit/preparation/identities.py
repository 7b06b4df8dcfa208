"""Words for who people are, and finding them in text."""

import re
from collections.abc import Iterable

import pandas as pd

from fairfit.arrays import Array
from fairfit.tables.labels import by_value

# The terms of one kind can take each other's place before a noun. After each come its other forms.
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


def all_forms(extra: Iterable[str] = ()) -> list[str]:
    return [*(form for forms in FORMS.values() for form in forms), *map(str.lower, extra)]


def pattern_of(terms: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(terms), key=lambda term: (-len(term), term))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def mentions(texts: pd.Series, terms: Iterable[str]) -> Array:
    """How many of the terms each text holds."""
    pattern = pattern_of(terms)
    return by_value(texts, lambda text: len(pattern.findall(text.lower())), 0, int)


def are_colours(texts: pd.Series) -> bool:
    """Whether white and black are colours here: they come among others, and not before people."""
    text = "\n".join(texts.dropna().iloc[:: 1 + len(texts) // 20_000]).lower()
    either = rf"\b(?:{'|'.join(ALSO_COLOURS)})"
    uses, of_people, colours = (
        len(re.findall(pattern, text))
        for pattern in (rf"{either}\b", rf"{either}(?:s| (?:{_PEOPLE}))\b", rf"\b(?:{_COLOURS})\b")
    )
    return colours >= uses / 3 and of_people < 0.02 * uses
