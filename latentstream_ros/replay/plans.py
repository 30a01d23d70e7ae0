"""Plans from JSON, as the command line and question files give them."""

import dataclasses
import difflib
import json
import unicodedata
from typing import Any

from latentstream_ros.errors import InputError
from latentstream_ros.plan import Plan

_TYPES = {field.name: field.type for field in dataclasses.fields(Plan)}
_WANTED: dict[object, str] = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number of seconds",
    tuple[str, ...]: "text, or a list of texts",
}
_LARGEST = 2**63
_EXAMPLE = '{"op": "locate", "things": ["a mug"]}'


def plan_from_json(given: object) -> Plan:
    """Takes an object, or its text. Whether the plan makes sense is left to `Plan.check`.

    A null is unset. So is the `doubt` that `latentstream plan` prints beside a plan's fields.
    """
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the plan is not JSON such as {_EXAMPLE}: {error}") from error
    if not isinstance(given, dict):
        raise InputError(f"a plan must be a JSON object, such as {_EXAMPLE}")
    fields = {
        name: _field(name, value)
        for name, value in given.items()
        if name != "doubt" and value is not None
    }
    if "op" not in fields:
        raise InputError(f"a plan needs an op, as in {_EXAMPLE}")
    return Plan(**fields)


def plain_text(text: str) -> str:
    """Without the differences that editors bring in and that nobody can see."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def _field(name: str, value: object) -> Any:
    if name not in _TYPES:
        meant = difflib.get_close_matches(name.lower(), _TYPES, 1)
        hint = f"did you mean {meant[0]}?" if meant else f"it has {', '.join(_TYPES)}"
        raise InputError(f"a plan has no field {name!r}; {hint}")
    kind = _TYPES[name]
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) < _LARGEST and kind is float:
            return float(value)
        if abs(value) < _LARGEST and kind is int and value == int(value):
            return int(value)
    elif kind == tuple[str, ...]:
        phrases: Any = value if isinstance(value, list | tuple) else [value]
        if all(isinstance(phrase, str) for phrase in phrases):
            return tuple(map(plain_text, phrases))
    elif type(value) is kind:
        return plain_text(value) if isinstance(value, str) else value
    shown = json.dumps(value, ensure_ascii=False)[:60]
    raise InputError(f"a plan's {name} must be {_WANTED[kind]}, not {shown}")
