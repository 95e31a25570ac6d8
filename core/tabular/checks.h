// The columns of a table that say whether a line is valid. A Check lives in an arena, and borrows
// its column.
#pragma once

#include "core/tabular/measured.h"
#include "core/tabular/outcomes.h"

// What one of a column's distinct texts says.
typedef struct {
    Outcome outcome;
    const char *symptom; // its name, as in State; or NULL
    const char *said;    // "status: OOM"; NULL if it has passed, and is no symptom
} CellCheck;

typedef struct {
    const CellColumn *column;
    const CellCheck *by_code; // NULL if no cell of the column can fail its line
} Check;

static inline const CellCheck *check_at(const Check *check, size_t row) {
    return &check->by_code[check->column->codes.items[row]];
}

Check check_new(const Cells *cells, const Roles *roles, size_t index, bool is_ignored,
                Arena *arena);

#define NO_ROW UINT32_MAX

// All those of a table. It borrows the measurements and the links.
typedef struct {
    const Measurements *measurements;
    VEC(Check) list;
    const uint32_t *next_rows; // by row: the next of its state, or NO_ROW
    // By value, the costs of the lines that passed. NULL until a line says that it was skipped.
    Range *in_table, *in_state;
} LineChecks;

// What follows is for the lines of the state that starts at this row.
void line_checks_enter_state(LineChecks *checks, uint32_t first);
// The cell that says so, if the line did not run; else NULL. A line that says that it was skipped,
// but has a real value, skipped only its check.
const CellCheck *line_not_run(const LineChecks *checks, size_t row);
// As in State, for a line that ran.
bool line_may_be_stub(const LineChecks *checks, size_t row);
void line_checks_release(LineChecks *checks);
