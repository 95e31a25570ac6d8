#include "core/judge/comparison.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/judge/failure.h"

#include <poll.h>

// Makes the rows of one file set. It holds all that its worker touches, and a reference to each
// result, so the two threads share nothing that changes but `abandoned`.
typedef struct {
    Task task;
    size_t set;
    const char *name;
    Results runs[SIDE_COUNT];
    Criteria criteria;
    atomic_bool abandoned;
    FileRows *rows;
} JudgeTask;

typedef struct FileSlot {
    FileRows *rows;  // NULL until there are some
    JudgeTask *task; // that is making the next ones; or NULL
} FileSlot;

RowsRef *rows_new(void) {
    return rows_ref(mem_zeroed(1, sizeof(RowsRef)));
}

void rows_add(RowsRef *rows, FileRows *file) {
    vec_push(&rows->files, file_rows_ref(file));
    for (size_t i = 0; i < file->groups.count; i++) {
        vec_push(&rows->groups, file->groups.items[i]);
        rows->row_count += file->groups.items[i]->row_count;
    }
}

RowsRef *rows_ref(RowsRef *rows) {
    if (rows)
        rows->references++;
    return rows;
}

void rows_unref(RowsRef *rows) {
    if (!rows || --rows->references)
        return;
    for (size_t i = 0; i < rows->files.count; i++)
        file_rows_unref(rows->files.items[i]);
    vec_release(&rows->files);
    vec_release(&rows->groups);
    free(rows);
}

static void publish_rows(Comparison *comparison) {
    rows_unref(comparison->rows);
    comparison->rows = rows_new();
    for (size_t set = 0; set < comparison->inputs->files.count; set++)
        if (comparison->slots[set].rows)
            rows_add(comparison->rows, comparison->slots[set].rows);
}

static void run_judge_task(Task *task) {
    JudgeTask *own = (JudgeTask *)task;
    if (!own->abandoned)
        own->rows = file_rows_new(own->name, own->runs, &own->criteria, &own->abandoned);
}

static void discard_judge_task(Task *task) {
    JudgeTask *own = (JudgeTask *)task;
    file_rows_unref(own->rows);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < own->runs[side].count; i++)
            result_unref(own->runs[side].items[i]);
        vec_release(&own->runs[side]);
    }
    free(task);
}

// The task is urgent, so that rows appear while other files still wait to be read.
static void start_task(Comparison *comparison, size_t set) {
    const FileSet *files = &comparison->inputs->files.items[set];
    JudgeTask *task = comparison->slots[set].task = mem_zeroed(1, sizeof *task);
    task->task = (Task){.run = run_judge_task, .discard = discard_judge_task};
    task->set = set;
    task->name = files->name;
    task->criteria = comparison->criteria;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        task->runs[side] = file_set_runs(files, comparison_source(comparison, side));
        for (size_t i = 0; i < task->runs[side].count; i++)
            result_ref(task->runs[side].items[i]);
    }
    comparison->judging_count++;
    pool_submit(comparison->pool, &task->task, true);
}

static void abandon_task(Comparison *comparison, FileSlot *slot) {
    if (!slot->task)
        return;
    slot->task->abandoned = true;
    slot->task = NULL;
    comparison->judging_count--;
}

static bool has_usable_rows(const Comparison *comparison, const FileSlot *slot) {
    return slot->rows && criteria_suffice(&slot->rows->made_for, &comparison->criteria);
}

static void judge_again(void *context, size_t set) {
    Comparison *comparison = context;
    if (has_usable_rows(comparison, &comparison->slots[set]))
        file_rows_judge(comparison->slots[set].rows, &comparison->criteria);
}

// Each worker has a copy of the model, for the sake of its cache.
static void apply_noise(void *context, size_t set) {
    Comparison *comparison = context;
    NoiseModel model = comparison->noise;
    if (has_usable_rows(comparison, &comparison->slots[set]))
        file_rows_apply_noise(comparison->slots[set].rows, &model);
    judge_again(comparison, set);
}

// The noise is fitted whenever the rows have doubled, so that all the fits together cost little
// more than the last. That one sees all the rows in input order, however the workers finished.
static void fit_noise_if_due(Comparison *comparison) {
    if (!comparison->needs_fit || (comparison_is_busy(comparison) &&
                                   comparison->rows->row_count < 2 * comparison->fitted_rows))
        return;
    VEC(NoiseGroup) groups = {0};
    for (size_t i = 0; i < comparison->rows->groups.count; i++)
        vec_push(&groups, comparison->rows->groups.items[i]->noise);
    comparison->noise = noise_fit(groups.items, groups.count);
    comparison->fitted_rows = comparison->rows->row_count;
    comparison->needs_fit = false;
    vec_release(&groups);
    parallel_for(comparison->inputs->files.count, comparison->jobs, apply_noise, comparison);
}

// Leaves a task running for the file set only if the current criteria need new rows.
static void schedule(Comparison *comparison, size_t set) {
    FileSlot *slot = &comparison->slots[set];
    bool is_done = has_usable_rows(comparison, slot);
    if (!is_done && slot->task && criteria_suffice(&slot->task->criteria, &comparison->criteria))
        return;
    abandon_task(comparison, slot);
    if (!is_done &&
        file_set_is_comparable(comparison->inputs, &comparison->inputs->files.items[set]))
        start_task(comparison, set);
}

static void schedule_all(Comparison *comparison) {
    for (size_t set = 0; set < comparison->inputs->files.count; set++)
        schedule(comparison, set);
}

static void drop_all_rows(Comparison *comparison) {
    for (size_t set = 0; set < comparison->inputs->files.count; set++) {
        abandon_task(comparison, &comparison->slots[set]);
        file_rows_unref(comparison->slots[set].rows);
        comparison->slots[set].rows = NULL;
    }
}

// Which files are results, and what they hold, is known only once the last has been read.
static bool match_by_contents(Comparison *comparison) {
    if (comparison->inputs->unread_count || !inputs_match_by_contents(comparison->inputs))
        return false;
    drop_all_rows(comparison);
    return true;
}

static void finish_reading(Comparison *comparison, Task *task) {
    size_t set = inputs_accept(comparison->inputs, task);
    if (match_by_contents(comparison))
        schedule_all(comparison);
    else
        schedule(comparison, set);
}

static void finish_judging(Comparison *comparison, JudgeTask *task) {
    if (task->abandoned)
        return;
    FileSlot *slot = &comparison->slots[task->set];
    file_rows_unref(slot->rows);
    *slot = (FileSlot){file_rows_ref(task->rows), NULL};
    size_t lost =
        file_set_lost_rounds(comparison->inputs, &comparison->inputs->files.items[task->set],
                             comparison_source(comparison, CMP));
    for (size_t i = 0; i < slot->rows->groups.count; i++)
        group_note_lost_rounds(slot->rows->groups.items[i], lost);
    comparison->judging_count--;
    comparison->needs_fit = true;
    // Either of these judges again, since a threshold may have moved meanwhile.
    (comparison->fitted_rows ? apply_noise : judge_again)(comparison, task->set);
    schedule(comparison, task->set);
}

Comparison *comparison_open(const char *const paths[SIDE_COUNT], const Criteria *criteria, int jobs,
                            const Comparison *earlier, Error *error) {
    bool is_lone = paths[REF] == paths[CMP];
    Pool *pool = pool_new(jobs, error);
    Inputs *inputs = pool
                         ? inputs_open(paths, is_lone ? 1 : SIDE_COUNT, criteria->only_paired_files,
                                       criteria->matching.renames, criteria->values,
                                       earlier ? earlier->inputs : NULL, pool, error)
                         : NULL;
    if (!inputs) {
        pool_free(pool);
        return NULL;
    }
    Comparison *comparison = mem_zeroed(1, sizeof *comparison);
    *comparison = (Comparison){{paths[REF], paths[CMP]},
                               is_lone,
                               inputs,
                               *criteria,
                               .slots = mem_zeroed(inputs->files.count, sizeof(FileSlot)),
                               .pool = pool,
                               .jobs = jobs};
    match_by_contents(comparison);
    schedule_all(comparison);
    publish_rows(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    drop_all_rows(comparison);
    inputs_cancel(comparison->inputs);
    pool_free(comparison->pool);
    inputs_free(comparison->inputs);
    rows_unref(comparison->rows);
    free(comparison->slots);
    free(comparison);
}

const Result *comparison_result(const Comparison *comparison, size_t set, Side side) {
    return file_set_result(&comparison->inputs->files.items[set],
                           comparison_source(comparison, side));
}

Results comparison_results(const Comparison *comparison, Side side) {
    return inputs_first_runs(comparison->inputs, comparison_source(comparison, side));
}

bool comparison_is_browsing(const Comparison *comparison) {
    const MatchRules *rules = &comparison->criteria.matching;
    return comparison->is_lone && !rules->versus.spec &&
           device_list_equal(&rules->devices[REF], &rules->devices[CMP]);
}

void comparison_name_side(const Comparison *comparison, Side side, Buf *out) {
    const Versus *versus = &comparison->criteria.matching.versus;
    const Source *source = &comparison->inputs->sources.items[comparison_source(comparison, side)];
    if (!versus->spec || side == REF)
        text_sanitize(out, source->title ? source->title : source->path);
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

bool comparison_collect(Comparison *comparison) {
    bool any = false;
    for (Task *task; (task = pool_take(comparison->pool)); any = true) {
        if (task->run == run_judge_task)
            finish_judging(comparison, (JudgeTask *)task);
        else
            finish_reading(comparison, task);
        task->discard(task);
    }
    if (any) {
        publish_rows(comparison);
        fit_noise_if_due(comparison);
    }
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
    return comparison->inputs->unread_count || comparison->judging_count;
}

void comparison_set_criteria(Comparison *comparison, const Criteria *criteria) {
    comparison->criteria = *criteria;
    parallel_for(comparison->inputs->files.count, comparison->jobs, judge_again, comparison);
    comparison->rows->revision++;
    schedule_all(comparison);
    fit_noise_if_due(comparison); // the work that it waited for may have been abandoned
}
