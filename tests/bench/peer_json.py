"""Loads both traces and keeps them, which is how a script that compares them would start."""

import gzip
import json
import sys

traces = []
for path in sys.argv[1:]:
    with gzip.open(path, "rt") if path.endswith(".gz") else open(path) as file:
        traces.append(json.load(file))
print(*(len(trace["traceEvents"]) for trace in traces), "events")
