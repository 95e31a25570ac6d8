#include "core/chart/roofline_chart.h"

#include "core/base/text.h"
#include "core/chart/caption.h"
#include "core/chart/roofline_parts.h"

#include <strings.h>

enum { FIGURE_WIDTH = 140, FIGURE_PLOT_LINES = 28, TITLE_LINES = 3, MOST_LISTED = 150 };

static bool is_kernel(const Row *row) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (row->states[side] && row->group->benchmarks[side]->bare_name)
            return true;
    return false;
}

// Records which precisions and memory levels the state has counters for, and adds a vote for the
// precision in which it reaches the largest share of peak.
static void note_available_roofs(const State *state, RooflineChoices *choices,
                                 size_t votes[PRECISION_COUNT]) {
    double highest = 0;
    Precision main = PRECISION_COUNT;
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        RooflinePoint point = roofline_compute_point(state_counters(state), precision);
        double share = point.flops / point.compute_roof;
        choices->has_precision[precision] |= is_good(share);
        main = is_good(share) && share > highest ? precision : main;
        highest = is_good(share) ? fmax(highest, share) : highest;
    }
    if (main != PRECISION_COUNT)
        votes[main]++;
    for (MemoryLevel level = 0; level < LEVEL_COUNT; level++) {
        if (choices->has_level[level])
            continue;
        RooflinePoint point = roofline_memory_point(state_counters(state), level);
        choices->has_level[level] = isfinite(point.traffic) && is_good(point.memory_roof);
    }
}

RooflineChoices roofline_choices(const Row *const *rows, size_t count) {
    RooflineChoices choices = {0};
    size_t votes[PRECISION_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (rows[i]->states[side] && is_kernel(rows[i]))
                note_available_roofs(rows[i]->states[side], &choices, votes);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (votes[precision] > votes[choices.precision])
            choices.precision = precision;
    for (MemoryLevel level = 0; level < LEVEL_COUNT; level++)
        if (choices.has_level[level] && !choices.has_level[choices.level])
            choices.level = level;
    return choices;
}

void roofline_chart_init(RooflineChart *chart, const Row *const *rows, size_t count,
                         Precision precision, MemoryLevel level, size_t highlight) {
    *chart = (RooflineChart){precision, level, .highlight = highlight, .is_lone = true};
    for (size_t i = 0; i < count; i++) {
        if (!is_kernel(rows[i]))
            continue;
        RooflineKernel kernel = {rows[i], .index = i};
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Counters counters = state_counters(rows[i]->states[side]);
            kernel.sides[side] = roofline_point(counters, precision, level);
            kernel.bounds[side] = roofline_bound(counters, kernel.sides[side]);
            kernel.has_tensor_work |= roofline_has_tensor_work(counters);
        }
        chart->is_lone &= rows[i]->states[REF] == rows[i]->states[CMP];
        vec_push(&chart->kernels, kernel);
    }
}

void roofline_chart_release(RooflineChart *chart) {
    vec_release(&chart->kernels);
}

bool roofline_chart_is_known(const RooflineChart *chart) {
    for (size_t i = 0; i < chart->kernels.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (roofline_is_known(chart->kernels.items[i].sides[side]))
                return true;
    return false;
}

// Adds the names of missing counters to `list`, each once. Returns how many kernels lack any on
// this side.
static size_t list_missing(const RooflineChart *chart, Side side, Map *seen, Buf *list) {
    size_t lacking = 0;
    for (size_t i = 0; i < chart->kernels.count; i++) {
        const RooflineKernel *kernel = &chart->kernels.items[i];
        if (!kernel->row->states[side] || roofline_is_known(kernel->sides[side]))
            continue;
        lacking++;
        Strings names = {0};
        roofline_missing(state_counters(kernel->row->states[side]), chart->precision, chart->level,
                         &names);
        for (size_t n = 0; n < names.count; n++)
            if (map_claim(seen, names.items[n]))
                buf_printf(list, "%s%s", list->length ? ", " : "", names.items[n]);
        strings_release(&names);
    }
    return lacking;
}

bool roofline_chart_missing(const RooflineChart *chart, Buf *out) {
    if (!chart->kernels.count) {
        buf_add(out, "a roofline needs kernels from Nsight Compute, which nvtui profile runs");
        return true;
    }
    Map seen = {0};
    Buf list = {0}, where = {0};
    for (Side side = chart->is_lone ? CMP : REF; side < SIDE_COUNT; side++) {
        size_t lacking = list_missing(chart, side, &seen, &list);
        if (lacking)
            buf_printf(&where, "%s%zu kernel%s", where.length ? " and " : "", lacking,
                       plural(lacking));
        if (lacking && !chart->is_lone)
            buf_printf(&where, " of %s", side_name(side));
    }
    bool is_lacking = where.length;
    if (is_lacking)
        buf_printf(out,
                   "the %s roofline at %s needs counters that are missing from %s: %s; "
                   "nvtui profile collects them by default",
                   precision_name(chart->precision), memory_level_name(chart->level),
                   buf_text(&where), buf_text(&list));
    buf_release(&where);
    buf_release(&list);
    map_release(&seen);
    return is_lacking;
}

const char *roofline_chart_tensor_note(const RooflineChart *chart) {
    for (size_t i = 0; i < chart->kernels.count; i++)
        if (chart->kernels.items[i].has_tensor_work)
            return "* also uses tensor cores, whose work is not counted";
    return NULL;
}

// Draws ASCII text, wrapped at spaces.
static void draw_paragraph(Canvas *canvas, int line, const char *text) {
    for (size_t room = (size_t)max_int(canvas->width, 1); *text && line < canvas->height; line++) {
        size_t length = strnlen(text, room), cut = length;
        while (text[length] && cut && text[cut] != ' ')
            cut--;
        char *part = string_printf("%.*s", (int)(cut ? cut : length), text);
        canvas->text(canvas, 0, line, ALIGN_LEFT, INK_WARN, part);
        text += strlen(part);
        text += *text == ' ';
        free(part);
    }
}

static void draw_why_absent(const RooflineChart *chart, Canvas *canvas, int top) {
    Buf text = {0};
    if (roofline_chart_is_known(chart))
        buf_add(&text, "too small for a roofline");
    else
        roofline_chart_missing(chart, &text);
    draw_paragraph(canvas, top, buf_text(&text));
    buf_release(&text);
}

// The height of the legend as a table, with its header and the blank line above that.
static int table_lines(const RooflineChart *chart) {
    return (int)fmin((double)chart->kernels.count, MOST_LISTED) + 2;
}

// Draws the plot and its legend: a table under the plot if there is room, else a list beside it.
static void draw_from(const RooflineChart *chart, Canvas *canvas, int top) {
    enum { SIDE_LEGEND_WIDTH = 33, TABLE_WIDTH = 116, LEAST_PLOT_LINES = 20 };
    if (!roofline_chart_is_known(chart) || canvas->width < ROOFLINE_LEAST_WIDTH ||
        canvas->height - top < ROOFLINE_LEAST_HEIGHT) {
        draw_why_absent(chart, canvas, top);
        return;
    }
    const char *note = roofline_chart_tensor_note(chart);
    int end = canvas->height - !!note, width = canvas->width;
    if (note)
        caption_draw(canvas, 0, end, width, INK_WARN, note);
    int listed = table_lines(chart);
    int plot_end = max_int(end - listed, top + min_int(FIGURE_PLOT_LINES, (end - top) * 2 / 3));
    if (width >= TABLE_WIDTH && plot_end - top >= LEAST_PLOT_LINES) {
        roofline_draw_plot(chart, canvas, (CellBox){0, width, top, plot_end});
        roofline_draw_table(chart, canvas, (CellBox){0, width, plot_end + 1, end});
        return;
    }
    int left = width - max_int(SIDE_LEGEND_WIDTH, width / 3);
    roofline_draw_plot(chart, canvas, (CellBox){0, left - 1, top, end});
    roofline_draw_list(chart, canvas, (CellBox){left, width, top + 1, end});
}

void roofline_chart_draw(const RooflineChart *chart, Canvas *canvas) {
    draw_from(chart, canvas, 0);
}

static void draw_figure(const void *data, Canvas *canvas) {
    const RooflineChart *chart = data;
    Buf title = {0};
    buf_printf(&title, "Roofline: %s work against %s traffic", precision_name(chart->precision),
               memory_level_name(chart->level));
    if (chart->selection)
        caption_draw_title(canvas, chart->selection, &title);
    else
        caption_draw_line(canvas, 0, INK_PLAIN, &title);
    draw_from(chart, canvas, TITLE_LINES);
}

Figure roofline_chart_figure(const RooflineChart *chart) {
    int lines = FIGURE_PLOT_LINES + table_lines(chart) + !!roofline_chart_tensor_note(chart);
    return (Figure){FIGURE_WIDTH, TITLE_LINES + lines, draw_figure, chart};
}

static bool take_word(Roofs *roofs, const char *word) {
    bool is_known = false;
    for (Precision precision = 0; precision < PRECISION_COUNT && !is_known; precision++)
        if ((is_known = strcasecmp(word, precision_name(precision)) == 0))
            roofs->precision = precision;
    for (MemoryLevel level = 0; level < LEVEL_COUNT && !is_known; level++)
        if ((is_known = strcasecmp(word, memory_level_name(level)) == 0))
            roofs->level = level;
    return is_known;
}

bool roofs_parse(Roofs *roofs, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;)
        valid = take_word(roofs, text_trim(strsep(&rest, ",")));
    free(copy);
    return valid || fail(error, "expected fp32, fp64 or fp16, and dram, l2 or l1, not '%s'", text);
}

// The caller frees the list.
static const Row **shown_rows(const Selection *selection) {
    const Row **rows = mem_zeroed(selection->visible.count, sizeof(Row *));
    for (size_t i = 0; i < selection->visible.count; i++)
        rows[i] = selection->visible.items[i].row;
    return rows;
}

RooflineChoices roofline_choices_in(const Selection *selection) {
    const Row **rows = shown_rows(selection);
    RooflineChoices choices = roofline_choices(rows, selection->visible.count);
    free((void *)rows);
    return choices;
}

void roofline_chart_for(RooflineChart *chart, const Selection *selection, Roofs roofs) {
    const Row **rows = shown_rows(selection);
    RooflineChoices choices = roofline_choices(rows, selection->visible.count);
    roofline_chart_init(chart, rows, selection->visible.count,
                        roofs.precision == PRECISION_COUNT ? choices.precision : roofs.precision,
                        roofs.level == LEVEL_COUNT ? choices.level : roofs.level, SIZE_MAX);
    chart->selection = selection;
    free((void *)rows);
}
