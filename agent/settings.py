"""What the user can say about a meeting before it starts."""

import re
from typing import Annotated, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from ..models.errors import GironError, first_problem
from ..models.records import Granularity, LanguageTag
from .clustering import MOST_SPEAKERS

MOST_TERM_BYTES = 400  # what Whisper's prompt has room for


class Settings(BaseModel):
    language: LanguageTag = None  # detected where not given
    topics: Granularity = "fine"
    speakers: int | None = Field(default=None, ge=1, le=MOST_SPEAKERS)  # counted where not given
    terms: tuple[str, ...] = ()  # names and terms to expect
    theme: str = Field(default="", max_length=300)
    minutes: float | None = Field(default=None, gt=0, le=720)  # the time limit
    names: tuple[Annotated[str, Field(max_length=100)], ...] = Field(default=(), max_length=MOST_SPEAKERS)

    @property
    def expected(self) -> tuple[str, ...]:
        """The terms, and as many of the names as there is room for."""
        terms = tuple(dict.fromkeys([*self.terms, *(name.replace("|", " ") for name in self.names)]))
        while len(", ".join(terms).encode()) > MOST_TERM_BYTES:
            terms = terms[:-1]
        return terms

    @classmethod
    def checked(cls, **given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise GironError(f"A setting can't be used ({first_problem(error)}).") from None

    @field_validator("terms", "names", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return _parted(value) if isinstance(value, str) else value or ()

    @field_validator("terms")
    @classmethod
    def _tidy(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        """Each may be a list as people type one. None keeps a `|`, which Whisper's own commands have."""
        terms = _parted(",".join(value))
        if len(", ".join(terms).encode()) > MOST_TERM_BYTES:
            raise ValueError(f"together they may have {MOST_TERM_BYTES} letters, or a third as many in Japanese")
        return terms


def _parted(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(part.split()) for part in re.split(r"[,;|、，；\t\r\n]", text)))))
