// Turns a table into a result. Its keys are the axes, and rows with the same keys are samples of
// one state. It borrows all its arguments.
#pragma once

#include "core/tabular/roles.h"

// Sets the error on any outcome but READ_DONE.
ReadOutcome table_make_states(const Cells *cells, const Roles *roles, const TableRequest *request,
                              const Cancellation *cancellation, Builder *builder, Error *error);
