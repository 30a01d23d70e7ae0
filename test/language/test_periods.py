from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latentstream_ros.language.periods import find_period

NOW = datetime(2027, 3, 10, 16, 20)  # A Wednesday.


def shown(moment):
    return f"{moment:%d %H:%M}" if moment else ""


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("today", "10 00:00", "11 00:00"),
        ("earlier today", "10 00:00", "11 00:00"),
        ("YESTERDAY", "09 00:00", "10 00:00"),
        ("the day before yesterday", "08 00:00", "09 00:00"),
        ("yesterday afternoon", "09 12:00", "09 18:00"),
        ("this morning", "10 00:00", "10 12:00"),
        ("last night", "09 18:00", "10 07:00"),
        ("overnight", "09 18:00", "10 07:00"),
        ("on Monday", "08 00:00", "09 00:00"),
        ("last Wednesday evening", "03 17:00", "04 00:00"),
        ("since Monday", "08 00:00", ""),
        ("before yesterday", "", "09 00:00"),
        ("on March 3rd", "03 00:00", "04 00:00"),
        ("on the 3rd of March", "03 00:00", "04 00:00"),
        ("on 2027-03-04", "04 00:00", "05 00:00"),
        ("at noon", "10 11:50", "10 12:10"),
        ("around 3 p.m.", "10 14:30", "10 15:30"),
        ("at 3:30", "10 15:20", "10 15:40"),
        ("at 03:30", "10 03:20", "10 03:40"),
        ("at 9pm", "09 20:50", "09 21:10"),
        ("since 9:15", "10 09:15", ""),
        ("before 11 am", "10 00:00", "10 11:00"),
        ("yesterday after 6 pm", "09 18:00", "10 00:00"),
        ("at 9:30 yesterday morning", "09 09:20", "09 09:40"),
        ("at 2 am last night", "10 01:50", "10 02:10"),
        ("since yesterday at noon", "09 11:50", ""),
        ("between 2 and 4 pm", "10 14:00", "10 16:00"),
        ("between 11 and 1 pm yesterday", "09 11:00", "09 13:00"),
        ("from 22:00 to 06:00", "09 22:00", "10 06:00"),
        ("gestern um 14 Uhr", "09 13:50", "09 14:10"),
        ("depuis hier", "09 00:00", ""),
        ("昨天", "09 00:00", "10 00:00"),
    ],
)
def test_periods(words, since, until):
    period = find_period(f"Did you see a dog {words}", NOW)
    assert (shown(period.since), shown(period.until)) == (since, until)
    assert period.rest == "did you see a dog"


@pytest.mark.parametrize(
    "text",
    [
        "Was hat sich hier verändert?",
        "Have you seen today's newspaper?",
        "Have you seen a morning glory on the night stand?",
        "Did you see a Sunday roast?",
        "Was there a clock showing 3:30?",
        "What is at 3 o'clock from you?",
        "Did you look at 3 apples?",
        "Did you see it today or yesterday?",
        "at 25:99",
        "on February 31",
    ],
)
def test_what_is_no_period(text):
    assert find_period(text, NOW) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["", "yesterday", "this evening", "tonight", "last night", "on friday"]),
    st.sampled_from(["", "at {}:05", "between {} and 5 pm", "after {} am", "before {}:00"]),
    st.integers(1, 12),
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
)
def test_a_period_runs_forwards(day, time, hour, now):
    period = find_period(f"{day} {time.format(hour)}", now)
    assert bool(period) == bool(day or time)
    if period and period.since and period.until and "after" not in time:
        assert period.since < period.until
    if period and not time:
        assert period.since.date() <= now.date()
