window.BENCHMARK_DATA = {"lastUpdate": 6000, "entries": {"Sort": [
{"commit": {"id": "aaaaaa1"}, "date": 1000, "tool": "cargo", "benches": [{"name": "a", "value": 10, "unit": "ns/iter"}, {"name": "b", "value": 5, "unit": "MB/s"}]},
{"commit": {"id": "aaaaaa2"}, "date": 2000, "tool": "cargo", "benches": [{"name": "a", "value": 10, "unit": "ns/iter"}, {"name": "b", "value": 0, "unit": "B/op"}]},
{"commit": {"id": "aaaaaa3"}, "date": 3000, "tool": "cargo", "benches": [{"name": "a", "value": 0.01, "unit": "us"}]},
{"commit": {"id": "aaaaaa4"}, "date": 4000, "tool": "cargo", "benches": [{"name": "a", "value": 20, "unit": "ns/iter"}]},
{"commit": {"id": "aaaaaa5"}, "date": 5000, "tool": "cargo", "benches": [{"name": "a", "value": 20, "unit": "ns/iter"}]},
{"commit": {"id": "aaaaaa6"}, "date": 6000, "tool": "customBiggerIsBetter", "benches": [{"name": "a", "value": 20, "unit": "ns/iter"}, {"name": "c", "value": "7", "unit": "points"}]}
]}};
