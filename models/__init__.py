"""The learned parts. Each is shared between meetings and keeps no state of its own."""

import os

# ONNX Runtime and the hub client report usage by default, and read these only when they are first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Without these, CTranslate2's idle threads spin, and the system maps its large buffers afresh for every decode.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "384")
