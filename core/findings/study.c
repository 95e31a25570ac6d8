#include "core/findings/study.h"

#include <math.h>

static void split(Study *study) {
    double baseline = study->survey->baseline, center = study->scatter.center - baseline;
    for (size_t row = 0; row < study->space.row_count; row++) {
        study->partition.changes[row] = study->observations[row].change - baseline;
        study->partition.variances[row] =
            scatter_variance(&study->scatter, &study->observations[row]);
    }
    partition_split(&study->partition, fabs(center) < 2.5 * study->drift ? center : 0);
}

// The observations, less the changes of their parts.
static Observation *residues(const Study *study) {
    const Partition *partition = &study->partition;
    Observation *left =
        arena_copy(study->space.arena, study->observations, study->space.row_count, sizeof *left);
    for (const Part *part = partition->parts; part < partition->parts + partition->count; part++)
        for (size_t i = 0; i < part->own.count; i++)
            left[part->own.rows[i]].change = partition->changes[part->own.rows[i]] - part->change;
    return left;
}

// The changes found so far had passed for scatter. Returns whether there is much less without them.
static bool lower_scatter(Study *study) {
    size_t count = study->space.row_count;
    Scatter seen =
        scatter_of(residues(study), count, study->scatter.least_drift, study->partition.spare);
    seen = scatter_with_borrowed(seen, study->survey->borrowed);
    // Each part has used up a row for its level, and about one more for its edges.
    double freedom = greater((double)count - 2 * (double)(study->partition.count - 1), 0.1);
    bool is_lower = false;
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        double factor = seen.factors[kind] * sqrt((double)count / freedom);
        if (1.5 * factor < study->scatter.factors[kind]) {
            study->scatter.factors[kind] = factor;
            is_lower = true;
        }
    }
    return is_lower;
}

void study_init(Study *study, const Survey *survey, const Surveyed *surveyed,
                const Observation *observations, size_t count, Arena *arena) {
    *study = (Study){survey, observations,
                     .scatter = scatter_with_borrowed(surveyed->scatter, survey->borrowed),
                     .drift = survey_drift(survey, surveyed)};
    space_init(&study->space, observations, count, arena);
    partition_init(&study->partition, &study->space);
    split(study);
    if (study->partition.count > 1 && lower_scatter(study))
        split(study);
}

// A machine that warms up, or is busy for a while, moves runs of rows. That shows as a correlation
// between each residue and the next.
double study_correlation(const Study *study) {
    const Observation *left = residues(study);
    double products = 0, squares = 0, last = 0, count = (double)study->space.row_count;
    for (size_t row = 0; row < study->space.row_count; row++) {
        double score = clamp(left[row].change / sqrt(study->partition.variances[row]), -2, 2);
        products += score * last;
        squares += square(score);
        last = score;
    }
    double correlation = squares > 0 ? products / squares : 0;
    return correlation > 2 / sqrt(count) ? correlation : 0;
}
