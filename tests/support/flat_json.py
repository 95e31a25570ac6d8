"""Writes synthetic results of Google Benchmark and pytest-benchmark."""

import json
from pathlib import Path


def save(path, root):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(root) + "\n")


def repetitions(name, time, count=10, spread=0.002, **counters):
    """A counter is a number, or a function of the repetition's time in nanoseconds."""
    times = [time * (1 + spread * (i * 7 % count) / count) for i in range(count)]
    return [
        {
            "name": name,
            "real_time": each,
            "cpu_time": each,
            "time_unit": "ns",
            **{key: value(each) if callable(value) else value for key, value in counters.items()},
        }
        for each in times
    ]


def gbench(path, *runs):
    save(path, {"context": {}, "benchmarks": [row for run in runs for row in run]})


def pytest_row(name, time, /, spread=0.002, **extra_info):
    factors = {"min": -2, "q1": -0.7, "median": 0, "mean": 0, "q3": 0.7, "max": 2}
    stats = {key: time * (1 + spread * factor) for key, factor in factors.items()}
    stats.update(stddev=time * spread, iqr=1.4 * time * spread, rounds=50, ops=1 / time)
    return {"fullname": name, "extra_info": extra_info, "stats": stats}


def pytest_result(path, *tests):
    save(path, {"machine_info": {}, "benchmarks": tests})
