#include "core/conclude/conclusion.h"

#include "core/base/text.h"
#include "core/words/explain.h"

// A slowdown stays one whatever else is missing. A failure does not, since a row may only seem to
// have vanished when something could not be read.
Answer answer_for(ProblemMask kinds) {
    if (kinds & PROBLEM_BIT(SLOWER))
        return ANSWER_REGRESSION;
    if (kinds & INCOMPLETE_KINDS)
        return ANSWER_INCOMPLETE;
    if (kinds & REGRESSION_KINDS)
        return ANSWER_REGRESSION;
    return kinds & PROBLEM_BIT(INCONCLUSIVE) ? ANSWER_INCONCLUSIVE : ANSWER_PASS;
}

const char *answer_name(Answer answer) {
    static const char *const names[] = {"pass", "inconclusive", "regression", "incomplete"};
    return names[answer];
}

// "No slowdown" would overstate it if an undecided row could hide this many times its tolerance, or
// if its whole interval is beyond the tolerance.
static const double LARGE_DOUBT = 5;

static bool is_speed(const Row *row) {
    Unit unit = row ? row_metric(row)->unit : UNIT_SECONDS;
    return unit == UNIT_SECONDS || unit_is_rate(unit);
}

static void name_benchmark(const Row *row, Buf *out) {
    if (row->group->role != METRIC_SHOWN)
        buf_printf(out, "%s of ", row_metric_name(row));
    buf_add(out, row->group->brief_name);
}

// "+12.0% in copy".
static void write_change(const Row *row, Buf *out) {
    if (isnan(row->judgement.change.center))
        explain_row_change(row, out);
    else
        buf_add(out, format_change(row->judgement.change.center).text);
    buf_add(out, " in ");
    name_benchmark(row, out);
}

// "total GPU time +10.0% (4.100 ms → 4.510 ms)", of the application that matters most. Returns that
// total; NULL if there is none.
static const Row *write_total(const Conclusion *conclusion, Buf *out) {
    const Selection *selection = conclusion->selection;
    const Row *total = applications_worst(&selection->applications);
    if (!total)
        return NULL;
    const Judgement *judgement = &total->judgement;
    buf_add(out, TOTAL_BENCHMARK " ");
    if (comparison_has_several_files(selection->comparison))
        buf_printf(out, "of %s ", total->group->file);
    if (!isnan(judgement->change.center))
        buf_printf(out, "%s ", format_change(judgement->change.center).text);
    buf_printf(out, "(%s → %s)", format_time(judgement->centers[REF]).text,
               format_time(judgement->centers[CMP]).text);
    return total;
}

typedef struct {
    size_t regions, rows, relaunched, totals;
    const Shift *shift;
    const Row *worst; // of all the rows in those regions and outside them
    bool is_speed;
} SlowerRows;

static void note_slow_row(SlowerRows *all, const Row *row) {
    all->is_speed &= is_speed(row);
    if (!all->worst || row->judgement.worsening > all->worst->judgement.worsening)
        all->worst = row;
}

static SlowerRows gather_slower_rows(const Problems *problems) {
    SlowerRows all = {.is_speed = true};
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        if (problem->kind != PROBLEM_SLOWER)
            continue;
        if (problem->shift) {
            all.shift = problem->shift;
        } else if (problem->finding) {
            all.regions++;
            for (size_t i = 0; i < problem->finding->row_count; i++)
                note_slow_row(&all, problem->finding->rows[i]);
        } else if (problem->row->is_total) {
            all.totals++;
        } else if (problem->cause) {
            all.relaunched++;
        } else {
            all.rows++;
            note_slow_row(&all, problem->row);
        }
    }
    return all;
}

static void write_slower(const Conclusion *conclusion, Buf *out) {
    SlowerRows all = gather_slower_rows(&conclusion->problems);
    Buf parts = {0};
    if (all.shift)
        buf_printf(&parts, "%zu benchmarks alike, by %s", all.shift->alike,
                   format_change(all.shift->ratio - 1).text);
    if (all.regions && !all.shift)
        buf_printf(&parts, "%zu region%s%s", all.regions, plural(all.regions),
                   all.rows ? " and " : "");
    if (all.rows && !all.shift)
        buf_printf(&parts, "%zu %srow%s", all.rows, all.regions ? "other " : "", plural(all.rows));
    if (all.worst) {
        buf_add(&parts, all.shift || all.regions || all.rows > 1 ? ", the worst " : ", ");
        write_change(all.worst, &parts);
    }
    if (all.relaunched) {
        buf_separate(&parts, "; ");
        buf_printf(&parts, "%zu kernel%s launched more often", all.relaunched,
                   all.relaunched == 1 ? " is" : "s are");
    }
    buf_add(out, all.is_speed ? "Slower: " : "Worse: ");
    const Row *total = write_total(conclusion, out);
    if (all.totals > 1)
        buf_printf(out, ", and that of %zu more", all.totals - 1);
    if (total && parts.length)
        buf_add(out, total->judgement.worsening > 0 ? "; " : "; but slower in ");
    buf_add(out, buf_text(&parts));
    buf_release(&parts);
}

// The counts are those of the statuses FAILED and REMOVED.
static void write_also(const Conclusion *conclusion, Buf *out) {
    const Selection *selection = conclusion->selection;
    size_t removed = 0;
    for (size_t i = 0; i < selection->scope.count && conclusion->rows.failed; i++)
        removed += selection->scope.items[i]->judgement.failure == FAILURE_VANISHED &&
                   !selection->scope.items[i]->judgement.accepted;
    size_t failed = conclusion->rows.failed - removed;
    if (failed)
        buf_printf(out, "; %zu row%s failed", failed, plural(failed));
    if (removed)
        buf_printf(out, "%s %zu row%s removed", failed ? " and" : ";", removed,
                   removed == 1 ? " was" : "s were");
    if (!failed && !removed && conclusion->kinds & PROBLEM_BIT(FAILED))
        buf_add(out, "; something failed too");
    if (conclusion->kinds & INCOMPLETE_KINDS)
        buf_add(out, "; also incomplete");
}

// Names the gravest of the problems, and counts the rest.
static void write_gravest(const Conclusion *conclusion, Buf *out) {
    ProblemMask kinds = conclusion->kinds & (INCOMPLETE_KINDS | REGRESSION_KINDS);
    const Problem *first = problems_worst(&conclusion->problems, problem_mask_gravest(kinds));
    const Comparison *comparison = conclusion->selection->comparison;
    size_t others = problems_count(&conclusion->problems, kinds) - 1;
    buf_add(out, conclusion->answer == ANSWER_INCOMPLETE ? "Incomplete: " : "Failed: ");
    if (first->kind == PROBLEM_UNREADABLE && first->path) {
        problem_describe(&(Problem){.cause = first->path}, comparison, out);
        buf_add(out, " could not be read");
    } else if (first->kind == PROBLEM_DAMAGED) {
        buf_add(out, "a file of samples is damaged");
    } else {
        problem_describe(first, comparison, out);
    }
    if (others)
        buf_printf(out, " (and %zu more problem%s)", others, plural(others));
}

static void write_inconclusive(const Conclusion *conclusion, Buf *out) {
    const Problem *problem = problems_worst(&conclusion->problems, PROBLEM_INCONCLUSIVE);
    const Row *worst = problem->row;
    size_t count = problems_count(&conclusion->problems, PROBLEM_BIT(INCONCLUSIVE));
    buf_add(out, "Inconclusive: ");
    const Row *total = write_total(conclusion, out);
    if (total && total->judgement.doubt && !total->judgement.accepted) {
        buf_add(out, ", but ");
        explain_doubt(total, out);
        return;
    }
    buf_add(out, total ? "; " : "");
    if (worst->is_cut_short && !worst->is_total) {
        problem_describe(problem, conclusion->selection->comparison, out);
        return;
    }
    buf_printf(out, "%zu row%s %s, %s", count, count == 1 ? " looks" : "s look",
               is_speed(worst) ? "slower" : "worse", count == 1 ? "" : "the worst ");
    if (worst->judgement.doubt < DOUBT_RUN) {
        write_change(worst, out);
        buf_add(out, ", but ");
    } else {
        buf_add(out, "in ");
        name_benchmark(worst, out);
        buf_add(out, ", where ");
    }
    explain_doubt(worst, out);
}

// What the sentence for a pass says of the rows by the shown metric.
typedef struct {
    const Row *first;   // that has the metric
    double hidden;      // the largest slowdown that an undecided row's interval allows
    double reach;       // the same for a change either way
    bool may_be_slower; // some such slowdown is beyond its row's tolerance
    bool is_doubtful;   // see LARGE_DOUBT
    double gpu_time;    // the widest tolerance in seconds that a SAME row needed; or 0
    bool uses_patterns;
} Bounds;

static void note_undecided(Bounds *bounds, const Row *row) {
    Interval change = row->judgement.change;
    double worst = row_shown_sign(row) > 0 ? change.high : -change.low;
    worst = isnan(worst) ? INFINITY : worst;
    bounds->hidden = fmax(bounds->hidden, worst);
    bounds->reach = fmax(bounds->reach, fmax(worst, fmax(change.high, -change.low)));
    bounds->may_be_slower |= worst > row->judgement.tolerance;
    bounds->is_doubtful |= worst > LARGE_DOUBT * row->judgement.tolerance ||
                           expm1(row->log_change->low) > row->judgement.tolerance;
}

// What is in doubt of an application is what its total could hide.
static Bounds find_bounds(const Selection *selection) {
    Bounds bounds = {0};
    bool by_totals = selection_is_of_applications(selection);
    size_t count = by_totals ? selection->applications.list.count : selection->gated.count;
    for (size_t i = 0; i < count; i++) {
        const Row *row =
            by_totals ? selection->applications.list.items[i].total : selection->gated.items[i];
        if (row->judgement.accepted || row->does_other_work)
            continue;
        const Tolerance *tolerance = &row->group->tolerance;
        double reach = fmax(row->log_change->high, -row->log_change->low);
        if (!bounds.first && row->info)
            bounds.first = row;
        bounds.uses_patterns |= tolerance->pattern != NULL;
        if (row->judgement.status == STATUS_AMBG)
            note_undecided(&bounds, row);
        if (row->judgement.status == STATUS_SAME && row->is_gpu_time &&
            reach > log1p(tolerance->fraction))
            bounds.gpu_time = fmax(bounds.gpu_time, reach > log1p(row->judgement.tolerance)
                                                        ? tolerance->gpu_allowance
                                                        : tolerance->gpu_time);
    }
    return bounds;
}

// Rounded up, since it is a bound: "0.6%", "6%".
static Label bound_in_percent(double fraction) {
    return fraction < 0.03 ? label_printf("%g%%", ceil(fmax(fraction, 0) * 1000) / 10)
                           : label_printf("%.0f%%", ceil(fraction * 100));
}

static void write_tolerance(const Conclusion *conclusion, const Bounds *bounds, Buf *out) {
    if (bounds->uses_patterns) {
        buf_add(out, conclusion->rows.within == 1 ? "its tolerance" : "their tolerances");
        return;
    }
    buf_printf(out, "%g%%", conclusion->selection->view->criteria.tolerances.fraction * 100);
    UnitScale scale = time_scale(bounds->gpu_time, 1);
    if (bounds->gpu_time > 0)
        buf_printf(out, " or %g %s", bounds->gpu_time * scale.scale, scale.name);
}

// "within" speaks of both directions, so it is used only where that costs little precision.
static void write_undecided(const Bounds *bounds, Buf *out) {
    if (isinf(bounds->hidden))
        buf_add(out, "undecided");
    else if (!bounds->may_be_slower)
        buf_printf(out, "perhaps %s", is_speed(bounds->first) ? "faster" : "better");
    else if (!bounds->is_doubtful && bounds->reach <= 1.5 * bounds->hidden)
        buf_printf(out, "within %s", bound_in_percent(bounds->reach).text);
    else
        buf_printf(out, "at most %s %s", bound_in_percent(bounds->hidden).text,
                   is_speed(bounds->first) ? "slower" : "worse");
}

// "all 12 rows are ", for the first of the counts.
static void write_subject(size_t count, size_t total, Buf *out) {
    if (count < total)
        buf_printf(out, "%zu of %zu rows %s ", count, total, count == 1 ? "is" : "are");
    else if (total == 1)
        buf_add(out, "the one row is ");
    else
        buf_printf(out, "all %zu rows are ", total);
}

static void write_judged_rows(const Conclusion *conclusion, const Bounds *bounds, Buf *out) {
    const RowCounts *rows = &conclusion->rows;
    size_t total = rows->within + rows->faster + rows->undecided;
    const char *better = is_speed(bounds->first) ? "faster" : "better";
    if (rows->within) {
        write_subject(rows->within, total, out);
        buf_add(out, "within ");
        write_tolerance(conclusion, bounds, out);
        if (rows->faster)
            buf_printf(out, ", %zu %s", rows->faster, better);
    } else {
        write_subject(rows->faster ? rows->faster : total, total, out);
        buf_add(out, rows->faster ? better : "");
    }
    if (rows->undecided && rows->undecided < total)
        buf_printf(out, bounds->may_be_slower ? ", and the other %zu " : ", and %zu ",
                   rows->undecided);
    if (rows->undecided)
        write_undecided(bounds, out);
}

// "8 rows, the worst +122% in transpose (less shared memory)", and any removals apart.
static void write_accepted(const Conclusion *conclusion, Buf *out) {
    const Row *worst = problems_worst(&conclusion->problems, PROBLEM_ACCEPTED)->row;
    size_t removed = conclusion->rows.removed, slower = conclusion->rows.accepted - removed;
    if (slower) {
        buf_printf(out, "%zu row%s, %s", slower, plural(slower), slower > 1 ? "the worst " : "");
        write_change(worst, out);
    } else {
        buf_printf(out, "%zu row%s removed, in ", removed, plural(removed));
        name_benchmark(worst, out);
    }
    buf_printf(out, " (%s)", worst->judgement.accepted->reason);
    if (slower && removed)
        buf_printf(out, ", and the removal of %zu", removed);
}

static void write_lead_of_pass(const Conclusion *conclusion, const Bounds *bounds, Buf *out) {
    const RowCounts *rows = &conclusion->rows;
    if (rows->accepted) {
        buf_add(out, "Accepted: ");
        write_accepted(conclusion, out);
        if (conclusion->selection->applications.list.count)
            buf_add(out, "; ");
        else if (rows->within + rows->faster + rows->undecided + rows->too_fast)
            buf_add(out, "; of the rest, ");
    } else if (conclusion->kinds & PROBLEM_BIT(TOLERATED)) {
        buf_add(out, "Tolerated: ");
    } else {
        buf_printf(out, "No %s%s%s: ", bounds->is_doubtful ? "clear " : "",
                   conclusion->selection->rows->cover.slowdowns.count ? "new " : "",
                   is_speed(bounds->first) ? "slowdown" : "regression");
    }
}

static void write_pass(const Conclusion *conclusion, Buf *out) {
    const RowCounts *rows = &conclusion->rows;
    Bounds bounds = find_bounds(conclusion->selection);
    write_lead_of_pass(conclusion, &bounds, out);
    const Row *total = write_total(conclusion, out);
    if (selection_is_of_applications(conclusion->selection)) {
        buf_add(out, bounds.may_be_slower ? ", " : "");
        if (bounds.may_be_slower)
            write_undecided(&bounds, out);
        return;
    }
    buf_add(out,
            total && rows->within + rows->faster + rows->undecided + rows->too_fast ? "; " : "");
    if (rows->within + rows->faster + rows->undecided) {
        write_judged_rows(conclusion, &bounds, out);
        buf_add(out, rows->too_fast ? "; " : "");
    }
    if (rows->too_fast)
        buf_printf(out, "%zu row%s under --skip-time", rows->too_fast,
                   rows->too_fast == 1 ? " stays" : "s stay");
    if (rows->unmeasured)
        buf_printf(out, "; %zu row%s nothing to compare", rows->unmeasured,
                   rows->unmeasured == 1 ? " has" : "s have");
}

// Whatever the answer, these are slowdowns that it does not count.
static void write_uncounted(const Conclusion *conclusion, Buf *out) {
    if (conclusion->rows.accepted && conclusion->answer != ANSWER_PASS) {
        buf_add(out, "; accepted: ");
        write_accepted(conclusion, out);
    }
    const Problem *tolerated = problems_worst(&conclusion->problems, PROBLEM_TOLERATED);
    if (tolerated) {
        const char *file = tolerated->row->group->tolerance.pattern->source.file;
        char *name = text_printf_clean("%s", file ? path_name(file) : "--set");
        buf_printf(out, "; %s lets through ", name);
        write_change(tolerated->row, out);
        free(name);
    }
    const char *separator = "; not gated: ";
    for (size_t i = 0; i < conclusion->problems.count; i++) {
        const Problem *problem = &conclusion->problems.items[i];
        if (problem->kind != PROBLEM_UNGATED || !is_speed(problem->row))
            continue;
        buf_printf(out, "%s%s%s %s", separator, row_metric_name(problem->row),
                   row_metric(problem->row)->unit == UNIT_SECONDS ? " time" : "",
                   format_change(problem->row->judgement.change.center).text);
        separator = ", ";
    }
}

static void write_open(const Conclusion *conclusion, Buf *out) {
    const Problem *worst = problems_worst(&conclusion->problems, PROBLEM_OPEN);
    size_t count = problems_count(&conclusion->problems, PROBLEM_BIT(OPEN));
    if (worst)
        buf_printf(out, "%zu %s%s still open, %s%s since run %u. ", count,
                   is_speed(worst->row) ? "slowdown" : "regression", plural(count),
                   count > 1 ? "the worst " : "", slowdown_describe_change(worst->slowdown).text,
                   worst->slowdown->rise->run + 1);
}

// The caller frees it.
static char *conclusion_sentence(const Conclusion *conclusion) {
    const Comparison *comparison = conclusion->selection->comparison;
    const char *bisection =
        comparison->inputs->sources.items[comparison_side(comparison, CMP)->source].notes.bisection;
    Buf text = {0};
    if (bisection)
        buf_printf(&text, "%s%s ", bisection, text_ends_with(bisection, "…") ? "" : ".");
    write_open(conclusion, &text);
    if (conclusion->kinds & PROBLEM_BIT(SLOWER)) {
        write_slower(conclusion, &text);
        write_also(conclusion, &text);
    } else if (conclusion->answer == ANSWER_PASS) {
        write_pass(conclusion, &text);
    } else if (conclusion->answer == ANSWER_INCONCLUSIVE) {
        write_inconclusive(conclusion, &text);
    } else {
        write_gravest(conclusion, &text);
    }
    write_uncounted(conclusion, &text);
    return buf_take(&text);
}

void conclusion_init(Conclusion *conclusion, const Selection *selection) {
    *conclusion = (Conclusion){.selection = selection};
    add_setup_problems(selection, &conclusion->problems);
    conclusion->kinds = problems_kinds(&conclusion->problems);
    conclusion_update(conclusion);
}

void conclusion_update(Conclusion *conclusion) {
    const Selection *selection = conclusion->selection;
    if (conclusion->text || !selection->is_searched || !selection_compares_two(selection) ||
        selection->comparison->criteria.without_intervals)
        return;
    conclusion->rows =
        add_row_problems(selection, &conclusion->problems, &conclusion->other_findings);
    conclusion->kinds = problems_kinds(&conclusion->problems);
    conclusion->answer = answer_for(conclusion->kinds);
    conclusion->text = conclusion_sentence(conclusion);
    if (conclusion->answer == ANSWER_INCONCLUSIVE)
        conclusion->reruns = problems_rerun(&conclusion->problems, selection->view);
}

void conclusion_release(Conclusion *conclusion) {
    problems_release(&conclusion->problems);
    for (size_t i = 0; i < conclusion->other_findings.count; i++)
        findings_release(&conclusion->other_findings.items[i]);
    vec_release(&conclusion->other_findings);
    strings_release(&conclusion->reruns);
    free(conclusion->text);
    *conclusion = (Conclusion){0};
}

ProblemList conclusion_list(const Conclusion *conclusion, ProblemKind kind) {
    bool is_whole = kind == PROBLEM_UNREADABLE || kind == PROBLEM_WARNING;
    return problems_list(&conclusion->problems, kind, is_whole ? SIZE_MAX : MOST_REASONS,
                         conclusion->selection->comparison);
}

void conclusion_add_lines(const Conclusion *conclusion, ProblemKind kind, bool with_label,
                          Strings *lines) {
    ProblemList list = conclusion_list(conclusion, kind);
    problem_list_add_lines(&list, with_label, lines);
    strings_release(&list.lines);
}

// A damaged sidecar has a warning too. Rows that need another run matter only if nothing is graver.
ProblemMask conclusion_told_kinds(const Conclusion *conclusion) {
    ProblemMask untold = PROBLEM_BIT(SLOWER) | PROBLEM_BIT(UNDECIDED) | PROBLEM_BIT(DAMAGED);
    if (conclusion->answer != ANSWER_INCONCLUSIVE)
        untold |= PROBLEM_BIT(INCONCLUSIVE);
    return conclusion->kinds & ~untold;
}

Strings conclusion_warnings(const Conclusion *conclusion) {
    ProblemMask kinds = conclusion_told_kinds(conclusion);
    if (conclusion->text)
        kinds &= ~CONCLUDED_KINDS;
    Strings warnings = {0};
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (problem_mask_has(kinds, kind))
            conclusion_add_lines(conclusion, kind,
                                 problem_mask_has(UNCOUNTED_KINDS | PROBLEM_BIT(UNUSED), kind),
                                 &warnings);
    return warnings;
}
