"""The synthetic inputs of the formats benchmark. Each pair is made once, and kept in a folder."""

from __future__ import annotations

import gzip
import itertools
import math
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Callable, Iterable, Iterator

import trees

Writer = Callable[[int, str], Iterable[str]]  # the text of a file, from its size and its side

STEP = 1000  # launches
KERNELS, SHAPES = 300, 3
GEMMS = ["gemm_nn", "gemm_nt", "gemm_splitk", "gemm_streamk", "moe_sorted_gemm"]
TFLOPS = {"fp8": 1200, "fp16": 650, "bf16": 640, "tf32": 320}
STEMS = "elementwise reduce radix_sort gemm softmax layer_norm gather scan conv attention".split()
TYPES = ["float", "__half", "unsigned int", "true", "128", "synthetic::Tile<64, 32>"]
OPERATORS = ["linear", "matmul", "reshape", "view", "empty", "as_strided", "add", "copy_"]
NSYS_HEAD = (
    "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),"
    "DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,GreenCtx,Strm,Name\n"
)
KINETO_HEAD = """
{
  "schemaVersion": 1,
  "deviceProperties": [
    {
      "id": 0, "name": "Synthetic GPU", "totalGlobalMem": 85899345920,
      "computeMajor": 9, "computeMinor": 0,
      "maxThreadsPerBlock": 1024, "maxThreadsPerMultiprocessor": 2048,
      "regsPerBlock": 65536, "warpSize": 32, "sharedMemPerBlock": 49152, "numSms": 128
    }
  ],
  "record_shapes": 1,
  "traceEvents": ["""
KINETO_TAIL = """
  {
    "name": "Record Window End", "ph": "i", "s": "g",
    "pid": "", "tid": "", "ts": %.3f
  }
  ],
  "traceName": "synthetic.json",
  "displayTimeUnit": "ms",
  "baseTimeNanoseconds": 1700000000000000000
}"""
HOST, GPU = '"pid": 4000, "tid": 4000', '"pid": 0, "tid": 7'


def pair(home: Path, write: Writer, size: int, suffix: str) -> trees.Pair:
    def make(folder: Path) -> None:
        folder.mkdir(parents=True)
        for side in "ab":
            with open(folder / (side + suffix), "w") as file:
                file.writelines(write(size, side))

    folder = home / f"synthetic-{write.__name__}-{size}"
    return [side + suffix for side in trees.kept(folder, make)]


def search(variants: int, side: str) -> Iterator[str]:
    """Each kernel is at its best near a shape of its own."""
    random = Random(side)
    yield "kernel,m,n,time_ms\n"
    for kernel in range(variants):
        best_m, best_n = random.uniform(6, 14), random.uniform(6, 14)
        factor = random.uniform(1, 1.5)
        for m, n in itertools.product(range(5, 15), range(7, 12)):
            misfit = 1 + 0.03 * (m - best_m) ** 2 + 0.02 * (n - best_n) ** 2
            time = 2 ** (m + n) * 1e-6 * factor * misfit * random.gauss(1, 0.005)
            yield f"gemm_{kernel % 7}x{kernel}_s{kernel % 5},{2 ** m},{2 ** n},{time:.6g}\n"


def gzipped(plain: trees.Pair) -> trees.Pair:
    def make(folder: Path) -> None:
        folder.mkdir()
        for path in map(Path, plain):
            with open(path, "rb") as source, gzip.open(folder / f"{path.name}.gz", "wb", 6) as sink:
                shutil.copyfileobj(source, sink)

    sides = trees.kept(Path(f"{Path(plain[0]).parent}-gzip"), make)
    return [f"{side}{Path(plain[0]).suffix}.gz" for side in sides]


def slowdown(random: Random, side: str) -> float:
    return 1.3 if random.random() < 0.01 and side == "b" else 1


def table(rows: int, side: str) -> Iterator[str]:
    """A sweep of matrix products, over as many sizes as it takes."""
    random = Random(side)
    count = math.ceil((rows / len(GEMMS) / len(TFLOPS)) ** (1 / 3))
    sizes = [256 * (index + 1) for index in range(count)]
    sweep = itertools.product(sizes, sizes, sizes, GEMMS, TFLOPS)
    yield "kernel,dtype,m,n,k,time_ms,TFLOP/s\n"
    for m, n, k, kernel, dtype in itertools.islice(sweep, rows):
        work = 2e-9 * m * n * k
        ms = (0.005 + work / TFLOPS[dtype]) * (1 + 0.05 * GEMMS.index(kernel))
        ms *= random.gauss(1, 0.01) * slowdown(random, side)
        yield f"{kernel},{dtype},{m},{n},{k},{ms:.6f},{work / ms:.2f}\n"


@dataclass
class Work:
    kind: str  # kernel, memcpy or memset
    ns: float
    size: int  # blocks or bytes
    name: str = ""


def kernel_name(random: Random, index: int) -> str:
    name = f"synthetic_{random.choice(STEMS)}_fwd_{index}"
    length = random.randint(20, 275)
    if length < 60:
        return name
    name = f"void {name}<int"
    while len(name) < length - 20:
        name += f", {random.choice(TYPES)}"
    return f"{name}>(T2 *, const T2 *, int)"


def timeline(launches: int, side: str) -> Iterator[tuple[int, int, int, Work]]:
    """The number, start and duration in ns of each launch. Both sides repeat the same step."""
    random = Random(1)
    step = []
    for index in range(KERNELS):
        name = kernel_name(random, index)
        ns = 2000 * 30 ** random.random() * slowdown(random, side)
        for blocks in random.sample(range(32, 4096, 32), SHAPES):
            step.append(Work("kernel", ns * (1 + blocks / 1024), blocks, name))
    while len(step) < STEP:
        size = 1000 * 4 ** random.randrange(7)
        step.append(Work(random.choice(["memcpy", "memset"]), 1500 + size / 25, size))
    random.shuffle(step)
    noise, start = Random(side), 10**9
    for number, work in zip(range(launches), itertools.cycle(step)):
        ns = round(work.ns * noise.gauss(1, 0.01))
        yield number + 1, start, ns, work
        start += ns + 1500


def nsys(launches: int, side: str) -> Iterator[str]:
    """As `nsys stats --format csv --report cuda_gpu_trace` writes it."""
    yield NSYS_HEAD
    for number, start, ns, work in timeline(launches, side):
        if work.kind == "kernel":
            name = f'"{work.name}"' if "," in work.name else work.name
            details = f"{work.size},1,1,128,1,1,32,0.000,0.016,,,,"
        else:
            is_copy = work.kind == "memcpy"
            name = "[CUDA memcpy Host-to-Device]" if is_copy else "[CUDA memset]"
            details = f",,,,,,,,,{work.size / 1e6:.3f},{work.size / ns * 1e3:.3f},"
            details += "Pinned,Device" if is_copy else "Device,"
        yield f"{start},{ns},{number},{details},Synthetic GPU (0),1,,7,{name}\n"


def span(category: str, name: str, thread: str, start: int, ns: int, arguments: str) -> str:
    return f"""
  {{
    "ph": "X", "cat": "{category}", "name": "{name}", {thread},
    "ts": {start / 1e3:.3f}, "dur": {ns / 1e3:.3f},
    "args": {{
      {arguments}
    }}
  }},"""


def flow(phase: str, number: int, thread: str, start: int) -> str:
    binding = ', "bp": "e"' if phase == "f" else ""
    return f"""
  {{
    "ph": "{phase}", "id": {number}, {thread}, "ts": {start / 1e3:.3f},
    "cat": "ac2g", "name": "ac2g"{binding}
  }},"""


def host_events(number: int, start: int, work: Work) -> Iterator[str]:
    """Five nested operators, of which the innermost makes the launch."""
    for depth in range(5):
        index = 5 * number + depth
        arguments = (
            f'"External id": {index}, "Record function id": 0, "Concrete Inputs": ["", "", "1"], '
            '"Input type": ["float", "float", "Scalar"], "Input Strides": [[128, 1], [1], []], '
            f'"Input Dims": [[{work.size}, 128], [128], []], "Ev Idx": {index - 1}'
        )
        name = f"aten::{OPERATORS[index % len(OPERATORS)]}"
        yield span("cpu_op", name, HOST, start - 3000 + 100 * depth, 2500 - 200 * depth, arguments)


def gpu_events(number: int, start: int, ns: int, work: Work) -> Iterator[str]:
    ids = f'"External id": {5 * number + 4}, "correlation": {number}'
    arguments = f'{ids}, "device": 0, "context": 1, "stream": 7,\n      '
    if work.kind == "kernel":
        category, name, call = "kernel", work.name, "cudaLaunchKernel"
        arguments += f""""queued": 0, "registers per thread": 32, "shared memory": 16384,
      "blocks per SM": {work.size / 128:f},
      "warps per SM": {work.size / 32:f},
      "grid": [{work.size}, 1, 1],
      "block": [128, 1, 1],
      "est. achieved occupancy %": 50"""
    else:
        category, call = f"gpu_{work.kind}", f"cuda{work.kind.title()}Async"
        name = "Memcpy HtoD (Pinned -> Device)" if work.kind == "memcpy" else "Memset (Device)"
        arguments += f'"bytes": {work.size}, "memory bandwidth (GB/s)": {work.size / ns}'
    yield span(category, name, GPU, start, ns, arguments)
    yield flow("f", number, GPU, start)
    yield span("cuda_runtime", call, HOST, start - 2400, 1200, f'{ids}, "cbid": 211')
    yield flow("s", number, HOST, start - 2400)


def pytorch(launches: int, side: str) -> Iterator[str]:
    """As PyTorch 2's profiler writes it: the host's operators first, and then the launches."""
    events = list(timeline(launches, side))
    steps = []
    for index in range(0, launches, STEP):
        start, (_, last, ns, _) = events[index][1], events[min(index + STEP, launches) - 1]
        steps.append((f"ProfilerStep#{index // STEP}", start, last + ns - start))
    yield KINETO_HEAD
    for name, start, ns in steps:
        yield span("user_annotation", name, HOST, start - 3100, ns, '"Record function id": 0')
    for number, start, _, work in events:
        yield from host_events(number, start, work)
    for event in events:
        yield from gpu_events(*event)
    for name, start, ns in steps:
        yield span("gpu_user_annotation", name, GPU, start, ns, '"External id": 0')
    yield KINETO_TAIL % ((start + ns) / 1e3)
