"""Runs the batched models as Ray Serve deployments, behind the interfaces that they have in process."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import Any
from unittest.mock import patch

import numpy as np
import ray
from ray import serve
from ray.exceptions import RayError, RayTaskError
from ray.serve.exceptions import RayServeException
from ray.serve.handle import DeploymentHandle
from threadpoolctl import threadpool_limits

from ..models.activity import ActivityDetector
from ..models.audio import Floats
from ..models.bundle import Choice, SpeechModels, TextModels
from ..models.devices import cores
from ..models.errors import GironError
from ..models.folder import SHIPPED, load_text_weights
from ..models.speaker_models import load_embedder, load_tracker
from ..models.text import TextEncoder
from ..models.whisper.loading import load_whisper
from ..models.words import Clip
from .metrics import BATCH, ERRORS

log = logging.getLogger(__name__)

JOINED = 8  # requests that a replica takes as one batch
OUTAGE = 600.0  # seconds for which a call is tried again, while replicas die and start
_PIECES = {
    "recognise": 16,
    "track": 32,
    "embed": 256,
    "encode": 256,
}  # items in a request, so that replicas share a call
_SMALL = 0.25  # of Whisper's share of a GPU, for each of the other two deployments


class Replica:
    """One deployment's models. Requests that arrive while it is busy, from any gateway, form its next batch."""

    def __init__(self, part: str, choice: Choice, encoder: str) -> None:
        threadpool_limits(1, "blas")  # as in process
        if ray.util.get_node_ip_address() == "127.0.0.1":  # Serve would open one port of a replica on every address.
            listen = lambda server, _: server.add_insecure_port("127.0.0.1:0")  # noqa: E731
            patch("ray.serve._private.replica.add_port_to_grpc_server", listen).start()
        self._models: dict[str, Any] = {}
        if part == "words":
            self._models = dict.fromkeys(("recognise", "japanese_odds"), load_whisper(choice.whisper, choice.engine))
        elif part == "speakers":
            self._models = {
                "embed": load_embedder(choice.embedding, choice.folder),
                "track": load_tracker(choice.segmentation),
            }
        else:
            self._models = {"encode": TextEncoder(encoder)}

    async def describe(self, method: str) -> tuple[str, str] | None:
        return (model := self._models[method]) and (model.name, getattr(model, "label", ""))

    async def call(self, method: str, items: Sequence[Any]) -> Any:  # noqa: ANN401
        if isinstance(result := await self._joined((method, items)), Exception):  # pyright: ignore[reportCallIssue, reportArgumentType, reportGeneralTypeIssues]
            raise result
        return result

    @serve.batch(max_batch_size=JOINED, batch_wait_timeout_s=0)
    async def _joined(self, requests: list[tuple[str, Sequence[Any]]]) -> list[Any]:
        runs = [(method, [items for _, items in run]) for method, run in groupby(requests, key=lambda one: one[0])]
        return [result for run in runs for result in await asyncio.to_thread(self._answer, *run)]

    def _answer(self, method: str, requests: list[Sequence[Any]]) -> list[Any]:
        model, items = getattr(self._models[method], method), [item for own in requests for item in own]
        try:
            results = model(items) if method in _PIECES else list(map(model, items))
        except Exception as error:  # Only the request at fault is to fail.
            return [error] if len(requests) == 1 else [self._answer(method, [one])[0] for one in requests]
        return [results[first:after] for first, after in pairwise(accumulate(map(len, requests), initial=0))]


class Calls:
    """Those that are under way. They give up before Ray is left, or their threads would keep the process alive."""

    def __init__(self) -> None:
        self._changed, self._count, self._closed = threading.Condition(), 0, False

    @contextmanager
    def one(self) -> Iterator[None]:
        with self._changed:
            if self._closed:
                raise GironError("The connection to the cluster is closed.")
            self._count += 1
        try:
            yield
        finally:
            with self._changed:
                self._count -= 1
                self._changed.notify()

    def result(self, response: Any, deadline: float) -> list[Any]:  # noqa: ANN401
        while True:
            try:
                with self.one():
                    return response.result(timeout_s=1)
            except TimeoutError as error:
                if isinstance(error, RayTaskError) or time.monotonic() > deadline:
                    raise

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._count, 10)


class Remote(TextEncoder):
    """Stands in for any of the models. They are stateless, so a call whose replica died is simply made again."""

    def __init__(self, handle: DeploymentHandle, calls: Calls, name: str, label: str) -> None:
        self.name, self.label, self._handle, self._calls = name, label, handle, calls

    def recognise(self, clips: Sequence[Clip]) -> Any:  # noqa: ANN401
        return self._call("recognise", clips)

    def japanese_odds(self, samples: Floats) -> float:
        return self._call("japanese_odds", [samples])[0]

    def embed(self, windows: Sequence[Floats]) -> Any:  # noqa: ANN401
        return np.array(self._call("embed", windows))

    def track(self, chunks: Sequence[Floats]) -> Any:  # noqa: ANN401
        return self._call("track", chunks)

    def encode(self, texts: Sequence[str]) -> list[Floats]:
        return self._call("encode", texts)

    def _call(self, method: str, items: Sequence[Any]) -> list[Any]:
        size, deadline = _PIECES.get(method, 1), time.monotonic() + OUTAGE
        BATCH.labels(method).observe(len(items))
        while True:
            try:
                with self._calls.one():
                    sent = [
                        self._handle.call.remote(method, list(items[n : n + size])) for n in range(0, len(items), size)
                    ]
                return [result for one in sent for result in self._calls.result(one, deadline)]
            except (RayError, RayServeException, TimeoutError) as error:
                if isinstance(error, RayTaskError) and not isinstance(error.cause, RayError | RayServeException):
                    raise error.cause from None
                if time.monotonic() > deadline:
                    raise GironError(f"The cluster has not answered for {OUTAGE / 60:.0f} minutes.") from None
                ERRORS.labels("replica").inc()
                log.warning("A replica is gone (%s); the call is made again", type(error).__name__)
                time.sleep(0.5)


@dataclass(frozen=True)
class ClusterModels:
    speech: SpeechModels
    text: TextModels
    address: str


@contextmanager
def on_cluster(address: str, choice: Choice, replicas: str | None, gpu_share: float | None) -> Iterator[ClusterModels]:
    """Deploys the models, unless the cluster has them. They stay there for other gateways, except with `local`."""
    if not (counts := re.fullmatch(r"([1-9]\d*)(?:-([1-9]\d*))?", replicas or "1")) or int(counts[1]) > int(
        counts[2] or counts[1]
    ):
        raise GironError("--replicas takes a number, or a range such as 1-8.")
    choice = replace(choice, folder=choice.folder and choice.folder.resolve())
    parts = load_text_weights(choice.folder or SHIPPED)
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == "local":
            # That process asks the clouds' metadata services where it runs, even with usage reporting off.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(address, **quiet, include_dashboard=False, object_store_memory=2**28)
        else:
            ray.init(address, **quiet)
        logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.WARNING)
    except (ConnectionError, ValueError, RayError) as error:
        raise GironError(f"No Ray cluster answers at {address} ({str(error).splitlines()[0]}).") from None
    calls, handles = Calls(), {}
    try:
        handles = _deployed(choice, parts["roles"].settings["encoder"], counts if replicas else None, gpu_share)

        def remote(part: str, method: str) -> Any:  # noqa: ANN401
            about = handles[part].describe.remote(method).result()  # pyright: ignore[reportAttributeAccessIssue]
            return about and Remote(handles[part], calls, *about)

        models = remote("words", "recognise"), remote("speakers", "embed"), remote("speakers", "track")
        threadpool_limits(1, "blas")
        yield ClusterModels(
            SpeechModels(ActivityDetector(), *models),
            TextModels.of(parts, remote("text", "encode")),
            ray.get_runtime_context().gcs_address,
        )
    finally:
        calls.close()
        for handle in handles.values():  # Else they go on reporting their load to a Ray that is gone.
            handle.shutdown()
        ray.shutdown()


def _deployed(
    choice: Choice, encoder: str, counts: re.Match[str] | None, gpu_share: float | None
) -> dict[str, DeploymentHandle]:
    """Each choice of models is an application of its own, so one gateway never changes another's."""
    resources, name = ray.cluster_resources(), f"giron-{choice.fingerprint()}"
    share = (0.5 if resources.get("GPU") else 0) if gpu_share is None else gpu_share
    if share and not resources.get("GPU"):
        raise GironError("The cluster has no GPU for --gpu-share.")
    places = int(resources["GPU"] / share / (1 + 2 * _SMALL)) if share else len(ray.nodes())
    fewest, most = (int(counts[1]), int(counts[2] or counts[1])) if counts else (1, max(1, places))
    serve.start(proxy_location="Disabled", logging_config={"log_level": "WARNING", "enable_access_log": False})
    running, wanted = serve.status().applications, []
    for part in ("words", "speakers", "text"):
        state = running.get(f"{name}-{part}")
        if not state or state.status == "DEPLOY_FAILED" or counts or gpu_share is not None:
            deployment = serve.deployment(Replica).options(  # pyright: ignore[reportFunctionMemberAccess]
                name=part,
                max_ongoing_requests=2 * JOINED,  # Serve's five would never fill a batch.
                autoscaling_config={"min_replicas": fewest, "max_replicas": most, "target_ongoing_requests": 1},
                health_check_period_s=2,
                logging_config={"log_level": "WARNING", "enable_access_log": False},
                ray_actor_options={
                    "num_cpus": 0,  # On a CPU a model uses all its machine's cores, so replicas are spread instead.
                    "num_gpus": share * (1 if part == "words" else _SMALL),
                    "runtime_env": {"env_vars": {"OMP_NUM_THREADS": str(cores())}},
                },
            )
            wanted.append(serve.RunTarget(deployment.bind(part, choice, encoder), f"{name}-{part}", route_prefix=None))
    try:
        if wanted:
            serve.run_many(wanted)
    except RuntimeError as error:
        raise GironError(f"The models could not be deployed ({str(error).strip().splitlines()[-1][:200]}).") from None
    return {part: serve.get_app_handle(f"{name}-{part}") for part in ("words", "speakers", "text")}
