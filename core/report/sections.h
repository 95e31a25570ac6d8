// What a report says: the parts of its document, in their order. Each adds its blocks to `root`.
#pragma once

#include "core/report/document.h"
#include "core/report/report.h"

// The order in which the lists begin, and how much each gets of a small budget.
#define PROBLEMS_PACE ((Pace){.first = 0, .step = 24})
#define RANKING_PACE ((Pace){.first = 1, .step = 8})
#define HIGHLIGHTS_PACE ((Pace){.first = 2, .step = 10})
#define KERNELS_PACE ((Pace){.first = 3, .step = 15})
#define LOSSES_PACE ((Pace){.first = 4, .step = 24, .outranks_rows = true})
#define GOOD_HIGHLIGHTS_PACE ((Pace){.first = 5, .step = 20})
#define GAINS_PACE ((Pace){.first = 6, .step = 30})
#define COMMAND_PACE ((Pace){.first = 7, .step = 24})
#define WARNINGS_PACE ((Pace){.first = 8, .step = 40})
#define MINOR_PACE ((Pace){.first = 40, .step = 20})
#define UNCOMPARED_PACE ((Pace){.first = 120, .step = 30})

// summary.c: the conclusion, the problems, the highlights and the largest changes.
void add_summary(Block *root, const Report *report);
// "4 slow, 20 same", each with its status.
void add_counts(Block *line, const Totals *totals, StatusSet statuses);
// A benchmark's name, after its file's unless there is only one file.
void add_benchmark(Block *line, const Group *group);

// Only so many pictures come before the rows that changed. `index` counts those of a list.
Block *add_picture(Block *parent, size_t index);

// variants.c
void add_ranking(Block *root);
void add_dispatch_rules(Block *root, const Report *report);

// problems.c: why the gate did not pass; nothing if it did.
void add_gate(Block *root, const Report *report);
// The same, and the other problems but for the warnings.
void add_problems(Block *root, const Report *report);
void add_warnings(Block *root, const Report *report);

// details.c: the tables, what was not compared, the warnings and the setup.
void add_details(Block *root, const Report *report);

// The visible rows of one of the selection's sections, in the view's order.
typedef struct {
    const Row **rows;
    Priority *priorities;
    size_t count;
} SectionRows;

// One for each section, in the document's arena.
SectionRows *rows_by_section(Document *document);
// Whether the tables show short reason codes. If so, sets the flags of those that they have.
bool find_shown_reasons(const Selection *selection, bool is_shown[REASON_COUNT]);
