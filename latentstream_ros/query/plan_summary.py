"""A plan without its unset fields, for people to read and for files to hold."""

import dataclasses
from typing import Any

from latentstream_ros.plan import Plan


def set_fields(plan: Plan) -> dict[str, Any]:
    """The operation, and each other field that is not at its default."""
    return {
        field.name: value
        for field in dataclasses.fields(plan)
        if (value := getattr(plan, field.name)) != field.default
    }


def in_brief(plan: Plan) -> str:
    """Such as `exists a cat, a dog (every; scope: now)`."""
    details = [
        name if value is True else f"{name}: {_written(value)}"
        for name, value in set_fields(plan).items()
        if name not in ("op", "things")
    ]
    head = f"{plan.op} {_written(plan.things)}".rstrip()
    return f"{head} ({'; '.join(details)})" if details else head


def title(question: str, plan: Plan | None) -> str:
    """What to call a question, which may have come as a plan alone."""
    return question.strip() or (in_brief(plan) if plan else "")


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:.10g}" if isinstance(value, float) else str(value)
