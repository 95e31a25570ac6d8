#include "core/stats/change_points.h"

#include "core/base/number.h"
#include "core/base/vec.h"
#include "core/stats/student.h"

// One run at a new level cannot be told from a spike.
enum { SHORTEST_LEVEL = 2 };

// The chance of a false change point anywhere in a history, if its noise were normal.
static const double FAMILY_ALPHA = 0.05;
// In standard deviations: how far from its neighbours an outlier is.
static const double OUTLIER_LIMIT = 4;

// A change point.
typedef struct {
    size_t position; // among the points
    uint32_t run;
    int shared_sign; // not 0 if it is where the benchmark is known to have moved, in this direction
    double t;        // signed as the step is
    double strength; // |t| over its critical value
} Split;

// The search in one series. Its points are the runs that have a value and are not outliers.
typedef struct {
    TimeSeries *series;
    uint32_t *runs;         // by point
    double *sums, *squares; // of the points before each, less `origin`
    double *moments;        // the same for each point times its index
    size_t count;
    double origin;
    double variance; // of one run, from successive differences and the prior
    double own_alpha, shared_alpha;
    VEC(Outlier) outliers;
    VEC(Split) splits;
} Search;

static double value_at(const Search *search, size_t point) {
    return series_value(search->series, search->runs[point]);
}

static bool is_between(const Search *search, size_t index) {
    double value = value_at(search, index);
    return index && index + 1 < search->count &&
           (value > value_at(search, index - 1)) != (value > value_at(search, index + 1));
}

// Hampel's identifier, with a window of five that must agree with one of three. At an end of the
// series the window is the two nearest runs. A run between two quick steps is one too, since it
// would inflate the noise of either level; but not a run on a slope.
static bool is_outlier(const Search *search, size_t index) {
    double limit = OUTLIER_LIMIT * sqrt(search->variance), value = value_at(search, index);
    size_t reach = 0, above = 0, below = 0;
    for (size_t i = index < 2 ? 0 : index - 2; i < search->count && i <= index + 2; i++) {
        double offset = value - value_at(search, i);
        if ((i + 1 == index || i == index + 1) && fabs(offset) <= limit)
            return false;
        reach += i != index;
        above += offset > limit;
        below += offset < -limit;
    }
    if (is_between(search, index))
        return reach == 4 &&
               fabs(value_at(search, index - 2) - value_at(search, index - 1)) <= limit &&
               fabs(value_at(search, index + 2) - value_at(search, index + 1)) <= limit;
    return search->count > 2 && 2 * (above > below ? above : below) > reach;
}

// Takes them out of the points, unless none would be left.
static void set_outliers_aside(Search *search) {
    size_t first = search->outliers.count, kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (is_outlier(search, i))
            vec_push(&search->outliers,
                     (Outlier){search->runs[i], .is_between = is_between(search, i)});
    if (search->outliers.count - first == search->count)
        search->outliers.count = first;
    for (size_t i = 0, next = first; i < search->count; i++) {
        if (next < search->outliers.count && search->outliers.items[next].run == search->runs[i])
            next++;
        else
            search->runs[kept++] = search->runs[i];
    }
    search->count = kept;
}

// One outlier can mask a lesser one beside it, so there are two passes.
static void take_points(Search *search) {
    RunRange runs = series_runs(search->series);
    for (size_t run = runs.first; run < runs.end; run++)
        if (!isnan(series_value(search->series, run)))
            search->runs[search->count++] = (uint32_t)run;
    search->origin = search->count ? value_at(search, 0) : 0;
    set_outliers_aside(search);
    if (search->outliers.count)
        set_outliers_aside(search);
    vec_sort(&search->outliers, outlier_compare);
    for (size_t i = 0; i < search->count; i++) {
        double value = value_at(search, i) - search->origin;
        search->sums[i + 1] = search->sums[i] + value;
        search->squares[i + 1] = search->squares[i] + square(value);
        search->moments[i + 1] = search->moments[i] + (double)i * value;
    }
}

static Search search_new(TimeSeries *series, double family, Arena *scratch) {
    double freedom, variance = series_variance(series, &freedom);
    size_t room = run_range_length(series->span) + 1;
    Search search = {series,
                     arena_zeroed(scratch, room, sizeof(uint32_t)),
                     arena_zeroed(scratch, room, sizeof(double)),
                     arena_zeroed(scratch, room, sizeof(double)),
                     arena_zeroed(scratch, room, sizeof(double)),
                     .variance = series_moderated(series, freedom * variance, freedom)};
    take_points(&search);
    // Bonferroni's correction, for every place in every series.
    search.own_alpha = FAMILY_ALPHA / family / greater((double)search.count - 3, 1);
    return search;
}

// These take the points from `start` up to `end`.
static double mean_of(const Search *search, size_t start, size_t end) {
    return (search->sums[end] - search->sums[start]) / (double)(end - start);
}

static double residual_squares(const Search *search, size_t start, size_t end) {
    double explained = square(search->sums[end] - search->sums[start]) / (double)(end - start);
    return greater(search->squares[end] - search->squares[start] - explained, 0);
}

// The same, but about their line if they plainly follow one, since a slope is no noise. Nor are
// steps that came too quickly to be levels, so the sum is winsorised as an outlier is.
static double noise_squares(const Search *search, size_t start, size_t end) {
    static const double MOST_LEFT = 0.15;
    double count = (double)(end - start), all = residual_squares(search, start, end);
    double moment = search->moments[end] - search->moments[start] -
                    (double)(start + end - 1) / 2 * (search->sums[end] - search->sums[start]);
    double explained = count > 2 ? square(moment) * 12 / (count * (square(count) - 1)) : 0;
    bool is_slope =
        all - explained < MOST_LEFT * all && explained > square(OUTLIER_LIMIT) * search->variance;
    return lesser(is_slope ? all - explained + search->variance : all,
                  (count - 1) * square(OUTLIER_LIMIT) * search->variance);
}

// The squared CUSUM statistic: how much a split at `position` lowers the sum of squares.
static double gain_at(const Search *search, size_t start, size_t position, size_t end) {
    double before = (double)(position - start), all = (double)(end - start);
    double excess = (search->sums[position] - search->sums[start]) * all -
                    (search->sums[end] - search->sums[start]) * before;
    return square(excess) / (all * before * (all - before));
}

typedef struct {
    size_t position;
    double gain;
} Best;

static Best best_between(const Search *search, size_t start, size_t end, Best best) {
    for (size_t at = start + SHORTEST_LEVEL; at + SHORTEST_LEVEL <= end; at++) {
        double gain = gain_at(search, start, at, end);
        best = gain > best.gain ? (Best){at, gain} : best;
    }
    return best;
}

// It is low, since the candidates are tested afterwards.
static double least_gain(const Search *search) {
    return (2 * log((double)search->count + 1) + 5) * search->variance;
}

// The seeded intervals halve in length and overlap by half, so that a short excursion has one in
// which it stands out.
static void add_candidates(Search *search, size_t start, size_t end) {
    Best best = {0, least_gain(search)};
    for (size_t length = end - start; length / 2 >= SHORTEST_LEVEL; length = (length + 1) / 2) {
        for (size_t from = start; from + length < end; from += length / 2)
            best = best_between(search, from, from + length, best);
        best = best_between(search, end - length, end, best);
    }
    if (!best.position)
        return;
    add_candidates(search, start, best.position);
    vec_push(&search->splits, (Split){.position = best.position});
    add_candidates(search, best.position, end);
}

// The first point of a level, or past the last level the number of points. Split i lies between
// levels i and i + 1.
static size_t level_start(const Search *search, size_t level) {
    if (level > search->splits.count)
        return search->count;
    return level ? search->splits.items[level - 1].position : 0;
}

// An outlier between the two levels' points may be the new level's first run, overshooting.
static uint32_t first_run_after(const Search *search, size_t split) {
    size_t position = search->splits.items[split].position;
    double before = search->origin + mean_of(search, level_start(search, split), position);
    double after = search->origin + mean_of(search, position, level_start(search, split + 2));
    for (uint32_t run = search->runs[position - 1] + 1; run < search->runs[position]; run++)
        if (fabs(series_value(search->series, run) - after) <
            fabs(series_value(search->series, run) - before))
            return run;
    return search->runs[position];
}

// Moves each split to the best place between its neighbours.
static void refine(Search *search) {
    for (size_t i = 0; i < search->splits.count; i++) {
        Split *split = &search->splits.items[i];
        Best best = best_between(search, level_start(search, i), level_start(search, i + 2),
                                 (Best){split->position, 0});
        *split = (Split){.position = best.position};
        split->run = first_run_after(search, i);
    }
}

// An outlier is winsorised. But one that goes towards the other level counts up to that level: it
// shows that the series gets there by chance, as one with two modes does. That is not so of one at
// the step itself, and a last run that is worse must not excuse itself.
static double outlier_squares(const Search *search, size_t start, size_t position, size_t end,
                              double step, double *count) {
    Outlier first = {.run = start ? search->runs[start] : 0};
    size_t middle = search->runs[position];
    uint32_t last = end < search->count ? search->runs[end] : UINT32_MAX;
    double before = search->origin + mean_of(search, start, position), squares = 0;
    for (size_t i = vec_lower_bound(&search->outliers, &first, outlier_compare);
         i < search->outliers.count && search->outliers.items[i].run < last; i++) {
        uint32_t run = search->outliers.items[i].run;
        double offset = series_value(search->series, run) - before - (run < middle ? 0 : step);
        bool is_at_step = run > search->runs[position - 1] && run < middle;
        bool is_judged = run + 1 == search->series->count && offset * search->series->sign > 0;
        bool is_towards = !is_at_step && !is_judged && (offset * step > 0) == (run < middle);
        squares += lesser(square(offset), greater(square(OUTLIER_LIMIT) * search->variance,
                                                  is_towards ? square(step) : 0));
        ++*count;
    }
    return squares;
}

// The variance of a level's mean. The second term, for a few runs that fell into one mode by
// chance, shrinks faster than the first.
static double level_variance(const Search *search, double variance, size_t count) {
    static const double RUNS_IN_A_MODE = 4;
    return variance / (double)count +
           RUNS_IN_A_MODE * search->series->mode_variance / square((double)count);
}

// The variance is that around the two levels, since a history's noise changes over the years. The
// rest of the series adds a few degrees of freedom.
static void test_split(const Search *search, Split *split, size_t start, size_t end) {
    static const double MOST_BORROWED = 5;
    double step = mean_of(search, split->position, end) - mean_of(search, start, split->position);
    double borrowed = lesser((double)(search->count - (end - start)) / 2, MOST_BORROWED);
    double freedom = (double)(end - start) - 2 + borrowed;
    double squares = noise_squares(search, start, split->position) +
                     noise_squares(search, split->position, end) + borrowed * search->variance +
                     outlier_squares(search, start, split->position, end, step, &freedom);
    double variance = series_moderated(search->series, squares, freedom);
    split->t = step / sqrt(level_variance(search, variance, split->position - start) +
                           level_variance(search, variance, end - split->position));
    double alpha = search->own_alpha;
    if (split->shared_sign * step > 0)
        alpha = search->shared_alpha;
    else if (search->splits.count > 1) // several were chosen from many more arrangements than one
        alpha /= (double)search->count;
    split->strength =
        fabs(split->t) / student_critical(alpha, freedom + search->series->prior_freedom);
}

// A split that backward elimination has yet to drop, between its neighbours.
typedef struct Survivor {
    Split split;
    struct Survivor *before, *after;
} Survivor;

// A tournament tree finds the weakest. Its root is node 1, and its leaves start at `count`.
typedef struct {
    Survivor *all;
    Survivor **failures; // by node: the weakest below it that fails its test; or NULL
    size_t count;
} Tournament;

// Of two that are equally weak, the earlier.
static Survivor *weaker_of(Survivor *a, Survivor *b) {
    if (!a || !b)
        return a ? a : b;
    if (a->split.strength == b->split.strength)
        return a < b ? a : b;
    return a->split.strength < b->split.strength ? a : b;
}

static void set_failure(const Tournament *tree, Survivor *own, bool fails) {
    size_t node = tree->count + (size_t)(own - tree->all);
    tree->failures[node] = fails ? own : NULL;
    while (node /= 2)
        tree->failures[node] = weaker_of(tree->failures[2 * node], tree->failures[2 * node + 1]);
}

static void test_survivor(const Search *search, const Tournament *tree, Survivor *own) {
    test_split(search, &own->split, own->before ? own->before->split.position : 0,
               own->after ? own->after->split.position : search->count);
    set_failure(tree, own, own->split.strength < 1);
}

static void eliminate(Search *search, const Tournament *tree, Survivor *weakest) {
    search->splits.count--;
    set_failure(tree, weakest, false);
    if (weakest->before) {
        weakest->before->after = weakest->after;
        test_survivor(search, tree, weakest->before);
    }
    if (weakest->after) {
        weakest->after->before = weakest->before;
        test_survivor(search, tree, weakest->after);
    }
}

// Backward elimination.
static void prune(Search *search) {
    size_t count = search->splits.count;
    if (!count)
        return;
    Survivor *all = mem_zeroed(count, sizeof *all);
    Tournament tree = {all, mem_zeroed(2 * count, sizeof(Survivor *)), count};
    for (size_t i = 0; i < count; i++)
        all[i] = (Survivor){search->splits.items[i], i ? &all[i - 1] : NULL,
                            i + 1 < count ? &all[i + 1] : NULL};
    for (size_t i = 0; i < count; i++)
        test_survivor(search, &tree, &all[i]);
    while (tree.failures[1])
        eliminate(search, &tree, tree.failures[1]);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!(all[i].split.strength < 1))
            search->splits.items[kept++] = all[i].split;
    free((void *)tree.failures);
    free(all);
}

static int by_position(const void *a, const void *b) {
    size_t left = ((const Split *)a)->position, right = ((const Split *)b)->position;
    return (left > right) - (left < right);
}

// Elimination can drop a true split while its neighbour is a short, uneven level. So each level
// that is left gets a forward step: its best split returns if that passes the test.
static void restore_splits(Search *search) {
    size_t count = search->splits.count;
    for (size_t level = 0; level <= count; level++) {
        size_t start = level ? search->splits.items[level - 1].position : 0;
        size_t end = level < count ? search->splits.items[level].position : search->count;
        Split split = {
            .position = best_between(search, start, end, (Best){0, least_gain(search)}).position};
        if (split.position)
            test_split(search, &split, start, end);
        if (split.strength >= 1)
            vec_push(&search->splits, split);
    }
    vec_sort(&search->splits, by_position);
}

static void segment(Search *search) {
    enum { ROUNDS = 3 };
    add_candidates(search, 0, search->count);
    for (int round = 0; round < ROUNDS; round++) {
        if (round)
            restore_splits(search);
        refine(search);
        prune(search);
    }
}

// The evidence, summed over a benchmark's series, for a fall and for a rise at one run.
typedef struct {
    double fall, rise;
} Votes;

typedef struct {
    RunRange span; // of all those series
    Votes *stored;
} Ballot;

static Votes *votes_at(const Ballot *ballot, size_t run) {
    return &ballot->stored[run - ballot->span.first];
}

static double votes_for(const Ballot *ballot, size_t run, double sign) {
    return sign > 0 ? votes_at(ballot, run)->rise : votes_at(ballot, run)->fall;
}

static size_t count_votes(const Search *searches, size_t count, const Ballot *ballot) {
    size_t runs = 0;
    memset(ballot->stored, 0, run_range_length(ballot->span) * sizeof(Votes));
    for (const Search *search = searches; search < searches + count; search++) {
        for (size_t i = 0; i < search->splits.count; i++) {
            const Split *split = &search->splits.items[i];
            Votes *at = votes_at(ballot, split->run);
            runs += at->fall + at->rise == 0;
            *(split->t > 0 ? &at->rise : &at->fall) += square(split->t);
        }
    }
    return runs;
}

// A small step's place is uncertain. It goes to the run with the most votes among those that its
// own series cannot rule out by a likelihood ratio of 100. Against far more votes, it can also be
// off by one run that an outlier explains.
static void align_split(Search *search, size_t index, const Ballot *ballot) {
    static const double FAR_MORE = 10;
    Split *split = &search->splits.items[index], own = *split;
    size_t start = level_start(search, index), end = level_start(search, index + 2);
    double gain = gain_at(search, start, own.position, end);
    for (size_t at = start + SHORTEST_LEVEL; at + SHORTEST_LEVEL <= end; at++) {
        for (uint32_t run = search->runs[at - 1] + 1; run <= search->runs[at]; run++) {
            double support = votes_for(ballot, run, own.t);
            if (support <= votes_for(ballot, split->run, own.t))
                continue;
            bool may_be_outlier = at + 1 >= own.position && at <= own.position + 1 &&
                                  support > FAR_MORE * votes_for(ballot, own.run, own.t);
            double limit = may_be_outlier ? square(2 * OUTLIER_LIMIT) : 2 * log(100);
            if (gain - gain_at(search, start, at, end) <= limit * search->variance)
                *split = (Split){at, run, .t = own.t};
        }
    }
}

// Adds a split at the first run with votes since the point before, if there is such a run.
static bool add_shared_split(Search *search, size_t position, const Ballot *ballot) {
    for (uint32_t run = search->runs[position - 1] + 1; run <= search->runs[position]; run++) {
        Votes votes = *votes_at(ballot, run);
        if (votes.fall + votes.rise > 0) {
            vec_push(&search->splits,
                     (Split){position, run, .shared_sign = votes.rise > votes.fall ? 1 : -1});
            return true;
        }
    }
    return false;
}

// Serial gatekeeping: at a run where one series has shown that the benchmark moved, the others are
// corrected only for the benchmark's own series and change points.
static void test_shared_runs(Search *search, const Ballot *ballot) {
    size_t own = search->splits.count, at = SHORTEST_LEVEL;
    for (size_t i = 0; i <= own; i++) {
        size_t end = i < own ? search->splits.items[i].position : search->count;
        while (at + SHORTEST_LEVEL <= end)
            at += add_shared_split(search, at, ballot) ? SHORTEST_LEVEL : 1;
        at = end + SHORTEST_LEVEL;
    }
    for (size_t i = 0; i < own; i++)
        search->splits.items[i].shared_sign = search->splits.items[i].t > 0 ? 1 : -1;
    vec_sort(&search->splits, by_position);
    prune(search);
}

static void share_change_points(Search *searches, size_t count) {
    Ballot ballot = {0};
    for (size_t i = 0; i < count; i++)
        ballot.span = run_range_cover(ballot.span, searches[i].series->span);
    ballot.stored = mem_zeroed(run_range_length(ballot.span), sizeof(Votes));
    count_votes(searches, count, &ballot);
    for (Search *search = searches; search < searches + count; search++)
        for (size_t i = 0; i < search->splits.count; i++)
            align_split(search, i, &ballot);
    size_t runs = count_votes(searches, count, &ballot);
    for (Search *search = searches; runs && search < searches + count; search++) {
        search->shared_alpha = FAMILY_ALPHA / (double)(count * runs);
        test_shared_runs(search, &ballot);
    }
    free(ballot.stored);
}

static SeriesLevel level_of(const Search *search, size_t index) {
    size_t start = level_start(search, index), end = level_start(search, index + 1);
    double squares = residual_squares(search, start, end) + 2 * search->variance;
    return (SeriesLevel){
        index ? search->splits.items[index - 1].run : 0,
        search->origin + mean_of(search, start, end),
        sqrt(series_moderated(search->series, squares, (double)(end - start) + 1))};
}

static void publish(Search *search, Arena *arena) {
    TimeSeries *series = search->series;
    series->level_count = search->count ? search->splits.count + 1 : 0;
    SeriesLevel *levels = arena_zeroed(arena, series->level_count, sizeof *levels);
    for (size_t i = 0; i < series->level_count; i++)
        levels[i] = level_of(search, i);
    series->levels = levels;
    series->deviation = sqrt(search->variance);
    for (size_t i = 0; i < search->outliers.count; i++) {
        Outlier *outlier = &search->outliers.items[i];
        const SeriesLevel *level = &levels[series_level_at(series, outlier->run)];
        double freedom = (double)(search->count - series->level_count) + series->prior_freedom;
        outlier->is_significant =
            !outlier->is_between &&
            fabs(series_value(series, outlier->run) - level->mean) >
                level->deviation * student_critical(search->own_alpha, freedom);
    }
    series->outlier_count = search->outliers.count;
    series->outliers =
        arena_copy(arena, search->outliers.items, search->outliers.count, sizeof(Outlier));
}

void change_points_find(TimeSeries *const *series, size_t count, double family, Arena *arena) {
    Arena scratch = {0};
    Search *searches = arena_zeroed(&scratch, count, sizeof *searches);
    for (size_t i = 0; i < count; i++) {
        searches[i] = search_new(series[i], family, &scratch);
        segment(&searches[i]);
    }
    if (count > 1)
        share_change_points(searches, count);
    for (size_t i = 0; i < count; i++) {
        publish(&searches[i], arena);
        vec_release(&searches[i].outliers);
        vec_release(&searches[i].splits);
    }
    arena_release(&scratch);
}
