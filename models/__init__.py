"""The learned parts. Each is shared between meetings and keeps no state of its own."""

import os

# ONNX Runtime, pyannote.audio and the hub client report usage unless these are set before their first import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("PYANNOTE_METRICS_ENABLED", "0")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# For a model on a GPU, Transformers would fetch compiled code from the hub and run it.
os.environ.setdefault("USE_HUB_KERNELS", "NO")

# Users of a hub's mirror often set these to years, but the hub's HTTP library overflows above 24 days.
for _name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
    if _seconds := os.environ.get(_name):
        os.environ[_name] = str(min(int(_seconds), 86400))

# Without this, CTranslate2's idle threads spin.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
