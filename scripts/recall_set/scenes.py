"""Reads a `.scenes` file: what the camera shows in each second.

A line is one visit, `FROM-TO | place | pan or fixed | thing, thing, ...`. A place is a key of
places.yaml. A thing is `stamp X Y SIZE [colour] [FROM-TO]`: a Tux Paint stamp, its centre in
percent of the view, its longer side in pixels, a repaint, and the seconds it is present (the
whole visit if left out).
"""

from dataclasses import dataclass
from pathlib import Path

Span = tuple[int, int]


@dataclass(frozen=True)
class Thing:
    stamp: str
    x: int
    y: int
    size: int
    colour: str | None
    span: Span


@dataclass(frozen=True)
class Visit:
    span: Span
    place: str
    fixed: bool
    things: tuple[Thing, ...]

    def things_at(self, time: int) -> list[Thing]:
        return [thing for thing in self.things if thing.span[0] <= time <= thing.span[1]]


def parse_span(text: str) -> Span:
    start, end = text.split("-")
    return int(start), int(end)


def content_lines(path: Path) -> list[str]:
    """Return the lines of a data file that are neither blank nor comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def _parse_thing(text: str, visit: Span) -> Thing:
    stamp, x, y, size, *options = text.split()
    colour = next((option for option in options if option.isalpha()), None)
    span = next((parse_span(option) for option in options if "-" in option), visit)
    if not visit[0] <= span[0] <= span[1] <= visit[1]:
        raise ValueError(f"'{text}' lies outside its visit {visit}")
    return Thing(stamp, int(x), int(y), int(size), colour, span)


def load_visits(path: Path) -> list[Visit]:
    visits: list[Visit] = []
    for line in content_lines(path):
        seconds, place, camera, listed = (field.strip() for field in line.split("|"))
        span = parse_span(seconds)
        if span[0] != (visits[-1].span[1] + 1 if visits else 0):
            raise ValueError(f"visit {seconds} does not follow the one before it")
        things = tuple(_parse_thing(text, span) for text in listed.split(",") if text)
        visits.append(Visit(span, place, {"fixed": True, "pan": False}[camera], things))
    return visits


def sightings(visits: list[Visit], name: str, start: int, end: int) -> list[Span]:
    """Return the unbroken spans within start..end in which a place or stamp is in view."""
    spans: list[Span] = []
    for visit in visits:
        for time in range(max(start, visit.span[0]), min(end, visit.span[1]) + 1):
            if name == visit.place or any(name == t.stamp for t in visit.things_at(time)):
                first = spans.pop()[0] if spans and spans[-1][1] == time - 1 else time
                spans.append((first, time))
    return spans
