#include "core/chart/sample_chart.h"

#include "core/chart/caption.h"
#include "core/view/remarks.h"

enum { WIDTH = 120, HEIGHT = 32, BARE_HEIGHT = 15, HEAD_LINES = 6 };

static void draw(const void *data, Canvas *canvas) {
    const SampleChart *chart = data;
    const Histogram *histogram = &chart->histogram;
    Buf text = {0};
    caption_for_group(chart->selection, chart->row->group, &text);
    buf_add(&text, chart->row->group->axis_count ? ", " : "");
    row_describe(chart->row, &text);
    caption_draw_title(canvas, chart->selection, buf_text(&text));
    buf_truncate(&text, 0);
    remark_verdict(chart->row, chart->checks, &text);
    caption_draw(canvas, 0, 2, canvas->width, INK_PLAIN, buf_text(&text));
    buf_truncate(&text, 0);
    if (histogram_has_samples(histogram))
        buf_printf(&text, "Height: share of a side's samples%s; the tallest bin holds %.1f%%.  ",
                   histogram->style.log_counts ? ", log scale" : "",
                   histogram_peak(histogram, canvas->width) * 100);
    buf_add(&text, histogram_key(histogram));
    caption_draw(canvas, 0, HEAD_LINES - 2, canvas->width, INK_DIM, buf_text(&text));
    buf_release(&text);
    int end = histogram_draw(histogram, canvas, HEAD_LINES, canvas->height - 1);
    canvas->text(canvas, canvas->width / 2.0, end, ALIGN_CENTER, INK_PLAIN,
                 histogram->style.scale == SCALE_TIME ? "Time of one sample"
                                                      : "SM cycles of one sample");
}

Figure sample_chart_figure(const SampleChart *chart) {
    return (Figure){WIDTH, histogram_has_samples(&chart->histogram) ? HEIGHT : BARE_HEIGHT, draw,
                    chart};
}
