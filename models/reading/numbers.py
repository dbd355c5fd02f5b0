"""Numbers and times as people and spreadsheets spell them."""

import re

from ..language import normalise

_UNITS = re.compile(r"(?:(\d+)(?:時間|h) ?)?(?:(\d+)(?:分|m) ?)?(?:([\d.]+)(?:秒|s))?")
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")


def number(cell: str) -> float:
    """Of a point and a comma, the later one marks the decimals."""
    text = normalise(cell).lower()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the comma in {cell} may mark thousands or decimals; write it with a point or without")
    if grouped := re.fullmatch(r"(\d{1,3}(?:([ ,.])\d{3})+)(?!\2)([.,]\d+)", text):
        text = grouped[1].replace(grouped[2], "") + grouped[3]
    if not re.fullmatch(r"(?:\d*[.,])?\d+(e[-+]?\d+)?", text):
        raise ValueError(f"{cell} is not a number")
    return float(text.replace(",", "."))


def whole(cell: str) -> str:
    """An id without the `.0` that pandas adds in a column with gaps."""
    return re.sub(r"\A(\d+)\.0+\Z", r"\1", cell)


def seconds(cell: str) -> float:
    """From seconds, `m:ss`, `h:mm:ss` or `1分5秒`."""
    text = normalise(cell)
    if found := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text):
        hours, minutes, rest = (number(part.replace(",", ".")) for part in found.groups("0"))
        return round(3600 * hours + 60 * minutes + rest, 6)
    if re.search(r"[^\d ,.eEs+-]", text):
        raise ValueError(f"{cell} is not a time in seconds, m:ss or h:mm:ss")
    return round(number(text.removesuffix("s")), 6)
