// What some rows say together: the change that they share, and the evidence for it. Plain values.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Rows that moved together still differ, by about this share of their change.
#define UNEVENNESS 0.25

// Some of a benchmark's rows. The changes and variances are those of all, by row.
typedef struct {
    const double *changes, *variances;
    uint32_t *rows;
    size_t count;
} RowSet;

typedef struct {
    double change;
    double error;      // its standard error, from the rows' variances
    double seen_error; // the same, from how they lie about it
    double row_error;  // that of a typical row
} Level;

// A weighted mean that outliers cannot drag. There must be rows, and `spare` has room for them.
Level level_of(RowSet set, double *spare);

typedef struct {
    double level;     // the rival explanation
    double variance;  // added to every row's
    double most_each; // that one row can give
} Rival;

// How much better the change explains the rows than the rival does, as a chi-square.
double evidence_for(RowSet set, double change, Rival rival);
