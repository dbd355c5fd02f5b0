"""A chat endpoint on loopback that does what a test's script says."""

import json
import random
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

WORDS = "cost time rules parents teachers safety money freedom health evidence games lunch travel choice trust".split()  # noqa: SIM905


def sentence(rng):
    return f"I think the {' and '.join(rng.sample(WORDS, 4))} is it."


def willing(prompt, number):
    """A usable reply to any English prompt."""
    rng = random.Random(f"{prompt}{number}")
    if "numbered list" in prompt:
        return "\n".join(f"{n}. the {word} of it" for n, word in enumerate(WORDS, 1))
    if "four people" in prompt or "Rewrite this discussion" in prompt:
        return "\n".join(f"{'ABCD'[n % 4]}: {sentence(rng)}" for n in range(10))
    return sentence(rng)


@contextmanager
def scripted(script=willing):
    """The script gets the prompt and the request's number. It gives a text, a status, or a text and why it ends.

    An error's message repeats the key, as some servers' do.
    """
    state, lock = SimpleNamespace(prompts=[], headers=[]), threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            with lock:
                state.prompts.append(prompt)
                state.headers.append(self.headers)
                number = len(state.prompts)
            answer = script(prompt, number)
            text, reason = answer if isinstance(answer, tuple) else (answer, "stop")
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": reason}
            body = json.dumps({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5}}).encode()
            if isinstance(answer, int):
                body = json.dumps({"error": {"message": f"Not with {self.headers['Authorization']}"}}).encode()
            with suppress(OSError):
                self.send_response(answer if isinstance(answer, int) else 200)
                for name, value in [("Content-Type", "application/json"), ("Retry-After-Ms", "10")]:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        state.environment = {"GIRON_LLM_URL": f"http://127.0.0.1:{server.server_port}/v1", "GIRON_LLM_MODEL": "script"}
        try:
            yield state
        finally:
            server.shutdown()
