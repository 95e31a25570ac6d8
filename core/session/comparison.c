#include "core/session/comparison.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/load/history.h"
#include "core/session/history.h"

#include <poll.h>

// Makes the rows of one file set. It holds all that its worker touches, and a reference to each
// result, so the two threads share nothing that changes but `abandoned`.
typedef struct {
    Task task;
    size_t set;
    const char *name;
    Results runs[MOST_VARIANTS];
    HistoryRuns history; // in place of `runs`, for rows with timelines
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
    if (!own->abandoned && own->history.count)
        own->rows = file_rows_of_history(own->name, &own->history, &own->criteria, &own->abandoned);
    else if (!own->abandoned)
        own->rows = file_rows_new(own->name, own->runs, &own->criteria, &own->abandoned);
}

static void discard_judge_task(Task *task) {
    JudgeTask *own = (JudgeTask *)task;
    file_rows_unref(own->rows);
    history_runs_release(&own->history);
    for (Results *runs = own->runs; runs < own->runs + MOST_VARIANTS; runs++) {
        for (size_t i = 0; i < runs->count; i++)
            result_unref(runs->items[i]);
        vec_release(runs);
    }
    free(task);
}

// The task is urgent, so that rows appear while other files still wait to be read.
static void start_task(Comparison *comparison, size_t set) {
    const FileSet *files = comparison->inputs->files.items;
    const Variants *variants = &comparison->variants;
    JudgeTask *task = comparison->slots[set].task = mem_zeroed(1, sizeof *task);
    task->task = (Task){.run = run_judge_task, .discard = discard_judge_task};
    task->set = set;
    task->name = variants->file ? variants->file : files[set].name;
    task->criteria = comparison->criteria;
    if (criteria_have_timelines(&task->criteria))
        task->history = history_runs_of(comparison->inputs, set, comparison->jobs);
    for (size_t k = 0; k < variants->count && !task->history.count; k++) {
        const Variant *variant = &variants->items[k];
        task->runs[k] =
            task->criteria.history.is_on
                ? history_side_results(comparison, set, (Side)k)
                : file_set_runs(&files[variants->file ? variant->set : set], variant->source);
        for (size_t i = 0; i < task->runs[k].count; i++)
            result_ref(task->runs[k].items[i]);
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
    return slot->rows && (!slot->rows->is_partial || comparison->inputs->unread_count) &&
           criteria_suffice(&slot->rows->made_for, &comparison->criteria);
}

static void judge_again(void *context, size_t set) {
    Comparison *comparison = context;
    if (has_usable_rows(comparison, &comparison->slots[set]))
        file_rows_judge(comparison->slots[set].rows, &comparison->criteria);
}

// Each worker has a copy of the model, for the sake of its cache.
static void apply_noise(void *context, size_t set) {
    Comparison *comparison = context;
    for (size_t variant = 0; variant < comparison->variants.count; variant++) {
        NoiseModel model = comparison->noise[variant];
        if (has_usable_rows(comparison, &comparison->slots[set]))
            file_rows_apply_noise(comparison->slots[set].rows, variant, &model);
    }
    judge_again(comparison, set);
}

// Each pair has a fit of its own, so that its rows are judged as they are without other variants.
static NoiseModel fit_noise(const RowsRef *rows, size_t variant) {
    VEC(NoiseGroup) groups = {0};
    for (size_t i = 0; i < rows->groups.count; i++)
        if (group_variant(rows->groups.items[i]) == variant)
            vec_push(&groups, rows->groups.items[i]->noise);
    NoiseModel model = noise_fit(groups.items, groups.count);
    vec_release(&groups);
    return model;
}

// The noise is fitted whenever the rows have doubled, so that all the fits together cost little
// more than the last. That one sees all the rows in input order, however the workers finished.
static void fit_noise_if_due(Comparison *comparison) {
    if (!comparison->needs_fit || (comparison_is_busy(comparison) &&
                                   comparison->rows->row_count < 2 * comparison->fitted_rows))
        return;
    for (size_t variant = 0; variant < comparison->variants.count; variant++)
        comparison->noise[variant] = fit_noise(comparison->rows, variant);
    groups_fit_gated_metrics(&comparison->rows->others);
    comparison->fitted_rows = comparison->rows->row_count;
    comparison->needs_fit = false;
    parallel_for(comparison->inputs->files.count, comparison->jobs, apply_noise, comparison);
}

// Variants that are different file sets keep their rows with the first one's.
static bool has_rows_to_make(const Comparison *comparison, size_t set) {
    const Variants *variants = &comparison->variants;
    if (comparison->criteria.history.is_on)
        return history_is_ready(comparison, set);
    return variants->is_known && (!variants->file || set == variants->items[0].set) &&
           file_set_is_comparable(comparison->inputs, &comparison->inputs->files.items[set]);
}

// Leaves a task running for the file set only if the current criteria need new rows.
static void schedule(Comparison *comparison, size_t set) {
    FileSlot *slot = &comparison->slots[set];
    bool is_done = has_usable_rows(comparison, slot);
    if (!is_done && slot->task && criteria_suffice(&slot->task->criteria, &comparison->criteria))
        return;
    abandon_task(comparison, slot);
    if (!is_done && has_rows_to_make(comparison, set))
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

// Which files are results, the values of a versus, and the order of a history's runs are known only
// once the last file has been read. Returns whether every file set is to be scheduled anew.
static bool settle_inputs(Comparison *comparison) {
    Inputs *inputs = comparison->inputs;
    if (inputs->unread_count)
        return false;
    bool is_history = comparison->criteria.history.is_on;
    if (!comparison->variants.is_known)
        variants_resolve(&comparison->variants, inputs, &comparison->criteria);
    if (is_history ? history_settle(inputs) : inputs_match_by_contents(inputs))
        drop_all_rows(comparison);
    if (is_history)
        variants_resolve(&comparison->variants, inputs, &comparison->criteria);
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

static void note_lost_rounds(Comparison *comparison, size_t set) {
    const Variants *variants = &comparison->variants;
    size_t lost[MOST_VARIANTS] = {0};
    for (size_t i = 0; i < variants->count; i++) {
        size_t own = variants->file ? variants->items[i].set : set;
        lost[i] = file_set_lost_rounds(comparison->inputs, &comparison->inputs->files.items[own],
                                       variants->items[i].source);
    }
    if (comparison->criteria.history.is_on)
        lost[CMP] = history_lost_runs(comparison, set);
    const Groups *groups = &comparison->slots[set].rows->groups;
    for (size_t i = 0; i < groups->count; i++)
        group_note_lost_rounds(groups->items[i], lost[group_variant(groups->items[i])]);
}

static void finish_judging(Comparison *comparison, JudgeTask *task) {
    if (task->abandoned)
        return;
    FileSlot *slot = &comparison->slots[task->set];
    file_rows_unref(slot->rows);
    *slot = (FileSlot){file_rows_ref(task->rows), NULL};
    note_lost_rounds(comparison, task->set);
    comparison->judging_count--;
    comparison->needs_fit = true;
    // Either of these judges again, since a threshold may have moved meanwhile.
    (comparison->fitted_rows ? apply_noise : judge_again)(comparison, task->set);
    schedule(comparison, task->set);
}

Comparison *comparison_open_paths(const char *const *paths, size_t count, const Criteria *criteria,
                                  int jobs, const Comparison *earlier, Error *error) {
    Pool *pool = pool_new(jobs, error);
    LoadRules rules = criteria_load_rules(criteria);
    const Inputs *read = earlier ? earlier->inputs : NULL;
    Inputs *inputs =
        !pool ? NULL
        : criteria->history.is_on
            ? history_open(paths[0], count > 1 ? paths[1] : NULL, rules, read, pool, error)
            : inputs_open(paths, count, rules, read, pool, error);
    if (!inputs) {
        pool_free(pool);
        return NULL;
    }
    Comparison *comparison = mem_zeroed(1, sizeof *comparison);
    *comparison = (Comparison){.path_count = count,
                               count == 1 && !criteria->history.is_on,
                               inputs,
                               *criteria,
                               .slots = mem_zeroed(inputs->files.count, sizeof(FileSlot)),
                               .pool = pool,
                               .jobs = jobs};
    for (size_t i = 0; i < count || i < SIDE_COUNT; i++)
        comparison->paths[i] = paths[i < count ? i : 0];
    variants_resolve(&comparison->variants, inputs, &comparison->criteria);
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
    const char *paths[SIDE_COUNT] = {all->paths[comparison_source(all, REF)],
                                     all->paths[all->variants.items[variant].source]};
    return comparison_open_paths(paths, all->is_lone ? 1 : SIDE_COUNT, criteria, all->jobs, all,
                                 error);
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
    free(comparison->slots);
    free(comparison);
}

const Result *comparison_result(const Comparison *comparison, size_t set, Side side) {
    if (comparison->criteria.history.is_on)
        return history_side_result(comparison, set, side);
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
    if (comparison->criteria.history.is_on) {
        history_name_side(comparison, side, out);
        return;
    }
    const Versus *versus = &comparison->criteria.matching.versus;
    const Source *source = &comparison->inputs->sources.items[comparison_source(comparison, side)];
    size_t variant = comparison_is_browsing(comparison) ? 0 : comparison_variant(comparison, side);
    if (comparison_has_variants(comparison) || comparison->criteria.labels[variant]) {
        buf_add(out, comparison_variant_title(comparison, variant));
        return;
    }
    if (!versus->spec || side == REF)
        text_sanitize(out, source->notes.title ? source->notes.title : source->path);
    if (!versus->spec)
        return;
    char *value = text_printf_clean("%s%s=%s", side == REF ? ": " : "", versus->axis,
                                    versus->value_count ? versus->values[side] : "…");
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
    const MatchRules before = comparison->criteria.matching;
    comparison->criteria = *criteria;
    variants_resolve(&comparison->variants, comparison->inputs, &comparison->criteria);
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
}
