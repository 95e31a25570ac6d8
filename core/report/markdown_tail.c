#include "core/base/map.h"
#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/report/row_table.h"
#include "core/words/command.h"

enum { STATES_NAMED = 3 };

void markdown_write_list(const Strings *items, size_t limit, Buf *out) {
    for (size_t i = 0; i < items->count && i < limit; i++) {
        buf_add(out, "- ");
        gfm_prose(out, items->items[i]);
        buf_add(out, "\n");
    }
    if (items->count > limit)
        buf_printf(out, "- %s%zu not listed here\n", limit ? "and " : "", items->count - limit);
    buf_add(out, items->count ? "\n" : "");
}

static void write_titled_list(const char *title, const Strings *items, size_t limit, Buf *out) {
    if (items->count)
        buf_printf(out, "## %s\n\n", title);
    markdown_write_list(items, limit, out);
}

static void add_first_cause(const Rows *rows, Buf *line) {
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = rows->items[i];
        if (row->verdict.reason != REASON_STATE_SKIPPED || row->verdict.status != STATUS_UNKNOWN ||
            row_reads_failed(row))
            continue;
        Side side = row->states[CMP]->skip_reason ? CMP : REF;
        const char *reason = row->states[side]->skip_reason;
        buf_printf(line, " (skipped by %s%s%s)", side_name(side), *reason ? ": " : "", reason);
        return;
    }
}

static char *describe_uncompared(const Report *report, const Section *section, const Rows *rows,
                                 Status status, const char *title) {
    size_t count = totals_shown(&section->totals, status), named = 0;
    Buf line = {0};
    buf_printf(&line, "%s: %zu state%s of ", title, count, plural(count));
    selection_name_benchmark(report->selection, section->group, &line);
    group_append_devices(section->group, " on ", &line);
    for (size_t i = 0; i < rows->count && section->group->axis_count && count <= STATES_NAMED;
         i++) {
        if (rows->items[i]->verdict.status == status && !row_reads_failed(rows->items[i])) {
            buf_add(&line, named++ ? "; " : ": ");
            row_describe(rows->items[i], &line);
        }
    }
    if (status == STATUS_UNKNOWN)
        add_first_cause(rows, &line);
    return buf_take(&line);
}

static void write_uncompared(const Report *report, size_t limit, Buf *out) {
    static const struct {
        Status status;
        const char *title;
    } kinds[] = {{STATUS_UNKNOWN, "no usable data"},
                 {STATUS_REMOVED, "removed"},
                 {STATUS_ADDED, "added"},
                 {STATUS_SKIP, "skipped on both sides"}};
    const Selection *selection = report->selection;
    Rows *rows = section_rows(selection, NULL);
    Strings items = {0};
    ProblemMask told = conclusion_told_kinds(report->conclusion);
    for (ProblemKind kind = 0; kind <= PROBLEM_FAILED; kind++)
        if (problem_mask_has(told, kind))
            conclusion_add_lines(report->conclusion, kind, true, &items);
    // The tables of variants show what each one lacks.
    for (size_t k = 0; k < COUNT_OF(kinds) && !selection->has_variants; k++) {
        for (size_t i = 0; i < selection->sections.count; i++) {
            const Section *section = &selection->sections.items[i];
            if (section->in_focus && totals_shown(&section->totals, kinds[k].status))
                vec_push(&items, describe_uncompared(report, section, &rows[i], kinds[k].status,
                                                     kinds[k].title));
        }
    }
    write_titled_list("Not compared", &items, limit, out);
    strings_release(&items);
    section_rows_free(rows, selection);
}

static void write_devices(const Selection *selection, Buf *out) {
    Map seen = {0};
    Buf pair = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        if (!selection->sections.items[i].in_focus)
            continue;
        buf_truncate(&pair, 0);
        group_append_devices(selection->sections.items[i].group, "", &pair);
        if (pair.length && map_claim(&seen, buf_text(&pair))) {
            buf_add(out, seen.count == 1 ? "- Devices: " : "; ");
            gfm_prose(out, buf_text(&pair));
        }
    }
    buf_add(out, seen.count ? "\n" : "");
    buf_release(&pair);
    map_release(&seen);
}

// Only the thresholds that differ from the preset's are listed.
static void write_rule(const Criteria *criteria, Buf *out) {
    const Thresholds *thresholds = &criteria->thresholds;
    buf_printf(out, "- Rule: %s", criteria->rule->name);
    if (criteria->rule == &rule_interval)
        buf_printf(out, ", tolerance %g%%", criteria->tolerances.fraction * 100);
    if (thresholds->preset != PRESET_DEFAULT && criteria->rule->limits)
        buf_printf(out, ", %s preset", preset_name(thresholds->preset));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (threshold_is_changed(thresholds, limit))
            buf_printf(out, ", `%s=%s`", limit_info(limit)->key,
                       format_exact(threshold(thresholds, limit)).text);
    buf_add(out, "\n");
}

static void write_command(const Selection *selection, Buf *out) {
    Buf command = {0};
    command_for_view(selection->view, selection->comparison->paths,
                     selection->comparison->path_count, &command);
    gfm_code_block(out, buf_text(&command));
    buf_release(&command);
}

static void write_setup(const Selection *selection, Buf *out) {
    buf_add(out, "## Setup\n\n");
    write_devices(selection, out);
    if (!selection->is_browsing)
        write_rule(&selection->view->criteria, out);
    report_reason_legend(selection, 0, out);
    buf_add(out, "\n");
    write_command(selection, out);
}

void markdown_write_tail(const Report *report, const Limits *limits, Buf *out) {
    if (report->is_brief) {
        if (limits->setup)
            write_command(report->selection, out);
        return;
    }
    if (limits->list_items) {
        write_uncompared(report, limits->list_items, out);
        Strings warnings = {0};
        conclusion_add_lines(report->conclusion, PROBLEM_WARNING, false, &warnings);
        write_titled_list("Warnings", &warnings, limits->list_items, out);
        strings_release(&warnings);
    }
    if (limits->setup)
        write_setup(report->selection, out);
}
