"""One configuration's results, kept on disk as they come, so that a run can resume."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from latentstream_ros.errors import InputError
from latentstream_ros.replay.formats import FORMATS
from latentstream_ros.replay.scoring import summarise

MOST_EXHIBITS = 300


class Run:
    """Results and exhibits, by question id. An exhibit is what the report shows of an answer."""

    def __init__(self, folder: Path | None = None, settings: dict[str, Any] | None = None) -> None:
        """Takes up what `folder` holds, which must have been run with the same `settings`."""
        self.settings: dict[str, Any] = json.loads(json.dumps(settings or {}))
        self._folder = folder
        self.results: dict[str, dict[str, Any]] = {}
        self.exhibits: dict[str, dict[str, Any]] = {}
        if not folder:
            return
        saved = folder / "settings.json"
        self.results, self.exhibits = (
            _read(folder / "results.jsonl"),
            _read(folder / "exhibits.jsonl"),
        )
        if self.results or settings is None:
            before = json.loads(saved.read_bytes()) if saved.exists() else {}
            if settings is not None and (changed := _changed(before, self.settings)):
                raise InputError(
                    f"{folder} was run with other settings ({changed}); name a new --out"
                )
            self.settings = before
        if settings is not None:
            folder.mkdir(parents=True, exist_ok=True)
            saved.write_text(json.dumps(self.settings, indent=2) + "\n")

    def add(self, result: dict[str, Any], exhibit: dict[str, Any] | None) -> None:
        if exhibit and len(self.exhibits) < MOST_EXHIBITS:
            self.exhibits[result["id"]] = exhibit
            self._append("exhibits.jsonl", exhibit)
        self.results[result["id"]] = result
        self._append("results.jsonl", result)

    def summary(self) -> dict[str, Any]:
        results = list(self.results.values())
        summary = summarise(results)
        summary["partial"] |= len(results) < self.settings.get("question count", 0)
        if name := self.settings.get("format"):
            summary[name] = FORMATS[name].average(results)
        return summary

    def write_summary(self) -> None:
        assert self._folder
        (self._folder / "summary.json").write_text(json.dumps(self.summary(), indent=2) + "\n")

    def _append(self, name: str, record: dict[str, Any]) -> None:
        if self._folder:
            with (self._folder / name).open("a", encoding="utf-8") as file:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")


def merge(parts: Sequence[Path], out: Path) -> dict[str, Run]:
    """Joins the shards of each policy."""
    merged: dict[str, Run] = {}
    for folder in parts:
        found = sorted(folder.glob("*/settings.json"))
        if not found:
            raise InputError(f"{folder} is not the output of `latentstream eval`")
        for settings in found:
            part, name = Run(settings.parent), settings.parent.name
            whole = {**part.settings, "shard": [1, 1]}
            run = merged[name] = merged.get(name) or Run(out / name, whole)
            if changed := _changed(run.settings, whole):
                raise InputError(f"{settings.parent} was run with other settings ({changed})")
            for key in [key for key in part.results if key not in run.results]:
                run.add(part.results[key], part.exhibits.get(key))
    return merged


def _changed(before: dict[str, Any], now: dict[str, Any]) -> str:
    return ", ".join(key for key in {**before, **now} if before.get(key) != now.get(key))


def _read(path: Path) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    data = path.read_bytes()
    # A line that an interruption cut short is asked again.
    if len(whole := data[: data.rfind(b"\n") + 1]) < len(data):
        path.write_bytes(whole)
    try:
        return {record["id"]: record for record in map(json.loads, whole.splitlines())}
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
