#include "core/chart/sample_chart.h"

#include "core/chart/caption.h"
#include "core/chart/cumulative.h"
#include "core/chart/run_order.h"
#include "core/view/remarks.h"

enum { WIDTH = 120, HEIGHT = 32, BARE_HEIGHT = 15, HEAD_LINES = 6 };

static void draw_histograms(const Histogram *histogram, Canvas *canvas) {
    Buf text = {0};
    if (histogram_has_samples(histogram))
        buf_printf(&text, "Height: share of a side's samples%s; the tallest bin holds %.1f%%.  ",
                   histogram->style.log_counts ? ", log scale" : "",
                   histogram_peak(histogram, canvas->width) * 100);
    buf_add(&text, histogram_key(histogram));
    caption_draw(canvas, 0, HEAD_LINES - 2, canvas->width, INK_DIM, buf_text(&text));
    buf_release(&text);
    int end = histogram_draw(histogram, canvas, HEAD_LINES, canvas->height - 1);
    canvas->text(canvas, canvas->width / 2.0, end, ALIGN_CENTER, INK_PLAIN,
                 label_printf("%s of one sample", histogram->style.scale == SCALE_TIME
                                                      ? quantity_kind(histogram->unit)
                                                      : "SM cycles")
                     .text);
}

static void draw(const void *data, Canvas *canvas) {
    const SampleChart *chart = data;
    const Histogram *histogram = &chart->histogram;
    Buf text = {0};
    caption_for_group(chart->selection, chart->row->group, &text);
    buf_add(&text, chart->row->group->axis_count ? ", " : "");
    row_describe(chart->row, &text);
    caption_draw_title(canvas, chart->selection, buf_text(&text));
    buf_truncate(&text, 0);
    if (histogram->is_one_sided)
        remark_alone(chart->row, &text);
    else
        remark_verdict(chart->row, chart->checks, &text);
    caption_draw(canvas, 0, 2, canvas->width, INK_PLAIN, buf_text(&text));
    buf_release(&text);
    if (chart->plot == PLOT_HISTOGRAMS || !histogram_has_samples(histogram)) {
        draw_histograms(histogram, canvas);
        return;
    }
    caption_draw(canvas, 0, HEAD_LINES - 2, canvas->width, INK_DIM,
                 sample_plot_key(histogram, chart->plot));
    (chart->plot == PLOT_CUMULATIVE ? cumulative_draw : run_order_draw)(histogram, canvas,
                                                                        HEAD_LINES, canvas->height);
}

const char *sample_plot_key(const Histogram *histogram, SamplePlot plot) {
    if (plot == PLOT_RUN_ORDER)
        return "in the order taken; outliers on the edge";
    if (plot == PLOT_CUMULATIVE)
        return histogram->is_one_sided ? "share of the samples below"
                                       : "share below; REF dashed, CMP solid";
    return histogram_key(histogram);
}

Figure sample_chart_figure(const SampleChart *chart) {
    return (Figure){WIDTH, histogram_has_samples(&chart->histogram) ? HEIGHT : BARE_HEIGHT, draw,
                    chart};
}
