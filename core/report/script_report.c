// What NVBench's scripts print: a heading for each benchmark, a table for each device pair, and a
// summary. CI jobs parse this, so its shape is theirs.
#include "core/report/markdown.h"
#include "core/report/row_table.h"
#include "core/view/script.h"

static void write_device_heading(const Group *group, Buf *out) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf differences = {0};
    devices_describe_differences(ref, cmp, true, &differences);
    buf_add(out, "## ");
    if (ref->id != cmp->id || differences.length)
        buf_printf(out, "[%d] %s vs. ", ref->id, ref->name);
    buf_release(&differences);
    buf_printf(out, "[%d] %s\n\n", cmp->id, cmp->name);
}

// A benchmark has its heading even with no row to show.
static void write_benchmarks(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    Rows *rows = section_rows(selection, NULL);
    const Group *previous = NULL;
    for (size_t i = 0, section = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        bool is_new = !previous || previous->benchmark_id != group->benchmark_id;
        if (is_new && group->benchmarks[REF] && group->benchmarks[CMP] &&
            view_selects_benchmark(selection->view, group))
            buf_printf(out, "# %s\n\n", group->name);
        previous = group;
        if (section == selection->sections.count ||
            selection->sections.items[section].group != group)
            continue;
        if (rows[section].count) {
            write_device_heading(group, out);
            row_table_write(report, &rows[section], true, out);
        }
        section++;
    }
    section_rows_free(rows, selection);
}

// The most frequent first.
static void write_ambiguous_reasons(const Selection *selection, Buf *out) {
    size_t counts[REASON_COUNT] = {0};
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        counts[reason] = selection->ambiguous[reason];
    for (;;) {
        Reason most = REASON_NONE;
        for (Reason reason = 0; reason < REASON_COUNT; reason++)
            most = counts[reason] > counts[most] ? reason : most;
        if (!most)
            return;
        buf_printf(out, "    - %s: %zu (%s)\n", reason_info(most)->code, counts[most],
                   reason_info(most)->meaning);
        counts[most] = 0;
    }
}

static void write_report(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    const Script *script = script_find(selection->view->compat.option, &(Error){0});
    write_benchmarks(report, out);
    buf_printf(out, "# Summary\n\n- Total Matches: %zu\n", totals_matched(&selection->totals));
    for (const ScriptTotal *line = script->totals; line->label; line++) {
        buf_printf(out, "  - %s (%s): %zu\n", line->label, line->explanation,
                   totals_count(&selection->totals, line->statuses));
        if (!status_set_has(line->statuses, STATUS_AMBG))
            continue;
        write_ambiguous_reasons(selection, out);
        report_reason_legend(selection, 4, out);
    }
    buf_add(out, report_is_stopped(report) ? "\n" : "");
    markdown_write_gate(report, SIZE_MAX, out);
}

const Format format_script = {"md", write_report};
