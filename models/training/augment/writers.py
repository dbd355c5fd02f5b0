"""What answers the prompts: an OpenAI-compatible endpoint, a model in this process, or a file of replies."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from pydantic import BaseModel, HttpUrl, ValidationError

from ...errors import GironError, first_problem
from ...hub import TRANSFORMERS_FILES, located
from ...reading.files import read_source

LOCAL_MODEL = "sbintuitions/sarashina2.2-1b-instruct-v0.1"
TEMPERATURE = 0.9
RETRIES = 5  # of a request that meets a rate limit, a time-out or a server's error
MOST_FAILURES = 20  # in a row, after which the endpoint counts as down
_BATCH = 8
_REJECTED = ("error 400", "error 413", "error 422")  # for what the request holds. A resumed run meets those first.


class Request(NamedTuple):
    id: str
    prompt: str
    tokens: int  # of the reply, at most


class Reply(BaseModel):
    id: str
    reply: str = ""
    model: str = ""
    fault: str | None = None  # `refused` or `cut off`; or, where no reply came, what happened instead
    came: bool = True
    tokens: tuple[int, int] = (0, 0)  # in and out


class Writer(Protocol):
    model: str

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """One for each request, as they finish."""
        ...


def from_environment(concurrency: int, timeout: float) -> Writer:
    """Only Giron's own variables count, so that no text goes to a service that was set up for another program."""
    url, model, key = (os.environ.get(f"GIRON_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY"))
    if not url:
        return Local(model or LOCAL_MODEL)
    if not model:
        raise GironError("GIRON_LLM_URL is set, so name the endpoint's model in GIRON_LLM_MODEL.")
    try:
        HttpUrl(url)
        sound = urlsplit(url).hostname and url.isprintable()
    except ValueError:
        sound = False
    if not sound:
        raise GironError("GIRON_LLM_URL must be an http:// or https:// address, and usually ends in /v1.")
    if not (key.isascii() and key.isprintable()):
        raise GironError("GIRON_LLM_KEY holds a line break or a character outside ASCII.")
    return Endpoint(url, model, key, concurrency, timeout)


class Endpoint:
    def __init__(self, url: str, model: str, key: str, concurrency: int, timeout: float) -> None:
        import openai

        self.model, self._concurrency, self._host = model, concurrency, urlsplit(url).hostname
        proxied = self._host not in ("localhost", "127.0.0.1", "::1")
        self._key = key
        foreign = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
        try:  # The client would send the headers and account names that those hold, keys among them.
            self._client = openai.OpenAI(
                base_url=url,
                api_key=key or "none",
                timeout=timeout,
                max_retries=RETRIES,  # It backs off, and follows Retry-After.
                http_client=openai.DefaultHttpxClient(trust_env=proxied, follow_redirects=False),
            )
        finally:
            os.environ.update(foreign)
        # OpenAI's newer models refuse the older name, which is the only one that many other servers know.
        self._limit = "max_completion_tokens" if self._host == "api.openai.com" else "max_tokens"

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """After Ctrl-C or a fatal error nothing more is asked, but the replies on their way are still handed over."""
        waiting, failures, running = iter(requests), 0, set()
        stop: BaseException | None = None
        with ThreadPoolExecutor(self._concurrency) as pool:
            while running := running | {
                pool.submit(self._ask, r) for r in islice(waiting, 0 if stop else self._concurrency - len(running))
            }:
                try:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                except KeyboardInterrupt as interrupt:
                    stop, done = interrupt, set()
                for future in done:
                    if error := future.exception():
                        stop = stop or error
                        continue
                    yield (reply := future.result())
                    answers = reply.came or (reply.fault or "").startswith(_REJECTED)
                    if (failures := 0 if answers else failures + 1) >= MOST_FAILURES:
                        stop = stop or GironError(f"{self._host} keeps failing ({reply.fault}); run this again later.")
        if stop:
            raise stop

    def _ask(self, request: Request) -> Reply:
        import openai

        options: dict[str, Any] = {self._limit: request.tokens}
        try:
            done = self._client.chat.completions.create(
                model=self.model, messages=[{"role": "user", "content": request.prompt}], **options, **self._sampling
            )
            choice, usage = done.choices[0], done.usage
            fault = {"length": "cut off", "content_filter": "refused"}.get(choice.finish_reason)
            return Reply(
                id=request.id,
                reply=choice.message.content or "",
                model=self.model,
                fault="refused" if choice.message.refusal else fault,
                tokens=(usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0),
            )
        except openai.APITimeoutError:
            fault = "timed out"
        except openai.APIConnectionError:
            fault = "no connection"
        except openai.APIStatusError as error:
            advice = {401: "GIRON_LLM_KEY", 403: "GIRON_LLM_KEY", 404: "GIRON_LLM_URL and GIRON_LLM_MODEL"}
            if error.status_code in advice:
                raise GironError(
                    f"{self._host} answers {error.status_code}; check {advice[error.status_code]}."
                ) from None
            said = error.body.get("message") if isinstance(error.body, dict) and error.status_code < 500 else None
            said = str(said).replace(self._key, "[key]") if said and self._key else said
            fault = (
                "rate limit" if error.status_code == 429 else f"error {error.status_code} {said or ''}"[:160].strip()
            )
        except AttributeError, IndexError, TypeError, ValueError:  # The client does not check what it is sent.
            fault = "not a chat completion"
        return Reply(id=request.id, fault=fault, came=False)

    @property
    def _sampling(self) -> dict[str, Any]:
        """Local servers may decode greedily unless told, and OpenAI's newer models take no temperature."""
        return {} if self._host == "api.openai.com" else {"temperature": TEMPERATURE}


class Local:
    def __init__(self, model: str) -> None:
        self.model = model
        self._loaded: tuple[Any, Any] | None = None

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        for first in range(0, len(requests), _BATCH):
            yield from self._batch(requests[first : first + _BATCH])

    def _batch(self, requests: Sequence[Request]) -> Iterator[Reply]:
        tokenizer, model = self._loaded = self._loaded or self._load()
        chats = [[{"role": "user", "content": request.prompt}] for request in requests]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
        ).to(model.device)
        sampling = {
            "do_sample": True,
            "temperature": TEMPERATURE,
            "top_p": 0.95,
            "pad_token_id": tokenizer.pad_token_id,
        }
        rows = model.generate(**inputs, max_new_tokens=max(request.tokens for request in requests), **sampling)
        ends = model.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        for request, mask, row in zip(requests, inputs["attention_mask"], rows.tolist(), strict=True):
            new = row[len(mask) :]
            end = next((place for place, token in enumerate(new) if token in ends), None)
            yield Reply(
                id=request.id,
                reply=tokenizer.decode(new[:end], skip_special_tokens=True),
                model=self.model,
                fault="cut off" if end is None else None,
                tokens=(int(mask.sum()), len(new[:end])),
            )

    def _load(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer
        from transformers.utils.logging import disable_progress_bar

        from ...devices import torch_device

        disable_progress_bar()
        folder, device = located(self.model, (*TRANSFORMERS_FILES, "*.jinja")), torch_device()
        try:
            tokenizer: Any = AutoTokenizer.from_pretrained(folder, padding_side="left")
            model: Any = AutoModelForCausalLM.from_pretrained(
                folder, dtype=torch.float32 if device == "cpu" else "auto"
            )
        except (OSError, ValueError) as error:
            raise GironError(f"{self.model} can't be loaded as a chat model ({str(error).splitlines()[0]}).") from None
        if not tokenizer.chat_template:
            raise GironError(f"{self.model} is no chat model: it has no chat template.")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer, model.to(device)


class Prepared:
    """Replies that were made elsewhere to the prompts of a dry run."""

    model = "prepared replies"

    def __init__(self, files: Iterable[Path]) -> None:
        self._replies = {reply.id: reply for file in files for reply in read_replies(file)}

    def answer(self, requests: Sequence[Request]) -> Iterator[Reply]:
        for request in requests:
            yield self._replies.get(request.id) or Reply(id=request.id, fault="not among the replies", came=False)


def read_replies(file: Path) -> Iterator[Reply]:
    for number, line in enumerate(read_source(file).splitlines(), 1):
        try:
            reply = Reply.model_validate(json.loads(line)) if line.strip() else None
        except (ValueError, RecursionError) as error:
            problem = first_problem(error) if isinstance(error, ValidationError) else "it is not JSON in UTF-8"
            raise GironError(f"{file}, line {number}, is no reply: {problem}.") from None
        if reply and not reply.model:
            raise GironError(f"{file}, line {number}, does not name the `model` that wrote it.")
        if reply:
            yield reply
