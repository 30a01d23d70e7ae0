"""Reads a length of time or a count, by first turning its words into digits and English units."""

import functools
import re
import unicodedata

from babel.units import format_unit
from num2words import num2words

LANGUAGES = re.findall(r"\w+", "en de fr es it pt nl pl ru uk sv tr ja ko zh")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
_SECONDS |= {"month": 30 * 86400, "year": 365 * 86400}
_LONGEST = 1e9  # Seconds: longer than any memory, and still within 64 bits of nanoseconds.
_SHARES = {"half": 0.5, "quarter": 0.25, "couple": 2, "few": 5}
# What the libraries lack. Words that mean themselves are numbers or units in another language.
_WORDS = """on: on; an: an; once: once; 0: never, none; 1: une, una, uma, одну, 한; 3: thrice, 세;
2: twice, duas, две, 两, 두; 12: dozen; 100: hundred, hundert, cents, ciento, cento; seconds: s,
secs, 秒間; 1000: thousand, tausend, тысяча, тысячи, тысяч; 1000000: million; minutes: mins, 分間;
minute: минуту; second: секунду; hours: h, hr, hrs; hour: часа; days: tagen; half hour: полчаса;
1.5: anderthalb, eineinhalb, полтора; half: halbe, halben, demi, media, mezz, meia, 半;
plushalf: and a half, et demie, y media, e mezza, e meia, 个半; quarter: quarters, quart, cuarto;
few: several, paar, quelques, pocos, несколько, 几, 数; of: d, de, 个, 个多; a: ein, eine, einem;
last: dernières, derniers, premières, premiers; quarter: viertel, quarto, четверть"""
_LENGTH = re.compile(
    r"(?<!\S)(?:(?P<number>\d+(?:[.,]\d\d?)?) )?(?P<plus>plushalf )?(?:(?P<share>{}) )?"
    r"(?P<link>(?:(?:an?|of|last|past|first) )*)(?P<unit>{})(?P<plural>s)?\b"
    r"(?P<plus_after> plushalf)?(?: and\b)?".format("|".join(_SHARES), "|".join(_SECONDS))
)


def find_duration(text: str) -> float | None:
    """In seconds. None if a number is left over, as in "two or three minutes"."""
    text, total, larger = in_english(text), 0.0, _LONGEST
    for term in _LENGTH.finditer(text):
        # "The last hour" is one hour, unlike "minutes", "by day" or "a third of an hour".
        vague = term["plural"] or (term["unit"] in ("second", "day") and not term["link"])
        if (vague or term["link"].startswith("of")) and not (term["number"] or term["share"]):
            continue
        if (unit := _SECONDS[term["unit"]]) >= larger:
            return None
        number = float((term["number"] or "1").replace(",", ".")) * _SHARES.get(term["share"], 1)
        total += (number + (0.5 if term["plus"] or term["plus_after"] else 0)) * unit
        text, larger = text.replace(term[0], "", 1), unit
    unused = re.search(rf"\d|\b(?:plushalf|{'|'.join(_SHARES)})\b", text)
    return None if unused or larger == _LONGEST else min(total, _LONGEST)


def find_count(text: str) -> int | None:
    """The first whole number, in digits or in words."""
    words = in_english(text).replace("once", "1").split()
    return next((int(word) for word in words if word.isdecimal() and len(word) < 19), None)


def spaced(text: str) -> str:
    """Lower-case words and numbers, a space apart. A Chinese or Japanese character is a word."""
    text = re.sub("[\u3040-\u9fff]|쯤|보다|에", r" \g<0> ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"\.?\d+(?:[-.,:/]\d+)*|[^\W\d]+", text.lower()))


class Glossary:
    """Replaces whole phrases, longest first. `entries` is "meaning: phrase, phrase; meaning: …"."""

    def __init__(self, entries: str) -> None:
        rows = (entry.split(":") for entry in entries.split(";"))
        self._meanings = {spaced(each): to for to, phrases in rows for each in phrases.split(",")}
        phrases = "|".join(sorted(filter(None, self._meanings), key=len, reverse=True))
        self.known = re.compile(rf"(?<!\S)(?:{phrases})(?!\S)")

    def translate(self, text: str) -> str:
        return " ".join(self.known.sub(lambda match: self._meanings[match[0]], text).split())


def in_english(text: str) -> str:
    """Turns "zwei Stunden" into "2 hours", in the language that explains most of the text."""
    text = spaced(text)
    text = min(map(_glossary, LANGUAGES), key=lambda g: len(g.known.sub("", text))).translate(text)
    for zeros in (2, 3, 6):  # "12 100 and 5" becomes "1200 and 5", then "1205".
        text = re.sub(rf"(?<!\S)(\d\d?\d?) 1(0{{{zeros}}})(?!\S)", r"\1\2", text)
        terms = rf"(?<!\S)(\d{{1,3}}0{{{zeros}}}) (?:and |e |0 )?(\d{{1,{zeros}}})(?!\S)"
        text = re.sub(terms, lambda match: str(int(match[1]) + int(match[2])), text)
    return text


@functools.cache
def _glossary(language: str) -> Glossary:
    numerals = "ja" if language == "zh" else language  # They are written alike.
    entries = [f"{n}: {num2words(n, lang=numerals)}" for n in (*range(200), *range(200, 1001, 100))]
    for unit in _SECONDS:
        name = functools.partial(format_unit, measurement_unit=f"duration-{unit}", locale=language)
        short = [each for n in (1, 5) if len(each := name(n, length="short")) > 4]
        names = f"{unit}s: {','.join(short)}; {unit}: {name(1)}; {unit}s: {name(2)}, {name(5)}"
        entries.append(re.sub("[125]", "", names))
    return Glossary(";".join([_WORDS, *entries]))
