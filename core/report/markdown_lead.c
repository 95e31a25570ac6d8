// The top of the Markdown report: the headline, the findings, and the largest changes.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/words/explain.h"
#include "core/words/filter_text.h"
#include "core/words/finding_text.h"

enum { LEAST_LINES = 5, MOST_IMPROVEMENTS = 10 };

void markdown_write_counts(const Report *report, const Totals *totals, StatusSet statuses,
                           Buf *out) {
    const char *separator = "";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        size_t count = totals_shown(totals, status);
        if (!count || !status_set_has(statuses, status))
            continue;
        buf_add(out, separator);
        gfm_status(out, status, label_printf("%zu %s", count, status_key(status)).text,
                   report->ansi);
        separator = ", ";
    }
    if (totals_failed(totals) && status_set_has(statuses, STATUS_UNKNOWN)) {
        buf_add(out, separator);
        gfm_status(out, STATUS_SLOW, label_printf("%zu failed", totals_failed(totals)).text,
                   report->ansi);
    }
}

void markdown_write_benchmark(const Report *report, const Group *group, Buf *out) {
    if (comparison_has_several_files(report->selection->comparison)) {
        gfm_name(out, group->file);
        buf_add(out, ": ");
    }
    gfm_name(out, group->brief_name);
}

static void write_side(const Comparison *comparison, Side side, Buf *out) {
    Buf name = {0};
    comparison_name_side(comparison, side, &name);
    gfm_name(out, buf_text(&name));
    buf_release(&name);
}

static void write_conclusion(const Conclusion *conclusion, Buf *out) {
    if (!conclusion->text)
        return;
    buf_add(out, "**");
    gfm_prose(out, conclusion->text);
    buf_add(out, ".**\n\n");
}

void markdown_write_heading(const Report *report, const char *title, Buf *out) {
    buf_printf(out, report->is_brief ? "### %s\n" : "## %s\n\n", title);
}

void markdown_write_filters(const Selection *selection, Buf *out) {
    Buf text = {0};
    explain_filtered_selection(selection, &text);
    buf_add(out, text.length ? "**Filtered view.** " : "");
    gfm_prose(out, buf_text(&text));
    buf_add(out, text.length ? "\n\n" : "");
    buf_release(&text);
}

void markdown_write_direction(const Selection *selection, Buf *out) {
    const MetricInfo *info = selection->metric;
    if (!selection->view->criteria.metric && !direction_guess(info) && !info->is_overridden &&
        !selection->has_variants)
        return;
    buf_add(out, "The metric is ");
    gfm_name(out, selection_metric_name(selection));
    buf_printf(out, ", of which %s is better.", direction_word(info->direction));
    if (direction_guess(info))
        buf_printf(out, " That is %s; `--%s-is-better` corrects it.", direction_guess(info),
                   info->direction == MORE_IS_BETTER ? "less" : "more");
    buf_add(out, "\n\n");
}

static void write_headline(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    const Totals *totals = &selection->totals;
    if (selection->is_history)
        markdown_start_history(report, limits->findings, out);
    for (Side side = 0; side < SIDE_COUNT && !selection->is_history; side++) {
        buf_add(out, side == REF ? "# " : "");
        write_side(selection->comparison, side, out);
        buf_add(out, side == REF ? " → " : "\n\n");
    }
    if (!selection->is_history)
        markdown_write_filters(selection, out);
    write_conclusion(report->conclusion, out);
    size_t matched = totals_matched(totals);
    StatusSet unpaired = 1U << STATUS_ADDED | 1U << STATUS_REMOVED;
    buf_printf(out, "%zu row%s compared%s", matched, plural(matched), matched ? ": " : "");
    markdown_write_counts(report, totals, ~unpaired, out);
    buf_add(out, matched < totals_rows(totals) ? "; besides those, " : "");
    markdown_write_counts(report, totals, unpaired, out);
    buf_printf(out, ". Geometric mean: **%s**.%s\n\n",
               format_change(totals_geomean(totals) - 1).text,
               totals_judged(totals) ? "" : " No row could be judged.");
    if (!selection->is_history)
        markdown_write_direction(selection, out);
}

static void write_lone_headline(const Selection *selection, Buf *out) {
    size_t states = totals_rows(&selection->totals);
    buf_add(out, "# ");
    write_side(selection->comparison, CMP, out);
    buf_add(out, "\n\n");
    markdown_write_filters(selection, out);
    buf_printf(out, "%zu state%s, by ", states, plural(states));
    gfm_name(out, selection_metric_name(selection));
    buf_add(out, ".\n\n");
}

typedef struct {
    const Row *row;
    bool leads;              // it is the largest change of its benchmark
    size_t *benchmark_total; // how many changes of this status its benchmark has
} RankedRow;

typedef struct {
    VEC(RankedRow) all; // largest first
    size_t benchmark_count;
    Arena counts;
} Changes;

static Changes find_changes(const Selection *selection, const VisibleRow *ranked, Status status) {
    Changes changes = {0};
    Map seen = {0};
    for (size_t i = 0; i < selection->visible.count; i++) {
        const Row *row = ranked[i].row;
        if (!status_is_change(row->verdict.status))
            break;
        if (row->verdict.status != status)
            continue;
        void **slot = map_slot(
            &seen, label_printf("%llx", (unsigned long long)row->group->benchmark_id).text);
        bool leads = !*slot;
        if (leads)
            *slot = arena_zeroed(&changes.counts, 1, sizeof(size_t));
        vec_push(&changes.all, (RankedRow){row, leads, *slot});
        ++*vec_last(&changes.all)->benchmark_total;
        changes.benchmark_count += leads;
    }
    map_release(&seen);
    return changes;
}

static void write_change(const Report *report, RankedRow change, Buf *out) {
    const Row *row = change.row;
    const Estimate *sides = row->verdict.sides;
    Label size = !isnan(row->verdict.diff)         ? format_change(row->verdict.diff)
                 : sides[REF].interval.center == 0 ? (Label){"from 0"}
                                                   : (Label){"to 0"};
    buf_printf(out, "- **%s** ", size.text);
    markdown_write_benchmark(report, row->group, out);
    Buf text = {0};
    row_describe(row, &text);
    buf_add(out, text.length ? ", " : "");
    gfm_prose(out, buf_text(&text));
    buf_release(&text);
    if (selection_has_several_devices(report->selection, row->group))
        buf_printf(out, ", device %d", group_device_id(row->group, CMP));
    buf_printf(
        out, ": %s → %s",
        quantity_format(row_metric(row)->unit, row->verdict.sides[REF].interval.center).text,
        quantity_format(row_metric(row)->unit, row->verdict.sides[CMP].interval.center).text);
    if (row_has_clock_part(row))
        buf_printf(out, ", of which the clock accounts for %+.1f%%", row_clock_part(row) * 100);
    if (change.leads && *change.benchmark_total > 1)
        buf_printf(out, " (largest of %zu %s rows)", *change.benchmark_total,
                   status_key(row->verdict.status));
    buf_add(out, "\n");
}

// Lists each benchmark's largest change, and the next largest too if that gives under LEAST_LINES
// lines.
static void write_changes(const Report *report, const VisibleRow *ranked, Status status,
                          size_t limit, Buf *out) {
    Changes changes = find_changes(report->selection, ranked, status);
    size_t count = changes.benchmark_count, leading = count < limit ? count : limit;
    size_t lines = limit < LEAST_LINES ? limit : LEAST_LINES,
           extra = lines > count ? lines - count : 0;
    if (count)
        markdown_write_heading(
            report, status == STATUS_SLOW ? "Largest regressions" : "Largest improvements", out);
    for (size_t i = 0, left = leading; i < changes.all.count; i++) {
        size_t *allowance = changes.all.items[i].leads ? &left : &extra;
        if (*allowance) {
            --*allowance;
            write_change(report, changes.all.items[i], out);
        }
    }
    if (leading < count)
        buf_printf(out, "- %s%zu benchmark%s with %s rows, not listed\n", leading ? "and " : "",
                   count - leading, plural(count - leading), status_key(status));
    buf_add(out, count ? "\n" : "");
    vec_release(&changes.all);
    arena_release(&changes.counts);
}

static void write_finding(const Report *report, const MergedFinding *merged, Buf *out) {
    const Finding *finding = &merged->all;
    const Selection *selection = report->selection;
    Buf text = {0};
    buf_printf(&text, "**%s**", finding_describe_change(finding).text);
    buf_add(out, "- ");
    gfm_status(out, finding_standing(finding), buf_text(&text), report->ansi);
    buf_truncate(&text, 0);
    buf_add(out, " ");
    markdown_write_benchmark(report, finding->group, out);
    if (selection_has_several_devices(selection, finding->group)) {
        buf_add(out, merged->first->next_alike ? ", devices " : ", device ");
        finding_describe_devices(merged, out);
    }
    // A benchmark of one row, as most kernels are, has no region to name and no rows to count.
    bool is_lone = finding->group->row_count == 1 && !merged->first->next_alike;
    if (!is_lone) {
        buf_add(out, ", ");
        finding_describe_in_view(selection, finding, &text);
        gfm_prose(out, buf_text(&text));
        buf_printf(out, ": %s", finding_describe_rows(finding).text);
    }
    buf_release(&text);
    Label nature = finding_describe_nature(finding);
    buf_printf(out, "%s%s\n", *nature.text ? ", " : "", nature.text);
}

static void write_unlisted_findings(const Findings *findings, size_t listed, Buf *out) {
    size_t count = findings->merged_count - listed, slower = 0;
    for (size_t i = listed; i < findings->merged_count; i++)
        slower += findings->merged[i].all.status == STATUS_SLOW;
    buf_printf(out, "- %s%zu finding%s not listed (%zu slower, %zu faster)\n", listed ? "and " : "",
               count, plural(count), slower, count - slower);
}

static void write_findings(const Report *report, size_t limit, Buf *out) {
    const Findings *findings = &report->selection->findings;
    size_t count = findings->merged_count;
    if (!count && !findings->shift.alike)
        return;
    markdown_write_heading(report, "Findings", out);
    if (findings->shift.alike) {
        shift_describe(&findings->shift, out);
        buf_add(out, "\n\n");
    }
    for (size_t i = 0; i < count && i < limit; i++)
        write_finding(report, &findings->merged[i], out);
    if (limit < count)
        write_unlisted_findings(findings, limit, out);
    buf_add(out, count ? "\n" : "");
    Label rest = findings_describe_rest(report->selection);
    if (*rest.text && !report->is_brief)
        buf_printf(out, "%s.\n\n", rest.text);
}

void markdown_write_lead(const Report *report, const VisibleRow *ranked, const Limits *limits,
                         Buf *out) {
    if (report->selection->is_browsing)
        write_lone_headline(report->selection, out);
    else
        write_headline(report, limits, out);
    markdown_write_problems(report, limits->list_items, out);
    markdown_write_gpu_time(report, report->is_brief ? limits->findings : limits->list_items, out);
    write_findings(report, limits->findings, out);
    if (limits->regressions || !report->is_brief)
        write_changes(report, ranked, STATUS_SLOW, limits->regressions, out);
    if (limits->improvements)
        write_changes(report, ranked, STATUS_FAST,
                      limits->improvements < MOST_IMPROVEMENTS ? limits->improvements
                                                               : MOST_IMPROVEMENTS,
                      out);
    markdown_finish_history(report, limits->findings, out);
}
