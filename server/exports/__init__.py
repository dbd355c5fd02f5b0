"""A meeting in other formats. A module here with `SUFFIX`, `MEDIA_TYPE` and `write(meeting, language)` is one."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from ...models.errors import GironError
from ...models.records import Language, Meeting
from .pseudonyms import with_pseudonyms


@cache
def formats() -> dict[str, ModuleType]:
    modules = (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return {module.SUFFIX: module for module in modules if hasattr(module, "SUFFIX")}


def require_format(suffix: str) -> ModuleType:
    if suffix not in formats():
        raise GironError(f"There is no format {suffix}; there are {', '.join(sorted(formats()))}.")
    return formats()[suffix]


def export(meeting: Meeting, suffix: str, language: Language | None = None, *, pseudonyms: bool = False) -> bytes:
    """`language` is that of the headings; by default the meeting's."""
    language = language or meeting.language or "en"
    meeting = with_pseudonyms(meeting, language) if pseudonyms else meeting
    return require_format(suffix).write(meeting, language).encode(errors="replace")
