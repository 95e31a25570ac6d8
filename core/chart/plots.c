#include "core/chart/plots.h"

#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/heat_chart.h"
#include "core/chart/scaling_chart.h"
#include "core/chart/series_chart.h"
#include "core/session/input_check.h"

#include <ctype.h>

enum { FIELD_BENCHMARK, FIELD_DEVICE, FIELD_AXIS, FIELD_PAIR, FIELD_COUNT };
enum { LONGEST_VALUE = 64 };

// No slash and no leading dot, so a value can name neither another folder nor a hidden file.
static void add_safe(Buf *out, const char *value) {
    for (size_t i = 0; value[i] && i < LONGEST_VALUE; i++) {
        bool is_safe = isalnum((unsigned char)value[i]) || (i && strchr(".-", value[i]));
        buf_add_bytes(out, is_safe ? value + i : "_", 1);
    }
    buf_add(out, *value ? "" : "_");
}

static bool expand(const char *template, const char *const values[FIELD_COUNT], Buf *out,
                   Error *error) {
    static const char *const fields[FIELD_COUNT] = {"{benchmark}", "{device}", "{axis}", "{pair}"};
    for (const char *at = template; *at;) {
        size_t field = 0;
        while (field < FIELD_COUNT && !text_starts_with(at, fields[field]))
            field++;
        if (field < FIELD_COUNT)
            add_safe(out, values[field]);
        else if (*at == '{')
            return fail(error, "unknown field in '%s'; use {benchmark}, {device}, {axis} or {pair}",
                        template);
        else
            buf_add_char(out, *at);
        at += field < FIELD_COUNT ? strlen(fields[field]) : 1;
    }
    return true;
}

bool plots_check(const Plots *plots, Error *error) {
    const char *const names[] = {plots->diff_path, plots->along_template, plots->roofline_path};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !picture_is_named(names[i]))
            return fail(error, "'%s' must end in .png, .svg or .pdf", names[i]);
    Buf trial = {0};
    bool valid = expand(plots->along_template, (const char *[]){"", "", "", ""}, &trial, error);
    buf_release(&trial);
    return valid;
}

bool plots_write_figure(const Selection *selection, Figure figure, const char *path, bool dark,
                        Error *error) {
    Buf bytes = {0};
    bool done = picture_render(&figure, path, dark, &bytes, error) &&
                inputs_write_other(selection->comparison, path, &bytes, error);
    buf_release(&bytes);
    return done;
}

typedef struct {
    const Plots *plots;
    const Selection *selection;
    Strings *news;
    Error *error;
    VEC(struct stat) written;
} Batch;

static bool was_written(const Batch *batch, const char *path) {
    struct stat file;
    bool exists = stat(path, &file) == 0;
    for (size_t i = 0; exists && i < batch->written.count; i++)
        if (same_file(&file, &batch->written.items[i]))
            return true;
    return false;
}

// A name that this run has used already gets a number.
static bool write_new(Batch *batch, Figure figure, const char *wanted, const char *note) {
    const char *extension = strrchr(wanted, '.');
    char *path = mem_string(wanted);
    for (int number = 2; was_written(batch, path); number++) {
        free(path);
        path = string_printf("%.*s-%d%s", (int)(extension - wanted), wanted, number, extension);
    }
    struct stat file;
    bool done =
        plots_write_figure(batch->selection, figure, path, batch->plots->dark, batch->error);
    if (done && stat(path, &file) == 0) {
        vec_push(batch->news, text_printf_clean("wrote %s%s", path, note));
        vec_push(&batch->written, file);
    }
    free(path);
    return done;
}

static Label describe_left_out(size_t count, const char *why) {
    return count ? label_printf(", without %zu row%s %s", count, plural(count), why) : (Label){""};
}

static bool write_diff(Batch *batch) {
    if (batch->selection->pivot.cells.count)
        return write_new(batch, heat_chart_figure(batch->selection), batch->plots->diff_path, "");
    if (batch->selection->has_variants && batch->selection->visible.count)
        return fail(batch->error, "--plot draws the changes of a pair; for three variants or more, "
                                  "add --heat-map, or use --plot-along");
    if (batch->selection->is_history && batch->selection->visible.count) {
        SeriesChart series = series_chart_of_view(batch->selection);
        return write_new(batch, series_chart_figure(&series), batch->plots->diff_path, "");
    }
    DiffChart chart;
    diff_chart_init(&chart, batch->selection);
    bool done = true;
    if (chart.bars.count)
        done = write_new(batch, diff_chart_figure(&chart), batch->plots->diff_path,
                         describe_left_out(chart.left_out, "that changed least").text);
    else
        vec_push(batch->news, mem_string("there are no rows to plot"));
    diff_chart_release(&chart);
    return done;
}

// Variants take the colours, so each combination of the other axes gets a picture of its own.
static bool write_variant_curves(Batch *batch, const AlongChart *chart, const char *path,
                                 const char *note) {
    bool done = true;
    for (size_t at = 0; at < chart->points.count && done;) {
        ScalingChart curves = scaling_chart_around(chart, &chart->points.items[at]);
        done = write_new(batch, scaling_chart_figure(&curves), path, note);
        at += curves.count;
    }
    return done;
}

static bool write_along(Batch *batch, const AlongChart *chart) {
    const Group *group = chart->group;
    Label device = label_printf("%d", group_device_id(group, group->devices[CMP] ? CMP : REF));
    Label note = describe_left_out(chart->unplaced, "not above 0");
    Label pair = label_printf("%zu", group->position);
    Buf path = {0};
    bool done =
        expand(batch->plots->along_template,
               (const char *[]){group->name, device.text, batch->plots->along_axis, pair.text},
               &path, batch->error) &&
        (batch->selection->has_variants
             ? write_variant_curves(batch, chart, buf_text(&path), note.text)
             : write_new(batch, along_chart_figure(chart), buf_text(&path), note.text));
    buf_release(&path);
    return done;
}

static bool write_each_along(Batch *batch) {
    const char *axis = batch->plots->along_axis;
    const Selection *selection = batch->selection;
    size_t drawn = 0;
    bool done = true;
    for (size_t i = 0; i < selection->sections.count && done; i++) {
        AlongChart chart;
        along_chart_init(&chart, selection, selection->sections.items[i].group, axis);
        drawn += chart.points.count > 0;
        done = !chart.points.count || write_along(batch, &chart);
        along_chart_release(&chart);
    }
    return done &&
           (drawn || !selection->counted.count ||
            fail(batch->error, "--plot-along: no row has a number above 0 on the axis '%s'", axis));
}

static bool write_roofline(Batch *batch) {
    if (batch->selection->has_variants)
        return fail(batch->error, "--roofline draws one result or two, not three variants or more");
    RooflineChart chart;
    roofline_chart_init(&chart, batch->selection, batch->plots->roofs);
    Buf missing = {0};
    roofline_chart_missing(&chart, &missing);
    bool done = chart.is_known ? write_new(batch, roofline_chart_figure(&chart),
                                           batch->plots->roofline_path, "")
                               : fail(batch->error, "--roofline: %s", buf_text(&missing));
    if (done && missing.length)
        vec_push(batch->news, buf_take(&missing));
    buf_release(&missing);
    roofline_chart_release(&chart);
    return done;
}

bool plots_write(const Plots *plots, const Selection *selection, Strings *news, Error *error) {
    Batch batch = {plots, selection, news, .error = error};
    bool done = (!plots->diff || write_diff(&batch)) &&
                (!plots->along_axis || write_each_along(&batch)) &&
                (!plots->roofline_path || write_roofline(&batch));
    vec_release(&batch.written);
    return done;
}
