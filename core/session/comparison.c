#include "core/session/comparison.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/judge/failure.h"

#include <poll.h>

// Makes the rows of one file set. It holds all that its worker touches, and a reference to each
// result, so the two threads share nothing that changes but `abandoned`.
typedef struct {
    Task task;
    size_t set;
    FileRuns runs;
    Arena arena; // of those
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
    for (size_t i = 0; i < file->others.count; i++)
        vec_push(&rows->others, file->others.items[i]);
}

RowsRef *rows_of_named_metric(const RowsRef *all, const char *metric) {
    RowsRef *rows = rows_new();
    for (size_t i = 0; i < all->files.count; i++)
        vec_push(&rows->files, file_rows_ref(all->files.items[i]));
    for (size_t i = 0; i < all->others.count; i++) {
        const Group *group = all->others.items[i];
        if (group->role == METRIC_NAMED && text_equal(group->metric, metric)) {
            vec_push(&rows->groups, group);
            rows->row_count += group->row_count;
        }
    }
    return rows;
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
    vec_release(&rows->others);
    cover_release(&rows->cover);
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
        own->rows = file_rows_of(&own->runs, &own->criteria, &own->abandoned);
}

static void discard_judge_task(Task *task) {
    JudgeTask *own = (JudgeTask *)task;
    file_rows_unref(own->rows);
    file_runs_release(&own->runs);
    arena_release(&own->arena);
    free(task);
}

// Variants that are different file sets keep their rows with the first one's.
static const FileSet *files_of(const Comparison *comparison, size_t variant, size_t set) {
    const Variants *variants = &comparison->variants;
    return &comparison->inputs->files.items[variants->file ? variants->items[variant].set : set];
}

void comparison_gather_variants(const Comparison *comparison, size_t set, FileRuns *runs,
                                Arena *arena) {
    const Variants *variants = &comparison->variants;
    const char *file = variants->file ? variants->file : comparison->inputs->files.items[set].name;
    *runs = (FileRuns){file, file, arena_zeroed(arena, variants->count, sizeof(Results)),
                       .span = {0, variants->count}, .source_count = variants->count};
    for (size_t k = 0; k < variants->count; k++) {
        const FileSet *files = files_of(comparison, k, set);
        RunRange range = run_range_overlap(variants->items[k].sources, file_set_span(files));
        for (size_t source = range.first; source < range.end; source++) {
            Results rounds = file_set_runs(files, source);
            for (size_t i = 0; i < rounds.count; i++)
                vec_push(&runs->sources[k], rounds.items[i]);
            vec_release(&rounds);
        }
    }
}

// The task is urgent, so that rows appear while other files still wait to be read.
static void start_task(Comparison *comparison, size_t set) {
    JudgeTask *task = comparison->slots[set].task = mem_zeroed(1, sizeof *task);
    task->task = (Task){.run = run_judge_task, .discard = discard_judge_task};
    task->set = set;
    task->criteria = comparison->criteria;
    comparison->mode->gather(comparison, set, &task->runs, &task->arena);
    task->runs.jobs = max_int(1, comparison->jobs / (int)comparison->inputs->files.count);
    for (size_t k = 0; k < run_range_length(task->runs.span); k++)
        for (size_t i = 0; i < task->runs.sources[k].count; i++)
            result_ref(task->runs.sources[k].items[i]);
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
    return slot->rows && (!slot->rows->is_partial || comparison->inputs->unread_count) &&
           criteria_suffice(&slot->rows->made_for, &comparison->criteria);
}

static void judge_again(void *context, size_t set) {
    Comparison *comparison = context;
    if (has_usable_rows(comparison, &comparison->slots[set]))
        file_rows_judge(comparison->slots[set].rows, &comparison->criteria);
}

static void apply_noise(void *context, size_t set) {
    Comparison *comparison = context;
    if (has_usable_rows(comparison, &comparison->slots[set]))
        file_rows_apply_noise(comparison->slots[set].rows, comparison->noise);
    judge_again(comparison, set);
}

// The noise is fitted whenever the rows have doubled, so that all the fits together cost little
// more than the last. That one sees all the rows in input order, however the workers finished.
static void fit_noise_if_due(Comparison *comparison) {
    if (!comparison->needs_fit || (comparison_is_busy(comparison) &&
                                   comparison->rows->row_count < 2 * comparison->fitted_rows))
        return;
    free(comparison->noise);
    comparison->noise =
        groups_fit_noise(comparison->rows->groups.items, comparison->rows->groups.count,
                         comparison->variants.count, comparison->jobs);
    groups_fit_gated_metrics(&comparison->rows->others);
    comparison->fitted_rows = comparison->rows->row_count;
    comparison->needs_fit = false;
    parallel_for(comparison->inputs->files.count, comparison->jobs, apply_noise, comparison);
}

// Three variants or more are gated as pairs, which are comparisons of their own.
void comparison_cover(const Comparison *comparison, RowsRef *rows) {
    if (!comparison_is_busy(comparison) && comparison->variants.count == SIDE_COUNT &&
        !comparison->variants.is_browsing)
        cover_update(&rows->cover, comparison->criteria.acceptances,
                     criteria_have_timelines(&comparison->criteria) ? comparison->inputs : NULL,
                     rows->groups.items, rows->groups.count);
}

size_t comparison_set_of(const Comparison *comparison, const Matches *matches) {
    size_t set = 0;
    while (!comparison->slots[set].rows || &comparison->slots[set].rows->matches != matches)
        set++;
    return set;
}

// Leaves a task running for the file set only if the current criteria need new rows.
static void schedule(Comparison *comparison, size_t set) {
    FileSlot *slot = &comparison->slots[set];
    bool is_done = has_usable_rows(comparison, slot);
    if (!is_done && slot->task && criteria_suffice(&slot->task->criteria, &comparison->criteria))
        return;
    abandon_task(comparison, slot);
    if (!is_done && comparison->variants.is_known && comparison->mode->is_ready(comparison, set))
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

static void resolve(Comparison *comparison) {
    variants_resolve(&comparison->variants, comparison->mode->find_variants, comparison->inputs,
                     &comparison->criteria);
}

// Which files are results, the values of a versus, and the order of a history's runs are known only
// once the last file has been read. Returns whether every file set is to be scheduled anew.
static bool settle_inputs(Comparison *comparison) {
    Inputs *inputs = comparison->inputs;
    if (inputs->unread_count)
        return false;
    if (!comparison->variants.is_known)
        resolve(comparison);
    if (comparison->mode->settle(inputs))
        drop_all_rows(comparison);
    // The values of a versus name the files as they were found.
    if (!comparison->criteria.matching.versus.spec)
        resolve(comparison);
    return true;
}

static void finish_reading(Comparison *comparison, Task *task) {
    size_t set = inputs_accept(comparison->inputs, task);
    if (settle_inputs(comparison))
        schedule_all(comparison);
    else
        schedule(comparison, set);
    inputs_start_deferred(comparison->inputs);
}

// How many of a variant's sources, or of their rounds, lack a file that others of them have. A
// rerun may lack any.
static size_t count_lost_rounds(const Comparison *comparison, size_t variant, size_t set,
                                bool has_reruns) {
    const FileSet *files = files_of(comparison, variant, set);
    RunRange range = comparison->variants.items[variant].sources;
    RunRange span = run_range_overlap(range, file_set_span(files));
    size_t lost = 0, lacking = run_range_length(range);
    for (size_t source = span.first; source < span.end; source++) {
        lacking -= file_set_files(files, source).count > 0;
        const Result *first = file_set_result(files, source);
        if (!has_reruns || !first || first->is_later_round)
            lost += file_set_lost_rounds(comparison->inputs, files, source);
    }
    if (!comparison->inputs->history.data_js) // a suite may run less often
        lost += lacking;
    return file_set_last_result(files, range) ? lost : 0;
}

static void note_lost_rounds(Comparison *comparison, size_t set, bool has_reruns) {
    size_t *lost = mem_zeroed(comparison->variants.count, sizeof *lost);
    for (size_t variant = 0; variant < comparison->variants.count; variant++)
        lost[variant] = count_lost_rounds(comparison, variant, set, has_reruns);
    const Groups *groups = &comparison->slots[set].rows->groups;
    for (size_t i = 0; i < groups->count; i++)
        group_note_lost_rounds(groups->items[i], lost[comparison_variant(comparison, REF)],
                               lost[groups->items[i]->variant]);
    free(lost);
}

static void finish_judging(Comparison *comparison, JudgeTask *task) {
    if (task->abandoned)
        return;
    FileSlot *slot = &comparison->slots[task->set];
    file_rows_unref(slot->rows);
    *slot = (FileSlot){file_rows_ref(task->rows), NULL};
    note_lost_rounds(comparison, task->set, task->runs.has_reruns);
    comparison->judging_count--;
    comparison->needs_fit = true;
    // Either of these judges again, since a threshold may have moved meanwhile.
    (comparison->fitted_rows ? apply_noise : judge_again)(comparison, task->set);
    schedule(comparison, task->set);
}

static LoadRules load_rules(const Criteria *criteria, int jobs) {
    TableRequest tables = criteria->tables;
    tables.versus = criteria->matching.versus.axis;
    tables.renames = criteria->matching.renames;
    tables.directions = criteria->directions;
    return (LoadRules){.only_paired = criteria->only_paired_files,
                       .renames = criteria->matching.renames,
                       .directions = criteria->directions,
                       .reading = {tables, .only_gpu_time = criteria->conventions.only_gpu_time},
                       .jobs = jobs};
}

Comparison *comparison_open_paths(const char *const *paths, size_t count, const Criteria *criteria,
                                  int jobs, const Comparison *earlier, Error *error) {
    Pool *pool = pool_new(jobs, error);
    const Mode *mode = criteria->history.is_on ? &history_mode : &paths_mode;
    const Inputs *read = earlier ? earlier->inputs : NULL;
    Inputs *inputs =
        pool ? mode->open(paths, count, load_rules(criteria, jobs), read, pool, error) : NULL;
    if (!inputs) {
        pool_free(pool);
        return NULL;
    }
    Comparison *comparison = mem_zeroed(1, sizeof *comparison);
    *comparison = (Comparison){mode,
                               .path_count = count,
                               count == 1 && mode == &paths_mode,
                               inputs,
                               *criteria,
                               .slots = mem_zeroed(inputs->files.count, sizeof(FileSlot)),
                               .pool = pool,
                               .jobs = jobs};
    for (size_t i = 0; i < count || i < SIDE_COUNT; i++)
        comparison->paths[i] = paths[i < count ? i : 0];
    resolve(comparison);
    settle_inputs(comparison);
    schedule_all(comparison);
    inputs_start_deferred(inputs);
    publish_rows(comparison);
    return comparison;
}

Comparison *comparison_open(const char *const paths[SIDE_COUNT], const Criteria *criteria, int jobs,
                            const Comparison *earlier, Error *error) {
    return comparison_open_paths(paths, paths[REF] == paths[CMP] ? 1 : SIDE_COUNT, criteria, jobs,
                                 earlier, error);
}

Comparison *comparison_open_pair(const Comparison *all, size_t variant, const Criteria *criteria,
                                 Error *error) {
    const char *paths[SIDE_COUNT] = {comparison_side(all, REF)->path,
                                     all->variants.items[variant].path};
    return comparison_open(paths, criteria, all->jobs, all, error);
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    drop_all_rows(comparison);
    inputs_cancel(comparison->inputs);
    pool_free(comparison->pool);
    inputs_free(comparison->inputs);
    rows_unref(comparison->rows);
    variants_release(&comparison->variants);
    free(comparison->noise);
    free(comparison->slots);
    free(comparison);
}

static bool take_finished(Comparison *comparison) {
    bool any = false;
    for (Task *task; (task = pool_take(comparison->pool)); any = true) {
        if (task->run == run_judge_task)
            finish_judging(comparison, (JudgeTask *)task);
        else
            finish_reading(comparison, task);
        task->discard(task);
    }
    return any;
}

static void publish_and_fit(Comparison *comparison) {
    publish_rows(comparison);
    fit_noise_if_due(comparison);
    comparison_cover(comparison, comparison->rows);
}

bool comparison_collect(Comparison *comparison) {
    bool any = take_finished(comparison);
    if (any)
        publish_and_fit(comparison);
    return any;
}

// Publishing takes a pass over all the files, and nobody sees the rows meanwhile.
void comparison_wait(Comparison *comparison, int milliseconds) {
    double deadline = milliseconds < 0 ? INFINITY : clock_now() + milliseconds / 1e3;
    bool any = false;
    while (comparison_is_busy(comparison) && clock_now() < deadline) {
        struct pollfd finished = {.fd = pool_fd(comparison->pool), .events = POLLIN};
        poll(&finished, 1, clock_timeout(deadline));
        any |= take_finished(comparison);
    }
    if (any)
        publish_and_fit(comparison);
}

bool comparison_is_busy(const Comparison *comparison) {
    return comparison->inputs->unread_count || comparison->judging_count;
}

void comparison_set_criteria(Comparison *comparison, const Criteria *criteria) {
    const MatchRules before = comparison->criteria.matching;
    comparison->criteria = *criteria;
    resolve(comparison);
    if (!text_equal(before.versus.spec, criteria->matching.versus.spec)) {
        drop_all_rows(comparison); // they are of other variants
        publish_rows(comparison);
    }
    if (!comparison->rows->row_count || before.baseline != comparison->criteria.matching.baseline)
        comparison->fitted_rows = 0;
    parallel_for(comparison->inputs->files.count, comparison->jobs, judge_again, comparison);
    comparison->rows->revision++;
    schedule_all(comparison);
    fit_noise_if_due(comparison); // the work that it waited for may have been abandoned
    comparison_cover(comparison, comparison->rows);
}
