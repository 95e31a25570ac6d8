// Walks the rows of one of Nsight Systems' reports, through as many tables of it as the text has,
// and skips the log lines and the other reports around them. It borrows the text, and owns the
// rest.
#pragma once

#include "core/read/csv.h"
#include "core/read/heading.h"

typedef enum { NSYS_NO_REPORT, NSYS_SUMMARY, NSYS_TRACE } NsysReport;

typedef enum {
    NSYS_NAME,
    NSYS_TOTAL, // of a summary
    NSYS_INSTANCES,
    NSYS_MEAN,
    NSYS_MEDIAN,
    NSYS_MIN,
    NSYS_MAX,
    NSYS_STDEV,
    NSYS_GRID, // only cuda_gpu_kern_gb_sum and some versions of the summary have these two
    NSYS_BLOCK,
    NSYS_DURATION, // of a trace
    NSYS_GRID_X,
    NSYS_GRID_Y,
    NSYS_GRID_Z,
    NSYS_BLOCK_X,
    NSYS_BLOCK_Y,
    NSYS_BLOCK_Z,
    NSYS_REGISTERS,
    NSYS_STATIC_SHARED,
    NSYS_DYNAMIC_SHARED,
    NSYS_BYTES,
    NSYS_DEVICE,
    NSYS_COLUMN_COUNT,
} NsysColumn;

typedef struct {
    Csv csv; // at the current row
    NsysReport report;
    size_t width;                      // of the current table; 0 within another report
    size_t columns[NSYS_COLUMN_COUNT]; // SIZE_MAX for one that the table lacks
    Heading headings[NSYS_COLUMN_COUNT];
    char mark;
    Error *error;
    bool failed;
} NsysTable;

// A trace has all that the summary of the same run has, so it is the one read if the text has both.
NsysReport nsys_report_in(const char *text);

// The text must have a NUL after it. Errors are "line N: cause".
void nsys_table_init(NsysTable *table, const char *text, size_t length, Error *error);
void nsys_table_release(NsysTable *table);
// False at the end, and once `failed` is set.
bool nsys_table_next(NsysTable *table);

// A cell of the current row; "" if the table lacks it.
const char *nsys_table_cell(const NsysTable *table, NsysColumn column);
// The same as a number in base units; NAN if it is absent. Anything else there, and the absence of
// a number that every row of the report has, sets `failed`.
double nsys_table_number(NsysTable *table, NsysColumn column);
