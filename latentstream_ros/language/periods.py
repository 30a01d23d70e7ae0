"""Reads a stretch of the calendar, such as "yesterday afternoon" or "since 9:30"."""

import functools
import re
from datetime import datetime, timedelta

from babel.dates import get_day_names, get_month_names
from num2words import num2words

from latentstream_ros.language.durations import LANGUAGES, Glossary, in_english, spaced

Stretch = tuple[datetime, datetime]
Period = tuple[datetime | None, datetime | None]
_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)
_SIDES = ("since", "before", "after", "until")
_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 31)}
_WEEKDAYS = [name.lower() for _, name in sorted(get_day_names(locale="en").items())]
_MONTHS = [name.lower() for _, name in sorted(get_month_names(locale="en").items())]
# Words with no meaning are dropped. "The last week" is not last week, so it is made unreadable.
_WORDS = """: on, in, the, of, during, back in, so far, earlier, early, late, el, le, las, as, na,
de, à, в, に, の, 에; trailing: the last; since: seit, depuis, desde, dalle; th: st, nd, rd;
0 days ago: today, heute, aujourd'hui, hoy, oggi, hoje, сегодня, 今天, 今日, 오늘; at: um; am: a.m.;
1 days ago: yesterday, gestern, hier, ayer, ieri, ontem, вчера, 昨天, 昨日, 어제; uhr: h; pm: p.m.;
2 days ago: day before yesterday, vorgestern, avant-hier, anteayer, anteontem, позавчера, 前天;
last night: overnight, anoche, 어젯밤; this night: tonight; 2 days ago night: night before last;
this morning: heute Morgen, ce matin, esta mañana, stamattina, 今朝; evening: Abend, soir, sera,
вечером, 晚上; morning: matin, manhã, утром, 早上, 아침; night: noite, 夜; until: till; weekend:
over the weekend; last: this past, letzten, dernier, pasado, scorso; around: about, at about, gegen,
at around; 12 pm: noon, midday; 12 am: midnight; 30 past: half past; 15: quarter, a quarter"""
_TIME = re.compile(
    r"(?:(?P<offset>5|10|15|20|25|30) (?:minutes )?(?:past|to) )?(?P<hour>\d\d?)"
    r"(?:(?:[:. ]| uhr |(?=\d\d hours))(?P<minute>\d\d))?(?: o ?clock)?(?: am| pm| uhr| hours)?"
)
_ANY_TIME = re.sub(r"\?P<\w+>", "?:", _TIME.pattern)
_CLOCK = re.compile(
    rf"(?<!\S)(?:(?:between|from) (?P<first>{_ANY_TIME}) (?:and|to|until) "
    r"|(?P<lead>since|before|after|until|around|at) |(?=\d+(?::| [ap]m| o ?clock| uhr| past)))"
    rf"(?!\d\d? hours)(?P<time>{_ANY_TIME})(?!\S| th\b| (?:{'|'.join(_MONTHS)})$)"
)


def find_period(span: str, now: datetime) -> Period | None:
    """Since and until, in local time; an open end is None. None unless every word is understood."""
    text = in_english(_glossary().translate(spaced(span)))
    if len(text) > 100:  # No period takes so many words, and each is tried against the calendar.
        return None
    if ends := re.fullmatch(r"(?:between|from) (.+) (?:and|to|until) (.+)", text):
        for start, until in _stretches(ends[2], now, today_too=True)[:1]:
            return next(((s, until) for s, _ in _stretches(ends[1], now) if s < start), None)
    for clock in (None, *_CLOCK.finditer(text)):
        rest = f"{text[: clock.start()]}{text[clock.end() :]}".strip() if clock else text
        lead = next((each for each in _SIDES if rest.split(" ")[0] == each), "")
        stretches = _stretches(rest.removeprefix(lead).strip(), now)
        if not clock and stretches:
            return _bounded(lead, stretches[0])
        if clock and (stretches or rest == lead) and not (lead and clock["lead"] in _SIDES):
            return (at := _on_the_clock(clock, stretches, now)) and _bounded(lead, at)
    return None


def _bounded(lead: str, period: Period, limits: Period = (None, None)) -> Period:
    sides: dict[str, Period] = {"before": (limits[0], period[0]), "until": (limits[0], period[1])}
    return (sides | {"since": (period[0], None), "after": (period[1], limits[1])}).get(lead, period)


def _stretches(text: str, now: datetime, today_too: bool = False) -> list[Stretch]:
    """Whatever days, or parts of a day, the text may mean, the latest first."""
    words = re.sub(r"^am |\bat (?!\d)", "", text).split()  # "Am Montag", "at night".
    part = next((word for word in words if word in _PARTS), "")
    name = " ".join(word for word in words if word != part)
    first, last = (hour * _HOUR for hour in _PARTS.get(part, (0, 24)))
    today, unit = _whole("day", now)[0], "day"
    if whole := re.fullmatch(r"(this |last )?(week|weekend|month|year)( before last)?", name):
        unit, days = whole[2], [today] if " " in name or name == "weekend" else []
        for _ in range(2 if whole[3] else "last" in name or _whole(unit, today)[0] > today):
            days = [_whole(unit, day)[0] - 7 * _DAY for day in days]
    elif ago := re.fullmatch(r"(\d{1,4}) days? ago", name):
        days = [today - int(ago[1]) * _DAY]
    elif part and name in ("this", "last"):  # At 1 am, "this evening" began yesterday.
        days = [today - _DAY if name == "last" or (now.hour < 5 and part != "morning") else today]
    elif part and not name:
        days = [day for day in (today, today - _DAY, today - 2 * _DAY) if day + first <= now]
    else:
        unit, days = _named_days(name, today, today_too or "this" in words)
    parts = [(day + first, day + last) for day in days if unit == "day"]
    return parts if part else [_whole(unit, day) for day in days]


def _named_days(name: str, today: datetime, today_too: bool) -> tuple[str, list[datetime]]:
    """The past days that fit every word, as of "monday 8 th march", and the unit that is named."""
    words = set(name.split()) - {"this", "last"}
    if words <= {"th"} or (re.search(r"(?<!\S)\d\d?(?!\S)", name) and not words & {"th", *_MONTHS}):
        return "day", []
    finer = {word for word in words if not re.fullmatch(r"\d{4}", word)}
    unit = "year" if not finer else "month" if finer <= set(_MONTHS) else "day"
    if "last" in name or (name in _WEEKDAYS and not today_too):  # On a Monday, "Monday" is past.
        today = _whole(unit, today)[0] - _DAY
    days = []
    for day in (today - back * _DAY for back in range(8 * 366)):
        dates = f"{day:%Y-%m-%d %d.%m.%Y %Y %d} {day.day} th".split()
        if words <= {_WEEKDAYS[day.weekday()], _MONTHS[day.month - 1], *dates}:
            days.append(day)
    return unit, days


def _whole(unit: str, moment: datetime) -> Stretch:
    """The day, week, month or year that holds this moment, or the weekend of its week."""
    day = datetime(moment.year, moment.month, moment.day)
    if unit == "year":
        return datetime(day.year, 1, 1), datetime(day.year + 1, 1, 1)
    if unit == "month":
        return day.replace(day=1), (day.replace(day=28) + 4 * _DAY).replace(day=1)
    first, last = {"day": (day.weekday(), day.weekday() + 1), "week": (0, 7)}.get(unit, (5, 7))
    return day + (first - day.weekday()) * _DAY, day + (last - day.weekday()) * _DAY


def _on_the_clock(clock: re.Match[str], stretches: list[Stretch], now: datetime) -> Period | None:
    """The last time that the clock showed this within the stretches or, failing that, the next."""
    lead, within = clock["lead"] or "at", stretches[:2] or [(now - _DAY, now)]
    words, edge = clock["first"] or clock["time"], {"before": 0, "until": 0, "after": 1}.get(lead)
    found = [(m, s) for s in within for m in _moments(words, *s) if edge is None or m != s[edge]]
    if not found or within[0][1] - within[0][0] > _DAY:
        return None
    moment, stretch = max([each for each in found if each[0] <= now] or [min(found)])
    if clock["first"]:  # In "between 2 and 4 pm", the 2 is whichever comes shortly before that 4.
        starts = [each for each, _ in found if stretch[0] <= each <= moment]
        pairs = [(a, b) for a in starts for b in _moments(clock["time"], a, a + _DAY) if a < b]
        end = stretch[1] if stretches else datetime.max
        return max(pairs, key=lambda p: (p[1] <= end, p[1] - p[0] < _DAY / 2, p[0]), default=None)
    slack = {"at": _HOUR / 6, "around": _HOUR / 2}.get(lead, timedelta())
    limits = stretch if stretches else (_whole("day", moment - _HOUR / 2)[0], None)
    return _bounded(lead, (moment - slack, moment + slack), limits)


def _moments(words: str, start: datetime, end: datetime) -> list[datetime]:
    """Each time from `start` to `end` when the clock shows this. "3:30" comes twice a day."""
    time = _TIME.fullmatch(words)
    if not time or (hour := int(time["hour"])) > 23 or (minute := int(time["minute"] or 0)) > 59:
        return []
    hours = [hour % 12 + extra for half, extra in (("pm", 0), ("am", 12)) if half not in words]
    if hour > 12 or time["hour"][0] == "0" or "uhr" in words or "hours" in words:
        hours = [hour % 12 + 12 if "pm" in words else hour]
    minute += int(time["offset"] or 0) * (-1 if " to " in words else 1)
    first = _whole("day", start)[0] + timedelta(minutes=minute)
    moments = (first + days * _DAY + each * _HOUR for days in range(3) for each in hours)
    # "Yesterday at midnight" may be the day's very end, but "yesterday at 12" is not.
    return [each for each in moments if start <= each < end or (each == end and len(hours) == 1)]


@functools.cache
def _glossary() -> Glossary:
    entries = [f"{n} th: {num2words(n, to='ordinal')}" for n in range(1, 32)]
    entries += [f"{month}: {month[:3]}" for month in _MONTHS]
    for language in LANGUAGES:
        entries += [f"{_WEEKDAYS[n]}: {name}" for n, name in get_day_names(locale=language).items()]
        entries += [f"{_MONTHS[n - 1]}: {m}" for n, m in get_month_names(locale=language).items()]
    return Glossary(";".join([*entries, _WORDS]))
