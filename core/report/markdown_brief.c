// What the short form of the Markdown says in place of the full lists of the gate's reasons, of
// what was not compared, and of the warnings. Each kind of problem is listed and counted on its
// own, so that many of one kind never push another out.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"

// `count` includes those that are not among the lines.
static void write_kind(const char *label, char *const *lines, size_t line_count, size_t count,
                       size_t limit, Buf *out) {
    size_t listed = line_count < limit ? line_count : limit;
    for (size_t i = 0; i < listed; i++) {
        buf_printf(out, "- %s: ", label);
        gfm_prose(out, lines[i]);
        if (i + 1 == listed && listed < count)
            buf_printf(out, " (and %zu more)", count - listed);
        buf_add(out, "\n");
    }
}

static void write_reasons(const char *label, const Reasons *reasons, size_t limit, Buf *out) {
    write_kind(label, reasons->lines.items, reasons->lines.count, reasons->count, limit, out);
}

static void write_warnings(const char *label, const Warnings *warnings, size_t first, size_t count,
                           size_t limit, Buf *out) {
    if (count)
        write_kind(label, warnings->messages.items + first, count, count, limit, out);
}

// The findings and the largest regressions follow, so one line is enough for a slowdown.
static void write_gate(const GateResult *gate, size_t limit, Buf *out) {
    if (!gate || gate->status == GATE_PASSED)
        return;
    gfm_prose(out, gate->headline);
    buf_add(out, gate->causes.count && limit ? ":\n" : ".\n");
    for (size_t i = 0; i < gate->causes.count && limit; i++) {
        const GateCause *cause = &gate->causes.items[i];
        bool is_slowdown =
            text_starts_with(cause->label, "slow") || text_equal(cause->label, "finding");
        write_reasons(cause->label, &cause->reasons, is_slowdown ? 1 : limit, out);
    }
    buf_add(out, "\n");
}

static bool gate_lists(const GateResult *gate, const char *label) {
    return gate && gate->status != GATE_PASSED && gate_find_cause(gate, label);
}

// Each variant that failed is named, whatever the limit.
static void write_failed_variants(const Warnings *warnings, Buf *out) {
    size_t first = warnings->unreadable + warnings->worse_metrics;
    for (size_t i = 0; i < warnings->failed_variants; i++) {
        buf_add(out, i ? "; " : "- failed: ");
        gfm_prose(out, warnings->messages.items[first + i]);
    }
    buf_add(out, warnings->failed_variants ? "\n" : "");
}

static void write_problems(const Report *report, size_t limit, Buf *out) {
    const Warnings *warnings = report->warnings;
    const Conclusion *conclusion = &report->selection->conclusion;
    if (!gate_lists(report->gate, "unreadable"))
        write_warnings("unreadable", warnings, 0, warnings->unreadable, limit, out);
    if (!gate_lists(report->gate, "failed"))
        write_reasons("failed", &conclusion->failures, limit, out);
    if (!gate_lists(report->gate, "damaged"))
        write_reasons("damaged", &conclusion->damaged, 1, out);
    write_failed_variants(warnings, out);
    write_warnings("besides the time", warnings, warnings->unreadable, warnings->worse_metrics,
                   limit, out);
    size_t told = warnings->unreadable + warnings->worse_metrics + warnings->failed_variants;
    write_warnings("warning", warnings, told, warnings->messages.count - told, limit, out);
}

void markdown_write_brief_problems(const Report *report, size_t limit, Buf *out) {
    write_gate(report->gate, limit, out);
    Buf list = {0};
    if (limit)
        write_problems(report, limit, &list);
    if (list.length)
        buf_printf(out, "Problems and warnings:\n%s\n", buf_text(&list));
    buf_release(&list);
}
