import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from latentstream_ros.language.durations import find_count, find_duration

DAY = 86400


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("in the last five minutes", 300),
        ("the past twenty-five seconds", 25),
        ("in the last seventy five minutes", 4500),
        ("about 2 minutes ago", 120),
        ("on average 5 minutes", 300),
        ("LAST 90S", 90),
        ("within 1.5 h", 5400),
        ("1 hr", 3600),
        ("one second", 1),
        ("the last hour", 3600),
        ("in the last day", DAY),
        ("two weeks", 14 * DAY),
        ("3 months", 90 * DAY),
        ("a year ago", 365 * DAY),
        ("two hundred seconds", 200),
        ("a hundred and twenty seconds", 120),
        ("three hundred and sixty-five days", 365 * DAY),
        ("two thousand five hundred seconds", 2500),
        ("half a minute", 30),
        ("half an hour ago", 1800),
        ("three quarters of an hour", 2700),
        ("an hour and a half", 5400),
        ("a minute and a half ago", 90),
        ("two and a half minutes ago", 150),
        ("1 minute 30 seconds ago", 90),
        ("1 h 20 min", 4800),
        ("an hour and ten minutes", 4200),
        ("the last couple of minutes", 120),
        ("a few seconds", 5),
        ("in den letzten zwei Minuten", 120),
        ("vor fünfundsiebzig Minuten", 4500),
        ("1,5 Stunden", 5400),
        ("ces trente dernières secondes", 30),
        ("soixante-six minutes", 3960),
        ("il y a une demi-heure", 1800),
        ("en los últimos 45 segundos", 45),
        ("hace once minutos", 660),
        ("mezz'ora fa", 1800),
        ("há trinta segundos", 30),
        ("vijf minuten", 300),
        ("pięć minut", 300),
        ("fem minuter", 300),
        ("on dakika", 600),
        ("п'ять хвилин", 300),
        ("за последние десять минут", 600),
        ("полчаса назад", 1800),
        ("过去三十秒", 30),
        ("两个小时前", 7200),
        ("两个半小时", 9000),
        ("過去5分間", 300),
        ("지난 2분 동안", 120),
        ("두 시간 이내에", 7200),
    ],
)
def test_durations(text, seconds):
    assert find_duration(text) == seconds


@pytest.mark.parametrize(
    "text",
    [
        "",
        "the second time you saw it",
        "is anyone within 5 m",
        "what's the man's hat like",
        "have you seen an hourglass",
        "is it day or night",
        "这部分是什么",
        "an apple",
        "two or three minutes",
        "1-2 minutes",
        "between 1 minute and 2 minutes",
        "1 hour 20",
        "1/2 hour",
        ".5 hours",
        "1,000 seconds",
        "an hour and a quarter",
        "a third of an hour",
        "tens of minutes",
        "около двух часов",
    ],
)
def test_no_length_is_better_than_a_wrong_one(text):
    assert find_duration(text) is None


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("never", 0),
        ("None", 0),
        ("once", 1),
        ("Twice", 2),
        ("3 times", 3),
        ("four times", 4),
        ("two or three", 2),
        ("twenty-one", 21),
        ("a dozen", 12),
        ("two hundred and five", 205),
        ("drei", 3),
        ("quatre-vingt-dix", 90),
        ("三次", 3),
        ("often", None),
        ("a few", None),
        ("2.5", None),
        ("on the left", None),
    ],
)
def test_counts(text, count):
    assert find_count(text) == count


def test_a_huge_length_of_time_fits_the_clock():
    assert find_duration("in the last " + "9" * 400 + " minutes") * 1e9 < 2**62


WORDS = ("a", "half", "and", "of", "two", "hundred", "1000", "1.5", "9", "hour", "min", "分", "半")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=2000) | st.lists(st.sampled_from(WORDS), max_size=250).map(" ".join))
@example("9" * 2000)
@example("a " * 1000)
@example("1." * 1000)
@example("\ufdfa" * 2000)
def test_any_text_is_read_quickly(text):
    find_count("")  # Builds the glossaries.
    start = time.process_time()
    seconds, count = find_duration(text), find_count(text)
    assert time.process_time() - start < 1
    assert seconds is None or 0 <= seconds <= 1e9
    assert count is None or count >= 0
