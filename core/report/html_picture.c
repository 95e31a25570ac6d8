#include "core/report/html_picture.h"

#include "core/base/text.h"
#include "core/chart/caption.h"
#include "core/chart/heat_chart.h"
#include "core/chart/sample_chart.h"
#include "core/chart/scaling_chart.h"
#include "core/chart/series_chart.h"
#include "core/chart/stack_chart.h"
#include "core/judge/evidence.h"
#include "core/report/html_svg.h"
#include "core/stats/distribution.h"

// In cells. A page has many pictures, so they are smaller than one that fills a file.
enum { PAGE_WIDTH = 110, CURVES_HEIGHT = 26, HISTOGRAMS_HEIGHT = 21, SERIES_HEIGHT = 18 };
// A heat map is as narrow as its key allows, so that a phone shows all of its columns.
enum { NARROW_WIDTH = 64 };
// Beyond these a heat map cannot be taken in at a glance.
enum { MOST_LINES = 40, MOST_COLUMNS = 10 };
enum { LEAST_CURVE_POINTS = 3 };

typedef struct {
    const Selection *selection;
    Buf name;    // for a screen reader
    Buf caption; // what the chart itself does not say
    Buf *out;
    Error *error;
    bool has_failed;
} Picture;

static void add_figure(Picture *picture, Figure figure) {
    Buf *out = picture->out;
    size_t start = out->length;
    buf_add(out, "<figure>");
    picture->has_failed = !html_svg(&figure, buf_text(&picture->name), out, picture->error);
    if (picture->caption.length) {
        buf_add(out, "<figcaption>");
        html_escape(out, buf_text(&picture->caption));
        buf_add(out, "</figcaption>");
    }
    buf_add(out, "</figure>\n");
    if (picture->has_failed)
        buf_truncate(out, start);
}

static Figure resized(Figure figure, int height) {
    return (Figure){PAGE_WIDTH, height, figure.draw, figure.data};
}

static void name_after_row(Picture *picture, const char *kind, const Row *row) {
    buf_printf(&picture->name, "%s of ", kind);
    caption_for_row(picture->selection, row, &picture->name);
}

static void add_series(Picture *picture, const Row *row) {
    SeriesChart chart = {picture->selection, {row}, 1};
    name_after_row(picture, "The history", row);
    if (row->timeline->series.level_count)
        add_figure(picture, resized(series_chart_figure(&chart), SERIES_HEIGHT));
}

static void add_stack(Picture *picture, const Row *row) {
    StackChart chart;
    stack_chart_init(&chart, picture->selection, row, SCALE_TIME);
    Figure figure = stack_chart_figure(&chart);
    if (stack_chart_has_samples(&chart))
        add_figure(picture, resized(figure, figure.height));
    stack_chart_release(&chart);
}

static void add_histograms(Picture *picture, const Row *row) {
    const Criteria *criteria = &picture->selection->comparison->criteria;
    Samples samples;
    samples_init(&samples, row);
    samples_load_both(&samples, SCALE_TIME);
    const Distribution *sides = samples.sorted[SCALE_TIME];
    Row judged = *row;
    Checks checks;
    row_apply_rule(&judged, criteria->rule, &criteria->thresholds, &checks);
    SampleChart chart = {
        picture->selection, &judged, &checks,
        .histogram = {sides, .tick = timer_tick(sides),
                      .unit = row_is_derived(row) ? UNIT_SECONDS : row_metric(row)->unit,
                      .is_one_sided = row->states[REF] == row->states[CMP]}};
    for (Side side = 0; side < SIDE_COUNT; side++)
        chart.histogram.intervals[side] =
            sides[side].count ? estimate_by_samples(&sides[side]).interval : NO_INTERVAL;
    if (histogram_has_samples(&chart.histogram))
        add_figure(picture, resized(sample_chart_figure(&chart), HISTOGRAMS_HEIGHT));
    samples_release(&samples);
}

static void add_row(Picture *picture, const Row *row) {
    if (row->timeline) {
        add_series(picture, row);
        return;
    }
    name_after_row(picture, "Histograms", row);
    (picture->selection->has_variants ? add_stack : add_histograms)(picture, row);
}

static void add_heat_map(Picture *picture, const Selection *selection) {
    heat_chart_title(selection, &picture->name);
    if (!selection->pivot.cells.count)
        return;
    Figure figure = heat_chart_figure(selection);
    int title = clamp_int(text_width(buf_text(&picture->name)), NARROW_WIDTH, PAGE_WIDTH);
    figure.width = max_int(heat_chart_width(selection), title);
    add_figure(picture, figure);
}

// The pivot of a view may be sorted by change, and a heat map's cannot be, so it is made anew. The
// copies borrow what the originals own.
static void add_heat_map_of(Picture *picture, Selection part, Grouping grouping) {
    View view = *part.view;
    view.grouping = grouping;
    view.grouping.kind = GROUPING_HEAT_MAP;
    part.view = &view;
    pivot_init(&part.pivot, &view, part.counted.items, part.counted.count);
    add_heat_map(picture, &part);
    pivot_release(&part.pivot);
}

// Returns false if the axis has too few numbers for a curve.
static bool add_curves(Picture *picture, const Selection *part, const Group *group, size_t axis) {
    AlongChart along;
    along_chart_init(&along, part, group, group->axes[axis].name);
    bool suits =
        along.points.count >= LEAST_CURVE_POINTS && along.series.count == 1 && !along.unplaced;
    if (suits) {
        ScalingChart chart = scaling_chart_around(&along, along.points.items);
        scaling_chart_title(&chart, &picture->name);
        add_figure(picture, resized(scaling_chart_figure(&chart), CURVES_HEIGHT));
    }
    along_chart_release(&along);
    return suits;
}

// An axis on which the rows in view differ.
typedef struct {
    size_t axis, value_count;
    const Restriction *restriction; // the region's; or NULL
} Candidate;

typedef VEC(Candidate) Candidates;

// Those that bound the region come first, and then those with the most values.
static int by_interest(const void *a, const void *b) {
    const Candidate *left = a, *right = b;
    if (!left->restriction != !right->restriction)
        return left->restriction ? -1 : 1;
    if (left->value_count != right->value_count)
        return left->value_count > right->value_count ? -1 : 1;
    return left->axis < right->axis ? -1 : 1;
}

static Candidates find_candidates(const Finding *region, const RowList *rows) {
    Candidates candidates = {0};
    for (size_t axis = 0; axis < region->group->axis_count; axis++) {
        Map values = {0};
        for (size_t i = 0; i < rows->count; i++)
            if (row_value(rows->items[i], axis))
                map_claim(&values, row_value(rows->items[i], axis)->text);
        Candidate candidate = {axis, values.count, NULL};
        for (size_t i = 0; i < region->restriction_count; i++)
            if (region->restrictions[i].axis == axis)
                candidate.restriction = &region->restrictions[i];
        if (values.count > 1 &&
            (candidate.restriction || !region->group->axes[axis].is_descriptive))
            vec_push(&candidates, candidate);
        map_release(&values);
    }
    vec_sort(&candidates, by_interest);
    return candidates;
}

static void name_axis(const Group *group, size_t axis, Buf *out) {
    const char *name = group->axes[axis].name;
    buf_add_bytes(out, name, axis_bare_length(name));
}

// Keeps the rows inside the region on an axis that the chart does not show, since the others would
// dilute the change.
static void restrict_rows(Picture *picture, const Group *group, const Restriction *restriction,
                          RowList *rows) {
    Map inside = {0};
    buf_add(&picture->caption, "Only ");
    name_axis(group, restriction->axis, &picture->caption);
    buf_add(&picture->caption, "=");
    for (size_t i = 0; i < restriction->value_count; i++) {
        *map_slot(&inside, restriction->values[i]->text) = &inside; // anything but NULL
        if (i == 0 || restriction->span == SPAN_LISTED)
            buf_printf(&picture->caption, "%s%s", i ? ", " : "", restriction->values[i]->label);
        else if (i + 1 == restriction->value_count)
            buf_printf(&picture->caption, " to %s", restriction->values[i]->label);
    }
    buf_add(&picture->caption, ". ");
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const AxisValue *value = row_value(rows->items[i], restriction->axis);
        if (value && map_get(&inside, value->text))
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
    map_release(&inside);
}

// Takes up to two axes that fit from the candidates, the lines first. The longer one runs across
// if it can, which keeps the map low.
static size_t take_axes(Candidates *candidates, Candidate taken[MOST_GROUPING_AXES]) {
    size_t count = 0, left = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate candidate = candidates->items[i];
        bool needs_columns = count && taken[0].value_count > MOST_COLUMNS;
        if (count < MOST_GROUPING_AXES &&
            candidate.value_count <= (needs_columns ? MOST_COLUMNS : MOST_LINES))
            taken[count++] = candidate;
        else
            candidates->items[left++] = candidate;
    }
    candidates->count = left;
    if (count == 2 &&
        (taken[1].value_count > MOST_COLUMNS ||
         (taken[0].value_count <= MOST_COLUMNS && taken[0].value_count > taken[1].value_count))) {
        Candidate first = taken[0];
        taken[0] = taken[1];
        taken[1] = first;
    }
    return count;
}

static Selection with_rows(const Selection *selection, const RowList *rows) {
    Selection part = *selection;
    part.counted.items = rows->items;
    part.counted.count = rows->count;
    return part;
}

static void add_map_of_region(Picture *picture, const Group *group, Candidates *candidates,
                              RowList *rows) {
    Candidate taken[MOST_GROUPING_AXES];
    Grouping grouping = {.axis_count = take_axes(candidates, taken)};
    for (size_t i = 0; i < grouping.axis_count; i++)
        grouping.axes[i] = group->axes[taken[i].axis].name;
    Buf pooled = {0};
    for (const Candidate *other = candidates->items; other < vec_end(candidates); other++) {
        if (other->restriction)
            restrict_rows(picture, group, other->restriction, rows);
        if (other->restriction && other->restriction->value_count == 1)
            continue;
        buf_separate(&pooled, ", ");
        name_axis(group, other->axis, &pooled);
    }
    if (pooled.length)
        buf_printf(&picture->caption, "Each tile %s %s. ",
                   picture->selection->has_variants ? "has all values of"
                                                    : "is the geometric mean over",
                   buf_text(&pooled));
    buf_release(&pooled);
    if (grouping.axis_count)
        add_heat_map_of(picture, with_rows(picture->selection, rows), grouping);
}

// A curve if the rows differ on one axis of numbers, and otherwise a heat map.
static void add_region(Picture *picture, const Finding *region) {
    const Selection *selection = picture->selection;
    const Group *group = region->group;
    RowList rows = {0};
    for (size_t i = 0; i < selection->counted.count && group->match->series_count > 1; i++)
        if (selection->counted.items[i]->group->match == group->match)
            vec_push(&rows, selection->counted.items[i]);
    Candidates candidates = find_candidates(region, &rows);
    Selection part = with_rows(selection, &rows);
    if (candidates.count != 1 || !add_curves(picture, &part, group, candidates.items[0].axis)) {
        if (selection_has_several_devices(selection, group)) {
            buf_add(&picture->caption, "On ");
            group_describe_devices(group, &picture->caption);
            buf_add(&picture->caption, ". ");
        }
        add_map_of_region(picture, group, &candidates, &rows);
    }
    vec_release(&candidates);
    vec_release(&rows);
}

bool html_picture(const Selection *selection, const Block *block, Buf *out, Error *error) {
    Picture picture = {selection, .out = out, .error = error};
    const Highlight *highlight = block->highlight;
    if (block->row)
        add_row(&picture, block->row);
    else if (!highlight)
        add_heat_map_of(&picture, *selection, selection->view->grouping);
    else if (highlight->event && highlight->region.group)
        add_series(&picture, highlight->event->largest);
    else if (highlight->region.group)
        add_region(&picture, &highlight->region);
    buf_release(&picture.name);
    buf_release(&picture.caption);
    return !picture.has_failed;
}
