// The part of the Markdown report that is about profiled kernels: the total GPU time, and the
// kernels that make up its change.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"

enum { MOST_KERNELS = 8 };

// Only one row is explained, so it is named unless it is the kernel's only one.
static void write_explanation(const Row *row, Buf *out) {
    Buf change = {0}, values = {0};
    row_describe_kernel_change(row, true, &change);
    if (change.length && row->group->row_count > 1)
        row_describe(row, &values);
    if (values.length) {
        buf_add(out, ". At ");
        gfm_prose(out, buf_text(&values));
    }
    if (change.length) {
        buf_add(out, values.length ? ": " : "; ");
        gfm_prose(out, buf_text(&change));
    }
    buf_release(&change);
    buf_release(&values);
}

static void write_kernel(const Report *report, const KernelTime *kernel, Buf *out) {
    const Group *group = kernel->row->group;
    buf_printf(out, "- **%s** ", launch_totals_difference(&kernel->totals).text);
    if (report->selection->comparison->inputs->files.count > 1) {
        gfm_name(out, group->file);
        buf_add(out, ": ");
    }
    gfm_name(out, group->brief_name);
    buf_add(out, !group->benchmarks[REF]   ? ", added: "
                 : !group->benchmarks[CMP] ? ", removed: "
                                           : ": ");
    launch_totals_describe(&kernel->totals, out);
    write_explanation(kernel->row, out);
    buf_add(out, "\n");
}

static void write_rest(const GpuTime *time, size_t listed, Buf *out) {
    size_t count = time->kernels.count - listed;
    LaunchTotals rest = gpu_time_of_rest(time, listed);
    if (!count)
        return;
    buf_printf(out, "- %s in %zu other kernel%s: ", launch_totals_difference(&rest).text, count,
               plural(count));
    launch_totals_describe(&rest, out);
    buf_add(out, "\n");
}

void markdown_write_gpu_time(const Report *report, size_t limit, Buf *out) {
    const GpuTime *time = &report->selection->gpu_time;
    if (!selection_has_gpu_time(report->selection))
        return;
    buf_add(out, "**Total GPU time: ");
    launch_totals_describe(&time->totals, out);
    buf_add(out, ".**");
    if (time->untimed)
        buf_printf(out, " That leaves out %zu row%s in which a launch has no duration.",
                   time->untimed, plural(time->untimed));
    buf_add(out, "\n\n");
    size_t listed = 0;
    for (; listed < time->named && listed < limit && listed < MOST_KERNELS; listed++)
        write_kernel(report, &time->kernels.items[listed], out);
    if (listed) {
        write_rest(time, listed, out);
        buf_add(out, "\n");
    }
}
