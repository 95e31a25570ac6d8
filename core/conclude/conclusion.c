#include "core/conclude/internal.h"
#include "core/conclude/problem_text.h"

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

void conclusion_init(Conclusion *conclusion, const Selection *selection) {
    *conclusion = (Conclusion){.selection = selection};
    add_setup_problems(selection, &conclusion->problems);
    conclusion->kinds = problems_kinds(&conclusion->problems);
    conclusion_update(conclusion);
}

void conclusion_update(Conclusion *conclusion) {
    const Selection *selection = conclusion->selection;
    if (conclusion->text || !selection->is_searched || selection->is_browsing ||
        selection->has_variants || selection->comparison->criteria.without_intervals)
        return;
    add_row_problems(conclusion);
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
