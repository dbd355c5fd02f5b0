"""Reads a roster, as a spreadsheet saves it or as it is pasted, and makes the groups."""

import math
import re
from pathlib import Path

from pydantic import ValidationError

from ...models.errors import GironError, first_problem
from ...models.language import folded, is_japanese, normalise
from ...models.reading.rows import Columns, Fields, table_rows
from ...models.records import Language
from .lesson import MOST_GROUPS, Team

USUAL_SIZE = 5
_COLUMNS = {
    "name": "names full_name student student_name pupil 氏名 名前 生徒名 学生名 生徒氏名 学生氏名 姓名 なまえ",
    "family": "last_name family_name surname lastname 姓 名字 苗字",
    "given": "first_name given_name firstname forename 名",
    "number": "id no no. # student_id student_number student_no 学籍番号 学生番号 出席番号 受験番号 番号",
    "group": "team table group_name 班 班名 グループ グループ名 チーム",
}
_NUMBER = re.compile(r"[A-Za-z]{0,3}-?\d[\dA-Za-z-]*[.)]?")
_GROUP = re.compile(r"(?:group|team|table|グループ|チーム|第) ?\w{1,2}班?|\w{1,2} ?(?:班|グループ|チーム)", re.I)


def groups_from(text: str, count: int | None, language: Language) -> list[Team]:
    """Those that the roster names, unless a count is given. Else people are dealt out in their order."""
    if not (people := _people(text)):
        raise GironError("The roster has no names.")
    groups: dict[str, list[Fields]] = {}
    spellings: dict[str, str] = {}
    if not count and any("group" in person for person in people):
        name = ""
        for person in people:
            if not (name := person.get("group", name)):  # An empty cell lies under a merged one.
                raise GironError(f"{person['name']} has no group; give everyone one, or set the number of groups.")
            name = re.sub(r"^(\d+)\.0+$", r"\1", normalise(name))
            groups.setdefault(spellings.setdefault(folded(name), name), []).append(person)
    else:
        count = min(len(people), count or math.ceil(len(people) / USUAL_SIZE))
        for index, person in enumerate(people):
            groups.setdefault(str(1 + index * count // len(people)), []).append(person)
    if len(groups) > MOST_GROUPS:
        raise GironError(f"A class may have {MOST_GROUPS} groups, and this would have {len(groups)}.")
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


def _people(text: str) -> list[Fields]:
    columns = Columns((), _COLUMNS)
    for needed in (("family", "given"), ("name",)):
        if columns.heading(text, needed):
            rows = [fields for _, fields in table_rows(text, Path("The roster"), columns, needed)]
            return [row | {"name": name} for row in rows if (name := _name(row))]
    return _listed([line for line in text.splitlines() if line.strip(" \t\u3000,;")])


def _name(row: Fields) -> str:
    parts = [row.get("family", ""), row.get("given", "")]
    return " ".join((row.get("name") or " ".join(parts if is_japanese("".join(parts)) else parts[::-1])).split())


def _listed(lines: list[str]) -> list[Fields]:
    """Without headings: a name on each line, perhaps after a number or under its group's name; or all on one line."""
    people, group = [], {}
    for line in re.split(r"[,、，;\t]", lines[0]) if len(lines) == 1 else lines:
        cells = [cell for cell in (" ".join(c.strip('" ').split()) for c in re.split(r"[\t,;，、]", line)) if cell]
        if len(cells) == 1 and _NUMBER.fullmatch(normalise(cells[0].split()[0])) and " " in cells[0]:
            cells = cells[0].split(" ", 1)
        if named := [cell for cell in cells if _GROUP.fullmatch(normalise(cell).rstrip(":"))]:
            group = {"group": named[0].rstrip(":：")}
        numbers = [cell for cell in cells if _NUMBER.fullmatch(normalise(cell))]
        names = [cell for cell in cells if cell not in (*numbers, *named)]
        if len(names) > 1 or len(numbers) > 1 or (numbers and cells[0] != numbers[0]):
            raise GironError(
                f"The roster has several columns ({' | '.join(cells)}). Add a first row that names them, such as "
                "number, name, group (番号, 氏名, 班)."
            )
        people += [{"name": name, "number": "".join(numbers).rstrip(".)"), **group} for name in names]
    return people
