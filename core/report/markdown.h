// The report for people, with a limit on each part that can grow. markdown_fit.c chooses the
// limits when the report must fit a size.
#pragma once

#include "core/report/report.h"

// SIZE_MAX is no limit.
typedef struct {
    size_t rows;         // in the tables; the most important are kept
    size_t list_items;   // in each list of notes or warnings
    size_t improvements; // at the top
    size_t setup;        // 0 leaves out the devices, thresholds and command
    size_t regressions;  // at the top
    size_t findings;     // at the very top
    bool is_tight;       // tables are not padded
} Limits;

// `ranked` is the selection's selection_rank.
void markdown_write(const Report *report, const VisibleRow *ranked, const Limits *limits, Buf *out);

// markdown_lead.c: the headline, and the largest changes.
void markdown_write_lead(const Report *report, const VisibleRow *ranked, const Limits *limits,
                         Buf *out);
// Its name as one piece, after its file unless there is only one.
void markdown_write_benchmark(const Report *report, const Group *group, Buf *out);
// "4 slow, 20 same", with each status's mark.
void markdown_write_counts(const Report *report, const Totals *totals, StatusSet statuses,
                           Buf *out);

// markdown_findings.c
void markdown_write_findings(const Report *report, size_t limit, Buf *out);

// markdown_pivot.c: in the place of the benchmarks' tables. `rows` limits its lines.
void markdown_write_pivot(const Report *report, const Limits *limits, Buf *out);

// markdown_tail.c: what was not compared, the warnings, and the setup.
void markdown_write_tail(const Report *report, const Limits *limits, Buf *out);
// Items of plain text, as many as the limit allows, and then a count of the rest.
void markdown_write_list(const Strings *items, size_t limit, Buf *out);
