"""The routes that belong to no meeting."""

from typing import Annotated

import segno
from fastapi import APIRouter, Body, HTTPException, Request, Response

from ...agent.wording import WORDING
from ...models.records import Language
from ..metrics import exposition
from ..store import FAULTS
from .meetings import Notice
from .needs import OWNER, Gateway

router = APIRouter()


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
def readiness(gateway: Gateway) -> dict[str, str]:
    """Whether a new meeting would be taken."""
    gateway.require_room()
    try:
        gateway.store.positions([""])
    except FAULTS:
        raise HTTPException(503, "The database does not answer.") from None
    return {"status": "ready"}


@router.get("/metrics", dependencies=[OWNER])
async def metrics(gateway: Gateway) -> Response:
    return Response(exposition(gateway), media_type="text/plain; version=0.0.4")


@router.get("/wording/{language}")
async def wording(language: Language) -> dict[str, str]:
    return WORDING[language]


@router.get("/trust")
async def trust(request: Request) -> dict[str, object]:
    """For the page that helps a device to trust the certificate."""
    return {"port": request.app.state.network.secure_port, "fingerprint": request.app.state.network.fingerprint}


@router.get("/giron.crt")
def certificate(request: Request) -> Response:
    if not (path := request.app.state.network.authority):
        raise HTTPException(404, "This server has no certificate of its own.")
    return Response(path.read_bytes(), media_type="application/x-x509-ca-cert")


@router.get("/v1/network", dependencies=[OWNER])
async def network(request: Request) -> dict[str, object]:
    return request.app.state.network.report()


@router.get("/v1/notice")
def get_notice(gateway: Gateway, language: Language = "en") -> Notice:
    for text in gateway.store.documents("notice", "all"):
        return Notice.model_validate_json(text)
    return Notice(notice=WORDING[language]["notice"])


@router.put("/v1/notice", dependencies=[OWNER], status_code=204)
def set_notice(given: Notice, gateway: Gateway) -> None:
    """An empty one brings Giron's own back."""
    with gateway.store.editing("notice", "all") as (_, save):
        save(given.model_dump_json() if given.notice.strip() else None)


@router.post("/v1/qr", dependencies=[OWNER])
def qr_code(text: Annotated[str, Body(embed=True, max_length=500)]) -> dict[str, str]:
    """The text is posted, since it may hold a token."""
    return {"image": segno.make_qr(text).svg_data_uri(scale=6, light="white")}
