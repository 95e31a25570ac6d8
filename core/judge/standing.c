#include "core/judge/standing.h"

#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/judge/eligibility.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"
#include "core/model/metric.h"

static int by_variant(const void *variant, const void *entry) {
    size_t left = *(const size_t *)variant, right = ((const Entry *)entry)->variant;
    return (left > right) - (left < right);
}

// Where no variant lacks the state, an entry's index is its variant.
const Entry *standing_entry(const Standing *standing, size_t variant) {
    if (variant < standing->count && standing->entries[variant].variant == variant)
        return &standing->entries[variant];
    return bsearch(&variant, standing->entries, standing->count, sizeof(Entry), by_variant);
}

// Gathering each state's pairs.

static void add_entry(Standing *standing, const Row *pair, Side side, Arena *arena) {
    Entry *entry = &standing->entries[standing->count++];
    *entry = (Entry){.variant = (uint32_t)pair->group->sources[side], .pair = pair};
    if (side == REF)
        standing->baseline = entry;
    else
        entry->figures.runs = arena_alloc(arena, pair->runs[CMP].count * sizeof(RunFigures));
}

static void add_pair(Standing *standing, const Row *pair, Arena *arena) {
    if (!standing->baseline && pair->group->sources[REF] < pair->group->variant)
        add_entry(standing, pair, REF, arena);
    add_entry(standing, pair, CMP, arena);
    if (!standing->first || pair->group->pair < standing->first->group->pair)
        standing->first = pair;
    if (pair->info && (!standing->metric || pair->info->preference > standing->metric->preference))
        standing->metric = pair->info;
    standing->has_bad_sidecar |= pair->evidence->has_problem;
}

// A variant that has just a CPU time cannot be ranked against the others' GPU times.
static bool has_metric(const Standing *standing, const Row *pair, Side side) {
    return pair->metrics[side] && text_equal(pair->info->name, standing->metric->name);
}

// Its pair should have the state's metric, and if possible a CMP that has too.
static void place_baseline(Standing *standing, Arena *arena) {
    if (!standing->baseline)
        add_entry(standing, standing->first, REF, arena);
    Entry *baseline = (Entry *)standing->baseline;
    int most = -1;
    for (size_t i = 0; i < standing->count - 1 && most < 2; i++) {
        const Row *pair = row_pair(standing->first, i);
        int fitness = 0;
        if (has_metric(standing, pair, REF))
            fitness = 1 + (pair->metrics[CMP] != NULL);
        if (fitness > most)
            baseline->pair = pair;
        most = max_int(most, fitness);
    }
    baseline->figures.runs =
        arena_alloc(arena, baseline->pair->runs[REF].count * sizeof(RunFigures));
}

static void measure_entries(void *context, size_t index) {
    const Standing *standing = &((const Standings *)context)->items[index];
    for (Entry *entry = standing->entries; entry < standing->entries + standing->count; entry++)
        if (has_metric(standing, entry->pair, entry_side(entry)))
            row_measure_side(entry->pair, entry_side(entry), &entry->figures);
}

// Each state's pairs point to one standing, which so far has only their count.
static Standings link_states(const Groups *groups, Arena *arena) {
    Standings all = {0};
    for (size_t g = 0; g < groups->count; g++)
        all.count += groups->items[g]->pair ? 0 : groups->items[g]->match->series_count;
    all.items = arena_zeroed(arena, all.count, sizeof(Standing));
    Standing *own = all.items;
    for (size_t g = 0; g < groups->count; g++) {
        const Group *first = groups->items[g];
        for (size_t pair = 0; !first->pair && pair < first->pair_count; pair++) {
            const Group *group = first->pairs[pair];
            for (Row *row = group->rows; row < group->rows + group->row_count; row++) {
                Standing *standing = &own[row->series - first->match->series];
                standing->count++;
                row->standing = standing;
            }
        }
        own += first->pair ? 0 : first->match->series_count;
    }
    return all;
}

Standings standings_of(const Groups *groups, int jobs, Arena *arena) {
    Standings all = link_states(groups, arena);
    for (Standing *standing = all.items; standing < all.items + all.count; standing++) {
        standing->entries = arena_alloc(arena, (standing->count + 1) * sizeof(Entry));
        standing->count = 0;
    }
    for (size_t g = 0; g < groups->count; g++) {
        Group *group = groups->items[g];
        group->first_count = 0;
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++)
            add_pair((Standing *)row->standing, row, arena);
    }
    for (Standing *standing = all.items; standing < all.items + all.count; standing++) {
        standing->metric = metric_or_time(standing->metric);
        ((Group *)standing->first->group)->first_count++;
        place_baseline(standing, arena);
    }
    parallel_for(all.count, jobs, measure_entries, &all);
    return all;
}

// Finding the best.

// The mean logarithm of the levels of the runs in a fold, or with `folds` 1 of them all.
static double mean_log_level(const SideFigures *figures, size_t fold, size_t folds,
                             bool is_held_out) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < figures->count; i++) {
        if ((i % folds == fold) == is_held_out) {
            sum += log(figures->runs[i].level);
            count++;
        }
    }
    return sum / count;
}

// Only an exact number can be zero, as a count of spills is at best.
static double center_of(const Standing *standing, const Entry *entry) {
    const Row *pair = entry->pair;
    Side side = entry_side(entry);
    if (!has_metric(standing, pair, side) || entry->failure ||
        state_was_skipped(pair->states[side]))
        return NAN;
    double center = pair->judgement.centers[side];
    if (isnan(center) && entry->figures.count) {
        double first = entry->figures.runs->level;
        double level = first * exp(mean_log_level(&entry->figures, 0, 1, true) - log(first));
        center = row_as_shown(pair, (Interval){level, level, level}).center;
    } else if (isnan(center)) {
        center = pair->runs[side].middle->center;
    }
    return is_good(center) || (center == 0 && row_may_be_zero(pair)) ? center : NAN;
}

// Takes losses from any origin, and makes them the best's.
static void find_best(Standing *standing) {
    Entry *end = standing->entries + standing->count;
    standing->best = NULL;
    standing->measured = 0;
    for (const Entry *entry = standing->entries; entry < end; entry++) {
        standing->measured += entry_is_measured(entry);
        if (entry_is_measured(entry) && (!standing->best || entry->loss < standing->best->loss))
            standing->best = entry;
    }
    double least = standing->best ? standing->best->loss : 0;
    for (Entry *entry = standing->entries; entry < end; entry++) {
        entry->loss -= least;
        entry->net_loss -= least;
    }
}

// Zero has no logarithm, so it counts as half the least of the other centres.
static void set_centers(Standing *standing) {
    Entry *end = standing->entries + standing->count;
    double least = INFINITY, sign = standing->metric->direction == MORE_IS_BETTER ? -1 : 1;
    standing->all_lost_runs = entries_find_failures(standing->entries, standing->count);
    standing->has_failure = false;
    for (Entry *entry = standing->entries; entry < end; entry++) {
        standing->has_failure |= entry->failure != NULL;
        entry->center = center_of(standing, entry);
        least = entry->center > 0 ? lesser(entry->center, least) : least;
    }
    for (Entry *entry = standing->entries; entry < end; entry++) {
        entry->noise = (Uncertainty){0};
        entry->loss = entry->net_loss =
            sign * log(entry->center == 0 ? lesser(least, 1) / 2 : entry->center);
    }
    find_best(standing);
}

// Each variant against the best.

// `sign` is -1 if the change is the best's from the entry.
static void take_change(Entry *entry, const Change *change, double sign) {
    if (isfinite(change->estimate))
        entry->net_loss = sign * (change->estimate - change->clock);
    if (isfinite(change->freedom))
        entry->noise = (Uncertainty){
            (float)change_margin(change), (float)change->own,
            (float)change->freedom,       (float)greater(change_half_width(change), change->drift),
            (float)sqrt(change->shared),  (float)sqrt(change->unsteady)};
}

// The pair that compares the entry with the best already, if one of them is the baseline.
static const Row *pair_with_best(const Standing *standing, const Entry *entry) {
    if (entry != standing->baseline && standing->best != standing->baseline)
        return NULL;
    const Row *pair = entry == standing->baseline ? standing->best->pair : entry->pair;
    return isnan(pair->log_change->estimate) ? NULL : pair;
}

static bool has_loss(const Standing *standing, const Entry *entry) {
    return entry_is_measured(entry) && entry != standing->best;
}

static Contrast contrast_with_best(const Standing *standing, const Entry *entry) {
    if (!has_loss(standing, entry) || pair_with_best(standing, entry))
        return (Contrast){.kind = NOISE_UNMEASURED};
    Contrast contrast = contrast_of_sides(&standing->best->figures, &entry->figures);
    contrast.change = entry->loss;
    contrast.clock *= row_measured_sign(entry->pair);
    if (entry->pair->group->matches->is_application)
        contrast_set_traced(&contrast);
    return contrast;
}

static void compare_with_best(const Group *group, size_t variant, NoiseModel *model) {
    NoiseGroup noise = {mem_resize(NULL, group->row_count, sizeof(Contrast)),
                        mem_resize(NULL, group->row_count, sizeof(Change)), group->row_count};
    for (size_t i = 0; i < noise.count; i++) {
        const Standing *standing = group->rows[i].standing;
        noise.contrasts[i] = contrast_with_best(standing, standing_entry(standing, variant));
    }
    noise_apply(model, &noise);
    for (size_t i = 0; i < noise.count; i++) {
        const Standing *standing = group->rows[i].standing;
        Entry *entry = (Entry *)standing_entry(standing, variant);
        if (!has_loss(standing, entry))
            continue;
        const Row *pair = pair_with_best(standing, entry);
        take_change(entry, pair ? pair->log_change : &noise.changes[i],
                    pair && entry == standing->baseline ? -1 : 1);
    }
    free(noise.contrasts);
    free(noise.changes);
}

static void give_best_its_noise(Standing *standing) {
    const Entry *next = NULL;
    for (const Entry *entry = standing->entries; entry < standing->entries + standing->count;
         entry++)
        if (has_loss(standing, entry) && (!next || entry->loss < next->loss))
            next = entry;
    if (next)
        ((Entry *)standing->best)->noise = next->noise;
}

void standings_apply_noise(Standings *all, const Groups *groups, const NoiseModel *models) {
    uint64_t fit = 0;
    for (Group *const *each = groups->items; all->count && each < vec_end(groups); each++)
        fit = hash_number(hash_number(hash_number(fit, (*each)->fit), (*each)->lost_rounds),
                          (*each)->ref_lost_rounds);
    if (fit == all->fit)
        return;
    all->fit = fit;
    // One model for all, so that equal losses are judged alike.
    NoiseModel model = noise_model_common(models, groups->items[0]->matches->source_count);
    for (size_t g = 0; g < groups->count; g++) // the baseline may lack most states
        if (model.tests < groups->items[g]->row_count)
            model.tests = groups->items[g]->row_count;
    for (size_t i = 0; i < all->count; i++) {
        all->items[i].benchmarks = model.benchmarks;
        set_centers(&all->items[i]);
    }
    for (size_t g = 0; g < groups->count; g++) {
        const Group *group = groups->items[g];
        compare_with_best(group, group->variant, &model);
        if (group_has_all_of_baseline(group))
            compare_with_best(group, group->sources[REF], &model);
    }
    for (size_t i = 0; i < all->count; i++)
        give_best_its_noise(&all->items[i]);
}

// Judging.

static const Row *find_worst(const Row *first) {
    static const int gravity[STATUS_COUNT] = {
        [STATUS_SLOW] = 7, [STATUS_UNKNOWN] = 6, [STATUS_REMOVED] = 5, [STATUS_AMBG] = 4,
        [STATUS_SAME] = 3, [STATUS_FAST] = 2,    [STATUS_ADDED] = 1};
    const Row *worst = first;
    for (size_t i = 0; i < row_pair_count(first); i++) {
        const Row *pair = row_pair(first, i);
        pairs_prefetch(first, i);
        int more = gravity[pair->verdict.status] - gravity[worst->verdict.status];
        double worsening = (pair->verdict.diff - worst->verdict.diff) * row_shown_sign(worst);
        if (more > 0 || (!more && worsening > 0))
            worst = pair;
    }
    return worst;
}

static double tolerance_at(const Entry *best) {
    Row row = *best->pair;
    row.judgement.centers[REF] = row.judgement.centers[CMP] = best->center;
    row.is_gpu_time = best->figures.kind == NOISE_GPU_TIME;
    return row_least_change(&row, &row.group->tolerance);
}

static void judge_standing(void *context, size_t index) {
    Standing *standing = &((const Standings *)context)->items[index];
    standing->worst = find_worst(standing->first);
    standing->tolerance = standing->best ? tolerance_at(standing->best) : 0;
    standing->beaten = 0;
    for (Entry *entry = standing->entries; entry < standing->entries + standing->count; entry++) {
        entry->is_beaten =
            change_is_clear(entry->net_loss, entry->noise.margin, standing->tolerance) ||
            change_is_clear(entry->net_loss - entry->noise.reach, 0, standing->tolerance);
        standing->beaten += entry->is_beaten;
    }
}

void standings_judge(const Standings *all, int jobs) {
    parallel_for(all->count, jobs, judge_standing, (void *)all);
}

bool standing_is_tie(const Standing *standing, size_t variant) {
    return variant != standing_best(standing) && entry_leads(standing_entry(standing, variant));
}

double standing_center(const Standing *standing, size_t variant) {
    const Entry *entry = standing_entry(standing, variant);
    return entry ? entry->center : NAN;
}

Status standing_status(const Standing *standing, size_t variant) {
    const Entry *entry = standing_entry(standing, variant);
    if (!entry)
        return standing->baseline->pair->states[REF] ? STATUS_REMOVED : STATUS_COUNT;
    if (entry != standing->baseline)
        return entry->pair->verdict.status;
    if (!entry->pair->states[REF])
        return STATUS_COUNT;
    if (entry_is_measured(entry))
        return STATUS_SAME;
    return entry->pair->states[REF]->skip_reason ? STATUS_SKIP : STATUS_UNKNOWN;
}

double standing_diff(const Standing *standing, size_t variant) {
    const Entry *entry = standing_entry(standing, variant);
    if (!entry_is_measured(entry))
        return NAN;
    return entry == standing->baseline ? 0 : entry->pair->judgement.change.center;
}

// Fewer runs have more noise.
const Standing *standing_of_fold(const Standing *standing, size_t fold, size_t folds,
                                 bool is_held_out, Arena *arena) {
    Standing *part = arena_copy(arena, standing, 1, sizeof *part);
    part->entries = arena_copy(arena, standing->entries, standing->count, sizeof(Entry));
    part->baseline = part->entries + (standing->baseline - standing->entries);
    float growth = sqrtf((float)folds / (float)(is_held_out ? 1 : folds - 1));
    for (Entry *entry = part->entries; entry < part->entries + part->count; entry++) {
        double shift = mean_log_level(&entry->figures, fold, folds, is_held_out) -
                       mean_log_level(&entry->figures, 0, 1, true);
        shift = isnan(shift) ? 0 : shift * row_measured_sign(standing->best->pair);
        entry->loss += shift;
        entry->net_loss += shift;
        entry->noise.margin *= growth;
        entry->noise.shared *= growth;
        entry->noise.own *= growth * growth;
    }
    find_best(part);
    return part;
}
