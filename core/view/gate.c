#include "core/view/gate.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/judge/input_check.h"
#include "core/view/finding_text.h"

#include <strings.h>

bool gate_parse(Gate *gate, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;) {
        const char *word = text_trim(strsep(&rest, ","));
        StatusSet statuses = 0;
        if (strcasecmp(word, "finding") == 0)
            gate->finding = true;
        else if (strcasecmp(word, "regression") == 0)
            gate->regression = true;
        else if (strcasecmp(word, "undecided") == 0)
            gate->undecided = true;
        else
            valid = status_set_parse(&statuses, word, error) ||
                    fail(error, "%s,finding,regression,undecided", error->text);
        gate->statuses |= statuses;
    }
    free(copy);
    return valid;
}

static void describe_gate(const Gate *gate, Buf *out) {
    Buf words = {0};
    status_set_describe(gate->statuses, &words);
    const char *others[] = {gate->finding ? "finding" : NULL,
                            gate->regression ? "regression" : NULL,
                            gate->undecided ? "undecided" : NULL};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i])
            buf_printf(&words, "%s%s", words.length ? "," : "", others[i]);
    buf_printf(out, "--fail-on %s", buf_text(&words));
    buf_release(&words);
}

GateCause *gate_find_cause(const GateResult *result, const char *label) {
    for (size_t i = 0; i < result->causes.count; i++)
        if (text_equal(result->causes.items[i].label, label))
            return &result->causes.items[i];
    return NULL;
}

static void add_cause(GateResult *result, const char *label, const char *prefix,
                      const Reasons *reasons) {
    if (!reasons->count)
        return;
    if (!gate_find_cause(result, label))
        vec_push(&result->causes, (GateCause){.label = label});
    Reasons *all = &gate_find_cause(result, label)->reasons;
    for (size_t i = 0; i < reasons->lines.count && all->lines.count < REASONS_KEPT; i++)
        vec_push(&all->lines, string_printf("%s%s", prefix, reasons->lines.items[i]));
    all->count += reasons->count;
}

static void add_reasons(GateResult *result, const char *label, const Reasons *reasons) {
    Strings *lines = &result->reasons;
    add_cause(result, label, "", reasons);
    for (size_t i = 0; i < reasons->lines.count; i++)
        vec_push(lines, string_printf("%s: %s", label, reasons->lines.items[i]));
    if (reasons->count > reasons->lines.count)
        vec_push(lines,
                 string_printf("%s: and %zu more", label, reasons->count - reasons->lines.count));
}

static void add_row(Reasons *reasons, const Row *row) {
    if (!reasons_count(reasons))
        return;
    Buf line = {0};
    reason_name_row(row, &line);
    if (!isnan(row->verdict.diff))
        buf_printf(&line, " (%s)", format_change(row->verdict.diff).text);
    if (row_reads_failed(row)) {
        buf_add_char(&line, ' ');
        row_describe_failure(row, &line);
    }
    vec_push(&reasons->lines, buf_take(&line));
}

// SKIP rows are hidden by default, which is no reason for --fail-on skip to pass.
static void add_status(GateResult *result, const Selection *selection, Status status) {
    Reasons rows = {0};
    bool is_hidden = status == STATUS_SKIP && selection->view->statuses == DEFAULT_STATUSES;
    size_t count = is_hidden ? selection->counted.count : selection->visible.count;
    for (size_t i = 0; i < count; i++) {
        const Row *row = is_hidden ? selection->counted.items[i] : selection->visible.items[i].row;
        if (row->verdict.status == status)
            add_row(&rows, row);
    }
    add_reasons(result, status_key(status), &rows);
    strings_release(&rows.lines);
}

static void add_findings(GateResult *result, const Selection *selection) {
    const Findings *findings = &selection->findings;
    Reasons found = {0};
    Buf line = {0};
    if (findings->shift.status == STATUS_SLOW && findings->shift.confirmed &&
        reasons_count(&found)) {
        shift_describe(&findings->shift, &line);
        vec_push(&found.lines, buf_take(&line));
    }
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        if (finding->status != STATUS_SLOW || !finding->confirmed || !reasons_count(&found))
            continue;
        reason_describe_finding(finding, &line);
        vec_push(&found.lines, buf_take(&line));
    }
    add_reasons(result, "finding", &found);
    strings_release(&found.lines);
}

// `all` leaves SKIP rows to the view, as it leaves every other status.
static void add_conditions_met(GateResult *result, const Gate *gate, const Selection *selection) {
    const Conclusion *conclusion = &selection->conclusion;
    if (gate->regression) {
        add_reasons(result, "slower", &conclusion->slowdowns);
        add_reasons(result, "failed", &conclusion->failures);
    }
    if (gate->undecided)
        add_reasons(result, "undecided", &conclusion->doubts);
    if (gate->finding)
        add_findings(result, selection);
    StatusSet statuses =
        gate->statuses &
        (gate->statuses == ALL_STATUSES ? selection->view->statuses : ALL_STATUSES);
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (status_set_has(statuses, status))
            add_status(result, selection, status);
}

static bool has_judged_rows(const Gate *gate, const Selection *selection) {
    const Conclusion *conclusion = &selection->conclusion;
    size_t by_interval =
        conclusion->slower + conclusion->faster + conclusion->within + conclusion->undecided;
    return (!(gate->regression || gate->undecided) || by_interval) &&
           (!(gate->statuses || gate->finding) || totals_judged(&selection->totals));
}

static GateResult apply_to_pair(const Gate *gate, const Selection *selection) {
    const Conclusion *conclusion = &selection->conclusion;
    GateResult result = {0};
    add_reasons(&result, "unreadable", &conclusion->unreadable);
    add_reasons(&result, "damaged", &conclusion->damaged);
    size_t problems = result.reasons.count;
    add_conditions_met(&result, gate, selection);
    bool is_met = result.reasons.count > problems;
    // A damaged sidecar can hide a row from the gates on statuses, but cannot undo one that is met.
    const char *cause = conclusion->unreadable.count ? "some inputs could not be read"
                        : conclusion->damaged.count && (gate->regression || !is_met)
                            ? "some samples could not be read"
                        : !is_met && !has_judged_rows(gate, selection) ? "no row could be judged"
                        : !is_met && gate->regression && conclusion->guessed
                            ? "the metric changed, and needs --more-is-better or --less-is-better"
                            : NULL;
    result.is_met = is_met;
    result.status = cause ? GATE_BLIND : is_met ? GATE_FAILED : GATE_PASSED;
    Buf headline = {0};
    if (cause) {
        buf_printf(&headline, "--fail-on cannot pass: %s", cause);
    } else {
        describe_gate(gate, &headline);
        buf_add(&headline, is_met ? " failed" : " passed");
    }
    result.headline = buf_take(&headline);
    return result;
}

// The pair is matched and judged afresh, since a third source can change which states match.
static GateResult apply_to_variant(const Gate *gate, const Selection *all, size_t variant) {
    View *view = view_copy_for_pair(all->view, all->comparison, variant);
    Error error;
    Comparison *pair = comparison_open_pair(all->comparison, variant, &view->criteria, &error);
    GateResult result = {.status = GATE_BLIND};
    if (pair)
        comparison_wait(pair, -1);
    if (pair && inputs_check(pair, &error)) {
        Selection selection;
        selection_init(&selection, pair, view);
        result = apply_to_pair(gate, &selection);
        selection_release(&selection);
    } else {
        result.headline = string_printf("--fail-on cannot pass: %s", error.text);
    }
    comparison_free(pair);
    view_release(view);
    free(view);
    return result;
}

static void add_variant_reasons(GateResult *total, const char *pair, const GateResult *own) {
    for (size_t i = 0; i < own->reasons.count + (own->status == GATE_BLIND); i++)
        vec_push(&total->reasons,
                 string_printf("%s%s", pair,
                               i < own->reasons.count ? own->reasons.items[i] : own->headline));
    for (size_t i = 0; i < own->causes.count; i++)
        add_cause(total, own->causes.items[i].label, pair, &own->causes.items[i].reasons);
    char *headline = own->headline;
    if (own->status == GATE_BLIND && !own->causes.count)
        add_cause(total, "not judged", pair, &(Reasons){{.items = &headline, .count = 1}, 1});
}

// Every variant must pass against the baseline. The gravest result gives the headline.
static GateResult apply_to_variants(const Gate *gate, const Selection *selection) {
    const Comparison *all = selection->comparison;
    size_t baseline = comparison_variant(all, REF);
    GateResult total = {0};
    for (size_t variant = 0; variant < all->variants.count; variant++) {
        if (variant == baseline)
            continue;
        GateResult own = apply_to_variant(gate, selection, variant);
        char *pair = string_printf("%s against %s: ", comparison_variant_title(all, variant),
                                   comparison_variant_title(all, baseline));
        add_variant_reasons(&total, pair, &own);
        free(pair);
        total.is_met |= own.is_met;
        if (!total.headline || own.status > total.status) {
            free(total.headline);
            total.headline = mem_string(own.headline);
            total.status = own.status;
        }
        gate_result_release(&own);
    }
    return total;
}

GateResult gate_apply(const Gate *gate, const Selection *selection) {
    return (selection->has_variants ? apply_to_variants : apply_to_pair)(gate, selection);
}

void gate_result_release(GateResult *result) {
    free(result->headline);
    strings_release(&result->reasons);
    for (size_t i = 0; i < result->causes.count; i++)
        strings_release(&result->causes.items[i].reasons.lines);
    vec_release(&result->causes);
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

static bool tolerates_everything(const Selection *selection) {
    for (size_t i = 0; i < selection->scope.count; i++)
        if (isfinite(selection->scope.items[i]->tolerance))
            return false;
    return selection->scope.count;
}

void gate_warn(const Gate *gate, const Selection *selection, Strings *warnings) {
    const View *view = selection->view;
    for (Status status = 0; status < STATUS_COUNT && gate->statuses != ALL_STATUSES; status++) {
        if (!status_set_has(gate->statuses, status))
            continue;
        if (!status_set_has(view->statuses, status) && view->statuses != DEFAULT_STATUSES)
            vec_push(warnings,
                     string_printf("--fail-on %s cannot fire, since --status hides those rows",
                                   status_key(status)));
        else if (rule_never_gives(selection, status))
            vec_push(warnings,
                     string_printf("--fail-on %s cannot fire, since the %s rule never says %s",
                                   status_key(status), view->criteria.rule->name,
                                   status_word(status)));
    }
    if (gate->finding && view->marked.count)
        vec_push(warnings,
                 mem_string("--fail-on finding cannot fire, since --marked rows have no findings"));
    bool uses_tolerance =
        gate->regression || gate->undecided ||
        (view->criteria.rule == &rule_interval && status_set_has(gate->statuses, STATUS_SLOW));
    if (uses_tolerance && tolerates_everything(selection))
        vec_push(
            warnings,
            mem_string(
                "--fail-on cannot fire on a slowdown, since every row's tolerance is infinite"));
}
