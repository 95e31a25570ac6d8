#include "src/against/outputs.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chart/picture.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Returns an errno value.
static int problem_with_folder_of(const char *path, bool makes_folders) {
    char *folder = path_folder(path);
    int problem = access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    if (problem == ENOENT && makes_folders && !text_equal(folder, path))
        problem = problem_with_folder_of(folder, true);
    free(folder);
    return problem;
}

// Returns an errno value. A file is replaced by a new one, so its folder must be writable too.
static int problem_with(const char *path, bool makes_folders) {
    struct stat info;
    if (stat(path, &info) != 0)
        return errno == ENOENT ? problem_with_folder_of(path, makes_folders) : errno;
    if (S_ISDIR(info.st_mode))
        return EISDIR;
    if (access(path, W_OK) != 0)
        return errno;
    char *target = S_ISREG(info.st_mode) ? realpath(path, NULL) : NULL;
    int problem = target ? problem_with_folder_of(target, false) : 0;
    free(target);
    return problem;
}

static bool check_path(const char *path, bool makes_folders, Error *error) {
    int problem = problem_with(path, makes_folders);
    return !problem || fail(error, "cannot write %s: %s", path, strerror(problem));
}

static void draw_nothing(const void *data, Canvas *canvas) {
    (void)data, (void)canvas;
}

// Only drawing one shows whether cairo is there. A template can pass for a path, since a {field}
// never holds a slash.
static bool check_picture(const char *path, Error *error) {
    Figure blank = {.width = 1, .height = 1, .draw = draw_nothing};
    Buf bytes = {0};
    bool is_possible =
        check_path(path, true, error) && picture_render(&blank, path, false, &bytes, error);
    buf_release(&bytes);
    return is_possible;
}

bool outputs_check(const Options *options, Error *error) {
    const Plots *plots = &options->plots;
    bool to_file = options->output && !text_equal(options->output, "-");
    return (!to_file || check_path(options->output, false, error)) &&
           (!plots->diff || check_picture(plots->diff_path, error)) &&
           (!plots->along_axis || check_picture(plots->along_template, error)) &&
           (!plots->roofline_path || check_picture(plots->roofline_path, error));
}
