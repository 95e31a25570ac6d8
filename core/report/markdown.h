// The sections of the Markdown report, which markdown.c puts together. Each part that can grow has
// a limit, so that the report can be made to fit --max-bytes or --brief. All append to the caller's
// buffer.
#pragma once

#include "core/report/gfm.h"
#include "core/report/report.h"

// How many items each part may list. SIZE_MAX is no limit.
typedef struct {
    size_t rows;         // in the tables; the most important are kept
    size_t list_items;   // in each list of notes or warnings
    size_t improvements; // at the top
    size_t setup;        // 0 leaves out the devices, thresholds and command
    size_t regressions;  // at the top
    size_t findings;     // at the very top
    bool is_tight;       // tables are not padded
} Limits;

// Adds a heat map's cell, which is NULL where there is no row.
typedef void TileWriter(const Report *report, const PivotCell *cell, GfmTable *table);
// markdown.c: the pivot as a grid of at most `limit` lines. Returns how many it has in all. The
// tiles of variants hold names, and are aligned left.
size_t markdown_fill_grid(const Report *report, TileWriter *write_tile, size_t limit,
                          GfmTable *table);

// markdown_lead.c: the headline, the findings and the largest changes. `ranked` is from
// selection_rank.
void markdown_write_lead(const Report *report, const VisibleRow *ranked, const Limits *limits,
                         Buf *out);
// A section's title, which is smaller in the short form.
void markdown_write_heading(const Report *report, const char *title, Buf *out);
// What the view's filters left out, if anything. It follows the report's title.
void markdown_write_filters(const Selection *selection, Buf *out);
// A benchmark's name, after its file's unless there is only one file.
void markdown_write_benchmark(const Report *report, const Group *group, Buf *out);
// Names the metric and says which way is better, unless the report is clear without that.
void markdown_write_direction(const Selection *selection, Buf *out);
// "4 slow, 20 same", with each status's mark.
void markdown_write_counts(const Report *report, const Totals *totals, StatusSet statuses,
                           Buf *out);

// markdown_problems.c: why the gate did not pass, with at most `limit` reasons; nothing if it did.
void markdown_write_gate(const Report *report, size_t limit, Buf *out);
// The same, and the problems that belong at the top. In the short form those are all, since it has
// no tail. `limit` is for each list.
void markdown_write_problems(const Report *report, size_t limit, Buf *out);

// markdown_kernels.c: the total GPU time, and at most `limit` of the kernels that changed it.
void markdown_write_gpu_time(const Report *report, size_t limit, Buf *out);

// markdown_history.c: the first takes the place of the title, and the second ends the lead. The
// events are in the first, unless NEW or a gate asks for the latest run's verdict. `limit` is for
// each list of them.
void markdown_start_history(const Report *report, size_t limit, Buf *out);
void markdown_finish_history(const Report *report, size_t limit, Buf *out);

// markdown_tail.c: what was not compared, the warnings, and the setup. The short form has only the
// command.
void markdown_write_tail(const Report *report, const Limits *limits, Buf *out);
// Items of plain text, as many as the limit allows, and then a count of the rest.
void markdown_write_list(const Strings *items, size_t limit, Buf *out);

// markdown_variants.c: the whole report for three variants or more. `winners` are the lines that
// markdown_describe_winners gives, which the caller releases.
Strings markdown_describe_winners(const Selection *selection);
void markdown_write_variants(const Report *report, const Strings *winners, const Limits *limits,
                             Buf *out);
