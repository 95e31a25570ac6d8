#include "core/conclude/gate.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/session/input_check.h"

// An inconclusive row is an undecided one that looks worse.
#define UNDECIDED_KINDS (PROBLEM_BIT(UNDECIDED) | PROBLEM_BIT(INCONCLUSIVE))
#define JUDGED_STATUSES ((1U << STATUS_UNKNOWN) - 1)

bool gate_parse(Gate *gate, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;) {
        const char *word = text_trim(strsep(&rest, ","));
        StatusSet statuses = 0;
        if (text_is_keyword(word, "finding"))
            gate->finding = true;
        else if (text_is_keyword(word, "regression"))
            gate->kinds |= REGRESSION_KINDS;
        else if (text_is_keyword(word, "open"))
            gate->kinds |= PROBLEM_BIT(OPEN);
        else if (text_is_keyword(word, "undecided"))
            gate->kinds |= UNDECIDED_KINDS;
        else
            valid = status_set_parse(&statuses, word, error) ||
                    fail(error, "%s,finding,regression,open,undecided", error->text);
        gate->statuses |= statuses;
    }
    free(copy);
    return valid;
}

// Adds a list to the cause that has its label, and releases it.
static void add_cause(GateResult *result, ProblemList list, const char *prefix) {
    if (!list.count)
        return;
    ProblemList *cause = result->causes.items;
    while (cause < vec_end(&result->causes) && cause->label != list.label)
        cause++;
    if (cause == vec_end(&result->causes)) {
        vec_push(&result->causes, (ProblemList){list.kind, .label = list.label});
        cause = vec_last(&result->causes);
    }
    for (size_t i = 0; i < list.lines.count && cause->lines.count < MOST_REASONS; i++)
        vec_push(&cause->lines, string_printf("%s%s", prefix, list.lines.items[i]));
    cause->count += list.count;
    strings_release(&list.lines);
}

static void add_causes(GateResult *result, const Problems *problems, ProblemMask kinds,
                       const Comparison *comparison) {
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (problem_mask_has(kinds, kind))
            add_cause(result, problems_list(problems, kind, MOST_REASONS, comparison), "");
}

// The gates on the view.

static char *describe_row(const Row *row) {
    Buf line = {0};
    problem_name_row(row, &line);
    if (!isnan(row->verdict.diff))
        buf_printf(&line, " (%s)", format_change(row->verdict.diff).text);
    if (row_reads_failed(row)) {
        buf_add_char(&line, ' ');
        row_describe_failure(row, &line);
    }
    return buf_take(&line);
}

// SKIP rows are hidden by default, which is no reason for --fail-on skip to pass.
static ProblemList list_status(const Selection *selection, Status status) {
    ProblemList list = {status == STATUS_SLOW ? PROBLEM_SLOWER : PROBLEM_WARNING,
                        .label = status_key(status)};
    bool is_hidden = status == STATUS_SKIP && selection->view->statuses == DEFAULT_STATUSES;
    size_t count = is_hidden ? selection->counted.count : selection->visible.count;
    for (size_t i = 0; i < count; i++) {
        const Row *row = is_hidden ? selection->counted.items[i] : selection->visible.items[i].row;
        if (row->verdict.status == status && !row->judgement.accepted &&
            list.count++ < MOST_REASONS)
            vec_push(&list.lines, describe_row(row));
    }
    return list;
}

// Releases the problems.
static ProblemList list_slower(Problems *found, const char *label, const Selection *selection) {
    ProblemList list = problems_list(found, PROBLEM_SLOWER, MOST_REASONS, selection->comparison);
    list.label = label;
    problems_release(found);
    return list;
}

// The view shows the first metric that was named. The gate covers the others too, and the totals of
// applications.
static ProblemList list_slow_out_of_view(const Selection *selection) {
    Problems found = {0};
    for (size_t i = 0; i < selection->applications.list.count; i++) {
        const Row *total = selection->applications.list.items[i].total;
        if (total->judgement.status == STATUS_SLOW && !total->judgement.accepted)
            vec_push(&found, (Problem){PROBLEM_SLOWER, .row = total});
    }
    for (size_t i = 0; i < selection->scope.count; i++)
        for (const Row *row = selection->scope.items[i]; (row = row->next_metric);)
            if (row->group->role == METRIC_NAMED && row->judgement.status == STATUS_SLOW &&
                !row->judgement.accepted)
                vec_push(&found, (Problem){PROBLEM_SLOWER, .row = row});
    return list_slower(&found, status_key(STATUS_SLOW), selection);
}

static void add_slow_findings(Problems *found, const Findings *findings) {
    if (findings->shift.status == STATUS_SLOW && findings->shift.confirmed)
        vec_push(found, (Problem){PROBLEM_SLOWER, .shift = &findings->shift});
    for (const Finding *each = findings->list.items; each < vec_end(&findings->list); each++)
        if (each->status == STATUS_SLOW && each->confirmed && !finding_acceptance(each))
            vec_push(found, (Problem){PROBLEM_SLOWER, .finding = each});
}

static ProblemList list_findings(const Conclusion *conclusion) {
    Problems found = {0};
    add_slow_findings(&found, &conclusion->selection->findings);
    for (size_t i = 0; i < conclusion->other_findings.count; i++)
        add_slow_findings(&found, &conclusion->other_findings.items[i]);
    return list_slower(&found, "finding", conclusion->selection);
}

// `all` leaves SKIP rows to the view, as it leaves every other status.
static void add_view_causes(GateResult *result, const Gate *gate, const Conclusion *conclusion) {
    const Selection *selection = conclusion->selection;
    if (gate->finding)
        add_cause(result, list_findings(conclusion), "");
    StatusSet statuses =
        gate->statuses == ALL_STATUSES ? selection->view->statuses : gate->statuses;
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (status_set_has(statuses, status))
            add_cause(result, list_status(selection, status), "");
    if (status_set_has(statuses, STATUS_SLOW))
        add_cause(result, list_slow_out_of_view(selection), "");
}

// Rows with repeated runs, a lone number or an exact one have rules of their own.
static bool rule_never_gives(const Selection *selection, Status status) {
    const Rule *rule = selection->view->criteria.rule;
    if (!(rule == &rule_gap && status == STATUS_SAME) &&
        !(rule == &rule_noise && status == STATUS_AMBG))
        return false;
    for (size_t i = 0; i < selection->counted.count; i++)
        if (selection->counted.items[i]->verdict.rule != rule)
            return false;
    return true;
}

static void check_status_can_fire(Problems *problems, const Selection *selection, Status status) {
    const View *view = selection->view;
    if (!status_set_has(view->statuses, status) && view->statuses != DEFAULT_STATUSES)
        problems_add(problems, PROBLEM_UNCOVERED, NULL,
                     "--fail-on %s cannot fire, since --status hides those rows",
                     status_key(status));
    else if (rule_never_gives(selection, status))
        problems_add(problems, PROBLEM_UNCOVERED, NULL,
                     "--fail-on %s cannot fire, since the %s rule never says %s",
                     status_key(status), view->criteria.rule->name, status_word(status));
    for (Limit limit = 0; limit < LIMIT_COUNT && status_is_change(status); limit++)
        if ((limit == LIMIT_GAP || limit == LIMIT_GAP_WITHOUT_CLOCK) &&
            selection->limits >> limit & 1 &&
            threshold_is_suspect(&view->criteria.thresholds, limit))
            problems_add(problems, PROBLEM_UNCOVERED, NULL,
                         "--fail-on %s can hardly fire, since %s is 100%% or more",
                         status_key(status), limit_info(limit)->key);
}

// One of NVBench's rules may need a sidecar that the judgement does not.
static void add_damage_of_rule(Problems *problems, const Row *row) {
    for (Side side = 0; side < SIDE_COUNT && !row->damage; side++) {
        const SampleState *states = row->evidence->sides[side].states;
        if (states[SAMPLE_TIMES] == SAMPLES_UNUSABLE || states[SAMPLE_CLOCKS] == SAMPLES_UNUSABLE)
            problems_add(problems, PROBLEM_DAMAGED, NULL, "%s", row->evidence->sides[side].problem)
                ->row = row;
    }
}

// What keeps a gate on the view from passing, although the conclusion has no such problem.
static Problems view_problems(const Gate *gate, const Conclusion *conclusion) {
    const Selection *selection = conclusion->selection;
    const View *view = selection->view;
    Problems problems = {0};
    if (gate->kinds & PROBLEM_BIT(OPEN) && !selection->is_history)
        problems_add(&problems, PROBLEM_UNCOVERED, NULL,
                     "--fail-on open cannot fire, since it needs --history without --runs");
    if (!gate->statuses && !gate->finding)
        return problems;
    for (Status status = 0; status < STATUS_COUNT && gate->statuses != ALL_STATUSES; status++)
        if (status_set_has(gate->statuses, status))
            check_status_can_fire(&problems, selection, status);
    if (gate->statuses == ALL_STATUSES && view->has_lost_statuses)
        problems_add(&problems, PROBLEM_UNCOVERED, NULL,
                     "only the last --status counts; list the statuses with commas");
    if (gate->finding && view->marked.count)
        problems_add(&problems, PROBLEM_UNCOVERED, NULL,
                     "--fail-on finding cannot fire, since --marked rows have no findings");
    if (gate->finding && threshold_is_suspect(&view->criteria.thresholds, LIMIT_FINDING))
        problems_add(&problems, PROBLEM_UNCOVERED, NULL,
                     "--fail-on finding can hardly fire, since %s is 100%% or more",
                     limit_info(LIMIT_FINDING)->key);
    if (!totals_judged(&selection->totals) && !conclusion->rows.too_fast &&
        !selection->applications.list.count && !(conclusion->kinds & PROBLEM_BIT(UNCOVERED)))
        problems_add(&problems, PROBLEM_UNCOVERED, NULL, "no row could be judged");
    for (size_t i = 0; i < selection->bad_sidecars.count; i++)
        add_damage_of_rule(&problems, selection->bad_sidecars.items[i]);
    bool looks_for_slow = status_set_has(gate->statuses, STATUS_SLOW) &&
                          view->criteria.rule == &rule_interval && !gate_has_regression(gate);
    for (size_t i = 0; i < selection->counted.count && looks_for_slow; i++)
        for (const Row *row = selection->counted.items[i]; row; row = row->next_metric)
            if (row->judgement.doubt && !row->judgement.accepted &&
                (row->group->role == METRIC_SHOWN || row->group->role == METRIC_NAMED))
                vec_push(&problems, (Problem){PROBLEM_INCONCLUSIVE, .row = row});
    for (size_t i = 0; i < selection->applications.list.count && looks_for_slow; i++) {
        const Row *total = selection->applications.list.items[i].total;
        if (total->judgement.doubt && !total->judgement.accepted)
            vec_push(&problems, (Problem){PROBLEM_INCONCLUSIVE, .row = total});
    }
    return problems;
}

// The answer.

// The kinds that keep a gate from passing, although they do not meet it. Whether rows were added or
// removed is plain even if their values cannot be compared.
static ProblemMask blocking_kinds(const Gate *gate) {
    ProblemMask kinds = INCOMPLETE_KINDS;
    if (!gate->kinds && !gate->finding && !(gate->statuses & JUDGED_STATUSES))
        kinds &= ~PROBLEM_BIT(INCOMPARABLE);
    return gate_has_regression(gate) ? kinds | PROBLEM_BIT(INCONCLUSIVE) : kinds;
}

// What is missing cannot undo a condition that is met, but a script must not take the report for a
// whole one if an input could not be read.
static Answer answer_of_gate(const Gate *gate, ProblemMask blocking, bool is_met,
                             bool has_only_failed) {
    ProblemMask decisive = PROBLEM_BIT(UNREADABLE);
    if (gate_has_regression(gate))
        decisive |= PROBLEM_BIT(DAMAGED);
    if (blocking & (is_met && !has_only_failed ? decisive : INCOMPLETE_KINDS))
        return ANSWER_INCOMPLETE;
    return is_met ? ANSWER_REGRESSION : answer_for(blocking);
}

static char *write_headline(const Gate *gate, Answer answer, ProblemMask blocking) {
    static const char *const outcomes[] = {"passed", "is inconclusive", "failed"};
    static const char *const obstacles[] = {
        [PROBLEM_UNREADABLE] = "some inputs could not be read",
        [PROBLEM_DAMAGED] = "some samples could not be read",
        [PROBLEM_UNCOVERED] = "it does not cover all that was asked for",
        [PROBLEM_INCOMPARABLE] = "some results cannot be compared",
    };
    if (answer == ANSWER_INCOMPLETE)
        return string_printf("--fail-on cannot pass: %s",
                             obstacles[problem_mask_gravest(blocking)]);
    Buf words = {0};
    status_set_describe(gate->statuses, &words);
    buf_add(&words, gate->finding ? ",finding" : "");
    buf_add(&words, gate_has_regression(gate) ? ",regression" : "");
    buf_add(&words, gate->kinds & PROBLEM_BIT(OPEN) ? ",open" : "");
    buf_add(&words, gate->kinds & UNDECIDED_KINDS ? ",undecided" : "");
    const char *list = buf_text(&words) + strspn(buf_text(&words), ",");
    char *headline = string_printf("--fail-on %s %s", list, outcomes[answer]);
    buf_release(&words);
    return headline;
}

static GateResult apply_to_pair(const Gate *gate, const Conclusion *conclusion) {
    const Selection *selection = conclusion->selection;
    const Comparison *comparison = selection->comparison;
    Problems own = view_problems(gate, conclusion);
    ProblemMask blocking = conclusion->kinds & blocking_kinds(gate);
    GateResult result = {0};
    add_causes(&result, &conclusion->problems, blocking & INCOMPLETE_KINDS, comparison);
    add_causes(&result, &own, INCOMPLETE_KINDS, comparison);
    blocking |= problems_kinds(&own);
    size_t obstacles = result.causes.count;
    add_causes(&result, &conclusion->problems, gate->kinds, comparison);
    add_view_causes(&result, gate, conclusion);
    result.is_met = result.causes.count > obstacles;
    bool has_only_failed =
        result.causes.count == obstacles + 1 && vec_last(&result.causes)->kind == PROBLEM_FAILED;
    result.answer = answer_of_gate(gate, blocking, result.is_met, has_only_failed);
    result.headline = write_headline(gate, result.answer, blocking);
    if (result.answer == ANSWER_INCONCLUSIVE) {
        const Problems *doubts = gate_has_regression(gate) ? &conclusion->problems : &own;
        add_causes(&result, doubts, PROBLEM_BIT(INCONCLUSIVE), comparison);
        result.reruns = problems_rerun(doubts, selection->view);
    }
    problems_release(&own);
    return result;
}

static void add_uncounted(Problems *problems, const Conclusion *conclusion, const char *prefix) {
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        if (!problem_mask_has(UNCOUNTED_KINDS, kind))
            continue;
        Strings lines = {0};
        conclusion_add_lines(conclusion, kind, false, &lines);
        for (size_t i = 0; i < lines.count; i++)
            problems_add(problems, kind, NULL, "%s%s", prefix, lines.items[i]);
        strings_release(&lines);
    }
}

// The pair is matched and judged afresh, since a third source can change which states match.
static GateResult apply_to_variant(const Gate *gate, const Selection *all, size_t variant,
                                   const char *prefix, Problems *uncounted) {
    View *view = view_copy_for_pair(all->view, all->comparison, variant);
    Error error;
    Comparison *pair = comparison_open_pair(all->comparison, variant, &view->criteria, &error);
    GateResult result = {.answer = ANSWER_INCOMPLETE};
    if (pair)
        comparison_wait(pair, -1);
    if (pair && inputs_check(pair, &error)) {
        Selection selection;
        Conclusion conclusion;
        selection_init(&selection, pair, view);
        conclusion_init(&conclusion, &selection);
        result = apply_to_pair(gate, &conclusion);
        add_uncounted(uncounted, &conclusion, prefix);
        conclusion_release(&conclusion);
        selection_release(&selection);
    } else {
        Problems problems = {0};
        problems_add(&problems, PROBLEM_UNCOVERED, NULL, "%s", error.text);
        add_causes(&result, &problems, PROBLEM_BIT(UNCOVERED), all->comparison);
        result.headline = write_headline(gate, result.answer, PROBLEM_BIT(UNCOVERED));
        problems_release(&problems);
    }
    comparison_free(pair);
    view_release(view);
    free(view);
    return result;
}

// Every variant must pass against the baseline. The gravest result gives the headline.
static GateResult apply_to_variants(const Gate *gate, const Selection *selection) {
    const Comparison *all = selection->comparison;
    size_t baseline = comparison_variant(all, REF);
    GateResult total = {0};
    for (size_t variant = 0; variant < all->variants.count; variant++) {
        if (variant == baseline)
            continue;
        char *pair = string_printf("%s against %s: ", comparison_variant_title(all, variant),
                                   comparison_variant_title(all, baseline));
        GateResult own = apply_to_variant(gate, selection, variant, pair, &total.uncounted);
        for (size_t i = 0; i < own.causes.count; i++)
            add_cause(&total, own.causes.items[i], pair);
        own.causes.count = 0;
        free(pair);
        total.is_met |= own.is_met;
        if (!total.headline || own.answer > total.answer) {
            GateResult milder = total;
            total.answer = own.answer;
            total.headline = own.headline;
            total.reruns = own.reruns;
            own.headline = milder.headline;
            own.reruns = milder.reruns;
        }
        gate_result_release(&own);
    }
    return total;
}

GateResult gate_apply(const Gate *gate, const Conclusion *conclusion) {
    if (conclusion->selection->has_variants)
        return apply_to_variants(gate, conclusion->selection);
    return apply_to_pair(gate, conclusion);
}

void gate_result_release(GateResult *result) {
    free(result->headline);
    for (size_t i = 0; i < result->causes.count; i++)
        strings_release(&result->causes.items[i].lines);
    vec_release(&result->causes);
    strings_release(&result->reruns);
    problems_release(&result->uncounted);
}

Strings gate_reasons(const GateResult *result) {
    Strings reasons = {0};
    for (size_t i = 0; i < result->causes.count; i++)
        problem_list_add_lines(&result->causes.items[i], true, &reasons);
    return reasons;
}
