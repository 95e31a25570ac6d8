"""The nightly gate when GPUs are replaced, drivers are upgraded, or machines take turns."""

import math
import random
import re

import pytest
from gating import GATE, HISTORY, OPEN, conclusion, gate, replay
from program import edit, report, run, state, write


@pytest.mark.parametrize(
    "gpus, factors",
    [("ABBBBB", [1, 0.5, 0.75]), ("ABAAAA", [1, 2, 1.3]), ("AABBBB", [1, 1.5, 3])],
)
def test_a_slowdown_next_to_a_change_of_gpu_is_open(gpus, factors):
    for night in range(14):
        at = max(night - 8, 0)
        write(f"h/{night}.json", [state(1e-3 * factors[min(at, 2)], N=1)])
        edit(f"h/{night}.json", lambda root: root["devices"][0].update(name=gpus[at]))
    assert conclusion(*HISTORY, *GATE)["open"] == 1


def replay_on(machines, factors, known):
    """Each machine is the changes to a night's device."""

    def write_one(path, night):
        noise = math.exp(random.Random(night).gauss(0, 0.003))
        write(path, [state(1e-3 * factors[night] * noise, N=1)])
        edit(path, lambda root: root["devices"][0].update(machines[night]))

    return replay(write_one, len(factors), known)


@pytest.mark.parametrize("past", ["ABAAABAAABA", "AAAAABAAAABAAABA"])
def test_a_fallback_gpu_is_no_noise(past):
    factors = [1.3 if gpu == "B" else 1 for gpu in past] + [1.25] * 6
    found = replay_on([{"name": gpu} for gpu in past + "A" * 6], factors, len(past))
    assert re.fullmatch("[r?]r[ro]ooo", found), found


def test_a_gpu_that_returns_at_its_level_opens_nothing():
    gpus, factors = "A" * 10 + "BB" + "A" * 6, [1] * 10 + [1.45, 1.3] + [1] * 6
    assert replay_on([{"name": gpu} for gpu in gpus], factors, 13) == "....."


def test_a_gain_on_one_gpu_opens_nothing_on_another():
    gpus = "AAABBB" * 3
    factors = [1.3 if gpu == "B" else 1 - 0.2 * (night >= 7) for night, gpu in enumerate(gpus)]
    assert replay_on([{"name": gpu} for gpu in gpus], factors, 16) == ".."


def test_a_later_move_to_a_like_gpu_closes_nothing():
    rng = random.Random(1)
    for night, gpu in enumerate("A" * 22 + "B" * 4):
        time = 1e-3 * (1.15 if night >= 12 else 1) * rng.lognormvariate(0, 0.03)
        write(f"h/{night}.json", [state(time, N=1)])
        edit(f"h/{night}.json", lambda root: root["devices"][0].update(name=gpu))
    assert conclusion(*HISTORY)["open"] == 1


def test_a_night_on_an_unaffected_gpu_erases_no_slowdown():
    gpus = "AAAABAAAAAAAAABAAAAA"
    factors = [1.3 if gpu == "B" else 1 + 0.25 * (night >= 10) for night, gpu in enumerate(gpus)]
    assert replay_on([{"name": gpu} for gpu in gpus], factors, 17) == "ooo"


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_pool_of_gpus_opens_nothing(seed):
    rng = random.Random(seed)
    for night, gpu in enumerate("AABB" * 5):
        times = [(1.3e-3 if gpu == "B" else 1e-3) * rng.lognormvariate(0, 0.03) for _ in range(20)]
        write(f"h/{night}.json", [state(time, N=n) for n, time in enumerate(times)])
        edit(f"h/{night}.json", lambda root: root["devices"][0].update(name=gpu))
    assert conclusion(*HISTORY)["open"] == 0


def test_the_one_run_of_a_new_driver_is_a_baseline():
    drivers = [{"driver": "560" if night < 10 else "570"} for night in range(12)]
    replay_on(drivers, [1] * 10 + [0.7, 0.91], 12)
    write("new/bench.json", [state(0.91e-3, N=1)])
    edit("new/bench.json", lambda root: root["devices"][0].update(drivers[-1]))
    gate(*HISTORY, "new", *GATE, status=1)


def test_a_slowdown_between_the_first_run_and_a_change_of_gpu_is_open():
    for night, gpu in enumerate("AABBBBB"):
        write(f"h/{night}.json", [state(2e-3 if night else 1e-3, N=1)])
        edit(f"h/{night}.json", lambda root: root["devices"][0].update(name=gpu))
    assert conclusion(*HISTORY)["open"] == 1


def measure(path, driver, factor):
    """A synthetic result of one row."""
    noise = math.exp(random.Random(path).gauss(0, 0.002))
    write(path, [state(1e-3 * factor * noise, N=1)])
    edit(path, lambda root: root["devices"][0].update(driver=driver))


def replay_pool(runners, speed_of_b, steps, known):
    """The runners differ in their driver. `steps` has the code's factor from some nights on."""

    def write_one(path, night):
        code = steps[max(n for n in steps if n <= night)]
        measure(path, runners[night], code * (speed_of_b if runners[night] == "B" else 1))

    return replay(write_one, len(runners), known)


@pytest.mark.parametrize(
    "runners, speed_of_b, steps, known, marks",
    [
        ("AB" * 10, 1.05, {0: 1}, 3, r"\.{17}"),
        ("AABAAABBABAAAB", 1.3, {0: 1}, 4, r"\.{10}"),
        ("AB" * 10, 1.08, {0: 1, 12: 1.06}, 12, "[r?]{2}r[ro]o{4}"),
        ("AB" * 11, 1.08, {0: 1, 10: 1.25, 16: 1}, 14, r"oo\.{6}"),
        ("AAAAABAAAA" + "A" * 8 + "B" + "A" * 6, 1, {0: 1, 10: 0.7, 18: 0.91}, 18, "[r?]rro{4}"),
        ("ABAB" + "A" * 12 + "BAB", 1.3, {0: 1, 7: 0.7}, 9, r"\.{10}"),
        ("ABAB" + "A" * 12 + "BAB", 1.3, {0: 1, 7: 0.7, 11: 0.84}, 14, "o{5}"),
        ("ABAB" + "A" * 6 + "B" * 4 + "A" * 6, 1.3, {0: 1, 10: 1.5, 15: 1}, 13, r"o[ro]\.{5}"),
        ("A" * 12 + "BA" + "B" * 5, 1, {0: 1, 12: 1.25}, 12, "[r?]{2}o{5}"),
        ("AB" * 6 + "AAAABB" + "B" * 4, 1.05, {0: 1, 12: 1.25, 18: 1}, 17, r"[ro]\.{4}"),
        ("A" * 14 + "B" * 5, 1, {0: 1, 8: 1.5, 14: 1}, 13, r"o\.{5}"),
        ("A" * 14 + "B" * 5, 1, {0: 1, 8: 1.5, 15: 1}, 14, r"o\.{4}"),
        ("A" * 14 + "B" * 5, 0.5, {0: 1, 8: 1.5}, 14, "o{5}"),
        ("A" * 8 + "B" * 12 + "C" * 5, 1.2, {0: 1, 14: 1.2}, 18, "o{7}"),
    ],
    ids=(
        "alternating irregular step-smaller-than-the-gap mended step-as-a-stale-runner-returns "
        "gain-while-away step-after-a-gain-while-away mended-after-a-runner-left "
        "step-during-a-rollout mended-during-a-rollout mended-by-an-upgrade mended-after-it "
        "faster-after-an-upgrade slow-driver-replaced"
    ).split(),
)
def test_a_pool_night_by_night(runners, speed_of_b, steps, known, marks):
    found = replay_pool(runners, speed_of_b, steps, known)
    assert re.fullmatch(marks, found), found


def test_a_step_in_a_pool_is_one_slowdown_and_no_change_of_machine():
    replay_pool("AB" * 10, 1.3, {0: 1, 12: 1.2}, 20)
    found = report(*HISTORY)
    assert found["conclusion"]["open"] == 1
    assert [(each["run"], each["kind"], each["open"]) for each in found["change_points"]] == [
        (12, "step", True),
        (13, "step", False),
    ]
    assert [each["ratio"] for each in found["change_points"]] == pytest.approx([1.2] * 2, abs=0.01)
    assert [each["run"] for each in found["machine_changes"]] == list(range(1, 20))
    text = run(*HISTORY, "--format", "md").stdout
    assert text.index("- run 13") < text.index("driver changed")


@pytest.mark.parametrize("speed_of_b", [1, 1.08, 0.7])
@pytest.mark.parametrize("then, marks", [(1.5, r"\.{4}"), (1.8, "[r?]r[r?o][ro]")])
def test_a_runner_that_returns_is_excused_what_was_accepted_meanwhile(speed_of_b, then, marks):
    runners, steps = "ABAB" + "A" * 12 + "BBAB", {0: 1, 7: 1.2, 11: 1.5, 16: then}
    replay_pool(runners[:16], speed_of_b, steps, 16)
    run(*HISTORY, "--accept", "meant")
    found = replay_pool(runners, speed_of_b, steps, 16)
    assert re.fullmatch(marks, found), found


def test_a_slowdown_of_one_gpu_stays_accepted_when_it_returns():
    gpus = "AAAABB" * 4
    machines = [{"name": gpu} for gpu in gpus]
    factors = [1.25 if gpu == "A" and night > 6 else 1 for night, gpu in enumerate(gpus)]
    replay_on(machines[:10], factors[:10], 10)
    run(*HISTORY, "--accept", "meant")
    replay_on(machines, factors, len(gpus))
    assert gate(*HISTORY, *GATE, *OPEN, status=0)


@pytest.mark.parametrize("runners", ["BA" * 4 + "B" * 4 + "A" * 6, "B" * 12 + "A" * 6])
@pytest.mark.parametrize("speed_of_b", [1.25, 1.37])
def test_an_entry_for_a_slow_runner_excuses_no_later_step_on_a_fast_one(runners, speed_of_b):
    steps = {0: 1, 8: 1.25, 15: 1.25**2}
    replay_pool(runners[:8], speed_of_b, steps, 8)
    for number in 1, 2:
        measure(f"new/round-{number}/bench.json", "B", speed_of_b * 1.25)
    run(*HISTORY, "new", "--accept", "meant")
    found = replay_pool(runners, speed_of_b, steps, 13)
    assert re.fullmatch(r"\.\.[r?]ro", found), found


@pytest.mark.parametrize("second, status", [(1, 0), (1.2, 1)])
def test_a_rerun_decides_in_a_pool(second, status):
    replay_pool("AB" * 8, 1.3, {0: 1}, 16)
    for number, factor in (1, 1.2), (2, second):
        measure(f"new/round-{number}/bench.json", "A", factor)
    gate(*HISTORY, "new", *GATE, status=status)


@pytest.mark.parametrize("code, status", [(1, 0), (1.5, 1)])
def test_rounds_on_two_runners_are_judged_against_both(code, status):
    for night in range(12):
        for number, runner, speed in (1, "A", 1), (2, "B", 1.08):
            factor = speed * (code if night == 11 else 1)
            measure(f"h/{night}/round-{number}/bench.json", runner, factor)
    gate(*HISTORY, *GATE, *OPEN, status=status)


def test_a_quiet_gpu_does_not_inherit_the_noise_of_the_one_before():
    rng = random.Random(0)
    factors = [rng.lognormvariate(0, 0.08) for _ in range(20)] + [1] * 3 + [1.2] * 5
    found = replay_on([{"name": gpu} for gpu in "A" * 20 + "B" * 8], factors, 23)
    assert re.fullmatch("[r?]rooo", found), found


@pytest.mark.parametrize("setting, mark", [("name", "!"), ("ecc_state", ".")])
@pytest.mark.parametrize("drivers", ["1" * 13 + "2" * 7, "1" * 13 + "2112222"])
def test_an_update_in_a_mixed_pool_follows_each_kind_of_machine(setting, mark, drivers):
    kinds = {"name": ["A", "B"], "ecc_state": [False, True]}[setting]
    machines = [{setting: kinds[n % 2], "driver": driver} for n, driver in enumerate(drivers)]
    assert replay_on(machines, [1, 1.3] * 10, 12) == mark * 8


@pytest.mark.parametrize("left, is_open", [(1.025, False), (1.1, True)])
def test_the_run_that_mends_a_slowdown_may_be_off_by_its_noise(left, is_open):
    rng = random.Random(2)
    factors = [level * rng.lognormvariate(0, 0.015) for level in [1] * 16 + [1.4] * 8]
    assert replay_on([{}] * 25, [*factors, left], 24) == ("o" if is_open else ".")


def test_a_step_stays_accepted_when_the_runner_that_had_it_first_returns():
    runners, steps = "AB" * 7 + "BAAAA" + "BAAB", {0: 1, 14: 1.3}
    replay_pool(runners[:19], 0.8, steps, 19)
    run(*HISTORY, "--accept", "meant")
    assert replay_pool(runners, 0.8, steps, 19) == "...."


def test_an_entry_with_one_runners_levels_excuses_no_later_step_on_the_other():
    runners, steps = "AB" * 7 + "BAAA" + "BA" * 8, {0: 1, 14: 1.3, 26: 1.5}
    replay_pool(runners[:24], 0.85, steps, 24)
    run(*HISTORY, "--accept", "meant")
    found = replay_pool(runners, 0.85, steps, 26)
    assert re.fullmatch("[r?]{2}[ro]{2}o{4}", found), found
