from datetime import datetime
from time import process_time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from latentstream_ros.language.periods import find_period

NOW = datetime(2027, 3, 10, 16, 20)  # A Wednesday.


@pytest.mark.parametrize(
    ("span", "since", "until"),
    [
        ("today", "03-10 00:00", "03-11 00:00"),
        ("earlier today", "03-10 00:00", "03-11 00:00"),
        ("YESTERDAY", "03-09 00:00", "03-10 00:00"),
        ("the day before yesterday", "03-08 00:00", "03-09 00:00"),
        ("yesterday afternoon", "03-09 12:00", "03-09 18:00"),
        ("this morning", "03-10 00:00", "03-10 12:00"),
        ("last night", "03-09 18:00", "03-10 07:00"),
        ("overnight", "03-09 18:00", "03-10 07:00"),
        ("on Monday", "03-08 00:00", "03-09 00:00"),
        ("last Wednesday evening", "03-03 17:00", "03-04 00:00"),
        ("since Monday", "03-08 00:00", ""),
        ("before yesterday", "", "03-09 00:00"),
        ("on March 3rd", "03-03 00:00", "03-04 00:00"),
        ("on the 3rd of March", "03-03 00:00", "03-04 00:00"),
        ("on 2027-03-04", "03-04 00:00", "03-05 00:00"),
        ("at noon", "03-10 11:50", "03-10 12:10"),
        ("around 3 p.m.", "03-10 14:30", "03-10 15:30"),
        ("at 3:30", "03-10 15:20", "03-10 15:40"),
        ("at 03:30", "03-10 03:20", "03-10 03:40"),
        ("at 9pm", "03-09 20:50", "03-09 21:10"),
        ("since 9:15", "03-10 09:15", ""),
        ("before 11 am", "03-10 00:00", "03-10 11:00"),
        ("yesterday after 6 pm", "03-09 18:00", "03-10 00:00"),
        ("at 9:30 yesterday morning", "03-09 09:20", "03-09 09:40"),
        ("at 2 am last night", "03-10 01:50", "03-10 02:10"),
        ("since yesterday at noon", "03-09 11:50", ""),
        ("between 2 and 4 pm", "03-10 14:00", "03-10 16:00"),
        ("between 11 and 1 pm yesterday", "03-09 11:00", "03-09 13:00"),
        ("from 22:00 to 06:00", "03-09 22:00", "03-10 06:00"),
        ("gestern um 14 Uhr", "03-09 13:50", "03-09 14:10"),
        ("depuis hier", "03-09 00:00", ""),
        ("昨天", "03-09 00:00", "03-10 00:00"),
        ("on Wednesday", "03-03 00:00", "03-04 00:00"),
        ("this Wednesday", "03-10 00:00", "03-11 00:00"),
        ("Thursday evening", "03-04 17:00", "03-05 00:00"),
        ("during the night", "03-09 18:00", "03-10 07:00"),
        ("the night before last", "03-08 18:00", "03-09 07:00"),
        ("on the 14th", "02-14 00:00", "02-15 00:00"),
        ("on the twenty-first of January", "01-21 00:00", "01-22 00:00"),
        ("on 05.02.2027", "02-05 00:00", "02-06 00:00"),
        ("in February", "02-01 00:00", "03-01 00:00"),
        ("last month", "02-01 00:00", "03-01 00:00"),
        ("after February", "03-01 00:00", ""),
        ("since 1 March", "03-01 00:00", ""),
        ("this week", "03-08 00:00", "03-15 00:00"),
        ("last week", "03-01 00:00", "03-08 00:00"),
        ("the week before last", "02-22 00:00", "03-01 00:00"),
        ("until last week", "", "03-08 00:00"),
        ("at the weekend", "03-06 00:00", "03-08 00:00"),
        ("from Monday to Wednesday", "03-08 00:00", "03-11 00:00"),
        ("from Tuesday to Friday", "03-02 00:00", "03-06 00:00"),
        ("around ten o'clock", "03-10 09:30", "03-10 10:30"),
        ("half past three", "03-10 15:20", "03-10 15:40"),
        ("at a quarter to nine", "03-10 08:35", "03-10 08:55"),
        ("at eleven thirty", "03-10 11:20", "03-10 11:40"),
        ("at 1600 hours", "03-10 15:50", "03-10 16:10"),
        ("at 9 in the evening", "03-09 20:50", "03-09 21:10"),
        ("yesterday at 12", "03-09 11:50", "03-09 12:10"),
        ("yesterday at midnight", "03-09 23:50", "03-10 00:10"),
        ("two days ago at noon", "03-08 11:50", "03-08 12:10"),
        ("at 3 on 3 March", "03-03 14:50", "03-03 15:10"),
        ("at 10 on 14 February", "02-14 21:50", "02-14 22:10"),
        ("before yesterday at noon", "", "03-09 11:50"),
        ("today before midnight", "03-10 00:00", "03-11 00:00"),
        ("from 10 to 11", "03-10 10:00", "03-10 11:00"),
        ("on Monday from 9 to 5", "03-08 09:00", "03-08 17:00"),
        ("on Monday from 22:00 to 06:00", "03-08 22:00", "03-09 06:00"),
        ("am Montag", "03-08 00:00", "03-09 00:00"),
        ("depuis 9h30", "03-10 09:30", ""),
        ("febrero", "02-01 00:00", "03-01 00:00"),
        ("вчера вечером", "03-09 17:00", "03-10 00:00"),
        ("星期一", "03-08 00:00", "03-09 00:00"),
        ("월요일에", "03-08 00:00", "03-09 00:00"),
    ],
)
def test_periods(span, since, until):
    ends = tuple(datetime.fromisoformat(f"2027-{end}") if end else None for end in (since, until))
    assert find_period(span, NOW) == ends


@pytest.mark.parametrize(
    ("span", "now", "since", "until"),
    [
        ("in July", "2027-03-10", "2026-07-01", "2026-08-01"),
        ("in March", "2027-03-10", "2027-03-01", "2027-04-01"),
        ("last March", "2027-03-10", "2026-03-01", "2026-04-01"),
        ("last month", "2027-01-31", "2026-12-01", "2027-01-01"),
        ("in 2025", "2027-03-10", "2025-01-01", "2026-01-01"),
        ("last year", "2027-03-10", "2026-01-01", "2027-01-01"),
        ("on 29 February", "2027-03-10", "2024-02-29", "2024-03-01"),
        ("this weekend", "2027-03-14", "2027-03-13", "2027-03-15"),
        ("last weekend", "2027-03-14", "2027-03-06", "2027-03-08"),
        ("tonight", "2027-03-10 01:00", "2027-03-09 18:00", "2027-03-10 07:00"),
        ("at 2 in the morning", "2027-03-10 01:00", "2027-03-09 01:50", "2027-03-09 02:10"),
    ],
)
def test_the_latest_past_one_is_meant(span, now, since, until):
    ends = datetime.fromisoformat(since), datetime.fromisoformat(until)
    assert find_period(span, datetime.fromisoformat(now)) == ends


@pytest.mark.parametrize(
    "span",
    [
        "",
        "since",
        "3",
        "since lunch",
        "yesterday after lunch",
        "during the night shift",
        "today's newspaper",
        "a morning glory",
        "a Sunday roast",
        "at 3 apples",
        "today or yesterday",
        "tomorrow",
        "next Monday",
        "over the last week",
        "since 2 hours",
        "at 25:99",
        "on February 31",
        "since 31 February",
        "on 12/04",
        "from 1 to 5 March",
        "from today to Monday",
        "at 3 pm last week",
        "at 9 pm yesterday morning",
    ],
)
def test_a_span_is_understood_whole_or_not_at_all(span):
    assert find_period(span, NOW) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["", "yesterday", "this evening", "tonight", "last night", "on friday"]),
    st.sampled_from(["", "at {}:05", "between {} and 5 pm", "after {} am", "before {}:00"]),
    st.integers(1, 12),
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
)
def test_a_period_runs_forwards(day, time, hour, now):
    period = find_period(f"{day} {time.format(hour)}", now)
    if not (day and time):  # "At 3:05 this evening" is no time at all.
        assert bool(period) == bool(day or time)
    if period and period[0] and period[1] and "after" not in time:
        assert period[0] < period[1]
    if period and not time:
        assert period[0].date() <= now.date()


WORDS = ("since", "before", "from", "to", "at", "last", "this", "monday", "may", "week", "night")
WORDS += ("noon", "pm", "half past", "days ago", "0", "3", "31st", "9:30", "2026", "9999")


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text(max_size=2000) | st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))
@example("9" * 2000)
@example("at 1 " * 400)
@example("1 pm " * 20)
def test_any_text_is_read_quickly(text):
    find_period("", NOW)  # Builds the glossaries.
    start = process_time()
    period = find_period(text, NOW)
    assert process_time() - start < 1
    assert period is None or any(period)
