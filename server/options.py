"""How a server is run."""

from dataclasses import dataclass

from ..models.devices import cores, has_cuda

ON_CLUSTER = 40  # meetings that a gateway analyses at a time


@dataclass(frozen=True)
class Options:
    keep_audio: bool = True
    keep_days: float | None = None
    patience: float = 600  # seconds that a meeting waits for its client
    live: int | None = None  # meetings that are analysed at a time
    hosts: tuple[str, ...] = ()  # names under which it may be reached, beside this machine's own
    database: str | None = None
    on_cluster: bool = False

    @property
    def places(self) -> int:
        """Four meetings were measured to stay live on two cores."""
        return self.live or (ON_CLUSTER if self.on_cluster else 32 if has_cuda() else max(2, 2 * cores()))

    @property
    def stride(self) -> int:
        """A CPU takes most of a second for so many seconds of a backlog, and gains little from larger batches."""
        return 20 if has_cuda() else 5
