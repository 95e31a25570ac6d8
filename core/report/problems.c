// The gate's reasons and the conclusion's problems. Each kind has a list of its own, which no
// budget leaves out, so that many of one kind never hide another.
#include "core/base/text.h"
#include "core/report/sections.h"

static Block *add_list(Block *parent, const ProblemList *problems, Pace pace, Priority priority) {
    Block *list = block_add(parent, BLOCK_LIST, problems->count ? priority : TIER_NEVER);
    list->unlisted = problems->count - problems->lines.count;
    for (size_t i = 0; i < problems->lines.count; i++)
        block_text(block_add(list, BLOCK_ITEM, pace_at(pace, i)), TEXT_PROSE,
                   problems->lines.items[i]);
    return list;
}

// The findings and the largest regressions follow, so one line is enough for a slowdown.
static void add_labelled_list(Block *root, const ProblemList *problems) {
    Pace pace = PROBLEMS_PACE;
    if (problems->kind == PROBLEM_SLOWER)
        pace.step *= 5;
    block_printf(add_list(root, problems, pace, TIER_ESSENTIAL), "%s: ", problems->label);
}

static void add_reruns(Block *root, const Report *report, const Strings *commands) {
    block_text(block_add(root, BLOCK_PARAGRAPH, pace_at(COMMAND_PACE, 0)), TEXT_OWN,
               rerun_lead(report->selection));
    if (!commands->count)
        return;
    Block *block = block_add(root, BLOCK_COMMANDS, TIER_NEVER);
    for (size_t i = 0; i < commands->count; i++)
        block_text(block_add(block, BLOCK_ITEM, pace_at(COMMAND_PACE, i)), TEXT_CODE,
                   commands->items[i]);
}

void add_gate(Block *root, const Report *report) {
    const GateResult *gate = report->gate;
    if (!report_is_stopped(report))
        return;
    Block *headline = block_add(root, BLOCK_PARAGRAPH, TIER_ESSENTIAL);
    block_text(headline, TEXT_PROSE, gate->headline);
    block_text(headline, TEXT_OWN, gate->causes.count ? ":" : ".");
    for (size_t i = 0; i < gate->causes.count; i++)
        add_labelled_list(root, &gate->causes.items[i]);
    if (gate->answer == ANSWER_INCONCLUSIVE)
        add_reruns(root, report, &gate->reruns);
}

static bool gate_lists(const Report *report, ProblemKind kind) {
    for (size_t i = 0; report_is_stopped(report) && i < report->gate->causes.count; i++)
        if (report->gate->causes.items[i].label == problem_kind_word(kind))
            return true;
    return false;
}

// The slowdowns that neither the findings nor the largest regressions show.
static ProblemList list_uncounted(const Report *report) {
    Problems uncounted = {0};
    const Problems *all = &report->conclusion->problems;
    for (const Problem *problem = all->items; problem < vec_end(all); problem++) {
        const Row *row = problem_row(problem);
        if (row && (row->group->role != METRIC_SHOWN || problem->cause))
            vec_push(&uncounted, *problem);
    }
    ProblemList list =
        problems_list(&uncounted, PROBLEM_SLOWER, MOST_REASONS, report->selection->comparison);
    list.label = "worse";
    vec_release(&uncounted);
    return list;
}

void add_problems(Block *root, const Report *report) {
    const Conclusion *conclusion = report->conclusion;
    size_t unreadable = problems_count(&conclusion->problems, PROBLEM_BIT(UNREADABLE));
    if (unreadable && conclusion->answer != ANSWER_INCOMPLETE) { // else the conclusion has said so
        Block *line = block_add(root, BLOCK_PARAGRAPH, TIER_ESSENTIAL);
        block_printf(line, "Incomplete:")->is_strong = true;
        block_printf(line, " %zu input%s could not be read.", unreadable, plural(unreadable));
    }
    add_gate(root, report);
    Block *heading = NULL;
    ProblemMask kinds = conclusion_told_kinds(conclusion) | PROBLEM_BIT(SLOWER);
    for (ProblemKind kind = 0; kind < PROBLEM_WARNING; kind++) {
        if (!problem_mask_has(kinds, kind) || gate_lists(report, kind))
            continue;
        ProblemList list =
            kind == PROBLEM_SLOWER ? list_uncounted(report) : conclusion_list(conclusion, kind);
        if (list.count && !heading && report_is_stopped(report)) {
            heading = block_add(root, BLOCK_PARAGRAPH, TIER_ESSENTIAL);
            block_printf(heading, "Besides those:");
        }
        add_labelled_list(root, &list);
        strings_release(&list.lines);
    }
    if (conclusion->answer == ANSWER_INCONCLUSIVE && !gate_lists(report, PROBLEM_INCONCLUSIVE))
        add_reruns(root, report, &conclusion->reruns);
}

void add_warnings(Block *root, const Report *report) {
    ProblemList warnings = conclusion_list(report->conclusion, PROBLEM_WARNING);
    Block *section = block_add_section(root, "Warnings");
    add_list(section, &warnings, WARNINGS_PACE, TIER_NEVER);
    strings_release(&warnings.lines);
}
