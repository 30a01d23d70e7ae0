"""Finds a length of time or a count in text, with CLDR's unit names and num2words' numerals."""

import contextlib
import functools
import re
import unicodedata

from babel import Locale
from babel.units import format_unit
from num2words import num2words

_LANGUAGES = (
    "en",
    "de",
    "fr",
    "es",
    "it",
    "pt",
    "nl",
    "pl",
    "ru",
    "uk",
    "sv",
    "tr",
    "ja",
    "ko",
    "zh",
)
_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_LONGEST = 1e9
"""Seconds: longer than any memory, and still within 64 bits of nanoseconds."""
_NUMERALS = (*range(1, 61), 90, 100, 120)
_CJK = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_BREAK = f"(?:(?<![^\\W\\d{_CJK}])|(?=[{_CJK}]))"
_END = f"(?:(?![^\\W\\d{_CJK}])|(?<=[{_CJK}]))"

# What neither library knows: amounts that are not numerals, and clipped units.
_AMOUNTS = {
    **dict.fromkeys(("half", "halbe", "halben", "demi", "media", "mezz", "meia", "半"), 0.5),
    **dict.fromkeys(("couple", "两"), 2.0),
    **dict.fromkeys(("few", "several", "paar", "quelques", "pocos", "几", "数"), 5.0),
    "quarter": 0.25,
}
_TIMES = {"never": 0, "zero": 0, "none": 0, "once": 1, "twice": 2, "thrice": 3}
_CLIPPED = {"secs": 1, "mins": 60, "hrs": 3600, "минуту": 60, "секунду": 1, "分間": 60, "秒間": 1}
_BOUND = re.compile(
    r"\b(?:(?P<within>less than|under|not? more than|at most|within|since)"
    r"|(?:more|longer|earlier) than|over|at least) (?=(?P<amount>\S+)(?: \S+){0,2} (?:ago|back)\b)"
)


def find_duration(text: str) -> float | None:
    """The first length of time in `text`, in seconds. "The last hour" is one hour."""
    pattern, amounts, units = _vocabulary()
    text = re.sub(r"(?<=\w)-(?=\w)", " ", unicodedata.normalize("NFKC", text).lower())
    total, end, larger = None, 0, 0
    matches = list(pattern.finditer(text))
    counted = [match for match in matches if match["digits"] or match["word"]]
    for match in counted:
        unit = units[match["unit"]]
        if total is not None and (unit >= larger or match.start() - end > len(", and ")):
            break
        amount = (
            float(match["digits"].replace(",", ".")) if match["digits"] else amounts[match["word"]]
        )
        amount += 0.5 * bool(match["half"] or match["half_after"])
        total, end, larger = (total or 0) + amount * unit, match.end(), unit
    if total is None:
        # "Second" is an ordinal more often than not, and a short symbol may be any word.
        named = (m for m in matches if len(m["unit"]) > 3 and units[m["unit"]] > 1)
        return next((units[m["unit"]] * (1.5 if m["half_after"] else 1.0) for m in named), None)
    return min(total, _LONGEST)


def find_bound(text: str) -> str:
    """`within` for "under an hour ago", `older` for "over an hour ago", and otherwise empty."""
    for bound in _BOUND.finditer(text.lower()):
        if bound["amount"] in ("a", "an") or find_count(bound["amount"]) is not None:
            return "within" if bound["within"] else "older"
    return ""


def find_count(text: str) -> float | None:
    """The first whole number in `text`, in digits or in words."""
    numbers = {**_vocabulary()[1], **_TIMES}
    for word in re.findall(r"\d+|[^\W\d]+", unicodedata.normalize("NFKC", text).lower()):
        if word.isdecimal() or word in numbers:
            return numbers.get(word) if word in numbers else float(word)
    return None


@functools.cache
def _vocabulary() -> tuple[re.Pattern[str], dict[str, float], dict[str, int]]:
    amounts, units = dict(_AMOUNTS), dict(_CLIPPED)
    for language in _LANGUAGES:
        locale = Locale.parse(language)
        for unit, seconds in _UNITS.items():
            for length in ("long", "short", "narrow") if language == "en" else ("long", "short"):
                for count in (1, 2, 5):
                    name = format_unit(count, f"duration-{unit}", length, locale=locale)
                    name = name.replace(str(count), "").strip(" .\xa0\u202f").lower()
                    if language == "en" or length == "long" or len(name) > 2:
                        units.setdefault(name, seconds)
        with contextlib.suppress(NotImplementedError):
            for number in _NUMERALS:
                amounts.setdefault(num2words(number, lang=language).replace("-", " "), number)
    # As bare letters these are far more often metres, or the end of "5'd", than a time.
    units = {name: seconds for name, seconds in units.items() if name not in ("m", "d", "w")}
    words, names = (
        "|".join(map(re.escape, sorted(t, key=len, reverse=True))) for t in (amounts, units)
    )
    pattern = (
        rf"(?:(?:(?<!\d)(?P<digits>\d+(?:[.,]\d+)?)(?!\d)|{_BREAK}(?P<word>{words}){_END})"
        r"(?P<half> and a half)?(?: of)?(?: an?| derni\w+|\s?个)?\s*)?"
        rf"{_BREAK}(?P<unit>{names}){_END}(?P<half_after> and a half)?"
    )
    return re.compile(pattern), amounts, units
