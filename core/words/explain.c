#include "core/words/explain.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"
#include "core/kernels/totals.h"
#include "core/model/metric.h"
#include "core/view/gpu_time.h"

// Explains a verdict from its checks, for the rules that give no reason code.
static void explain_by_checks(const Row *row, const Checks *checks, Buf *out) {
    const Check *noise = &checks->all[CHECK_WITHIN_NOISE];
    Reason reason = checks_gap_reason(checks);
    if (noise->applies)
        buf_printf(out, "the change is %s the smaller of the two noises, %s",
                   noise->passed ? "within" : "beyond", format_percent(noise->limit).text);
    else if (row->verdict.status == STATUS_UNKNOWN)
        buf_add(out, "one side's noise is missing or zero");
    else
        buf_add(out, reason ? reason_info(reason)->meaning : "the spreads are not clearly apart");
}

bool row_noise_is_assumed(const Row *row) {
    return metric_is_lone(row->metrics[REF]) && metric_is_lone(row->metrics[CMP]) &&
           !row->is_total && !runs_decide(row) && !row_is_exact(row);
}

void explain_outcome(const Row *row, Buf *out) {
    buf_add(out, row_status_word(row));
    if (isnan(row->verdict.diff))
        return;
    buf_printf(out, ": %s", format_change(row->verdict.diff).text);
    Interval change = row->judgement.change;
    if (!(change.low < change.high) || row_noise_is_assumed(row))
        return;
    Label low = format_change(change.low), high = format_change(change.high);
    buf_add(out, " (");
    if (row->verdict.rule != &rule_interval) // whose %Diff is between other centres
        buf_printf(out, "estimate %+.1f%%, ", change.center * 100);
    if (change.low > 0.9 && change.high - change.low < 0.03) // whole percents would hide it
        buf_printf(out, "95%%: %+.1f%% to %+.1f%%", change.low * 100, change.high * 100);
    else
        buf_printf(out, "95%%: %s to %s", low.text, high.text);
    if (runs_decide(row))
        buf_printf(out, ", from %u and %u runs", row->runs[REF].usable, row->runs[CMP].usable);
    buf_add(out, ")");
}

void explain_doubt(const Row *row, Buf *out) {
    static const char *const causes[DOUBT_COUNT] = {
        [DOUBT_NOISE] = "the runs scatter too much to prove it",
        [DOUBT_ONCE] = "one run a side cannot prove it",
        [DOUBT_CLOCK] = "only a lower clock excuses it",
        [DOUBT_BOTH_WAYS] = "so many rows moved both ways that it may be noise",
        [DOUBT_ZERO] = "REF recorded zero",
        [DOUBT_SPIKE] = "one run may be a spike",
        [DOUBT_CUT_SHORT] = "most of the work is gone with nothing in its place, as after a crash",
    };
    if (row->judgement.doubt == DOUBT_RUN)
        buf_printf(out, "one run was %.1f times as bad as REF's worst",
                   exp((double)row->outliers.run));
    else if (row->judgement.doubt == DOUBT_SAMPLES)
        buf_printf(out, "some samples are several times slower, so the mean is %s",
                   format_change(row_shown_change(row, row->outliers.mean)).text);
    else if (row->is_cut_short && !row->is_total)
        buf_printf(out, "it did less work, by its %s", row->runs[CMP].middle->metric->info->work);
    else // a row with no doubt of its own is in a region that may be a spike
        buf_add(out, causes[row->judgement.doubt ? row->judgement.doubt : DOUBT_SPIKE]);
}

void explain_reason(const Row *row, const Checks *checks, Buf *out) {
    const Verdict *verdict = &row->verdict;
    if (!row->states[REF] || !row->states[CMP])
        buf_printf(out, "only %s has this state", side_name(row->states[REF] ? REF : CMP));
    else if (verdict->status == STATUS_SKIP)
        buf_add(out, "both sides skipped this state");
    else if (verdict->rule == &rule_interval && verdict->status == STATUS_AMBG &&
             row->judgement.doubt)
        explain_doubt(row, out);
    else if (verdict->reason)
        buf_add(out, reason_info(verdict->reason)->meaning);
    else
        explain_by_checks(row, checks, out);
}

void explain_verdict(const Row *row, const Checks *checks, Buf *out) {
    explain_outcome(row, out);
    buf_add(out, isnan(row->verdict.diff) ? ": " : "; ");
    explain_reason(row, checks, out);
    buf_add(out, ".");
}

void explain_single_result(const Row *row, Buf *out) {
    const Estimate *estimate = &row->verdict.sides[CMP];
    if (!row->metrics[CMP]) {
        buf_add(out, "Not measured.");
        return;
    }
    buf_printf(out, "%s%s", estimate->is_median ? "Median " : "",
               quantity_format(row_metric(row)->unit, estimate->interval.center).text);
    if (estimate->noise > 0)
        buf_printf(out, ", with a noise of %s", format_percent(estimate->noise).text);
    buf_add(out, ".");
}

static bool lacks_runs(const Row *row, Side side) {
    return row->runs[side].usable && row->runs[side].usable < row->runs[side].total;
}

static void note_loose_pairing(const Row *row, Strings *notes) {
    const Group *group = row->group;
    if (group->matched->is_loose)
        vec_push(notes, string_printf("paired with REF's %s", group->benchmarks[REF]->name));
    Buf shape = {0};
    for (size_t i = 0; row->series->is_loose && i < group->axis_count; i++) {
        const AxisValue *ref = row_side_value(row, REF, i);
        if (ref && !text_equal(ref->text, row_value(row, i)->text))
            buf_printf(&shape, "%s%s=%s", shape.length ? " " : "paired with REF's launches of ",
                       group->axes[i].name, ref->label);
    }
    if (shape.length)
        vec_push(notes, buf_take(&shape));
}

// A time for each launch can fall while the kernel's whole time rises.
static void note_launches(const Row *row, Strings *notes) {
    double launches[SIDE_COUNT];
    if (row_launches_differ(row, launches))
        vec_push(notes, string_printf("%.0f → %.0f launches%s", launches[REF], launches[CMP],
                                      metric_is_kernel_total(row_metric_name(row))
                                          ? ""
                                          : "; --metric total compares their total time"));
}

void explain_row_change(const Row *row, Buf *out) {
    const Judgement *judgement = &row->judgement;
    Unit unit = row_metric(row)->unit;
    if (isnan(judgement->change.center))
        buf_printf(out, "%s → %s", quantity_format(unit, judgement->centers[REF]).text,
                   quantity_format(unit, judgement->centers[CMP]).text);
    else
        buf_add(out, row_interval(row).text);
}

static bool is_worth_noting(const Row *other) {
    return other->judgement.status == STATUS_SLOW ||
           (other->judgement.doubt && other->group->role != METRIC_WATCHED);
}

static void note_other_metrics(const Row *row, Strings *notes) {
    for (const Row *other = row->next_metric; other; other = other->next_metric) {
        if (!is_worth_noting(other))
            continue;
        Buf note = {0};
        buf_printf(&note, "%s %s worse: ", row_metric_name(other),
                   other->judgement.doubt ? "looks" : "is");
        explain_row_change(other, &note);
        buf_add(&note, other->judgement.accepted ? ", which is accepted" : "");
        vec_push(notes, buf_take(&note));
    }
}

bool row_has_caveat(const Row *row) {
    for (const Row *other = row->next_metric; other; other = other->next_metric)
        if (is_worth_noting(other))
            return true;
    double launches[SIDE_COUNT];
    return row_launches_differ(row, launches) || row->series->is_loose ||
           row->group->matched->is_loose || lacks_runs(row, REF) || lacks_runs(row, CMP) ||
           row_tick(row) > 0 || row->evidence->has_problem || row->judgement.doubt;
}

static void note_kernel_change(const Row *row, Strings *notes) {
    Buf change = {0};
    row_describe_kernel_change(row, status_is_change(row->judgement.status), &change);
    if (change.length)
        vec_push(notes, buf_take(&change));
    buf_release(&change);
}

static void add_caveats(const Row *row, void (*note_pairing)(const Row *row, Strings *notes),
                        Strings *notes) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (side == REF && row->states[REF] == row->states[CMP])
            continue; // a lone result stands on both sides
        const char *reason = row->states[side] ? row->states[side]->skip_reason : NULL;
        if (reason)
            vec_push(notes, string_printf("%s skipped it%s%s", side_name(side), *reason ? ": " : "",
                                          reason));
        if (row->evidence->has_problem && row->evidence->sides[side].problem)
            vec_push(notes, mem_string(row->evidence->sides[side].problem));
        if (lacks_runs(row, side))
            vec_push(notes,
                     string_printf("only %u of %s's %u runs measured it", row->runs[side].usable,
                                   side_name(side), row->runs[side].total));
    }
    note_pairing(row, notes);
    note_launches(row, notes);
    note_other_metrics(row, notes);
    if (row_tick(row) > 0)
        vec_push(notes, string_printf("the median moved by one timer tick (%s), which is weak "
                                      "evidence",
                                      format_time(row_tick(row)).text));
}

void explain_caveats(const Row *row, Strings *notes) {
    add_caveats(row, note_loose_pairing, notes);
}

void explain_caveats_and_kernel(const Row *row, Strings *notes) {
    add_caveats(row, note_kernel_change, notes);
}

#define LOCK_CLOCKS "lock the clocks (nvidia-smi --lock-gpu-clocks) and run both sides again"
#define REPEAT "run each side several times, as nvtui against does"

// Estimates how many runs would settle the row. The noise shrinks with the square root of their
// number, until the change stands out of it or the interval lies within the limit for SAME.
static void advise_rounds(const Row *row, const Checks *checks, Buf *out) {
    enum { WORTH_NAMING = 100 };
    const Change *change = row->log_change;
    bool by_tolerance = checks->all[CHECK_TOLERATED_REACH].applies;
    double least = log1p(checks->all[by_tolerance ? CHECK_TOLERATED_CHANGE : CHECK_RUNS_GAP].limit);
    double most = log1p(checks->all[by_tolerance ? CHECK_TOLERATED_REACH : CHECK_RUNS_REACH].limit);
    double shift = fabs(change->estimate), reach = (change->high - change->low) / 2;
    double to_differ = shift > least ? change->margin / shift : INFINITY;
    if (!by_tolerance && shift > least)
        to_differ = greater(to_differ, reach / (shift - least));
    double excess = lesser(to_differ, shift < most ? reach / (most - shift) : INFINITY);
    double runs = 2 / (1.0 / row->runs[REF].usable + 1.0 / row->runs[CMP].usable);
    double needed = fmax(floor(runs) + 1, ceil(runs * square(excess)));
    if (change->clock != 0)
        buf_add(out, LOCK_CLOCKS);
    else if (needed <= WORTH_NAMING)
        buf_printf(out, "run more rounds; with this noise, up to %.0f per side", needed);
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
    case REASON_INTERVAL_UNDECIDED:
    case REASON_CENTER_NONPOSITIVE:
        buf_add(out, REPEAT);
        break;
    case REASON_LAUNCHES_CHANGED:
        buf_add(out, "compare its time over all launches, with --metric total");
        break;
    case REASON_CLOCK_MISSING:
        buf_add(out, has_gpu ? "use a build that records the clock, or " REPEAT : REPEAT);
        break;
    case REASON_BULK_GAP_UNCONFIRMED:
    case REASON_SUMMARY_GAP_UNCONFIRMED:
    case REASON_CYCLES_MISMATCH:
    case REASON_SAME_UNCONFIRMED:
    case REASON_CLOCK_CHANGED:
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

Label row_interval(const Row *row) {
    Interval change = row->judgement.change;
    if (isnan(change.center))
        return (Label){""};
    double center = fabs(change.center) < 0.0005 ? 0 : change.center * 100;
    double below = (change.center - change.low) * 100, above = (change.high - change.center) * 100;
    int decimals = change_decimals(change.center, greater(center, above) < 99.5 ? 1 : 0);
    if (row_noise_is_assumed(row) || decimals > 1) // more decimals leave no room for the bounds
        return label_printf("%+.*f%%", decimals, center);
    if (greater(below, above) > 1.5 * lesser(below, above) + 0.1)
        return label_printf("%+.*f%% (%+.*f to %+.*f)", decimals, center, decimals,
                            change.low * 100, decimals, change.high * 100);
    // Rounded up, so that no noise is shown as none.
    double steps = decimals ? 10 : 1, reach = ceil(greater(below, above) * steps - 1e-9) / steps;
    return label_printf("%+.*f%% ±%.*f", decimals, center, decimals, fabs(reach));
}

bool row_has_clock_part(const Row *row) {
    static const double LEAST_PART = 0.005, LEAST_SHARE = 0.1;
    return fabs(row_clock_part(row)) >=
           greater(LEAST_PART, LEAST_SHARE * fabs(row->judgement.change.center));
}

void explain_change(const Row *row, Strings *notes) {
    if (row->judgement.accepted)
        vec_push(notes, string_printf("accepted by %s: %s", row->judgement.accepted->source,
                                      row->judgement.accepted->reason));
    if (row_reads_failed(row)) {
        Buf note = {0};
        buf_add(&note, "CMP ");
        row_describe_failure(row, &note);
        vec_push(notes, buf_take(&note));
    }
    if (row_has_clock_part(row))
        vec_push(notes,
                 string_printf("a change of clock accounts for %+.1f%% of the %+.1f%%",
                               row_clock_part(row) * 100, row->judgement.change.center * 100));
}
