#include "core/conclude/problem_text.h"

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

ProblemList conclusion_list(const Conclusion *conclusion, ProblemKind kind) {
    bool is_whole = kind == PROBLEM_UNREADABLE || kind == PROBLEM_WARNING;
    return problems_list(&conclusion->problems, kind, is_whole ? SIZE_MAX : MOST_REASONS,
                         conclusion->selection->comparison);
}

void problem_list_add_lines(const ProblemList *list, bool with_label, Strings *lines) {
    for (size_t i = 0; i < list->lines.count; i++)
        vec_push(lines, with_label ? string_printf("%s: %s", list->label, list->lines.items[i])
                                   : mem_string(list->lines.items[i]));
    if (list->count > list->lines.count)
        vec_push(lines,
                 string_printf("%s: and %zu more", list->label, list->count - list->lines.count));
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

// A pair's failed and inconclusive rows are its conclusion, and no warning about it.
Strings conclusion_warnings(const Conclusion *conclusion) {
    ProblemMask kinds = conclusion_told_kinds(conclusion);
    if (conclusion->text)
        kinds &= ~(PROBLEM_BIT(FAILED) | PROBLEM_BIT(INCONCLUSIVE));
    Strings warnings = {0};
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (problem_mask_has(kinds, kind))
            conclusion_add_lines(conclusion, kind,
                                 kind == PROBLEM_TOLERATED || kind == PROBLEM_UNGATED, &warnings);
    return warnings;
}
