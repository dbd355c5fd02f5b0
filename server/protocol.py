"""The messages of a stream that are not events."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..agent.settings import Settings
from ..models.errors import GironError, first_problem

DEFAULT_PORT = 8765
MAX_FRAME_BYTES = 16 * 2**20


class Start(Settings):
    type: Literal["start"] = "start"
    sample_rate: int = Field(ge=8_000, le=192_000)
    name: str = Field(default="", max_length=200)


class Stop(BaseModel):
    type: Literal["stop"] = "stop"


class Ready(BaseModel):
    type: Literal["ready"] = "ready"
    meeting: str


_COMMAND: TypeAdapter[Start | Stop] = TypeAdapter(Annotated[Start | Stop, Field(discriminator="type")])


def parse_command(text: str) -> Start | Stop:
    try:
        return _COMMAND.validate_json(text)
    except ValidationError as error:
        raise GironError(f"A text message must be a start or a stop in JSON ({first_problem(error)}).") from None
