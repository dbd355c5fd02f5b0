"""Makes a class's groups from its roster."""

import math
import re

from pydantic import ValidationError

from ...agent.clustering import MOST_SPEAKERS
from ...models.errors import GironError, first_problem
from ...models.language import folded, normalise
from ...models.reading.columns import Fields
from ...models.reading.numbers import whole
from ...models.records import Language
from .lesson import MOST_GROUPS, Team
from .roster import people_in

USUAL_SIZE = 5


def groups_from(text: str, count: int | None, language: Language) -> list[Team]:
    """Those that the roster names, unless a count is given. Else people are dealt out in their order."""
    if not (people := people_in(text)):
        raise GironError("The roster has no names.")
    groups: dict[str, list[Fields]] = {}
    spellings: dict[str, str] = {}
    if not count and any("group" in person for person in people):
        for person in people:
            if not (name := person.get("group")):
                raise GironError(f"{person['name']} has no group; give everyone one, or set the number of groups.")
            name = whole(normalise(name))
            groups.setdefault(spellings.setdefault(_group_key(name), name), []).append(person)
    else:
        count = min(len(people), count or math.ceil(len(people) / USUAL_SIZE))
        for index, person in enumerate(people):
            groups.setdefault(str(1 + index * count // len(people)), []).append(person)
    if len(groups) > MOST_GROUPS:
        raise GironError(f"A class may have {MOST_GROUPS} groups, and this would have {len(groups)}.")
    if (most := max(map(len, groups.values()))) > MOST_SPEAKERS:
        raise GironError(f"A group may have {MOST_SPEAKERS} people, and one would have {most}.")
    label = "{}班" if language == "ja" else "Group {}"
    try:
        return [
            Team.model_validate(
                {"name": label.format(name) if re.fullmatch(r"\d+|[A-Za-z]", name) else name, "people": own}
            )
            for name, own in groups.items()
        ]
    except ValidationError as error:
        raise GironError(f"The groups can't be made ({first_problem(error)}).") from None


def _group_key(name: str) -> str:
    """`1`, `01`, `Group 1` and `1班` are one group."""
    return re.sub(r"group|team|table|グループ|チーム|第|班", "", folded(name)).lstrip("0")
