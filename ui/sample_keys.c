// The keys of the sample view.
#include "core/chart/bins.h"
#include "ui/actions.h"

enum { BIN_STEPS = 10, PAN_LIMIT = 1 << ZOOM_LIMIT };

void next_page(Explorer *explorer) {
    explorer->page = (explorer->page + 1) % PAGE_COUNT;
}

static int bin_count(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer);
    if (!inspection)
        return 0;
    Histogram histogram = inspection_histogram(inspection, explorer->histogram);
    return histogram_bin_count(&histogram, explorer->chart_width);
}

// The timer's grid and whole columns allow only some counts, so this goes on to the next that does.
static void step_bins(Explorer *explorer, int direction) {
    int *step = &explorer->histogram.bin_step, from = *step, before = bin_count(explorer);
    for (*step += direction; abs(*step) <= BIN_STEPS; *step += direction)
        if ((bin_count(explorer) - before) * direction > 0)
            return;
    *step = from;
    explorer_say(explorer, direction > 0 ? "The timer's tick and the screen allow no finer bins."
                                         : "There can be no fewer bins.");
}

void fewer_bins(Explorer *explorer) {
    step_bins(explorer, -1);
}

void more_bins(Explorer *explorer) {
    step_bins(explorer, 1);
}

void toggle_log_counts(Explorer *explorer) {
    explorer->histogram.log_counts = !explorer->histogram.log_counts;
}

static void step_zoom(HistogramStyle *style, int direction) {
    int zoom = clamp_int(style->zoom + direction, ZOOM_ALL, ZOOM_LIMIT);
    style->pan = zoom <= 0            ? 0
                 : zoom > style->zoom ? style->pan * 2
                 : zoom < style->zoom ? style->pan / 2
                                      : style->pan;
    style->zoom = zoom;
}

void zoom_in(Explorer *explorer) {
    step_zoom(&explorer->histogram, 1);
}

void zoom_out(Explorer *explorer) {
    step_zoom(&explorer->histogram, -1);
}

void pan_samples(Explorer *explorer, int step) {
    if (explorer->page == PAGE_METRICS)
        explorer->moves_page += step; // drawing holds it to the pages
    else
        explorer->histogram.pan = clamp_int(explorer->histogram.pan + step, -PAN_LIMIT, PAN_LIMIT);
}

void toggle_cycles(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer);
    if (inspection && inspection_has_samples(inspection, SCALE_CYCLES))
        explorer->histogram.scale =
            explorer->histogram.scale == SCALE_TIME ? SCALE_CYCLES : SCALE_TIME;
    else
        explorer_say(explorer, "Cycles need the sidecars of both sample times and clocks.");
}
