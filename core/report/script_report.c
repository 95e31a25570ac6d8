// What NVBench's scripts print: a heading for each benchmark, a table for each device pair, and a
// summary. CI jobs parse this, so its shape is theirs.
#include "core/report/markdown.h"
#include "core/report/sections.h"
#include "core/table/mode.h"
#include "core/view/script.h"

static Block *add_device_section(Block *root, const Group *group) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf differences = {0};
    devices_describe_differences(ref, cmp, true, &differences);
    Block *section = block_add(root, BLOCK_SECTION, TIER_NEVER);
    if (ref->id != cmp->id || differences.length)
        block_printf(section, "[%d] %s vs. ", ref->id, ref->name);
    buf_release(&differences);
    block_printf(section, "[%d] %s", cmp->id, cmp->name);
    return section;
}

// A benchmark has its heading even with no row to show.
static void add_benchmarks(Block *root, const Report *report) {
    const Selection *selection = report->selection;
    const SectionRows *rows = rows_by_section(root->document);
    const Group *previous = NULL;
    for (size_t i = 0, section = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        bool is_new = !previous || previous->benchmark_id != group->benchmark_id;
        if (is_new && group->benchmarks[REF] && group->benchmarks[CMP] &&
            view_selects_benchmark(selection->view, group))
            block_text(block_add(root, BLOCK_TITLE, TIER_ESSENTIAL), TEXT_OWN, group->name);
        previous = group;
        if (section == selection->sections.count ||
            selection->sections.items[section].group != group)
            continue;
        const SectionRows *own = &rows[section++];
        if (own->count)
            block_add_table(add_device_section(root, group),
                            rows_table(selection, own->rows, own->count), own->priorities);
    }
}

static void write_blocks(const Report *report, void (*add)(Block *, const Report *), Buf *out) {
    Document document;
    document_init(&document, report->selection);
    add(&document.root, report);
    markdown_render_blocks(&(Rendering){&document, TIER_NEVER - 1, SIZE_MAX, .ansi = report->ansi},
                           out);
    document_release(&document);
}

static void write_reason_legend(const Selection *selection, Buf *out) {
    bool is_shown[REASON_COUNT] = {0};
    if (find_shown_reasons(selection, is_shown))
        buf_add(out, "    - Reason legend:\n");
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (is_shown[reason])
            buf_printf(out, "      - `%s` = %s\n", reason_info(reason)->short_code,
                       reason_info(reason)->code);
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

void report_script(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    const Script *script = script_find(selection->view->compat.option, &(Error){0});
    write_blocks(report, add_benchmarks, out);
    buf_printf(out, "# Summary\n\n- Total Matches: %zu\n", totals_matched(&selection->totals));
    for (const ScriptTotal *line = script->totals; line->label; line++) {
        buf_printf(out, "  - %s (%s): %zu\n", line->label, line->explanation,
                   totals_count(&selection->totals, line->statuses));
        if (!status_set_has(line->statuses, STATUS_AMBG))
            continue;
        write_ambiguous_reasons(selection, out);
        write_reason_legend(selection, out);
    }
    buf_add(out, report_is_stopped(report) ? "\n" : "");
    write_blocks(report, add_gate, out);
}
