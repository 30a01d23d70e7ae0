"""Finds a stretch of the calendar in text, such as "yesterday afternoon" or "since 9:30"."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import get_day_names, get_month_names

_DAY = timedelta(days=1)
_DAYS_BACK = {
    r"(?:the )?day before yesterday|vorgestern|avant-hier|anteayer|anteontem|позавчера|前天": 2,
    r"yesterday|gestern|ayer|ieri|ontem|вчера|昨天|昨日|어제": 1,
    r"today|heute|aujourd'hui|hoy|oggi|hoje|сегодня|今天|今日|오늘": 0,
}
_FRENCH = re.compile(r"\b(?:tu|vous|vu|qu|que|quoi|quel\w*|depuis|était|il|où)\b")
_WEEKDAYS = {name.lower(): day for day, name in get_day_names(locale="en").items()}
_MONTHS = {name.lower(): month for month, name in get_month_names(locale="en").items()}
_HOURS_OF = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 31)}
_SLACK = {"at": timedelta(minutes=10), "um": timedelta(minutes=10)}
_ROUGHLY = timedelta(minutes=30)
_SINCE = "since|seit|depuis|desde"

_START, _END = r"(?<![a-zà-ÿа-я\d])", r"(?![a-zà-ÿа-я\d'])"
_MONTH, _ORDINAL = "|".join(_MONTHS), r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"noon|midday|midnight|\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\b\.?|uhr)|\d\d?:\d\d"
_LEAD = rf"(?:(?P<lead>{_SINCE}|before|after|until|earlier) )?"
_DATE = re.compile(
    rf"{_START}{_LEAD}(?:{'|'.join(f'(?P<back{n}>{words})' for words, n in _DAYS_BACK.items())}"
    rf"|(?:on |last |(?<=since )|(?<=before )|(?<=after ))(?P<weekday>{'|'.join(_WEEKDAYS)})"
    rf"|(?:on )?(?:the )?(?P<date>20\d\d-\d\d-\d\d|(?:{_MONTH}) {_ORDINAL}"
    rf"|{_ORDINAL} (?:of )?(?:{_MONTH}))"
    r"|(?P<this>this(?= morning| afternoon| evening)|last(?= night)|to(?=night)|over(?=night)))"
    rf"(?: ?(?:in the |at )?(?P<part>{'|'.join(_HOURS_OF)}))?{_END}"
)
_CLOCK = re.compile(
    rf"{_START}(?:(?:between|from) (?P<first>{_TIME}|\d\d?) (?:and|to|until) "
    rf"|(?P<lead>{_SINCE}|before|after|until|(?:at )?(?:around|about)|at|um|gegen) )"
    rf"(?P<time>{_TIME}){_END}"
)


@dataclass(frozen=True)
class Period:
    """In local time. An end that is None is open."""

    since: datetime | None
    until: datetime | None
    rest: str
    """The text without the words that name the period."""


def find_period(text: str, now: datetime) -> Period | None:
    """Where the words leave the day open, the latest is meant. An impossible date is no period."""
    text = text.lower().replace("\u2019", "'")
    if _FRENCH.search(text):
        # In German, the same word is "here".
        text = re.sub(r"(?<!avant-)\bhier\b", "yesterday", text)
    date, clock = _DATE.search(text), _CLOCK.search(text)
    # A question that compares two days is about both.
    if not (date or clock) or (date and _DATE.search(text, date.end())):
        return None
    try:
        span = _span_of(date, now) if date else None
        if clock:
            since, until = _clock_period(clock, span, now)
        else:
            assert date and span
            since, until = _bounded(date["lead"], *span, None, None)
    except (ValueError, OverflowError):
        return None
    if date and re.fullmatch(_SINCE, date["lead"] or ""):
        until = None
    rest = _CLOCK.sub("", _DATE.sub("", text, 1), 1)
    return Period(since, until, " ".join(rest.split()))


def _span_of(date: re.Match[str], now: datetime) -> tuple[datetime, datetime]:
    first, last = (timedelta(hours=hour) for hour in _HOURS_OF.get(date["part"], (0, 24)))
    day = today = _midnight(now)
    if date["weekday"]:
        day -= _DAY * ((now.weekday() - _WEEKDAYS[date["weekday"]]) % 7 or 7)
    elif date["date"]:
        day = _named_day(date["date"], today)
    elif date["this"]:
        # At one in the morning, "this evening" and "tonight" began yesterday.
        small_hours = now < today + timedelta(hours=5) and date["part"] != "morning"
        day -= _DAY * (date["this"] in ("last", "over") or small_hours)
    else:
        day -= _DAY * next(n for n in _DAYS_BACK.values() if date[f"back{n}"])
    return day + first, day + last


def _named_day(words: str, today: datetime) -> datetime:
    if "-" in words:
        return datetime.fromisoformat(words)
    month = next(number for name, number in _MONTHS.items() if name in words)
    number = int(re.sub(r"\D", "", words))
    return datetime(today.year - ((month, number) > (today.month, today.day)), month, number)


def _clock_period(
    clock: re.Match[str], span: tuple[datetime, datetime] | None, now: datetime
) -> tuple[datetime | None, datetime | None]:
    start, end = span or (now - _DAY, now)
    if clock["first"]:
        first = _moment(clock["first"], start, min(end, now), like=clock["time"])
        return first, min(_moments(clock["time"], first, first + _DAY))
    moment, lead = _moment(clock["time"], start, min(end, now)), clock["lead"]
    if lead in ("before", "after", "until") or re.fullmatch(_SINCE, lead):
        return _bounded(lead, moment, moment, *(span or (_midnight(moment - _ROUGHLY), None)))
    slack = _SLACK.get(lead, _ROUGHLY)
    return moment - slack, moment + slack


def _bounded(
    lead: str | None,
    start: datetime,
    end: datetime,
    earliest: datetime | None,
    latest: datetime | None,
) -> tuple[datetime | None, datetime | None]:
    sides = {"before": (earliest, start), "until": (earliest, end), "after": (end, latest)}
    return (
        (start, None) if re.fullmatch(_SINCE, lead or "") else sides.get(lead or "", (start, end))
    )


def _moment(words: str, start: datetime, end: datetime, like: str = "") -> datetime:
    """The last time in that span when the clock showed this or, failing that, the next."""
    moments = _moments(words, start, start + 2 * _DAY)
    if like and words.isdecimal():
        # "Between 2 and 4 pm": whichever 2 comes shortly before that 4.
        ends = _moments(like, start, start + 3 * _DAY)
        moments = [m for m in moments if any(m < each <= m + _DAY / 2 for each in ends)]
    return max((each for each in moments if each <= end), default=None) or min(moments)


def _moments(words: str, start: datetime, end: datetime) -> list[datetime]:
    """Each time after `start`, up to `end`, when the clock shows this. "3:30" comes twice a day."""
    words = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}.get(words, words)
    hour, minute, *_ = (*map(int, re.findall(r"\d+", words)), 0)
    if half := re.search("[ap]", words):
        hours = [hour % 12 + 12 * (half[0] == "p")]
    else:
        exact = hour > 12 or words.startswith("0") or "uhr" in words
        hours = [hour] if exact else [hour % 12, hour % 12 + 12]
    days = (_midnight(start) + count * _DAY for count in range(4))
    moments = (day.replace(hour=each, minute=minute) for day in days for each in hours)
    return [moment for moment in moments if start < moment <= end]


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)
