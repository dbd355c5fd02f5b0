"""Reads a roster, as a spreadsheet saves it or as it is pasted."""

import re
from itertools import dropwhile, pairwise
from pathlib import Path

from ...models.errors import GironError
from ...models.language import has_words, is_japanese, normalise
from ...models.reading.columns import Columns, Fields
from ...models.reading.numbers import whole
from ...models.reading.rows import find_heading, table_rows

_COLUMNS = {
    "name": "names full_name student_name 氏名 名前 生徒名 学生名 生徒氏名 学生氏名 姓名 なまえ "
    "student students pupil member members participant participants 生徒 学生 メンバー 参加者",
    "family": "last_name family_name surname 姓 名字 苗字",
    "given": "first_name given_name forename 名",
    "number": "id id_number no # student_id student_number student_no 学籍番号 学生番号 出席番号 受験番号 番号",
    "group": "groups team table group_name group_no group_number group_# team_name team_no team_number breakout_room "
    "班 班名 班番号 班no グループ グループ名 グループ番号 グループno チーム チーム名",
}
_NAMING = (("family", "given"), ("name",), ("given",), ("family",))
_CELL = re.compile(r'(?:^|[\t,;，]) *+("[^"]*"|[^\t,;，]*)')
_NUMBER = re.compile(r"[A-Za-z]{0,3}-?\d[\dA-Za-z-]*[.)]?")
_GROUP = re.compile(
    r"(?:group|team|table)(?: \w+|\d+)|(?:グループ|チーム) ?\w{1,2}|\w{1,3} ?(?:班|グループ|チーム)", re.I
)
_BESIDE = re.compile(  # `1班`, `01`, `S2301`, `1.` or `①`
    r"((?<!\S)(?:\w{1,3}班|(?i:group|team) \w)(?!\S)|^[A-Za-z]{0,3}-?\d[\dA-Za-z-]*+(?:[.．)）]|(?= ))|^[①-⑳])"
)
_TITLE = re.compile(
    r"名簿|一覧|班分け|グループ分け|\d年 ?\w組$|^(?:担任|担当|teacher|class|date)\b"
    r"|\b(?:roster|class list|student list)\b",
    re.I,
)
_NOBODY = re.compile(r"(?:合計|計|total)?:? ?\d*+ ?(?:(?<=\d)[名人]|students)?|points possible", re.I)  # as in Canvas
_SEVERAL = re.compile(r"、|,[^,]+,(?! ?(?:Jr|Sr|II))|(?:(?<!\S)[一-鿿]\S*+ ){2}[一-鿿]\S")


def people_in(text: str) -> list[Fields]:
    columns = Columns((), _COLUMNS)
    headed = next((needed for needed in _NAMING if find_heading(text, columns, needed)), None)
    top = text.lstrip()[:200].partition("\n")[0].split()
    if not headed and "name" in (spaced := columns.places(top)) and 1 < len(spaced) == len(top):
        raise GironError("The roster has only spaces between its columns; put commas or tabs there.")
    rows = [row for _, row in table_rows(text, Path("The roster"), columns, headed)] if headed else _listed(text)
    people, group = [], {}
    for row in rows:
        name = _name(row)
        if _GROUP.fullmatch(normalise(name)) or (not name and row.keys() == {"group"}):
            group = {"group": name or row["group"]}  # for all the rows under it
        elif _SEVERAL.search(name):
            raise GironError(f"The roster seems to have several names in one place ({name[:80]}); give each a row.")
        elif name and not _NOBODY.fullmatch(normalise(name)):
            people.append(group | row | {"name": name, "number": whole(normalise(row.get("number", "")))})
    return _filled(people) if headed and not group else people


def _filled(people: list[Fields]) -> list[Fields]:
    """An empty group lies under a merged cell, unless the others have theirs on every row."""
    groups = [person["group"] for person in people if "group" in person]
    if len(set(groups)) == len(groups):
        for above, person in pairwise(people):
            person |= {"group": above["group"]} if "group" in above and "group" not in person else {}
    return people


def _name(row: Fields) -> str:
    """Beside a family name alone, `name` is the given one, unless it holds both."""
    name, family = row.get("name", ""), row.get("family", "")
    if not name or ("given" not in row and family not in name):
        parts = [family, row.get("given", name)]
        name = " ".join(parts if is_japanese("".join(parts)) else parts[::-1])
    return " ".join(name.split())


def _listed(text: str) -> list[Fields]:
    """Without headings: a name on each line, perhaps with a number or a group; a list of names; or groups' columns."""
    lines = list(dropwhile(lambda line: _TITLE.search(normalise(line)), filter(has_words, text.splitlines())))
    table = [[cell.strip('" 　') for cell in _CELL.findall(line)] for line in lines]
    top = [cell for cell in table[0] if cell] if table else []
    if len(top) > 1 and all(map(_group_in, top)):
        placed = sorted((place, line, cell) for line, row in enumerate(table) for place, cell in enumerate(row))
        table = [[cell] for *_, cell in placed]
    people, group = [], {}
    for row in table:
        label, _, first = row[0].replace("：", ":").rpartition(":")  # `Red:`, or `Group 1: Ann, Bo`
        label, first = ("", f"{label} {first}") if label.strip().isdecimal() else (label, first)
        cells = [part for cell in (first, *row[1:]) for part in _parts(cell)]
        if named := [label.strip()] if label else list(filter(None, map(_group_in, cells))):
            group = {"group": named[0]}
        numbers = [cell for cell in cells if _NUMBER.fullmatch(normalise(cell))]
        names = [cell for cell in cells if not _NUMBER.fullmatch(normalise(cell)) and not _group_in(cell)]
        a_list = not numbers and (label or len(table) == 1)
        if (len(names) > 1 and not a_list) or len(numbers) > 1 or (numbers and cells[0] != numbers[0]):
            raise GironError(
                f"The roster has several columns ({' | '.join(cells)[:80]}). Add a first row that names them, such "
                "as number, name, group (番号, 氏名, 班)."
            )
        number = normalise("".join(numbers)).rstrip(".)")
        people += [{"name": n, "number": number, **group} for cell in names for n in cell.split("、")]
    return people


def _parts(cell: str) -> list[str]:
    """A number or a group that is typed beside a name is a cell of its own."""
    cell = " ".join(cell.lstrip("-*・•●○ 　").split())
    if _group_in(cell) or _NUMBER.fullmatch(normalise(cell)):
        return [cell]
    return [part for part in map(str.strip, _BESIDE.split(cell)) if part]


def _group_in(cell: str) -> str | None:
    name = cell.strip("【】[]<>＜＞■ ")
    return name if _GROUP.fullmatch(normalise(name)) else None
