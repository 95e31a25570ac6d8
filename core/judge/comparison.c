#include "core/judge/comparison.h"

#include "core/base/clock.h"
#include "core/base/map.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/load/result_file.h"
#include "core/load/tree.h"

#include <poll.h>

// A task holds all that its worker touches, so the two threads share nothing that changes.
typedef struct {
    Task task;
    FilePair *pair;
    Side side;
    InputFile *file;
    const char *path;
    const Cancellation *cancellation;
    ReadOutcome outcome;
    Result *result;
    Error error;
} ReadTask;

typedef struct SheetTask {
    Task task;
    FilePair *pair;
    const char *name;
    Results runs[SIDE_COUNT];
    Criteria criteria;
    atomic_bool abandoned;
    Sheet *sheet;
} SheetTask;

static void run_read(Task *task) {
    ReadTask *read = (ReadTask *)task;
    read->outcome = result_file_load(read->path, read->cancellation, &read->result, &read->error);
}

static void discard_read(Task *task) {
    result_free(((ReadTask *)task)->result);
    free(task);
}

static void run_sheet(Task *task) {
    SheetTask *build = (SheetTask *)task;
    if (!build->abandoned)
        build->sheet = sheet_new(build->name, build->runs, &build->criteria, &build->abandoned);
}

static void discard_sheet(Task *task) {
    SheetTask *build = (SheetTask *)task;
    sheet_free(build->sheet);
    for (Side side = 0; side < SIDE_COUNT; side++)
        vec_release(&build->runs[side]);
    free(task);
}

static void start_reading(Comparison *comparison, FilePair *pair, Side side, InputFile *file) {
    ReadTask *read = mem_zeroed(1, sizeof *read);
    *read =
        (ReadTask){{.run = run_read, .discard = discard_read}, pair, side, file, .path = file->path,
                   .cancellation = &comparison->cancellation};
    comparison->file_count++;
    comparison->unread_count++;
    pool_submit(comparison->pool, &read->task, false);
}

// Urgent, so that rows appear while other files still wait to be read.
static void start_building(Comparison *comparison, FilePair *pair) {
    SheetTask *build = mem_zeroed(1, sizeof *build);
    build->task = (Task){.run = run_sheet, .discard = discard_sheet};
    build->pair = pair;
    build->name = pair->name;
    build->criteria = comparison->criteria;
    for (Side side = 0; side < SIDE_COUNT; side++)
        build->runs[side] = file_pair_runs(pair, side);
    pair->builder = build;
    comparison->building_count++;
    pool_submit(comparison->pool, &build->task, true);
}

static void abandon_building(Comparison *comparison, FilePair *pair) {
    if (!pair->builder)
        return;
    pair->builder->abandoned = true;
    pair->builder = NULL;
    comparison->building_count--;
}

static void judge(FilePair *pair, const Criteria *criteria) {
    if (pair->sheet && criteria_serve(&pair->sheet->built_for, criteria))
        sheet_judge(pair->sheet, criteria);
}

static void build_if_needed(Comparison *comparison, FilePair *pair) {
    const Criteria *criteria = &comparison->criteria;
    if (pair->sheet && criteria_serve(&pair->sheet->built_for, criteria)) {
        abandon_building(comparison, pair);
    } else if (!pair->builder || !criteria_serve(&pair->builder->criteria, criteria)) {
        abandon_building(comparison, pair);
        if (file_pair_is_comparable(pair))
            start_building(comparison, pair);
    }
}

static void bring_up_to_date(Comparison *comparison, FilePair *pair) {
    judge(pair, &comparison->criteria);
    build_if_needed(comparison, pair);
}

static void restart_all(Comparison *comparison) {
    for (size_t i = 0; i < comparison->files.count; i++) {
        abandon_building(comparison, &comparison->files.items[i]);
        bring_up_to_date(comparison, &comparison->files.items[i]);
    }
}

static void finish_reading(Comparison *comparison, ReadTask *read) {
    InputFile *file = read->file;
    read->pair->sides[read->side].unread--;
    file->outcome = read->outcome;
    if (read->result)
        input_file_hold(file, read->result);
    file->message = read->result ? NULL : mem_string(read->error.text);
    read->result = NULL;
    // Which files are results is known only now that the last has been read.
    if (--comparison->unread_count == 0 && file_pairs_join_lone_results(&comparison->files)) {
        comparison->sheets_replaced++;
        restart_all(comparison);
    } else {
        bring_up_to_date(comparison, read->pair);
    }
}

static void finish_building(Comparison *comparison, SheetTask *build) {
    FilePair *pair = build->pair;
    if (build->abandoned)
        return;
    pair->builder = NULL;
    comparison->building_count--;
    Sheet *old = pair->sheet;
    pair->sheet = build->sheet;
    build->sheet = old;
    comparison->sheets_replaced += old != NULL;
    bring_up_to_date(comparison, pair);
}

static void read_remarks(Comparison *comparison, Side side) {
    Strings title = metadata_file_read(comparison->roots[side], TITLE_FILE);
    comparison->titles[side] = title.count ? mem_string(title.items[0]) : NULL;
    comparison->warnings[side] = metadata_file_read(comparison->roots[side], WARNINGS_FILE);
    strings_release(&title);
}

static bool scan_side(Comparison *comparison, Side side, Error *error) {
    if (comparison->is_lone && side == REF)
        return true;
    if (!tree_scan(&comparison->trees[side], comparison->roots[side],
                   comparison->criteria.matching.is_literal, error))
        return false;
    if (comparison->trees[side].is_folder)
        read_remarks(comparison, side);
    return true;
}

// From each path that gave a result to its InputFile.
static Map index_results(const Comparison *comparison) {
    Map by_path = {0};
    for (size_t i = 0; comparison && i < comparison->files.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const FileSide *from = &comparison->files.items[i].sides[side];
            for (size_t k = 0; k < from->files.count; k++)
                if (from->files.items[k].result)
                    *map_slot(&by_path, from->files.items[k].path) = &from->files.items[k];
        }
    }
    return by_path;
}

static void start_side(Comparison *comparison, FilePair *pair, Side side, const Map *earlier) {
    for (size_t i = 0; i < pair->sides[side].files.count; i++) {
        InputFile *file = &pair->sides[side].files.items[i];
        const InputFile *before = map_get(earlier, file->path);
        file->stamp = stamp_with_sidecars(file->path);
        if (before)
            input_file_share(file, before);
        if (before && before->outcome == READ_DONE && before->stamp == file->stamp)
            pair->sides[side].unread--;
        else
            start_reading(comparison, pair, side, file);
    }
}

static void start_all(Comparison *comparison, const Comparison *earlier) {
    Map results = index_results(earlier);
    for (size_t i = 0; i < comparison->files.count; i++) {
        comparison->files.items[i].is_lone = comparison->is_lone;
        for (Side side = 0; side < SIDE_COUNT; side++)
            start_side(comparison, &comparison->files.items[i], side, &results);
    }
    map_release(&results);
    if (!comparison->unread_count)
        file_pairs_join_lone_results(&comparison->files);
    restart_all(comparison);
}

Comparison *comparison_open(const char *const roots[SIDE_COUNT], const Criteria *criteria, int jobs,
                            Error *error) {
    return comparison_reopen(roots, criteria, jobs, NULL, error);
}

Comparison *comparison_reopen(const char *const roots[SIDE_COUNT], const Criteria *criteria,
                              int jobs, const Comparison *earlier, Error *error) {
    Comparison *comparison = mem_zeroed(1, sizeof *comparison);
    *comparison = (Comparison){.roots = {roots[REF], roots[CMP]},
                               .is_lone = roots[REF] == roots[CMP],
                               .criteria = *criteria,
                               .jobs = jobs};
    if (scan_side(comparison, REF, error) && scan_side(comparison, CMP, error) &&
        cancellation_init(&comparison->cancellation, error))
        comparison->pool = pool_new(jobs, error);
    if (!comparison->pool) {
        comparison_free(comparison);
        return NULL;
    }
    comparison->files = file_pairs_from_trees(comparison->trees, criteria->matching.is_literal);
    start_all(comparison, earlier);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    for (size_t i = 0; i < comparison->files.count; i++)
        abandon_building(comparison, &comparison->files.items[i]);
    cancellation_request(&comparison->cancellation);
    pool_free(comparison->pool);
    cancellation_release(&comparison->cancellation);
    vec_release(&comparison->groups);
    file_pairs_release(&comparison->files);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        tree_release(&comparison->trees[side]);
        free(comparison->titles[side]);
        strings_release(&comparison->warnings[side]);
    }
    free(comparison);
}

bool comparison_is_browsing(const Comparison *comparison) {
    const MatchRules *rules = &comparison->criteria.matching;
    return comparison->is_lone && !rules->versus.spec &&
           device_list_equal(&rules->devices[REF], &rules->devices[CMP]);
}

size_t comparison_row_count(const Comparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->groups.count; i++)
        count += comparison->groups.items[i]->row_count;
    return count;
}

void comparison_name_side(const Comparison *comparison, Side side, Buf *out) {
    const Versus *versus = &comparison->criteria.matching.versus;
    const char *title = comparison->titles[comparison->is_lone ? CMP : side];
    if (!versus->spec || side == REF)
        text_sanitize(out, title ? title : comparison->roots[side]);
    if (!versus->spec)
        return;
    char *value =
        text_printf_clean("%s%s=%s", side == REF ? ": " : "", versus->axis, versus->values[side]);
    buf_add(out, value);
    free(value);
}

int comparison_fd(const Comparison *comparison) {
    return pool_fd(comparison->pool);
}

static void list_groups(Comparison *comparison) {
    comparison->groups.count = 0;
    for (size_t i = 0; i < comparison->files.count; i++) {
        const Sheet *sheet = comparison->files.items[i].sheet;
        for (size_t g = 0; sheet && g < sheet->matches.groups.count; g++)
            vec_push(&comparison->groups, sheet->matches.groups.items[g]);
    }
}

bool comparison_collect(Comparison *comparison) {
    bool any = false;
    for (Task *task; (task = pool_take(comparison->pool)); any = true) {
        if (task->run == run_read)
            finish_reading(comparison, (ReadTask *)task);
        else
            finish_building(comparison, (SheetTask *)task);
        task->discard(task);
    }
    if (any)
        list_groups(comparison);
    return any;
}

void comparison_wait(Comparison *comparison, int milliseconds) {
    double deadline = milliseconds < 0 ? INFINITY : clock_now() + milliseconds / 1e3;
    while (comparison_is_busy(comparison) && clock_now() < deadline) {
        struct pollfd finished = {.fd = comparison_fd(comparison), .events = POLLIN};
        poll(&finished, 1, clock_timeout(deadline));
        comparison_collect(comparison);
    }
}

bool comparison_is_busy(const Comparison *comparison) {
    return comparison->unread_count || comparison->building_count;
}

static void judge_at(void *context, size_t index) {
    Comparison *comparison = context;
    judge(&comparison->files.items[index], &comparison->criteria);
}

void comparison_set_criteria(Comparison *comparison, const Criteria *criteria) {
    comparison->criteria = *criteria;
    parallel_for(comparison->files.count, comparison->jobs, judge_at, comparison);
    for (size_t i = 0; i < comparison->files.count; i++)
        build_if_needed(comparison, &comparison->files.items[i]);
}
