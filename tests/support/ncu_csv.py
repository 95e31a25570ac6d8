"""Writes synthetic exports of Nsight Compute, as either of its pages."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass, field
from typing import Iterable, Sequence

DURATION = "gpu__time_duration.sum"
PUSHED = "thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg"
STARTED = "Id:Domain:Start/Stop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg"

Counters = dict[str, tuple[str, object]]  # a unit and a value, by name


@dataclass
class Launch:
    kernel: str = "void scale<8>(const float *, int)"
    nanoseconds: object = 250000
    grid: str = "(64, 2, 1)"
    block: str = "(256, 1, 1)"
    device: object = 0
    ranges: Sequence[str] = ()
    counters: Counters = field(default_factory=dict)

    def identity(self, number: int) -> dict[str, object]:
        ranges = "  ".join(f'"<default domain>:{name}{":none" * 6}"' for name in self.ranges)
        return {
            "ID": number,
            "Process ID": 4242,
            "Process Name": "synthetic",
            PUSHED: f"{4242 + number}  {ranges} " if ranges else "",
            STARTED: "",
            "Kernel Name": self.kernel,
            "Stream": 7,
            "Block Size": self.block,
            "Grid Size": self.grid,
            "Device": self.device,
            "CC": "8.6",
        }

    def values(self) -> Counters:
        name = {"device__attribute_display_name": ("", "Synthetic G1")}
        return {**name, DURATION: ("ns", self.nanoseconds), **self.counters}


def operation(name: str, unit: str = "sm") -> str:
    return f"{unit}__sass_thread_inst_executed_op_{name}_pred_on.sum"


def work(fma: float, traffic: float, letter: str = "f") -> Counters:
    """The default set, on a device with roofs of 2 TFLOP/s in FP32 and 100 GB/s to DRAM."""
    counters: Counters = {"sm__cycles_elapsed.avg.per_second": ("hz", 10**9)}
    for each, peak in (("f", 1000), ("d", 50), ("h", 500)):
        for kind in ("add", "mul", "fma"):
            counters[operation(each + kind)] = ("inst", fma if each + kind == letter + "fma" else 0)
        counters[operation(each + "fma") + ".peak_sustained"] = ("inst/cycle", peak)
    for name, times in (("dram__bytes", 1), ("lts__t_bytes", 4), ("l1tex__t_bytes", 16)):
        counters[f"{name}.sum"] = ("byte", traffic * times // 2 if times > 1 else traffic)
        counters[f"{name}.sum.peak_sustained"] = ("byte/cycle", 50 * times)
        counters[f"{name.split('__')[0]}__cycles_elapsed.avg.per_second"] = ("hz", 2 * 10**9)
    return counters


def stall(reason: str) -> str:
    return f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"


TENSOR_HFMA2 = "sm__inst_executed_pipe_tensor_op_hmma_type_hfma2.sum"
COMPUTE = "sm__throughput.avg.pct_of_peak_sustained_elapsed"
MEMORY = "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"

# Every counter of a kernel's overview, for a kernel that is bound by compute.
FULL: Counters = {
    COMPUTE: ("%", 85),
    MEMORY: ("%", 30),
    "dram__bytes.sum": ("byte", 3 << 20),
    "l1tex__t_sector_hit_rate.pct": ("%", 41),
    "lts__t_sector_hit_rate.pct": ("%", 72),
    "sm__warps_active.avg.pct_of_peak_sustained_active": ("%", 48),
    "sm__maximum_warps_per_active_cycle_pct": ("%", 50),
    "launch__occupancy_limit_registers": ("block", 4),
    "launch__occupancy_limit_shared_mem": ("block", 6),
    "launch__occupancy_limit_warps": ("block", 8),
    "launch__registers_per_thread": ("register/thread", 64),
    "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum": ("request", 0),
    "l1tex__t_requests_pipe_lsu_mem_local_op_st.sum": ("request", 0),
    "launch__shared_mem_per_block_static": ("byte/block", 4096),
    "launch__shared_mem_per_block_dynamic": ("byte/block", 12288),
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum": ("", 17),
    stall("selected"): ("inst", 9),
    stall("long_scoreboard"): ("inst", 2.5),
    stall("math_pipe_throttle"): ("inst", 6.5),
    stall("barrier"): ("inst", 1.5),
    stall("wait"): ("inst", 0.5),
}


def table(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return text.getvalue()


def raw(*launches: Launch) -> str:
    heads = list(launches[0].identity(0))
    units = {name: unit for launch in launches for name, (unit, _) in launch.values().items()}
    rows: list[list[object]] = [[*heads, *units], [*[""] * len(heads), *units.values()]]
    for number, launch in enumerate(launches):
        values = launch.values()
        cells = [values[name][1] if name in values else "" for name in units]
        rows.append([*launch.identity(number).values(), *cells])
    return table(rows)


def details(*launches: Launch) -> str:
    more = ["Section Name", "Metric Name", "Metric Unit", "Metric Value", "Rule Name", "Rule Type"]
    rows: list[list[object]] = [[*launches[0].identity(0), *more]]
    for number, launch in enumerate(launches):
        start = list(launch.identity(number).values())
        for name, (unit, value) in launch.values().items():
            rows.append([*start, "Section", "Duration" if name == DURATION else name, unit, value])
        rows.append([*start, "Advice", "", "", "", "Bottleneck", "WRN"])
    return table(rows)
