"""The learned parts. Each is shared between meetings and keeps no state of its own."""

import os

# ONNX Runtime, pyannote.audio and the hub client report usage unless these are set before their first import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("PYANNOTE_METRICS_ENABLED", "0")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# For a model on a GPU, Transformers would fetch compiled code from the hub and run it.
os.environ.setdefault("USE_HUB_KERNELS", "NO")

# Without this, CTranslate2's idle threads spin.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
