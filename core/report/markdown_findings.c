// The findings, which lead the report.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/view/finding_text.h"

static void write_finding(const Report *report, const Finding *finding, Buf *out) {
    const Selection *selection = report->selection;
    Buf text = {0};
    buf_printf(&text, "**%s**", selection_change(selection, finding->ratio - 1).text);
    buf_add(out, "- ");
    gfm_status(out, finding->confirmed ? finding->status : STATUS_AMBG, buf_text(&text),
               report->ansi);
    buf_truncate(&text, 0);
    buf_add(out, " ");
    markdown_write_benchmark(report, finding->group, out);
    if (selection_has_several_devices(selection, finding->group))
        buf_printf(out, ", device %d", group_device_id(finding->group, CMP));
    buf_add(out, ", ");
    finding_describe_in_view(selection, finding, &text);
    gfm_prose(out, buf_text(&text));
    buf_release(&text);
    buf_printf(out, ": %s; %s\n", finding_describe_rows(finding).text,
               finding_describe_interval(finding).text);
}

void markdown_write_findings(const Report *report, size_t limit, Buf *out) {
    const Findings *findings = &report->selection->findings;
    size_t count = findings->list.count;
    if (!count && !findings->shift.alike)
        return;
    buf_add(out, "## Findings\n\n");
    if (findings->shift.alike) {
        shift_describe(&findings->shift, out);
        buf_add(out, "\n\n");
    }
    for (size_t i = 0; i < count && i < limit; i++)
        write_finding(report, &findings->list.items[i], out);
    if (limit < count)
        buf_printf(out, "- %s%zu finding%s not listed\n", limit ? "and " : "", count - limit,
                   plural(count - limit));
    buf_add(out, count ? "\n" : "");
    Label rest = findings_describe_rest(report->selection);
    if (*rest.text)
        buf_printf(out, "%s.\n\n", rest.text);
}
