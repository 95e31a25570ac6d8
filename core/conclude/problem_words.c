#include "core/conclude/problem_words.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/session/history.h"
#include "core/words/command.h"
#include "core/words/explain.h"
#include "core/words/highlight.h"

double problem_size(const Problem *problem) {
    const Row *row = problem->row;
    if (!row)
        return problem->kind == PROBLEM_SLOWER ? INFINITY : 0; // regions lead the rows outside them
    if (problem->slowdown)
        return problem->slowdown->rise->size;
    if (problem->kind == PROBLEM_ACCEPTED)
        return row->judgement.failure ? -INFINITY : row->judgement.worsening;
    if (problem->kind == PROBLEM_UNDECIDED)
        return fmax(row->log_change->high, 0);
    if (problem->kind == PROBLEM_INCONCLUSIVE)
        return row_worst_change(row);
    if (problem->kind == PROBLEM_FAILED)
        return !row_failed_in_ref_too(row);
    return problem->cause ? 0 : row->judgement.worsening;
}

const Row *problem_row(const Problem *problem) {
    return problem->finding ? problem->finding->rows[0] : problem->row;
}

const Problem *problems_worst(const Problems *problems, ProblemKind kind) {
    const Problem *worst = NULL;
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++)
        if (problem->kind == kind && (!worst || problem_size(problem) > problem_size(worst)))
            worst = problem;
    return worst;
}

static void name_group(const Group *group, bool with_device, Buf *out) {
    if (group->role != METRIC_SHOWN)
        buf_printf(out, "%s of ", group->metric);
    buf_printf(out, "%s: ", group->run_file);
    buf_add(out, group->brief_name);
    if (with_device && group->matched->device_count > 1)
        buf_printf(out, ", device %d", group_device_id(group, group->devices[CMP] ? CMP : REF));
}

void problem_name_row(const Row *row, Buf *out) {
    name_group(row->group, true, out);
    size_t length = out->length;
    buf_add(out, ", ");
    row_describe(row, out);
    if (out->length == length + strlen(", "))
        buf_truncate(out, length);
}

static void describe_finding(const Finding *finding, Buf *out) {
    buf_printf(out, "%s in ", finding_describe_change(finding).text);
    name_group(finding->group, finding_is_of_one_device(finding), out);
    buf_add(out, ", ");
    finding_describe_region(finding, out);
    buf_printf(out, " (%s)", describe_row_count(finding->row_count).text);
}

static void name_rows(const Problem *problem, Buf *out) {
    problem_name_row(problem->row, out);
    if (problem->others)
        buf_printf(out, " and %u more row%s", problem->others, plural(problem->others));
}

static void describe_change(const Problem *problem, Buf *out) {
    const Row *row = problem->row;
    explain_row_change(row, out);
    buf_add(out, " in ");
    name_rows(problem, out);
    if (problem->kind == PROBLEM_UNGATED) {
        buf_add(out, "; add --metric ");
        text_shell_quote(out, row_metric_name(row));
        buf_add(out, " to gate it");
    } else if (problem->kind == PROBLEM_TOLERATED) {
        const BenchmarkTolerance *pattern = row->group->tolerance.pattern;
        buf_printf(out, ", within the %g%% that %s gives '%s'", pattern->fraction * 100,
                   pattern->source.file ? path_name(pattern->source.file) : "--set",
                   name_filter_pattern(pattern->filter));
    } else if (row->judgement.doubt) {
        buf_add(out, ": ");
        explain_doubt(row, out);
    } else {
        buf_printf(out, " (tolerance %.3g%%)", row->judgement.tolerance * 100);
    }
}

static void describe_cause(const Problem *problem, const Comparison *comparison, Buf *out) {
    char *text = problem->path ? string_printf("%s: %s", problem->path, problem->cause)
                               : mem_string(problem->cause);
    Buf hidden = {0};
    text_hide_paths(&hidden, text, comparison->paths, comparison->path_count);
    text_sanitize(out, buf_text(&hidden));
    buf_release(&hidden);
    free(text);
}

Label slowdown_describe_change(const Slowdown *slowdown) {
    if (isinf(slowdown->rise->size))
        return label_printf("%s zero", row_shown_sign(slowdown->row) > 0 ? "up from" : "down to");
    return format_change(row_shown_change(slowdown->row, slowdown->rise->size));
}

static void describe_open(const Problem *problem, const Comparison *comparison, Buf *out) {
    buf_printf(out, "%s in ", slowdown_describe_change(problem->slowdown).text);
    name_rows(problem, out);
    buf_add(out, ", since ");
    history_name_run(comparison->inputs, problem->slowdown->rise->run, out);
}

static void describe_accepted(const Problem *problem, Buf *out) {
    const Judgement *judgement = &problem->row->judgement;
    if (!judgement->failure)
        explain_row_change(problem->row, out);
    buf_add(out, judgement->failure ? "the removal of " : " in ");
    name_rows(problem, out);
    buf_printf(out, ": %s", judgement->accepted->reason);
}

void problem_describe(const Problem *problem, const Comparison *comparison, Buf *out) {
    if (problem->shift) {
        shift_describe(problem->shift, out);
        buf_truncate(out, out->length - strlen("."));
    } else if (problem->finding) {
        describe_finding(problem->finding, out);
    } else if (!problem->row) {
        describe_cause(problem, comparison, out);
    } else if (problem->slowdown) {
        describe_open(problem, comparison, out);
    } else if (problem->kind == PROBLEM_ACCEPTED) {
        describe_accepted(problem, out);
    } else if (problem->kind == PROBLEM_FAILED) {
        name_rows(problem, out);
        buf_add_char(out, ' ');
        row_describe_failure(problem->row, out);
    } else if (!problem->cause) {
        describe_change(problem, out);
    } else if (problem->kind == PROBLEM_SLOWER) {
        name_group(problem->row->group, false, out);
        buf_printf(out, " %s", problem->cause);
    } else {
        name_rows(problem, out);
        buf_add(out, ": ");
        describe_cause(problem, comparison, out);
    }
}

// Only the worst few get a line, so the others are counted without being sorted.
ProblemList problems_list(const Problems *problems, ProblemKind kind, size_t most,
                          const Comparison *comparison) {
    ProblemList list = {kind, .label = problem_kind_word(kind)};
    VEC(const Problem *) worst = {0};
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        if (problem->kind != kind)
            continue;
        list.count++;
        size_t at = worst.count;
        vec_push(&worst, problem);
        for (; at > 0 && problem_size(problem) > problem_size(worst.items[at - 1]); at--)
            worst.items[at] = worst.items[at - 1];
        worst.items[at] = problem;
        worst.count -= worst.count > most;
    }
    for (size_t i = 0; i < worst.count; i++) {
        Buf line = {0};
        problem_describe(worst.items[i], comparison, &line);
        vec_push(&list.lines, buf_take(&line));
    }
    vec_release(&worst);
    return list;
}

void problem_list_add_lines(const ProblemList *list, bool with_label, Strings *lines) {
    for (size_t i = 0; i < list->lines.count; i++)
        vec_push(lines, with_label ? string_printf("%s: %s", list->label, list->lines.items[i])
                                   : mem_string(list->lines.items[i]));
    if (list->count > list->lines.count)
        vec_push(lines,
                 string_printf("%s: and %zu more", list->label, list->count - list->lines.count));
}

static void add_rerun(Strings *commands, Map *seen, RowList *rows) {
    enum { MOST_PROGRAMS = 5 };
    Buf command = {0};
    if (rows->count && commands->count < MOST_PROGRAMS &&
        rerun_result(rows->items[0])->tool != TOOL_GITHUB_ACTION)
        rerun_command_in_public(rows->items, rows->count, &command);
    if (command.length && map_claim(seen, buf_text(&command)))
        vec_push(commands, buf_take(&command));
    buf_release(&command);
    rows->count = 0;
}

// Further rounds would be added to that one, and leave the doubt.
static bool has_bad_run(const Problems *problems) {
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++)
        if (problem->kind == PROBLEM_INCONCLUSIVE && problem->row->judgement.doubt == DOUBT_RUN)
            return true;
    return false;
}

Strings problems_rerun(const Problems *problems, const View *view) {
    Strings commands = {0};
    if (view->job_rounds) {
        vec_push(&commands, string_printf("--rounds %d%s", 2 * max_int(view->job_rounds, 2),
                                          has_bad_run(problems) ? " --force" : ""));
        return commands;
    }
    RowList rows = {0};
    Map seen = {0};
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        if (problem->kind != PROBLEM_INCONCLUSIVE)
            continue;
        if (rows.count && rerun_result(problem->row) != rerun_result(rows.items[0]))
            add_rerun(&commands, &seen, &rows);
        if (!rows.count || (*vec_last(&rows))->series != problem->row->series)
            vec_push(&rows, problem->row);
    }
    add_rerun(&commands, &seen, &rows);
    map_release(&seen);
    vec_release(&rows);
    return commands;
}

const char *rerun_lead(const Selection *selection) {
    const View *view = selection->view;
    if (selection->comparison->inputs->history.data_js)
        return "To decide, wait for the suite's next entry, or run its job again.";
    if (criteria_have_timelines(&view->criteria))
        return "To decide, wait for the next run, or measure again and move the result to round-2, "
               "under its name in round-1:";
    return view->job_rounds ? "To measure them again, repeat the command with:"
                            : "To measure them again, a few times on each side:";
}
