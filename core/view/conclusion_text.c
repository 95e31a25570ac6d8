#include "core/view/conclusion_text.h"

#include "core/base/text.h"

static bool is_speed(const MetricInfo *metric) {
    return metric->unit == UNIT_SECONDS || metric->unit == UNIT_ITEMS_PER_SECOND ||
           metric->unit == UNIT_BYTES_PER_SECOND || metric->unit == UNIT_FLOPS_PER_SECOND;
}

static void write_regression(const Summary *summary, Buf *out) {
    size_t regions = summary->regions, lone = summary->lone_rows;
    buf_add(out, is_speed(summary->metric) ? "Slower: " : "Worse: ");
    if (regions)
        buf_printf(out, "%zu region%s%s", regions, plural(regions), lone ? " and " : "");
    if (lone)
        buf_printf(out, "%zu %srow%s", lone, regions ? "other " : "", plural(lone));
    if (summary->worst != 0 && isfinite(summary->worst))
        buf_printf(out, ", %s%s", regions || lone > 1 ? "the worst " : "",
                   format_change(summary->worst).text);
    if (regions + lone == 1 && summary->slower_group) {
        buf_add(out, ", in ");
        buf_add(out, summary->slower_group->brief_name);
    }
    if (summary->relaunched)
        buf_printf(out, "%s%zu kernel%s launched more often", regions + lone ? "; " : "",
                   summary->relaunched, summary->relaunched == 1 ? " is" : "s are");
}

// Names the gravest of the problems, and counts the rest.
static void write_incomplete(const Conclusion *conclusion, Buf *out) {
    size_t others =
        conclusion->unreadable.count + conclusion->failures.count + conclusion->damaged.count - 1;
    if (conclusion->unreadable.count) {
        const char *message = conclusion->unreadable.lines.items[0], *end = strstr(message, ": ");
        buf_printf(out, "%.*s could not be read",
                   (int)(end ? (size_t)(end - message) : strlen(message)), message);
    } else {
        buf_add(out, conclusion->failures.count ? conclusion->failures.lines.items[0]
                                                : "a file of samples is damaged");
    }
    if (others)
        buf_printf(out, " (and %zu more problem%s)", others, plural(others));
}

// The counts are those of the statuses FAILED and REMOVED.
static void write_also_incomplete(size_t failed, size_t removed, Buf *out) {
    buf_add(out, "; also incomplete");
    if (failed)
        buf_printf(out, ": %zu row%s failed", failed, plural(failed));
    if (removed)
        buf_printf(out, "%s %zu row%s removed", failed ? " and" : ":", removed,
                   removed == 1 ? " was" : "s were");
}

// Rounded up, since it is a bound: "0.6%", "6%".
static Label bound_in_percent(double fraction) {
    return fraction < 0.03 ? label_printf("%g%%", ceil(fmax(fraction, 0) * 1000) / 10)
                           : label_printf("%.0f%%", ceil(fraction * 100));
}

static void write_tolerance(const Summary *summary, Buf *out) {
    if (summary->uses_patterns) {
        buf_add(out, summary->conclusion->within == 1 ? "its tolerance" : "their tolerances");
        return;
    }
    buf_printf(out, "%g%%", summary->tolerances->fraction * 100);
    UnitScale scale = time_scale(summary->tolerances->gpu_time, 1);
    if (summary->uses_gpu_time)
        buf_printf(out, " or %g %s", summary->tolerances->gpu_time * scale.scale, scale.name);
}

// "within" speaks of both directions, so it is used only where that costs little precision.
static void write_undecided(const Summary *summary, Buf *out) {
    if (isinf(summary->hidden))
        buf_add(out, "undecided");
    else if (!summary->doubtful.count)
        buf_printf(out, "perhaps %s", is_speed(summary->metric) ? "faster" : "better");
    else if (!summary->is_doubtful && summary->reach <= 1.5 * summary->hidden)
        buf_printf(out, "within %s", bound_in_percent(summary->reach).text);
    else
        buf_printf(out, "at most %s %s", bound_in_percent(summary->hidden).text,
                   is_speed(summary->metric) ? "slower" : "worse");
}

static void write_pass(const Summary *summary, size_t total, Buf *out) {
    const Conclusion *conclusion = summary->conclusion;
    size_t within = conclusion->within, faster = conclusion->faster;
    const char *better = is_speed(summary->metric) ? "faster" : "better";
    size_t first = within ? within : faster ? faster : total;
    buf_printf(out, "No %s%s: ", summary->is_doubtful ? "clear " : "",
               is_speed(summary->metric) ? "slowdown" : "regression");
    if (first < total)
        buf_printf(out, "%zu of %zu rows %s ", first, total, first == 1 ? "is" : "are");
    else
        buf_add(out,
                total == 1 ? "the one row is " : label_printf("all %zu rows are ", total).text);
    if (within) {
        buf_add(out, "within ");
        write_tolerance(summary, out);
    }
    if (faster)
        buf_add(out, within ? label_printf(", %zu %s", faster, better).text : better);
    if (conclusion->undecided && (within || faster))
        buf_printf(out, summary->doubtful.count ? ", and the other %zu " : ", and %zu ",
                   conclusion->undecided);
    if (conclusion->undecided)
        write_undecided(summary, out);
}

void summary_conclude(const Summary *summary) {
    Conclusion *conclusion = summary->conclusion;
    size_t total = conclusion->within + conclusion->faster + conclusion->undecided;
    bool has_problems =
        conclusion->unreadable.count || conclusion->failures.count || conclusion->damaged.count;
    conclusion->answer = conclusion->slowdowns.count                     ? ANSWER_REGRESSION
                         : has_problems || conclusion->guessed || !total ? ANSWER_INCOMPLETE
                                                                         : ANSWER_PASS;
    Buf text = {0};
    if (conclusion->answer == ANSWER_REGRESSION)
        write_regression(summary, &text);
    if (has_problems && text.length) {
        write_also_incomplete(conclusion->failed - summary->removed, summary->removed, &text);
    } else if (has_problems) {
        buf_add(&text, "Incomplete: ");
        write_incomplete(conclusion, &text);
    } else if (conclusion->answer == ANSWER_PASS) {
        write_pass(summary, total, &text);
    } else if (conclusion->answer == ANSWER_INCOMPLETE && conclusion->guessed) {
        buf_printf(&text, "Incomplete: %zu row%s changed, and it is not known which way is better",
                   conclusion->guessed, plural(conclusion->guessed));
    }
    conclusion->text =
        text.length ? buf_take(&text) : mem_string("Incomplete: no row could be judged");
}
