"""Finds a table's headings and separator in a text, and reads its rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import GironError
from .columns import Columns, Fields, key

Rows = list[tuple[int, Fields]]  # with their lines' numbers

SAID = ("speaker", "text")
_GUARD = re.compile(r"\A'(?=\s*[-=+@＝＋－＠])")  # what keeps a spreadsheet from taking text for a formula
_SPOILT = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!)|\d\.\d{1,5}E\+1\d")  # the last is a long number, cut short
_RULE = re.compile(r"[\s:]*+---[-\s:]*")  # under a Markdown table's headings
_MOST_TITLE_ROWS = 20


class MissingColumn(GironError):
    pass


class Heading(NamedTuple):
    line: int
    separator: str
    cells: list[str]


def find_heading(text: str, columns: Columns, fields: Sequence[str] = SAID) -> Heading | None:
    """Of the top rows that name those fields, the first that names the most."""
    fitting = [row for row in _top_rows(text) if {*fields, *columns.given} <= columns.places(row.cells).keys()]
    return min(fitting, key=lambda row: (-len(columns.places(row.cells)), row.line), default=None)


def table_rows(text: str, path: Path, columns: Columns, fields: Sequence[str] = SAID) -> Rows:
    if not (heading := find_heading(text, columns, fields)):
        raise _lack(text, path, columns, fields)
    places, keys = columns.places(heading.cells), list(map(key, heading.cells))
    if twice := [heading.cells[place] for place in places.values() if keys.count(keys[place]) > 1]:
        raise GironError(f"{path} has two columns headed {twice[0]}: keep one, or put one list under the other.")
    lines = islice(io.StringIO(text, newline=""), heading.line, None)
    reader = csv.reader(lines, delimiter=heading.separator, skipinitialspace=True, strict=True)
    rows, line, needed = [], heading.line + 1, max(places[field] for field in fields)
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(keys) :])):
                raise ValueError("it has more cells than there are headings, so its text may need quotes")
            if len(cells) <= needed and any(map(str.strip, cells)):
                raise ValueError("it has fewer cells than there are headings, so a line break may need quotes")
            found = columns.fields(heading.cells, [_GUARD.sub("", cell).replace("\r\n", "\n") for cell in cells])
            if spoilt := next(filter(_SPOILT.fullmatch, found.values()), None):
                raise ValueError(f"a spreadsheet turned a cell into {spoilt}; format it as text and type it again")
            repeated = all(key(found.get(field, "")[:100]) == keys[places[field]] for field in fields)
            if not repeated and not all(_RULE.fullmatch(found.get(field, "")) for field in fields):
                rows.append((line, found))
            line = heading.line + reader.line_num + 1
    except ValueError as error:
        raise GironError(f"{path}, line {line}, can't be read: {error}.") from None
    except csv.Error as error:
        raise GironError(
            f"{path}, line {line}, can't be read: a cell is too long, or starts with a quotation mark and doesn't end "
            f"with one ({' '.join(str(error).split())})."
        ) from None
    return rows


def _top_rows(text: str) -> Iterator[Heading]:
    """As each of the usual separators has them."""
    for separator in "\t,;|":
        reader = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in islice((cells for cells in reader if any(cells)), _MOST_TITLE_ROWS):
                yield Heading(reader.line_num, separator, cells)


def _lack(text: str, path: Path, columns: Columns, fields: Sequence[str]) -> MissingColumn:
    lacking = ({*fields, *columns.given} - columns.places(row.cells).keys() for row in _top_rows(text))
    if (field := min(min(lacking, key=len, default=fields))) in columns.given:
        return MissingColumn(f"{path} has no column {columns.given[field]}, which --column names for {field}.")
    return MissingColumn(
        f"{path} has no column for {field}: head it `{field}`, or name it with --column {field}=HEADING."
    )
