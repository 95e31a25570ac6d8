#include "core/view/advice.h"

#include "core/base/number.h"

#define LOCK_CLOCKS "lock the clocks (nvidia-smi --lock-gpu-clocks) and run both sides again"
#define REPEAT "run each side several times, as nvtui against does"

// The interval shrinks as the root of the number of runs. It must clear the gap, or fit the
// ceiling.
static void advise_rounds(const Row *row, const Checks *checks, Buf *out) {
    enum { WORTH_NAMING = 100 };
    Interval logs = row->runs->in_time;
    double shift = fabs(logs.center), reach = logs.high - logs.center;
    double room = fmax(shift - log1p(checks->all[CHECK_RUNS_GAP].limit),
                       log1p(checks->all[CHECK_RUNS_REACH].limit) - shift);
    double runs = fmin((double)row->runs->sides[REF].usable, (double)row->runs->sides[CMP].usable);
    double needed = fmax(runs + 1, ceil(runs * pow(reach / room, 2)));
    if (checks->all[CHECK_RUNS_GAP].passed)
        buf_add(out, LOCK_CLOCKS);
    else if (room > 0 && needed <= WORTH_NAMING)
        buf_printf(out, "run more rounds; at this scatter, up to %.0f a side", needed);
    else
        buf_add(out, "run more rounds, on a quieter machine");
}

static void advise_spread(const Row *row, const Checks *checks, Buf *out) {
    const Check *gap = &checks->all[CHECK_GAP];
    if (row_tick(row) > 0)
        buf_add(out, "time more work in each sample, or compare --metric batch, since the change "
                     "is one timer tick");
    else if (gap->value > 0)
        buf_printf(out, REPEAT "; or accept a gap of %.2g%% (clear_gap.relative)",
                   gap->value * 100);
    else
        buf_add(out,
                REPEAT "; the change is inside the spread, which more samples will not narrow");
}

static void advise(const Row *row, const Checks *checks, Buf *out) {
    const char *samples_option = tool_samples_option(row->group->results[CMP]->tool);
    bool has_gpu = group_device_id(row->group, CMP) != NO_DEVICE;
    switch (row->verdict.reason ? row->verdict.reason : checks_gap_reason(checks)) {
    case REASON_NONE:
        buf_add(out, "use the robust rule, which can also say SAME; or " REPEAT);
        break;
    case REASON_RUNS_INCONCLUSIVE:
        advise_rounds(row, checks, out);
        break;
    case REASON_CLOCK_MISSING:
        buf_add(out, has_gpu ? "use a build that records the clock, or " REPEAT : REPEAT);
        break;
    case REASON_BULK_GAP_UNCONFIRMED:
    case REASON_SUMMARY_GAP_UNCONFIRMED:
    case REASON_CYCLES_MISMATCH:
    case REASON_SAME_UNCONFIRMED:
        buf_add(out, LOCK_CLOCKS);
        break;
    case REASON_CENTERS_APART:
    case REASON_WEAK_OVERLAP:
        advise_spread(row, checks, out);
        break;
    case REASON_TIMES_MISMATCH:
        buf_add(out,
                "take more samples on an idle machine, so that both sides show the same tails");
        break;
    case REASON_SINGLE_MEASUREMENT:
        buf_add(out, row->group->benchmarks[CMP]->bare_name
                         ? "profile several launches of the kernel on each side"
                         : REPEAT);
        break;
    default: // the samples are missing, or unusable
        buf_printf(out, "run both sides again with %s so that their samples are saved",
                   samples_option);
    }
}

void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out) {
    if (row->verdict.status != STATUS_AMBG)
        return;
    buf_add(out, "To settle it, ");
    if (symptoms[REF].throttled_share != 0 || symptoms[CMP].throttled_share != 0)
        buf_add(out, LOCK_CLOCKS);
    else if (symptoms[REF].warm_up != 0 || symptoms[CMP].warm_up != 0 || symptoms[REF].drift != 0 ||
             symptoms[CMP].drift != 0)
        buf_add(out, "let the machine warm up before it is measured, and run both sides again");
    else
        advise(row, checks, out);
    buf_add(out, ".");
}
