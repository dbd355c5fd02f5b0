"""Failures that the user can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class GironError(Exception):
    """Its text is one sentence that names the cause, and is shown without a traceback."""


def first_problem(error: ValidationError) -> str:
    """The first fault in a document, with its place: `utterances[3].text: Field required`."""
    problem = error.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
    message = problem["msg"].removeprefix("Value error, ")[:200]
    return f"{place}: {message}" if place else message
