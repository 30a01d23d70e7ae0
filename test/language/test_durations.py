import pytest

from latentstream_ros.language.durations import find_count, find_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("in the last five minutes", 300),
        ("the past twenty-five seconds", 25),
        ("LAST 90S", 90),
        ("within 1.5 h", 5400),
        ("the last hour", 3600),
        ("half an hour ago", 1800),
        ("a minute and a half ago", 90),
        ("two and a half minutes ago", 150),
        ("1 minute 30 seconds ago", 90),
        ("the last couple of minutes", 120),
        ("in den letzten zwei Minuten", 120),
        ("ces trente dernières secondes", 30),
        ("en los últimos 45 segundos", 45),
        ("за последние десять минут", 600),
        ("过去三十秒", 30),
        ("两个小时前", 7200),
        ("過去5分間", 300),
        ("지난 2분 동안", 120),
        ("the second time you saw it", None),
        ("is anyone within 5 m", None),
        ("what's the man's hat like", None),
        ("have you seen an hourglass", None),
        ("is it day or night", None),
        ("这部分是什么", None),
    ],
)
def test_durations(text, seconds):
    assert find_duration(text) == seconds


def test_counts():
    texts = ("Twice", "3 times", "four times", "never", "often")
    assert [find_count(text) for text in texts] == [2, 3, 4, 0, None]


def test_a_huge_length_of_time_fits_the_clock():
    assert find_duration("in the last " + "9" * 400 + " minutes") * 1e9 < 2**62
