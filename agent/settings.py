"""What the user can say about a meeting before it starts."""

import re
from typing import Self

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

    @classmethod
    def checked(cls, **given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise GironError(f"A setting can't be used ({first_problem(error)}).") from None

    @field_validator("terms", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value or ()

    @field_validator("terms")
    @classmethod
    def _tidy(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        """Each may be a list as people type one. None keeps a `|`, which Whisper's own commands have."""
        parts = (part for text in value for part in re.split(r"[,;|、，；\t\r\n]", text))
        terms = tuple(dict.fromkeys(filter(None, (" ".join(part.split()) for part in parts))))
        if len(", ".join(terms).encode()) > MOST_TERM_BYTES:
            raise ValueError(f"together they may have {MOST_TERM_BYTES} letters, or a third as many in Japanese")
        return terms
