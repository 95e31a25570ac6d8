// Plain tables: CSV or JSON records from any harness. They are read in two steps, since the roles
// of their columns are inferred from all the tables that are compared. This is the first step;
// roles.h and states.h are the second. It borrows all its arguments.
#pragma once

#include "core/tabular/cells.h"
#include "core/tabular/request.h"

// Gives the builder's result its `cells`, and no states yet. A table is a result if it has a column
// that the request names as a value; or if it names none, a known layout.
// Sets the cursor's error on any outcome but READ_DONE.
ReadOutcome table_read(Json *json, const TableRequest *request, Builder *builder);

// Whether the text is JSON, and so no CSV.
bool table_is_json(const char *text);
// If the text starts as a table with numbers in it, adds a list of its columns, and the options
// that would name the likeliest measurements, as " --value A --value B". The text may be cut off.
// With `unless_known`, a table of a known layout gives false too.
bool table_describe(const char *text, bool unless_known, Buf *columns, Buf *options);
