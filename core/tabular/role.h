// What a column of a table is for.
#pragma once

#include "core/tabular/cells.h"

typedef enum {
    ROLE_UNKNOWN, // yet to be inferred
    ROLE_KEY,
    ROLE_KERNEL,      // a key that names a kernel of an application
    ROLE_VALUE,       // a measurement that is judged
    ROLE_MEASUREMENT, // another, which --metric can choose
    ROLE_SPREAD,      // of a measurement
    ROLE_COUNT,       // of the samples that a row sums up
    ROLE_UNIT,
    ROLE_OUTCOME,
    ROLE_STATISTIC, // says which aggregate of other rows a row is
    ROLE_START,     // of a launch, whose duration is a further column
    ROLE_END,
    ROLE_NOTE,
} Role;

static inline bool role_is_measured(Role role) {
    return role == ROLE_VALUE || role == ROLE_MEASUREMENT;
}

typedef struct {
    const char *name; // as --ignore-axis or else the last table spells it; borrowed
    Role role;
    bool is_text;     // its numbers are keys as they are typed, since 3.10 is not 3.1
    bool is_stated;   // each side's tables have more than placeholders in it
    bool is_constant; // all the tables have it, with one and the same text
    bool has_numbers; // in some table
    bool varies;      // within a table, in cells that are not empty
    // It is an inferred key that names no fault in the first table. A repetition that has one would
    // be an added row, and pass.
    bool faults_fail;
    int most_decimals, most_digits; // as in Survey, of all the tables
    double largest;                 // likewise
} ColumnRole;

// Those of one table.
typedef struct {
    ColumnRole columns[AXIS_LIMIT];
} Roles;
