"""Prints the 20 rows of a sweep that slowed most, as one would without nvtui."""

import sys

import pandas  # type: ignore

before, after = (pandas.read_csv(path) for path in sys.argv[1:])
both = before.merge(after, on=["kernel", "dtype", "m", "n", "k"], suffixes=("_ref", "_cmp"))
both["%diff"] = 100 * (both["time_ms_cmp"] / both["time_ms_ref"] - 1)
print(both.nlargest(20, "%diff").to_string(index=False))
