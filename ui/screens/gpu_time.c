// The lines above the findings that give the total GPU time of profiled kernels, and the kernels
// that make up its change.
#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "ui/screens/screen.h"

enum { WIDEST_NAME = 32 };

int gpu_time_height(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection_has_gpu_time(selection) ? 1 + (selection->gpu_time.named > 0) : 0;
}

static Ink ink_of(const LaunchTotals *totals) {
    return totals->seconds[CMP] > totals->seconds[REF] ? INK_SLOW : INK_FAST;
}

static const char *kernel_name_at(const void *kernels, size_t index) {
    return ((const KernelTime *)kernels)[index].row->group->brief_name;
}

// Returns false, and draws nothing, if it does not fit. The first is drawn in any case.
static bool put_kernel(Area *line, const GpuTime *time, size_t index) {
    const LaunchTotals *totals = &time->kernels.items[index].totals;
    Buf text = {0};
    Label change = launch_totals_difference(totals);
    buf_add(&text, " ");
    abbreviate_in_list(&text, (NameList){time->kernels.items, time->kernels.count, kernel_name_at},
                       index, max_int(WIDEST_NAME, line->width / (time->named == 1 ? 2 : 3)));
    if (totals->launches[REF] != totals->launches[CMP])
        buf_printf(&text, " (%.0f → %.0f launches)", totals->launches[REF], totals->launches[CMP]);
    buf_add(&text, "  ");
    bool fits = !index || text_width(change.text) + text_width(buf_text(&text)) <= line->width;
    if (fits) {
        put_text(line, ink_of(totals) | BOLD, change.text);
        put_text(line, INK_PLAIN, buf_text(&text));
    }
    buf_release(&text);
    return fits;
}

void gpu_time_draw(const Explorer *explorer, Area area) {
    const GpuTime *time = &explorer->selection.gpu_time;
    if (!area.height)
        return;
    area = area_inset(area);
    Area line = area_cut_top(&area, 1);
    Buf total = {0};
    launch_totals_describe(&time->totals, &total);
    put_text(&line, INK_PLAIN, "Total GPU time ");
    put_text(&line, BOLD, buf_text(&total));
    buf_release(&total);
    if (time->untimed)
        put_format(&line, INK_WARN, "  without %zu untimed row%s", time->untimed,
                   plural(time->untimed));
    size_t shown = 0;
    while (shown < time->named && put_kernel(&area, time, shown))
        shown++;
    Label more = label_printf("and %zu more", time->named - shown);
    if (shown < time->named && text_width(more.text) <= area.width)
        put_text(&area, INK_DIM, more.text);
}
