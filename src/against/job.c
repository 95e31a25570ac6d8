#include "src/against/job.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/worktree.h"
#include "src/status.h"

#include <stdio.h>
#include <string.h>

// Written only at an orderly end, so a worktree that was killed in mid-build is never reused.
#define KEPT_MARK "work/kept"

const char *job_side_name(Side side) {
    return side == REF ? "ref" : "cmp";
}

static bool remove_inside(const Job *job, const char *name, Error *error) {
    char *path = path_join(job->folder.path, name);
    bool done = disk_remove(path, error);
    free(path);
    return done;
}

static bool remove_worktrees(const Job *job, Error *error) {
    bool done = true;
    for (Side side = 0; side < SIDE_COUNT; side++)
        done &= worktree_remove(job->repository, job->worktrees[side].path, error);
    return done && remove_inside(job, "work", error);
}

static bool clear_leftovers(const Job *job, Error *error) {
    char *mark = path_join(job->folder.path, KEPT_MARK);
    bool done = disk_has(mark) ? disk_remove(mark, error) : remove_worktrees(job, error);
    free(mark);
    return done && disk_remove(job->scratch, error) && disk_make_folder(job->scratch, error);
}

static bool is_inside(const char *path, const char *folder) {
    return text_starts_with(path, folder) && strchr("/", path[strlen(folder)]);
}

bool job_open(Job *job, const Options *options, const Repository *repository, const char *path,
              Error *error) {
    *job = (Job){options, &options->against, repository, .start_time = clock_now()};
    if (!job_folder_claim(&job->folder, path, error))
        return false;
    if (is_inside(repository->root, job->folder.path))
        return fail(error, "this checkout lies inside %s; give another --out", path);
    job->scratch = path_join(job->folder.path, "scratch");
    for (Side side = 0; side < SIDE_COUNT; side++)
        job->worktrees[side].path =
            string_printf("%s/work/%s", job->folder.path, job_side_name(side));
    return clear_leftovers(job, error);
}

static bool keep_worktrees(const Job *job, Error *error) {
    if (!disk_has(job->worktrees[REF].path) && !disk_has(job->worktrees[CMP].path))
        return true;
    job_tell("The worktrees are kept in %s/work", job->folder.path);
    return disk_write_text(job->folder.path, KEPT_MARK, "", error);
}

void job_clean_up(Job *job) {
    Error error;
    if (!job->scratch)
        return;
    if (!(job->settings->keep == SWITCH_ON ? keep_worktrees : remove_worktrees)(job, &error))
        say_warning(error.text);
    if (!disk_remove(job->scratch, &error))
        say_warning(error.text);
}

void job_release(Job *job) {
    job_folder_release(&job->folder);
    free(job->scratch);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        free(job->worktrees[side].path);
        strings_release(&job->worktrees[side].remarks);
    }
    strings_release(&job->notes);
    map_release(&job->warned);
}

void job_tell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vprintf_clean(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line);
    free(line);
}

void job_note(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(&job->notes, text_vprintf_clean(format, arguments));
    va_end(arguments);
}

void job_warn(Job *job, const Strings *lines) {
    for (size_t i = 0; i < lines->count; i++)
        if (map_claim(&job->warned, lines->items[i]))
            say_warning(lines->items[i]);
}

void job_quote(const char *first_prefix, const char *next_prefix, const char *text) {
    for (const char *prefix = first_prefix; *text; prefix = next_prefix) {
        Buf line = {0};
        for (; *text && *text != '\n'; text++)
            buf_add_bytes(&line, strchr("\t\r", *text) ? " " : text, 1);
        text += *text == '\n';
        job_tell("%s%s", prefix, buf_text(&line));
        buf_release(&line);
    }
}
