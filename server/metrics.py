"""A gateway's figures in Prometheus's format."""

from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

if TYPE_CHECKING:
    from .meetings import Meetings

_REGISTRY = CollectorRegistry()
DELAY = Histogram(
    "giron_word_delay_seconds",
    "Audio received after a word's end, until its text was final",
    buckets=(0.5, 1, 1.5, 2, 3, 4, 6, 10, 30, 120),
    registry=_REGISTRY,
)
BATCH = Histogram(
    "giron_batch_size",
    "Items in a call of a model",
    ["model"],
    buckets=(1, 2, 4, 8, 16, 32, 64, 128),
    registry=_REGISTRY,
)
ERRORS = Counter(
    "giron_errors", "Faults of the analysis or the store, and refused connections", ["kind"], registry=_REGISTRY
)
_MEETINGS = Gauge("giron_meetings", "Meetings that this gateway owns", ["state"], registry=_REGISTRY)
_QUEUE = Gauge("giron_queue_seconds", "Streamed audio that is not yet analysed", registry=_REGISTRY)
_READERS = Gauge("giron_connections", "Sockets that are sent events", registry=_REGISTRY)


def exposition(gateway: Meetings) -> bytes:
    work = list(gateway.work.values())
    _MEETINGS.labels("deferred").set(deferred := sum(one.deferred for one in work))
    _MEETINGS.labels("running").set(len(work) - deferred)
    _QUEUE.set(sum(getattr(one, "lag", 0) for one in work))
    _READERS.set(gateway.feeds.readers)
    return generate_latest(_REGISTRY)
