#include "core/words/finding_text.h"

#include "core/base/text.h"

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

void finding_describe_in_view(const Selection *selection, const Finding *finding, Buf *out) {
    finding_describe_region(finding, out);
    if (!finding->restriction_count && selection->view->axis_filters.count)
        buf_add(out, " in view");
}

Label finding_describe_rows(const Finding *finding) {
    return label_printf("%zu row%s", finding->row_count, plural(finding->row_count));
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

Label finding_describe_nature(const Finding *finding) {
    const char *size = finding->is_beyond_tolerance ? "" : "under the tolerance";
    if (finding->fixed_cost.high == 0)
        return label_printf("%s", size);
    return label_printf("a fixed %s%s%s", finding->fixed_cost.high > 0 ? "cost" : "saving",
                        *size ? " " : "", size);
}

void finding_describe_devices(const MergedFinding *merged, Buf *out) {
    for (const Finding *part = merged->first; part; part = part->next_alike)
        buf_printf(out, "%s%d", part == merged->first ? "" : ",",
                   group_device_id(part->group, CMP));
}

Label findings_describe_rest(const Selection *selection) {
    const Findings *findings = &selection->findings;
    size_t rest = selection->totals.counts[STATUS_SLOW] - findings->slow_rows;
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
