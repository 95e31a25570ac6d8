// The sample view's page of a row's other metrics. For a profiled kernel it leads with a sentence
// on what changed and an overview in words. A search narrows it to the counters that match.
#pragma once

#include "ui/explorer.h"

// All zeros is the first screenful, with no search.
typedef struct {
    int screenful; // clamped when drawn
    Buf search;    // owned
} MetricsPage;

// Whether the row is a kernel with counters for an overview.
bool metrics_page_has_overview(const Row *row);
void metrics_page_draw(MetricsPage *page, const Inspection *inspection, Area area);
// Opens a prompt that edits the page's search. The page must outlive the prompt.
void metrics_page_search(Explorer *explorer, MetricsPage *page);
