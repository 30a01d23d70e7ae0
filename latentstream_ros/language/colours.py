"""Whether a question turns on colour."""

import re

from latentstream_ros.language.corpus import normalise

_COLOUR = re.compile(
    r"\b(?:colou?r(?:s|ed|ful)?|hue|red|green|blue|yellow|purple|pink|brown|violet|beige|turquoise"
    r"|amber|cyan|magenta|maroon|teal|golden|crimson|navy|blonde?|ginger"
    r"|orange(?!s| juice)|farben?|(?:rot|grün|blau|gelb|braun)(?:e[mnrs]?)?"
    r"|couleurs?|rouges?|verte?s?|bleue?s?|jaunes?|colore?s?|cor|roj[oa]s?|verdes?|azul(?:es)?"
    r"|amarill[oa]s?|ross[oaie]|blu|giall[oaie]|vermelh[oa]s?|amarel[oa]s?"
    r"|цвет|цвета|красн\w+|зел\wн\w+|ж\wлт\w+|синий|синяя|синюю|синие)\b"
    r"|色|赤い|青い|색"
)
_THE_FRUIT = re.compile(
    r"\b(?:an|the|my|any) orange(?=$| (?:in|on|at|by|near|here|now|anywhere)\b)"
)


def turns_on_colour(text: str) -> bool:
    """Black, white and grey do not count, since a grey picture shows them."""
    return bool(_COLOUR.search(_THE_FRUIT.sub("", normalise(text))))
