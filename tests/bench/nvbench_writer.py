"""Writes synthetic measurements with all the summaries of NVBench's JSON 1.0.0, at full size."""

from __future__ import annotations

import json
import math
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).resolve().parents[2] / "fixtures"))
from nvbench_json import CLOCK, GPU, SIDECAR_TAGS, Node, timing_summaries  # noqa: E402

CLOCK_HZ = 1.98e9
TIMES_TAG, FREQS_TAG = SIDECAR_TAGS["bin"], SIDECAR_TAGS["freqs-bin"]

Point = tuple[Any, ...]
Samples = NDArray[np.float64]


@dataclass
class Axis:
    name: str
    type: str  # type, int64, float64 or string
    values: list[Any]
    flags: str = ""


@dataclass
class State:
    device: int
    point: Point
    values: dict[str, float]  # by tag
    sidecars: dict[str, tuple[int, bytes]]  # by tag, with the count of samples


def device(index: int) -> Node:
    names = ["Synthetic GPU X100", "Synthetic GPU Y40", "Synthetic GPU Z6"]
    return {
        "id": index,
        "name": names[index % 3],
        "sm_version": 900 - 10 * index,
        "ptx_version": 900 - 10 * index,
        "sm_default_clock_rate": int(CLOCK_HZ),
        "number_of_sms": 132 - 24 * index,
        "max_blocks_per_sm": 32,
        "max_threads_per_sm": 2048,
        "max_threads_per_block": 1024,
        "registers_per_sm": 65536,
        "registers_per_block": 65536,
        "global_memory_size": 85029158912,
        "global_memory_bus_peak_clock_rate": 2619000000,
        "global_memory_bus_width": 5120,
        "global_memory_bus_bandwidth": 3352320000000,
        "l2_cache_size": 52428800,
        "shared_memory_per_sm": 233472,
        "shared_memory_per_block": 49152,
        "ecc_state": True,
    }


def statistics(prefix: str, times: Samples) -> dict[str, float]:
    mean, stdev = float(times.mean()), float(times.std(ddof=1))
    return timing_summaries(prefix, np.sort(times).tolist(), mean, stdev)


def measured_state(
    device_id: int, point: Point, times: Samples, freqs: Samples, items: int, item_bytes: int
) -> State:
    """A state with everything the cold and batch measurers record for these samples."""
    mean = float(times.mean())
    values = {
        "nv/element_count/Elements": items,
        "nv/cold/sample_size": len(times),
        "nv/cold/walltime": mean * len(times) * 1.4,
        **statistics("nv/cold/time/cpu/", times + 5.1e-6),
        **statistics(GPU, times),
        "nv/cold/bw/item_rate": items / mean,
        "nv/cold/bw/global/bytes_per_second": items * item_bytes / mean,
        "nv/cold/bw/global/utilization": items * item_bytes / mean / 3352320000000,
        CLOCK: float(freqs.mean()),
        "nv/cold/sm_clock_rate/scaling/percent": float(freqs.mean()) / CLOCK_HZ,
        "nv/batch/sample_size": len(times) * 2,
        "nv/batch/time/gpu/mean": mean * 0.93,
    }
    sidecars = {
        TIMES_TAG: (len(times), times.astype("<f4").tobytes()),
        FREQS_TAG: (len(freqs), freqs.astype("<f4").tobytes()),
    }
    return State(device_id, point, values, sidecars)


def write_file(
    path: Path, benchmarks: list[tuple[str, list[Axis], Sequence[State]]], devices: Sequence[int]
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    counters = {TIMES_TAG: 0, FREQS_TAG: 0}
    rendered = []

    def sidecar_summary(tag: str, count: int, payload: bytes) -> str:
        folder = path.name + ("-bin" if tag == TIMES_TAG else "-freqs-bin")
        name = f"{folder}/{counters[tag]}.bin"
        counters[tag] += 1
        (path.parent / folder).mkdir(exist_ok=True)
        (path.parent / name).write_bytes(payload)
        return _sidecar_template(tag) % (json.dumps(name), count)

    def state_node(axes: list[Axis], state: State) -> Node:
        summaries = [_value_summary(tag, value) for tag, value in state.values.items()]
        summaries += [sidecar_summary(tag, *entry) for tag, entry in state.sidecars.items()]
        rendered.append("[\n" + ",\n".join(summaries) + "\n          ]")
        labels = [f"{axis.name}={_label(axis, v)}" for axis, v in zip(axes, state.point)]
        return {
            "name": " ".join([f"Device={state.device}", *labels]),
            "min_samples": 10,
            "skip_time": -1.0,
            "timeout": 15.0,
            "device": state.device,
            "type_config_index": 0,
            "axis_values": [_axis_value(a, v) for a, v in zip(axes, state.point)] or None,
            "summaries": "@SUMMARIES@",
            "is_skipped": False,
        }

    root = {
        "meta": {
            "argv": [f"./bin/{path.stem}", "--jsonbin", path.name],
            "version": {
                "json": {"major": 1, "minor": 0, "patch": 0, "string": "1.0.0"},
                "nvbench": {
                    "major": 0,
                    "minor": 1,
                    "patch": 0,
                    "string": "0.1.0",
                    "git_branch": "synthetic",
                    "git_sha": "0" * 40,
                    "git_version": "synthetic",
                    "git_is_dirty": False,
                },
            },
        },
        "devices": [device(index) for index in devices],
        "benchmarks": [
            {
                "name": name,
                "index": index,
                "min_samples": 10,
                "skip_time": -1.0,
                "timeout": 15.0,
                "devices": list(devices),
                "axes": [_axis_node(axis) for axis in axes] or None,
                "states": [state_node(axes, state) for state in states],
            }
            for index, (name, axes, states) in enumerate(benchmarks)
        ],
    }
    # Python's indenting encoder is slow, so summaries, 95% of the bytes, come from templates.
    pieces = json.dumps(root, indent=2, ensure_ascii=False).split('"@SUMMARIES@"')
    with path.open("w", encoding="utf-8") as out:
        for piece, summaries in zip(pieces, [*rendered, "\n"]):
            out.write(piece + summaries)


def _number(value: float) -> str:
    text = repr(value)
    return text[:-2] if text.endswith(".0") else text


def _label(axis: Axis, value: Any) -> str:
    if axis.flags == "pow2":
        return f"2^{int(math.log2(value))}"
    return f"{value:.5g}" if axis.type == "float64" else str(value)


def _axis_value(axis: Axis, value: Any) -> Node:
    kind = "string" if axis.type == "type" else axis.type
    return {"name": axis.name, "type": kind, "value": value if kind == "string" else _number(value)}


def _axis_node(axis: Axis) -> Node:
    def entry(value: Any) -> Node:
        if axis.flags == "pow2":
            power = int(math.log2(value))
            return {
                "input_string": str(power),
                "description": f"2^{power} = {value}",
                "value": value,
            }
        tail = {"is_active": True} if axis.type == "type" else {"value": value}
        return {"input_string": _label(axis, value), "description": "", **tail}

    return {
        "name": axis.name,
        "type": axis.type,
        "flags": axis.flags,
        "values": [entry(value) for value in axis.values],
    }


def _hint(tag: str) -> str:
    for ending, hint in (
        ("relative", "percentage"),
        ("percent", "percentage"),
        ("utilization", "percentage"),
        ("sample_size", "sample_size"),
        ("item_rate", "item_rate"),
        ("per_second", "byte_rate"),
        ("clock_rate/mean", "frequency"),
        ("Elements", "sample_size"),
    ):
        if tag.endswith(ending):
            return hint
    return "duration"


def _indented(node: Node) -> str:
    return "\n".join(" " * 12 + line for line in json.dumps(node, indent=2).splitlines())


@cache
def _value_template(tag: str, kind: str) -> str:
    node: Node = {
        "tag": tag,
        "name": " ".join(tag.split("/")[-2:]),
        "description": f"Synthetic figure standing in for {tag}",
        "hint": _hint(tag),
    }
    if not tag.endswith(
        (
            "time/gpu/mean",
            "time/cpu/mean",
            "stdev/relative",
            "sample_size",
            "item_rate",
            "per_second",
            "utilization",
        )
    ):
        node["hide"] = "Hidden by default."
    node["data"] = [{"name": "value", "type": kind, "value": "@"}]
    return _indented(node).replace('"@"', "%s")


def _value_summary(tag: str, value: float) -> str:
    kind = "int64" if isinstance(value, int) else "float64"
    return _value_template(tag, kind) % f'"{_number(value)}"'


@cache
def _sidecar_template(tag: str) -> str:
    what = tag.rsplit("/", 1)[1]
    node = {
        "tag": tag,
        "name": what,
        "description": f"Where the {what} are stored, as float32",
        "hint": f"file/{what}",
        "hide": "Not needed in table.",
        "data": [
            {"name": "filename", "type": "string", "value": "@"},
            {"name": "size", "type": "int64", "value": "%d"},
        ],
    }
    return _indented(node).replace('"@"', "%s")
