#include "core/words/highlight.h"

#include "core/base/text.h"
#include "core/session/history.h"
#include "core/words/dispatch_text.h"
#include "core/words/variant_text.h"

enum { MOST_LISTED = 6 };

// In quotes where it would read as two values, or as none.
static void describe_value(const char *before, const AxisValue *value, Buf *out) {
    buf_add(out, before);
    if (*value->label && *value->label != '"' && !strchr(value->label, ',')) {
        buf_add(out, value->label);
        return;
    }
    buf_add(out, "\"");
    for (const char *at = value->label; *at; at++)
        buf_printf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    buf_add(out, "\"");
}

static void describe_list(const Restriction *restriction, Buf *out) {
    size_t count = restriction->value_count, shown = count > MOST_LISTED ? MOST_LISTED - 1 : count;
    for (size_t i = 0; i < shown; i++)
        describe_value(i ? ", " : " in {", restriction->values[i], out);
    if (shown < count)
        buf_printf(out, " and %zu more", count - shown);
    buf_add(out, "}");
}

static void describe_restriction(const Group *group, const Restriction *restriction, Buf *out) {
    const char *name = group->axes[restriction->axis].name;
    const char *first = restriction->values[0]->label;
    const char *last = restriction->values[restriction->value_count - 1]->label;
    buf_add_bytes(out, name, axis_bare_length(name));
    if (restriction->value_count == 1)
        describe_value("=", restriction->values[0], out);
    else if (restriction->span == SPAN_AT_LEAST)
        buf_printf(out, " >= %s", first);
    else if (restriction->span == SPAN_AT_MOST)
        buf_printf(out, " <= %s", last);
    else if (restriction->span == SPAN_BETWEEN)
        buf_printf(out, " from %s to %s", first, last);
    else
        describe_list(restriction, out);
}

void finding_describe_region(const Finding *finding, Buf *out) {
    buf_add(out, finding->restriction_count ? "" : "all rows");
    for (size_t i = 0; i < finding->restriction_count; i++) {
        buf_add(out, i ? ", " : "");
        describe_restriction(finding->group, &finding->restrictions[i], out);
    }
}

// "+0.8 to 2.2 us". The end that is nearer to no change comes first.
static Label describe_cost(Range cost) {
    double near = lesser(fabs(cost.low), fabs(cost.high));
    double far = greater(fabs(cost.low), fabs(cost.high));
    UnitScale unit = time_scale(far, far);
    int decimals = far * unit.scale < 10;
    Label from = label_printf("%.*f", decimals, near * unit.scale);
    Label to = label_printf("%.*f", decimals, far * unit.scale);
    char sign = cost.high > 0 ? '+' : '-';
    if (text_equal(from.text, to.text))
        return label_printf("%c%.20s %s", sign, to.text, unit.name);
    return label_printf("%c%.20s to %.20s %s", sign, from.text, to.text, unit.name);
}

Label finding_describe_change(const Finding *finding) {
    if (finding->fixed_cost.high != 0)
        return describe_cost(finding->fixed_cost);
    Label least = format_change(finding->changes.low), most = format_change(finding->changes.high);
    if (text_equal(least.text, most.text))
        return least;
    bool is_rise = finding->ratio > 1;
    return label_printf("%.25s to %.25s", is_rise ? least.text : most.text,
                        is_rise ? most.text : least.text);
}

static Label describe_nature(const Finding *finding) {
    const char *size = finding->is_beyond_tolerance ? "" : "under the tolerance";
    if (finding->fixed_cost.high == 0)
        return label_printf("%s", size);
    return label_printf("a fixed %s%s%s", finding->fixed_cost.high > 0 ? "cost" : "saving",
                        *size ? " " : "", size);
}

Label findings_describe_rest(const Selection *selection) {
    const Findings *findings = &selection->findings;
    size_t rest = selection->totals.counts[STATUS_SLOW] - selection->totals.accepted[STATUS_SLOW] -
                  findings->slow_rows;
    if (!rest || selection->view->criteria.rule != &rule_interval ||
        (findings->shift.alike && findings->shift.status == STATUS_SLOW))
        return (Label){""};
    return label_printf("%zu SLOW row%s in no finding", rest, rest == 1 ? " is" : "s are");
}

void shift_describe(const Shift *shift, Buf *out) {
    if (shift->alike == shift->benchmarks)
        buf_printf(out, "All %zu", shift->benchmarks);
    else
        buf_printf(out, "%zu of %zu", shift->alike, shift->benchmarks);
    buf_printf(
        out, " benchmarks got %s alike (%s): ", shift->status == STATUS_SLOW ? "slower" : "faster",
        format_change(shift->ratio - 1).text);
    buf_add(out, shift->is_discounted ? "the clock explains all of it."
                                      : "the machine may have changed.");
}

static const char *keep(Highlights *highlights, Label label) {
    return arena_string(&highlights->arena, label.text);
}

// Empties the buffer.
static const char *take(Highlights *highlights, Buf *text) {
    return arena_take(&highlights->arena, buf_take(text));
}

static Highlight *add(Highlights *highlights, Finding region) {
    Highlight highlight = {region, "", "", "", "", "", "", .status = STATUS_COUNT};
    if (region.group && selection_has_several_devices(highlights->selection, region.group))
        highlight.devices =
            keep(highlights, label_printf("%d", group_device_id(region.group, CMP)));
    vec_push(&highlights->list, highlight);
    return vec_last(&highlights->list);
}

// Under an axis filter, "all rows" are only those in view.
static const char *describe_region(Highlights *highlights, const Finding *region) {
    Buf text = {0};
    finding_describe_region(region, &text);
    if (!region->restriction_count && highlights->selection->view->axis_filters.count)
        buf_add(&text, " in view");
    return take(highlights, &text);
}

bool highlights_add_finding(Highlights *highlights) {
    const Findings *findings = &highlights->selection->findings;
    if (highlights->done == findings->merged_count)
        return false;
    const MergedFinding *merged = &findings->merged[highlights->done++];
    const Finding *finding = &merged->all;
    Highlight *highlight = add(highlights, *finding);
    Buf devices = {0};
    for (const Finding *part = merged->first; part && *highlight->devices; part = part->next_alike)
        buf_printf(&devices, "%s%d", devices.length ? "," : "", group_device_id(part->group, CMP));
    highlight->devices = take(highlights, &devices);
    highlight->change = keep(highlights, finding_describe_change(finding));
    highlight->where = describe_region(highlights, finding);
    highlight->rows = keep(highlights, describe_row_count(finding->row_count));
    highlight->nature = keep(highlights, describe_nature(finding));
    highlight->status = finding->status;
    highlight->is_minor = !finding->is_beyond_tolerance;
    highlight->resolution.accepted = finding_acceptance(finding);
    return true;
}

bool highlights_add_rule(Highlights *highlights) {
    const Selection *selection = highlights->selection;
    if (!highlights->done++)
        highlights->rules = dispatch_queue(selection->focused.items, selection->focused.count);
    Dispatch next;
    if (!dispatch_next(&highlights->rules, highlights->validates, &next, &highlights->arena))
        return false;
    const Dispatch *dispatch = arena_copy(&highlights->arena, &next, 1, sizeof next);
    for (size_t i = 0; i < dispatch->count; i++) {
        const DispatchBranch *branch = &dispatch->branches[i];
        Highlight *highlight = add(highlights, branch->region);
        Buf where = {0};
        branch_describe(dispatch, i, &where);
        highlight->where = take(highlights, &where);
        highlight->dispatch = dispatch;
        highlight->variant = branch->variant;
        highlight->subject = variant_title(selection, branch->variant);
        highlight->rows = keep(highlights, describe_row_count(branch->region.row_count));
        if (branch->exceptions)
            highlight->nature = keep(highlights, label_printf("loses %zu", branch->exceptions));
        if (isnan(branch->ratio))
            continue;
        highlight->change = keep(highlights, format_change(branch->ratio - 1));
        highlight->status = STATUS_FAST;
    }
    return true;
}

const char *event_kind_name(const HistoryEvent *event) {
    static const char *const names[] = {"step", "return", "creep", "spike", "latest", "machine"};
    return names[event->machine && event->kind == EVENT_STEP ? EVENT_MACHINE : event->kind];
}

void event_describe_nature(const HistoryEvent *event, Buf *out) {
    if (event->kind == EVENT_CREEP && event->steps > 1)
        buf_printf(out, "a slow creep in %u steps", event->steps);
    else if (event->kind == EVENT_CREEP)
        buf_add(out, "a slow creep around this run");
    else if (event->kind == EVENT_RETURN)
        buf_printf(out, "a return to the level of run %u", event->other_run + 1);
    else if (event->kind == EVENT_SPIKE)
        buf_add(out, "a spike of one run");
    if (event->machine)
        buf_printf(out, "%sas the %.*s", event->kind == EVENT_STEP ? "" : ", ",
                   (int)strcspn(event->machine, ":"), event->machine);
}

bool highlights_add_event(Highlights *highlights) {
    const Selection *selection = highlights->selection;
    if (highlights->done == selection->events.list.count)
        return false;
    const HistoryEvent *event = &selection->events.list.items[highlights->done++];
    bool has_rows = event->kind != EVENT_MACHINE;
    Highlight *highlight =
        add(highlights, has_rows ? event_region(event, &highlights->arena) : (Finding){0});
    Buf text = {0};
    if (event->kind == EVENT_CREEP && event->other_run > event->run)
        buf_printf(&text, "runs %u to %u", event->run + 1, event->other_run + 1);
    else
        history_name_run(selection->comparison->inputs, event->run, &text);
    highlight->subject = take(highlights, &text);
    highlight->event = event;
    highlight->nature = event->machine;
    if (!has_rows)
        return true;
    highlight->change = keep(highlights, format_change(event->ratio - 1));
    highlight->where = describe_region(highlights, &highlight->region);
    if (highlight->region.row_count > event->row_count)
        buf_printf(&text, "%zu of %zu rows", event->row_count, highlight->region.row_count);
    else
        buf_add(&text, describe_row_count(event->row_count).text);
    highlight->rows = take(highlights, &text);
    event_describe_nature(event, &text);
    highlight->nature = take(highlights, &text);
    highlight->status = event->status;
    highlight->resolution = event_resolution(event, &selection->rows->cover);
    return true;
}

void highlights_release(Highlights *highlights) {
    vec_release(&highlights->list);
    vec_release(&highlights->rules.rows);
    arena_release(&highlights->arena);
    highlights->done = 0;
}
