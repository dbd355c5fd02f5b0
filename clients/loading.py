"""Gets the models from this process, or from a Ray cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ..models.bundle import Choice, LocalModels, Models
from ..models.errors import GironError


@contextmanager
def models_for(
    choice: Choice, ray: str | None = None, replicas: str | None = None, gpu_share: float | None = None
) -> Iterator[Models]:
    if not ray:
        if replicas or gpu_share is not None:
            raise GironError("--replicas and --gpu-share are for --ray.")
        yield LocalModels(choice)
    elif not find_spec("ray"):
        raise GironError("--ray needs Giron's cluster extra: pip install '.[cluster]'.")
    else:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"  # Ray reads these when it is imported.
        os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # Else a call after the shutdown starts a Ray with its defaults.
        if ray == "local" or ray.startswith("127."):
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On any system, this keeps it on loopback.
        from ..server.cluster import on_cluster

        with on_cluster(ray, choice, replicas, gpu_share) as models:
            yield models
