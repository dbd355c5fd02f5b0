"""What is kept of a class. The code calls it a lesson, since Python has the other word."""

import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ...agent.clustering import MOST_SPEAKERS
from ...models.language import folded
from ...models.records import Language
from ..store import Store, Unknown, now

MOST_GROUPS = 100

Id = Annotated[str, Field(default_factory=lambda: secrets.token_hex(6), pattern=r"^[0-9a-z]{1,32}$")]
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00]*$")]


class _Part(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False)


class Criterion(_Part):
    id: Id
    name: Name
    most: int = Field(default=5, ge=1, le=100)


def _distinct(rubric: list[Criterion]) -> list[Criterion]:
    if len({criterion.id for criterion in rubric}) < len(rubric):
        raise ValueError("two criteria have the same id")
    return rubric


Rubric = Annotated[list[Criterion], Field(max_length=20), AfterValidator(_distinct)]


class Member(_Part):
    name: Name
    number: str = Field(default="", max_length=50)  # as the school knows them


class Person(Member):
    id: Id
    marks: dict[str, int] = {}  # by criterion
    comment: str = ""

    def is_same(self, other: Member) -> bool:
        """Numbers start again in each class of a school, so the name must agree too."""
        numbers = {folded(self.number), folded(other.number)}
        return folded(self.name) == folded(other.name) and (len(numbers) == 1 or "" in numbers)


class Team(_Part):
    name: Name
    people: list[Member] = Field(min_length=1, max_length=MOST_SPEAKERS)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        name, count = Counter(folded(person.name) for person in self.people).most_common(1)[0]
        if count > 1:
            raise ValueError(f"two people in {self.name} are called {name}; add something to tell them apart")
        return self


class Group(_Part):
    name: str
    meeting: str
    people: list[Person]


class NewNote(_Part):
    meeting: str
    person: str | None = None
    text: str = Field(default="", max_length=2000)


class Note(NewNote):
    id: Id
    time: float  # in its group's recording


class Outline(_Part):
    name: str = Field(default="", max_length=90, pattern=r"^[^\x00]*$")
    theme: str = Field(default="", max_length=300)
    minutes: float | None = Field(default=None, gt=0, le=720)
    language: Language | None = None
    exam: bool = False
    introductions: bool = True
    rubric: Rubric = []


class Plan(Outline):
    groups: list[Team] = Field(min_length=1, max_length=MOST_GROUPS)


class Lesson(Outline):
    id: Id
    created: str = Field(default_factory=now)
    groups: list[Group]
    earlier: list[str] = []  # meetings that groups had before they were recorded again
    notes: list[Note] = []
    started: float | None = None
    over: bool = False

    @property
    def meetings(self) -> list[str]:
        return [*self.earlier, *(group.meeting for group in self.groups)]

    def person(self, key: str) -> Person:
        for person in (person for group in self.groups for person in group.people if person.id == key):
            return person
        raise Unknown("person")


class Lessons:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Lesson]:
        """The newest first."""
        found = map(Lesson.model_validate_json, self._store.documents("class"))
        return sorted(found, key=lambda lesson: lesson.created, reverse=True)

    def get(self, key: str) -> Lesson:
        for text in self._store.documents("class", key):
            return Lesson.model_validate_json(text)
        raise Unknown("class")

    def put(self, key: str, lesson: Lesson | None) -> None:
        with self._store.editing("class", key) as (_, save):
            save(lesson and lesson.model_dump_json())

    @contextmanager
    def editing(self, key: str) -> Iterator[Lesson]:
        self.get(key)
        with self._store.editing("class", key) as (text, save):
            if not text:
                raise Unknown("class")
            yield (lesson := Lesson.model_validate_json(text))
            save(lesson.model_dump_json())
