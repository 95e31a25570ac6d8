"""A trace is judged as an application, by its total GPU time. All are synthetic."""

from pathlib import Path

import pytest
from kineto_json import copy, kernel, launches, memset, write_trace
from program import report, rows, run

GATE = ("--fail-on", "regression")
STATUSES = {"pass": 0, "regression": 1, "inconclusive": 3}
GEMM, NORM, RELU = launches("gemm", 500), launches("norm", 200), launches("relu", 100)
APP = GEMM + NORM + RELU  # 16 ms


def gate(*arguments, verdict):
    found = report(*arguments, *GATE, status=STATUSES[verdict])
    assert found["conclusion"]["verdict"] == verdict
    return found


def pair(ref, cmp):
    return write_trace("x.json", ref), write_trace("y.json", cmp)


def statuses(found):
    return {row["benchmark"]: row["status"] for row in found["rows"]}


def test_the_total_has_kernels_copies_and_memsets_and_leads_the_conclusion():
    paths = pair(APP, APP + [copy(3000), memset(1000)])
    found = gate(*paths, verdict="regression")
    assert (found["gpu_time"]["ref"], found["gpu_time"]["cmp"]) == pytest.approx((0.016, 0.02))
    headline = run(*paths, "--brief").stdout.splitlines()[2]
    assert "total GPU time" in headline and "+25.0%" in headline


@pytest.mark.parametrize(
    "cmp, verdict",
    [
        (APP, "pass"),
        (GEMM + launches("norm_relu", 130), "pass"),  # a fusion
        (GEMM + launches("norm_relu", 600), "regression"),  # a bad one
        (APP + launches("debug", 40000), "regression"),
        (GEMM + NORM + launches("relu", 10, 2000), "regression"),  # many short launches
        (GEMM + NORM + launches("relu", 300, 5), "pass"),  # a few long ones
        (launches("gemm", 250) + NORM + launches("relu", 150), "regression"),  # the total falls
        (NORM + RELU, "inconclusive"),  # a crash
        (GEMM[:5] + NORM[:5] + RELU[:5], "inconclusive"),
        (launches("flash", 100) + NORM + RELU, "pass"),
        (launches("check", 4), "inconclusive"),  # too little to take the place of the rest
        (launches("gemm", 800, 10) + launches("norm", 320, 10), "regression"),  # fewer steps
    ],
)
def test_the_verdict(cmp, verdict):
    gate(*pair(APP, cmp), verdict=verdict)


@pytest.mark.parametrize("slower, verdict", [(range(200), "regression"), (range(5), "pass")])
def test_a_short_kernel_is_judged_by_all_its_shapes(slower, verdict):
    ref, cmp = ([kernel("tiny", 1.44 if grid in these else 1.2, grid + 1) for grid in range(300)]
                for these in ((), slower))
    rest = GEMM + launches("tiny", 500, grid=4096)
    gate(*pair(rest + ref, rest + cmp), verdict=verdict)


def test_a_stray_launch_of_one_shape_does_not_count_against_another():
    rest = launches("big", 50000) + launches("k", 100, 10)
    gate(*pair(rest + [kernel("k", 100), kernel("k", 0.896, 1)],
               rest + [kernel("k", 190), kernel("k", 1.12, 1)]), verdict="pass")


def test_a_run_that_only_loaded_its_data_may_have_crashed():
    load = [copy(50000)]
    gate(*pair(load + APP, load + RELU[:2] + [memset(2)]), verdict="inconclusive")
    gate(*pair(load + APP, load + NORM + RELU), verdict="pass")
    gate(*pair(load + RELU, load), verdict="pass")
    gate(*pair(load + APP, load + [memset(3000)]), verdict="pass")


def test_a_short_kernel_is_judged_by_all_its_launches():
    ref, cmp = (GEMM + launches("tiny", time, 2000) for time in (0.9, 1.1))
    assert statuses(gate(*pair(ref, cmp), verdict="regression"))["tiny"] == "SLOW"


@pytest.mark.parametrize(
    "ref, cmp",
    [
        (launches("k", 5, 100), launches("k", 5.6, 110)),
        (launches("k", 5, 100), launches("k", 15, 115)),
        ([kernel("k", 200)] + launches("k", 5, 99), launches("k", 6.5, 100)),
    ],
    ids=["a few more launches", "many more launches", "an outlier of REF"],
)
def test_nothing_small_hides_that_most_launches_are_slower(ref, cmp):
    big = launches("big", 50000)
    found = gate(*pair(big + APP + ref, big + APP + cmp), verdict="regression")
    assert statuses(found)["k"] == "SLOW"


def test_the_long_first_launches_that_outlast_a_crash_are_no_new_work():
    prefill = launches("gemm", 2000, 10)
    gate(*pair(prefill + launches("gemm", 60, 1500), prefill + launches("gemm", 60, 30)),
         verdict="inconclusive")


def test_other_shapes_of_a_kernel_are_no_new_work():
    def steps(grids):
        return [kernel(name, 100 + grid % 7, grid) for grid in grids for name in ("gemm", "norm")]

    gate(*pair(steps(range(1, 101)), steps(range(201, 211))), verdict="inconclusive")
    gate(*pair(steps(range(1, 101)), steps(range(201, 301))), verdict="pass")


def test_fewer_launches_on_a_larger_grid_are_no_crash():
    gate(*pair(launches("gemm", 100, 80, grid=8), launches("gemm", 120, 10, grid=64)),
         verdict="pass")
    gate(*pair(launches("gemm", 100, 80, grid=8), launches("gemm", 120, 10, grid=32, block=256)),
         verdict="pass")
    gate(*pair(launches("gemm", 100, 80, grid=8), launches("gemm", 120, 10, grid=9)),
         verdict="inconclusive")


def test_one_wide_launch_before_a_crash_does_not_stand_for_many():
    ref, cmp = ([kernel("gemm", grid, grid) for grid in grids]
                for grids in (range(100, 500, 4), [*range(101, 500, 16), 1000]))
    gate(*pair(ref, cmp), verdict="inconclusive")


@pytest.mark.parametrize(
    "ref, cmp",
    [
        (launches("k", 100, 100), launches("k", 100, 30, block=256)),
        (launches("k", 100, 100), launches("k", 100, 25, block=512)),
        (launches("k", 10, 1000, grid=8) + launches("k", 1000, 100),
         launches("k", 10, 1000, grid=4, block=256) + launches("k", 1000, 10, grid=32, block=256)),
    ],
)
def test_another_block_does_not_hide_a_crash(ref, cmp):
    gate(*pair(ref, cmp), verdict="inconclusive")


@pytest.mark.parametrize("batch, count", [(8, 3), (2, 12), (4, 7), (1.5, 20)])
def test_a_crash_on_a_larger_batch_is_no_speedup(batch, count):
    def steps(batch, count):
        step = [kernel("gemm", 200 * batch, int(64 * batch)), copy(300 * batch, int(4096 * batch))]
        return launches("gemm", 2, 300, grid=1) + step * count

    gate(*pair(steps(1, 100), steps(batch, count)), verdict="inconclusive")


@pytest.mark.parametrize(
    "ref, cmp, verdict",
    [
        (([3907, 1, 1], [256, 1, 1]), ([1954, 1, 1], [512, 1, 1]), "regression"),
        (([3907, 1, 1], [256, 1, 1]), ([1955, 1, 1], [512, 1, 1]), "pass"),
        (([3907, 1, 1], [256, 1, 1]), ([3908, 1, 1], [256, 1, 1]), "pass"),
        (([63, 63, 1], [16, 16, 1]), ([32, 32, 1], [32, 32, 1]), "regression"),
        (([2, 2, 1], [16, 16, 1]), ([2, 3, 1], [16, 16, 1]), "pass"),
    ],
)
def test_grids_that_one_input_rounds_up_to_do_the_same_work(ref, cmp, verdict):
    def saxpy(time, grid, block):
        event = kernel("saxpy", time)
        return [{**event, "args": {**event["args"], "grid": grid, "block": block}}] * 20

    gate(*pair(GEMM + saxpy(100, *ref), launches("gemm", 350) + saxpy(200, *cmp)), verdict=verdict)


def test_one_shapes_new_grid_does_not_excuse_another_that_kept_its_own():
    big = launches("big", 50000)
    ref = launches("softmax", 100, grid=64) + launches("softmax", 400, grid=512, block=256)
    cmp = launches("softmax", 300, grid=64, block=256) + launches("softmax", 400, grid=500,
                                                                  block=256)
    gate(*pair(big + ref, big + cmp), verdict="regression")


def test_shapes_that_keep_their_grids_may_swap_their_blocks():
    ref, cmp = (launches("k", time, grid=64, block=one) + launches("k", time, grid=65, block=other)
                for time, one, other in ((100, 128, 256), (300, 256, 128)))
    big = launches("big", 50000)
    gate(*pair(big + ref, big + cmp), verdict="regression")


def test_equal_grids_by_chance_are_not_the_same_work():
    ref, cmp = ([kernel("k", threads / 10, threads // block, block) for threads in order] * 20
                for block, order in ((256, (1024, 2048, 4096)), (512, (2048, 4096, 1024))))
    gate(*pair(ref, cmp), verdict="pass")


@pytest.mark.parametrize("grid, verdict", [(32, "regression"), (64, "regression"), (128, "pass")])
def test_another_block_does_the_same_work_with_as_many_threads_or_blocks(grid, verdict):
    ref = GEMM + launches("softmax", 100, grid=64, block=128)
    cmp = launches("gemm", 350) + launches("softmax", 200, grid=grid, block=256)
    gate(*pair(ref, cmp), verdict=verdict)


@pytest.mark.parametrize("threads, status", [(8192, 1), (16384, 1), (32768, 0)])
def test_rocprof_counts_its_grid_in_threads(threads, status):
    for name, gemm, softmax in (("x", 500, (8192, 128, 100)), ("y", 350, (threads, 256, 200))):
        Path(f"{name}.csv").write_text("KernelName,grd,wgr,BeginNs,EndNs\n" + 20 * (
            f"gemm,4096,64,0,{gemm}000\n" + "softmax,%d,%d,0,%d000\n" % softmax))
    run("x.csv", "y.csv", *GATE, status=status)


def test_a_short_kernel_that_moved_within_its_drift_is_not_the_same():
    found = report(*pair(*(GEMM + launches("tiny", time, 5000) for time in (2, 2.2))))
    assert statuses(found)["tiny"] == "AMBG"


def test_shapes_that_differ_between_rounds_add_up_to_one_run():
    for side, time in (("x", 100), ("y", 150)):
        for number in range(1, 4):
            events = [kernel("gemm", time, grid) for grid in range(1, 11 + number)[-10:]]
            write_trace(f"{side}/round-{number}/app.json", events * 5 + NORM)
    assert "gemm: 5.000 ms → 7.500 ms (+50.0%)" in run("x", "y", "--brief").stdout


def test_a_short_last_round_does_not_shrink_a_kernel():
    for side, time in (("x", 100), ("y", 150)):
        for number in range(1, 4):
            grids = range(1, 2 if (side, number) == ("y", 3) else 11)
            write_trace(f"{side}/round-{number}/app.json",
                        [kernel("gemm", time, grid) for grid in grids] * 5 + NORM)
    assert "gemm: 5.000 ms → 7.500 ms (+50.0%)" in run("x", "y", "--brief").stdout


def test_copies_may_be_batched():
    gate(*pair(RELU + [copy(10)] * 1000, RELU + [copy(1000, 4096000)]), verdict="pass")


def test_a_kernel_with_other_launches_says_why_it_has_no_verdict():
    found = rows(*pair(APP, GEMM + NORM + launches("relu", 300, 5)))
    assert [row["reason"] for row in found if row["benchmark"] == "relu"] == ["launches_changed"]


def test_kernels_that_went_fail_on_request_and_a_file_always_does():
    run(*pair(APP, GEMM + NORM), "--fail-on", "removed", status=1)
    for path in ("x/one.json", "x/two.json", "y/one.json"):
        write_trace(path, APP)
    run("x", "y", *GATE, status=1)


def test_an_outlier_has_no_row_of_its_own():
    found = rows(*pair(APP, GEMM[1:] + [kernel("gemm", 2000)] + NORM + RELU))
    assert len(found) == 3 and all(row["ref"] and row["cmp"] for row in found)


def test_kernels_pair_across_renumbering_but_not_across_functors():
    fused, elementwise = "triton_red_fused_norm_{}", "void elementwise_kernel<{}>(int)"
    ref = launches(fused.format(10), 100) + launches(elementwise.format("Fill"), 5)
    cmp = launches(fused.format(8), 150) + launches(elementwise.format("Gelu"), 50)
    assert statuses(report(*pair(ref, cmp))) == {
        fused.format(8): "SLOW",
        elementwise.format("Fill"): "REMOVED",
        elementwise.format("Gelu"): "ADDED",
    }


def test_each_file_of_a_tree_has_its_own_total():
    write_trace("x/one.json", APP), write_trace("y/one.json", APP + launches("new", 200))
    write_trace("x/two.json", APP), write_trace("y/two.json", launches("fused", 100))
    each = gate("x", "y", verdict="regression")["gpu_time"]["applications"]
    assert [own["status"] for own in each] == ["SLOW", "FAST"]


def test_rounds_and_histories_judge_the_total():
    for number in range(1, 10):
        usual = APP + launches("fill", 10 + number / 100)
        write_trace(f"x/round-{number}/app.json", usual)
        write_trace(f"y/round-{number}/app.json", usual + launches("new", 200))
        write_trace(f"nights/{number}/app.json", usual)
    gate("x", "y", verdict="regression")
    gate("--history", "nights", verdict="pass")
    write_trace("nights/10/app.json", APP + launches("fill", 10) + launches("new", 400))
    gate("--history", "nights", verdict="regression")


def test_a_second_crashed_night_does_not_pass():
    for number in range(1, 10):
        write_trace(f"nights/{number}/app.json", APP if number < 8 else RELU)
    gate("--history", "nights", verdict="inconclusive")


def test_a_filter_narrows_the_total():
    found = gate(*pair(APP, APP + launches("new", 200)), "-b", "gemm", verdict="pass")
    assert found["gpu_time"]["cmp"] == pytest.approx(0.01)


def test_variants_rank_by_the_total():
    write_trace("eager.json", APP)
    write_trace("fused.json", launches("gemm", 510) + launches("norm_relu", 50))
    write_trace("tuned.json", launches("gemm", 400) + NORM + launches("relu", 90))
    sides = report("eager.json", "fused.json", "tuned.json")["sides"]
    assert [side["rank"] for side in sides] == [3, 1, 2]
    write_trace("crashed.json", RELU)
    found = report("eager.json", "crashed.json", "tuned.json")
    assert [side["rank"] for side in found["sides"]][2] == 1 and not found["winners"]


def test_a_kernel_that_went_on_purpose_can_be_accepted():
    Path(".nvtui.toml").write_text('[[accept]]\nbenchmark = "gemm"\nreason = "r"\n')
    found = gate(*pair(APP, NORM + RELU), verdict="pass")
    assert found["conclusion"]["text"].startswith("Accepted: 1 row removed, in gemm")
    gate(*pair(APP, RELU[:1]), verdict="inconclusive")


def accept(benchmark, up_to):
    Path(".nvtui.toml").write_text(
        f'[[accept]]\nbenchmark = "{benchmark}"\nup_to = "{up_to}%"\nreason = "meant"\n'
    )


def test_the_total_is_accepted_by_name_or_through_its_kernels():
    paths = pair(APP, APP + launches("new", 200))
    accept("total GPU time", 30)
    gate(*paths, verdict="pass")
    accept("total GPU time", 10)
    gate(*paths, verdict="regression")
    accept("gemm", 60)
    gate(*pair(APP, launches("gemm", 750) + NORM + RELU), verdict="pass")
    gate(*pair(APP, launches("gemm", 750) + NORM + RELU + launches("new", 200)),
         verdict="regression")
