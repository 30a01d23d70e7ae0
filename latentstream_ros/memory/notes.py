"""The small JSON values that are saved with a memory, such as its watches and its boots."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from latentstream_ros.memory.schema import Statement


class Notes:
    """All are held in RAM, so one that the disk refuses can go with a later write."""

    def __init__(self, rows: Iterable[tuple[str, str]] = ()) -> None:
        self._values = {key: json.loads(value) for key, value in rows}
        self._unsaved: set[str] = set()

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def starting_with(self, prefix: str) -> list[Any]:
        return [value for key, value in self._values.items() if key.startswith(prefix)]

    def update(self, values: Mapping[str, object]) -> None:
        """None removes a note."""
        merged = self._values | json.loads(json.dumps(values))
        self._values = {key: value for key, value in merged.items() if value is not None}
        self._unsaved.update(values)

    def statements(self, changes: Mapping[str, object]) -> list[Statement]:
        """What saves the notes that are not saved yet, and those changes too."""
        unsaved = {key: self.get(key) for key in self._unsaved} | dict(changes)
        return [
            ("DELETE FROM notes WHERE key = ?", [key])
            if value is None
            else ("INSERT OR REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])
            for key, value in unsaved.items()
        ]

    def mark_saved(self, changes: Mapping[str, object]) -> None:
        if changes:
            self.update(changes)
        self._unsaved.clear()
