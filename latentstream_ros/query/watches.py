"""Standing yes-or-no questions, and the changes of their answers."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from latentstream_ros.clock import SECOND, nanoseconds
from latentstream_ros.config import Config
from latentstream_ros.errors import InputError
from latentstream_ros.language.reader import Reader
from latentstream_ros.memory.memory import Memory
from latentstream_ros.memory.store import FrameGoneError
from latentstream_ros.messages import Answer, Evidence, Request, Status, UnansweredError
from latentstream_ros.plan import Plan
from latentstream_ros.query.answering import answer
from latentstream_ros.query.freshness import blindness, stale_limit
from latentstream_ros.query.gate import Gate
from latentstream_ros.query.plan_summary import in_brief, set_fields
from latentstream_ros.query.resources import Hooks, Models

MAX_WATCHES = 64
MAX_COOLDOWN = 3600
SURE_ENOUGH = 0.7
"""A watch changes between yes and no only at this probability, so that doubt does not flicker."""
_RULE = "a watch needs a yes-or-no question about the present"


@dataclass(frozen=True)
class Watch:
    name: str
    question: str
    camera: str = ""
    cooldown: float = 0.0
    plan: Plan | None = None
    """Given in place of the question, which is then only a label."""

    @property
    def request(self) -> Request:
        """It takes a toss-up too, which is not the same as being unable to see."""
        return Request(self.question, ("yes", "no"), 0.5, self.camera, "now", plan=self.plan)

    def check(self) -> None:
        """All that can be checked without reading the question."""
        self.request.check()
        if not 0 <= self.cooldown <= MAX_COOLDOWN:
            raise InputError(f"cooldown must be from 0 to {MAX_COOLDOWN} s, not {self.cooldown:g}")
        if plan := self.plan:
            looks_back = plan.scope == "past" or plan.since_ago or plan.until_ago or plan.opening
            if looks_back or not _asks_yes_or_no(plan):
                raise InputError(f"{_RULE}, not the plan: {in_brief(plan)}")

    def objection(self, reader: Reader) -> str:
        """Why the question, as it is read, cannot be watched; empty if it can."""
        if self.plan:
            return ""
        reading = reader.read(self.question)
        read_as = f"{_RULE}, and this was read as: {in_brief(reading.plan)}"
        if reading.doubt:
            return f"{read_as}; {reading.doubt}"
        return "" if _asks_yes_or_no(reading.plan) else read_as


def _asks_yes_or_no(plan: Plan) -> bool:
    return plan.is_yes_or_no and plan.op not in ("name", "unsupported")


def _as_row(watch: Watch) -> list[Any]:
    plan = [set_fields(watch.plan)] if watch.plan else []
    return [watch.name, watch.question, watch.camera, watch.cooldown, *plan]


def _from_row(
    name: str, question: str, camera: str, cooldown: float, plan: dict[str, Any] | None = None
) -> Watch:
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in (plan or {}).items()
    }
    return Watch(name, question, camera, cooldown, Plan(**fields) if fields else None)


@dataclass(frozen=True)
class Event:
    """`state` is yes, no or unknown. `time` is the memory time at which it was found."""

    watch: Watch
    state: str
    time: int
    reason: str = ""
    probability: float = 0.0
    evidence: list[Evidence] = field(default_factory=list)
    number: int = 0


@dataclass
class _Standing:
    watch: Watch
    gate: Gate
    latest: Event | None = None
    held: list[Event] = field(default_factory=list)
    quiet_until: int = -(2**63)
    confirmed: int = 0
    """When its state was last known to be current."""
    objection: str | None = None
    """Why its question cannot be watched; None until that has been read."""


class Watches:
    """`look` needs the VLM. `tick` does not, so blindness is reported however busy that is."""

    def __init__(
        self,
        memory: Memory,
        config: Config,
        on_event: Callable[[Event], None],
        new_gate: Callable[[], Gate] = Gate,
    ) -> None:
        self._new_gate = new_gate
        self.calls = 0
        self._memory, self._on_event = memory, on_event
        self._config = config.updated({"evolve": False})
        self._lock = threading.RLock()
        self._erasures = 0
        self._standing: dict[str, _Standing] = {}
        self._number: int = memory.store.note("event number") or 0
        self._saved = {row[0]: _from_row(*row) for row in memory.store.note("watches") or []}
        listed = (
            Watch(text, text, "", config.watches.watch_cooldown) for text in config.watches.watches
        )
        for watch in (*self._saved.values(), *listed):
            watch.check()
            self._start(watch)

    def __len__(self) -> int:
        return len(self._standing)

    def add(self, watch: Watch, reader: Reader | None = None) -> int:
        """Replaces any of the same name, and saves it. Returns the last event number before it.

        Without a reader, a question that cannot be watched is found out at the first look.
        """
        watch.check()
        if reader and (objection := watch.objection(reader)):
            raise InputError(objection)
        with self._lock:
            self._start(watch)
            self._saved[watch.name] = watch
            self._save()
            return self._number

    def remove(self, name: str) -> None:
        with self._lock:
            if name not in self._standing:
                raise InputError(
                    f"there is no watch {name!r}; there are: {', '.join(self._standing)}"
                )
            self._record(
                self._standing[name], self._unknown(self._standing[name], "the watch was removed")
            )
            del self._standing[name]
            self._saved.pop(name, None)
            self._save()

    def tick(self, fault: str = "") -> None:
        """Reports blindness, or a `fault` that keeps the model from looking, and ends cooldowns."""
        if not self._standing:
            return
        snapshot = self._memory.snapshot()
        limit = stale_limit(self._config)
        with self._lock:
            for standing in self._standing.values():
                blind = blindness(snapshot, standing.watch.camera, limit)
                late = snapshot.now - standing.confirmed > nanoseconds(limit)
                if (
                    reason := fault
                    or str(blind or "")
                    or "no frame could be checked in time" * late
                ):
                    standing.gate.reset()
                    self._record(standing, self._unknown(standing, reason))
                self._release(standing, snapshot.now)

    def look(self, models: Models, hooks: Hooks, ask: Callable[..., Answer] = answer) -> None:
        """Asks the model about each watch whose answer may have changed."""
        for standing in list(self._standing.values()):
            hooks.checkpoint()
            if models.reader and standing.objection is None:
                self._read(standing, models.reader)
            if standing.objection:
                continue
            erasures, snapshot, watch = self._erasures, self._memory.snapshot(), standing.watch
            if blindness(snapshot, watch.camera, stale_limit(self._config)):
                continue
            try:
                changed = standing.gate.opens(watch.request, snapshot, self._memory, models)
            except (FrameGoneError, UnansweredError):
                changed = True  # The question itself will say what is wrong, if anything is.
            if changed:
                self.calls += 1
                given = ask(watch.request, self._memory, models, self._config, hooks)
                with self._lock:
                    if erasures != self._erasures:
                        continue
                    event = self._event_of(standing, given, snapshot.now)
                    standing.gate.note(given)
                    if self._standing.get(watch.name) is standing:
                        self._record(standing, event)
            # A frame that has arrived but is not indexed has not been looked at.
            seen = [state.newest_indexed for state in snapshot.cameras_named(watch.camera).values()]
            standing.confirmed = max([standing.confirmed, *filter(None, seen)])

    def flush(self) -> None:
        """Sends whatever the cooldowns are holding back."""
        with self._lock:
            for standing in self._standing.values():
                self._release(standing, None)

    def drop_evidence(self) -> None:
        """No picture seen so far will go into an event, not even from a look under way."""
        with self._lock:
            self._erasures += 1
            for standing in self._standing.values():
                standing.gate.reset()
                standing.held = [replace(event, evidence=[]) for event in standing.held]
                standing.latest = standing.latest and replace(standing.latest, evidence=[])

    def restate(self) -> None:
        """Reports every state again."""
        with self._lock:
            for standing in self._standing.values():
                standing.held = standing.held or list(filter(None, [standing.latest]))
                self._release(standing, None)

    def _start(self, watch: Watch) -> None:
        if watch.name not in self._standing and len(self._standing) >= MAX_WATCHES:
            raise InputError(f"there are {MAX_WATCHES} watches already")
        self._standing[watch.name] = _Standing(
            watch, self._new_gate(), confirmed=self._memory.timeline.now()
        )

    def _read(self, standing: _Standing, reader: Reader) -> None:
        standing.objection = standing.watch.objection(reader)
        with self._lock:
            if standing.objection and self._standing.get(standing.watch.name) is standing:
                # It may be unknown already, for a passing reason, and this one must be heard.
                standing.latest = None
                self._record(standing, self._unknown(standing, standing.objection))

    def _save(self) -> None:
        self._memory.store.set_notes({"watches": list(map(_as_row, self._saved.values()))})

    def _unknown(self, standing: _Standing, reason: str) -> Event:
        return Event(standing.watch, "unknown", self._memory.timeline.now(), reason)

    def _event_of(self, standing: _Standing, given: Answer, now: int) -> Event:
        if given.status != Status.OK:
            return self._unknown(standing, given.message)
        latest = standing.latest
        if latest and latest.state != "unknown" and given.probability < SURE_ENOUGH:
            return latest
        if given.probability < self._config.query.toss_up:
            return self._unknown(standing, "it is a toss-up")
        return Event(standing.watch, given.text, now, "", given.probability, given.evidence)

    def _record(self, standing: _Standing, event: Event) -> None:
        if standing.latest is None or standing.latest.state != event.state:
            standing.latest = event
            standing.held.append(event)
            # Going blind is never kept waiting.
            self._release(standing, None if event.state == "unknown" else event.time)

    def _release(self, standing: _Standing, now: int | None) -> None:
        """Once the cooldown is over, every change that it held back goes out, in order."""
        if not standing.held or (now is not None and now < standing.quiet_until):
            return
        held, standing.held = standing.held, []
        first, self._number = self._number + 1, self._number + len(held)
        self._memory.store.set_notes({"event number": self._number})
        for number, event in enumerate(held, first):
            self._on_event(replace(event, number=number))
        if now is not None:
            standing.quiet_until = now + round(standing.watch.cooldown * SECOND)
