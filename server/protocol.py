"""The messages of a stream that are not events, and the server's limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..agent.settings import Settings
from ..models.errors import GironError, first_problem

DEFAULT_PORT = 8765
MAX_FRAME_BYTES = 16 * 2**20
MAX_BODY_BYTES = 2 * 2**20
MAX_UPLOAD_BYTES = 8_000_000_000
MOST_FILES = 16
MOST_MEETINGS = 500  # that one server has open
MOST_VIEWERS, MOST_OF_ONE = 2000, 200
# A stream may send this many messages, and so many more for each second of its audio and of its duration.
SPARE_MESSAGES, MESSAGES_PER_SECOND = 5000, 1000

MeetingId = Annotated[str, Field(pattern=r"^[0-9a-f]{16,32}$")]
SampleRate = Annotated[int, Field(ge=8_000, le=192_000)]
Seq = Annotated[int, Field(ge=0, lt=2**31)]


class NewMeeting(Settings):
    name: str = Field(default="", max_length=200, pattern=r"^[^\x00]*$")


class Start(NewMeeting):
    """A `meeting` that the client chose makes it safe to send this again."""

    type: Literal["start"] = "start"
    sample_rate: SampleRate
    meeting: MeetingId | None = None


class Resume(BaseModel):
    """Also begins the audio of a meeting that was made beforehand, which needs `sample_rate`."""

    type: Literal["resume"] = "resume"
    meeting: MeetingId
    after: Seq = 0
    sent: int | None = None  # samples. If the server has more, someone else has recorded since.
    sample_rate: SampleRate | None = None


class Signal(BaseModel):
    type: Literal["stop", "pause", "ping"]


class Ready(BaseModel):
    type: Literal["ready"] = "ready"
    meeting: str
    samples: int = 0  # that the server has. The client goes on from there.
    stopped: bool = False  # whether it takes no more


class Refusal(BaseModel):
    type: Literal["error"] = "error"
    message: str
    retry: bool = False


class Later(GironError):
    """A refusal that may not hold for long."""


Command = Start | Resume | Signal
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def parse_command(text: str) -> Command:
    try:
        return _COMMAND.validate_json(text)
    except ValidationError as error:
        raise GironError(f"A text message must be a command in JSON, such as start ({first_problem(error)}).") from None
