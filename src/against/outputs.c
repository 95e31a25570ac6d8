#include "src/against/outputs.h"

#include "core/chart/picture.h"

#include <glob.h>

static void draw_nothing(const void *data, Canvas *canvas) {
    (void)data, (void)canvas;
}

// Renders a blank picture, the only way to learn whether cairo can be loaded. A path template can
// be checked as a path, because a {field} never expands to a slash.
static bool check_picture(const char *path, Error *error) {
    Figure blank = {.width = 1, .height = 1, .draw = draw_nothing};
    Buf bytes = {0};
    bool is_possible =
        file_check_writable(path, error) && picture_render(&blank, path, false, &bytes, error);
    buf_release(&bytes);
    return is_possible;
}

bool outputs_check(const Options *options, Error *error) {
    const Plots *plots = &options->plots;
    const char *report = options_output_file(options);
    return (!report || file_check_writable(report, error)) &&
           (!plots->diff || check_picture(plots->diff_path, error)) &&
           (!plots->along_axis || check_picture(plots->along_template, error)) &&
           (!plots->roofline_path || check_picture(plots->roofline_path, error));
}

// Any name can stand for a {field}.
static bool fits_template(const char *template, const char *path) {
    Buf pattern = {0};
    for (const char *at = template; *at; at++) {
        if (*at == '{') {
            at = strchr(at, '}');
            buf_add_char(&pattern, '*');
        } else {
            buf_printf(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
        }
    }
    glob_t matches = {0};
    bool fits = false;
    if (glob(buf_text(&pattern), GLOB_NOSORT, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc && !fits; i++)
            fits = same_file_at(matches.gl_pathv[i], path);
    globfree(&matches);
    buf_release(&pattern);
    return fits;
}

bool outputs_include(const Options *options, const char *path) {
    const Plots *plots = &options->plots;
    const char *const files[] = {options_output_file(options), "/dev/stdout", "/dev/stderr",
                                 plots->diff ? plots->diff_path : NULL, plots->roofline_path};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (same_file_at(files[i], path))
            return true;
    return plots->along_axis && picture_is_named(path) &&
           fits_template(plots->along_template, path);
}
