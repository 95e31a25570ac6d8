// The gate's reasons and the conclusion's problems, near the top of the Markdown. In the short form
// each kind is listed and counted on its own, so that many of one kind never push another out.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"

static void write_briefly(const ProblemList *list, size_t limit, Buf *out) {
    size_t listed = list->lines.count < limit ? list->lines.count : limit;
    for (size_t i = 0; i < listed; i++) {
        buf_printf(out, "- %s: ", list->label);
        gfm_prose(out, list->lines.items[i]);
        if (i + 1 == listed && listed < list->count)
            buf_printf(out, " (and %zu more)", list->count - listed);
        buf_add(out, "\n");
    }
}

static void write_reruns(const Report *report, const Strings *commands, size_t limit, Buf *out) {
    Buf block = {0};
    for (size_t i = 0; i < commands->count && i < limit; i++) {
        buf_separate(&block, "\n");
        buf_add(&block, commands->items[i]);
    }
    if (block.length) {
        buf_printf(out, "%s\n", rerun_lead(report->selection->view));
        gfm_code_block(out, buf_text(&block));
        buf_add(out, "\n");
    }
    buf_release(&block);
}

// The findings and the largest regressions follow, so in the short form a slowdown gets one line.
void markdown_write_gate(const Report *report, size_t limit, Buf *out) {
    const GateResult *gate = report->gate;
    if (!report_is_stopped(report))
        return;
    gfm_prose(out, gate->headline);
    buf_add(out, gate->causes.count && limit ? ":\n" : ".\n");
    for (size_t i = 0; i < gate->causes.count && limit && report->is_brief; i++) {
        const ProblemList *cause = &gate->causes.items[i];
        write_briefly(cause, cause->kind == PROBLEM_SLOWER ? 1 : limit, out);
    }
    buf_add(out, "\n");
    if (limit && !report->is_brief) {
        Strings reasons = gate_reasons(gate);
        markdown_write_list(&reasons, limit, out);
        strings_release(&reasons);
    }
    write_reruns(report, &gate->reruns, limit, out);
}

static bool gate_lists(const Report *report, ProblemKind kind) {
    for (size_t i = 0; report_is_stopped(report) && i < report->gate->causes.count; i++)
        if (report->gate->causes.items[i].label == problem_kind_word(kind))
            return true;
    return false;
}

static void write_all_briefly(const Report *report, ProblemMask kinds, size_t limit, Buf *out) {
    Buf lines = {0};
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        if (!problem_mask_has(kinds, kind) || gate_lists(report, kind))
            continue;
        ProblemList list = conclusion_list(report->conclusion, kind);
        write_briefly(&list, limit, &lines);
        strings_release(&list.lines);
    }
    if (lines.length)
        buf_printf(out, "Problems and warnings:\n%s\n", buf_text(&lines));
    buf_release(&lines);
}

// These are slowdowns that neither the findings nor the largest regressions show.
static void write_uncounted(const Report *report, ProblemMask kinds, size_t limit, Buf *out) {
    Strings lines = {0};
    for (ProblemKind kind = PROBLEM_INCONCLUSIVE; kind < PROBLEM_WARNING; kind++)
        if (problem_mask_has(kinds, kind) && !gate_lists(report, kind))
            conclusion_add_lines(report->conclusion, kind, true, &lines);
    const Problems *problems = &report->conclusion->problems;
    for (size_t i = 0; i < problems->count && !gate_lists(report, PROBLEM_SLOWER); i++) {
        const Problem *problem = &problems->items[i];
        const Row *row = problem_row(problem);
        if (problem->kind != PROBLEM_SLOWER || !row || lines.count >= MOST_REASONS ||
            (row->group->role == METRIC_SHOWN && !problem->cause))
            continue;
        Buf line = {0};
        buf_add(&line, "worse: ");
        problem_describe(problem, report->selection->comparison, &line);
        vec_push(&lines, buf_take(&line));
    }
    markdown_write_list(&lines, limit, out);
    strings_release(&lines);
}

void markdown_write_problems(const Report *report, size_t limit, Buf *out) {
    const Conclusion *conclusion = report->conclusion;
    size_t unreadable = problems_count(&conclusion->problems, PROBLEM_BIT(UNREADABLE));
    if (unreadable && conclusion->answer != ANSWER_INCOMPLETE) // else the conclusion has said so
        buf_printf(out, "**Incomplete:** %zu input%s could not be read.\n\n", unreadable,
                   plural(unreadable));
    markdown_write_gate(report, limit, out);
    if (!limit)
        return;
    if (report->is_brief)
        write_all_briefly(report, conclusion_told_kinds(conclusion), limit, out);
    else
        write_uncounted(report, conclusion_told_kinds(conclusion), limit, out);
    if (!gate_lists(report, PROBLEM_INCONCLUSIVE))
        write_reruns(report, &conclusion->reruns, limit, out);
}
