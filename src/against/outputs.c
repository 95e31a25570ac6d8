#include "src/against/outputs.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chart/picture.h"

static void draw_nothing(const void *data, Canvas *canvas) {
    (void)data, (void)canvas;
}

// Only drawing one shows whether cairo is there. A template can pass for a path, since a {field}
// never holds a slash.
static bool check_picture(const char *path, Error *error) {
    Figure blank = {.width = 1, .height = 1, .draw = draw_nothing};
    Buf bytes = {0};
    bool is_possible = file_check_writable(path, true, error) &&
                       picture_render(&blank, path, false, &bytes, error);
    buf_release(&bytes);
    return is_possible;
}

bool outputs_check(const Options *options, Error *error) {
    const Plots *plots = &options->plots;
    bool to_file = options->output && !text_equal(options->output, "-");
    return (!to_file || file_check_writable(options->output, false, error)) &&
           (!plots->diff || check_picture(plots->diff_path, error)) &&
           (!plots->along_axis || check_picture(plots->along_template, error)) &&
           (!plots->roofline_path || check_picture(plots->roofline_path, error));
}
