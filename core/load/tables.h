// The second step of reading plain tables, which must wait for all of them: it infers the roles of
// the columns from the tables that are compared with each other, and then makes their results.
#pragma once

#include "core/load/format.h"

typedef struct {
    const Result *unmade; // a reference to a result that has cells
    size_t group;         // equal for the tables that are compared
    ReadOutcome outcome;
    Result *result; // for the caller to own, if the outcome is READ_DONE; else the error says why
    Error error;
} TableJob;

// The jobs of a group must be adjacent, in the order of their sources. Any thread may call it.
void tables_make(TableJob *jobs, size_t count, const TableRequest *request, int threads,
                 const Cancellation *cancellation);
