"""Synthetic traces in the layout of the PyTorch profiler."""

import gzip
import json
from pathlib import Path


def kernel(name, microseconds, grid=64, block=128, device=0, registers=32, old=False):
    arguments = {
        "device": device,
        "stream": 7,
        "registers per thread": registers,
        "shared memory": 1024,
        "grid": [grid, 1, 1],
        "block": [block, 1, 1],
    }
    category = "Kernel" if old else "kernel"
    return {"ph": "X", "cat": category, "name": name, "dur": microseconds, "args": arguments}


def copy(microseconds, size=4096, old=False):
    return {
        "ph": "X",
        "cat": "Memcpy" if old else "gpu_memcpy",
        "name": "Memcpy DtoD (Device -> Device)",
        "dur": microseconds,
        "args": {"device": 0, "bytes": size},
    }


def memset(microseconds, old=False):
    category = "Memset" if old else "gpu_memset"
    return {**copy(microseconds), "cat": category, "name": "Memset (Device)"}


def launches(name, microseconds, count=20, **options):
    """Their durations vary by 1% around that mean."""
    shares = [1 + 0.01 * (i % 5 - 2) / 2 if count % 5 == 0 else 1 for i in range(count)]
    return [kernel(name, round(microseconds * share, 3), **options) for share in shares]


def trace_text(events, **options):
    """Each GPU event follows the host's operator and annotation, which have the same name."""
    listed = [{"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "python"}}]
    for index, event in enumerate(events):
        for category in ("cpu_op", "gpu_user_annotation"):
            listed.append({**event, "cat": category, "pid": 4242, "ts": index, "dur": 999})
        listed.append({**event, "pid": 0, "tid": 7, "ts": 1e12 + 1000 * index})
    devices = [{"id": number, "name": "Synthetic"} for number in range(2)]
    root = {"schemaVersion": 1, "deviceProperties": devices, "traceEvents": listed}
    return json.dumps({**root, "displayTimeUnit": "ms"}, **options)


def write_trace(path, events):
    path, data = Path(path), trace_text(events).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path
