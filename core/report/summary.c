// The top of a report, which is all of its short form.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/report/sections.h"
#include "core/session/history.h"
#include "core/table/mode.h"
#include "core/words/command.h"
#include "core/words/explain.h"
#include "core/words/filter_text.h"
#include "core/words/history_text.h"
#include "core/words/table_text.h"
#include "core/words/variant_text.h"

#include <limits.h>

static Block *add_essential(Block *root) {
    return block_add(root, BLOCK_PARAGRAPH, TIER_ESSENTIAL);
}

static void add_count(Block *line, size_t count, const char *word, Status status, bool *is_first) {
    if (!count)
        return;
    block_text(line, TEXT_OWN, *is_first ? "" : ", ");
    block_printf(line, "%zu %s", count, word)->status = status;
    *is_first = false;
}

void add_counts(Block *line, const Totals *totals, StatusSet statuses) {
    bool is_first = true;
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (status_set_has(statuses, status))
            add_count(line, totals_shown(totals, status), status_key(status), status, &is_first);
    add_count(line, totals_accepted(totals, statuses), "accepted", ACCEPTED_LOOK, &is_first);
    if (status_set_has(statuses, STATUS_UNKNOWN))
        add_count(line, totals_failed(totals), "failed", STATUS_SLOW, &is_first);
}

void add_benchmark(Block *line, const Group *group) {
    if (comparison_has_several_files(line->document->selection->comparison)) {
        block_text(line, TEXT_NAME, group->file);
        block_printf(line, ": ");
    }
    block_text(line, TEXT_NAME, group->brief_name);
}

// Adds nothing for an empty text.
static void add_clause(Block *line, const char *before, const char *text) {
    if (!*text)
        return;
    block_text(line, TEXT_OWN, before);
    block_text(line, TEXT_PROSE, text);
}

static void add_side(Block *line, Side side) {
    block_text(line, TEXT_NAME, comparison_side(line->document->selection->comparison, side)->name);
}

static void add_filters(Block *root) {
    Buf text = {0};
    explain_filtered_selection(root->document->selection, &text);
    if (text.length) {
        Block *line = add_essential(root);
        block_printf(line, "Filtered view.")->is_strong = true;
        add_clause(line, " ", buf_text(&text));
    }
    buf_release(&text);
}

// Names the metric and says which way is better, unless the report is clear without that.
static void add_direction(Block *root, bool is_needed) {
    const Selection *selection = root->document->selection;
    const MetricInfo *info = selection->metric;
    if (!is_needed && !selection->view->criteria.metric && !direction_guess(info) &&
        !info->is_overridden)
        return;
    Block *line = add_essential(root);
    block_printf(line, "The metric is ");
    block_text(line, TEXT_NAME, selection_metric_name(selection));
    block_printf(line, ", of which %s is better.", direction_word(info->direction));
    if (!direction_guess(info))
        return;
    block_printf(line, " That is %s; ", direction_guess(info));
    block_text(line, TEXT_CODE,
               info->direction == MORE_IS_BETTER ? "--less-is-better" : "--more-is-better");
    block_printf(line, " corrects it.");
}

static void add_roles(Block *root) {
    Strings lines = tables_describe_roles(root->document->selection);
    for (size_t i = 0; i < lines.count; i++)
        block_text(block_add(root, BLOCK_PARAGRAPH, pace_at(WARNINGS_PACE, i)), TEXT_PROSE,
                   lines.items[i]);
    strings_release(&lines);
}

static void add_conclusion(Block *root, const Report *report) {
    const Totals *totals = &report->selection->totals;
    if (report->conclusion->text) {
        Buf sentence = {0};
        buf_printf(&sentence, "%s.", report->conclusion->text);
        block_take(add_essential(root), TEXT_PROSE, &sentence)->is_strong = true;
    }
    size_t matched = totals_matched(totals);
    StatusSet unpaired = 1U << STATUS_ADDED | 1U << STATUS_REMOVED;
    Block *line = add_essential(root);
    block_printf(line, "%zu row%s compared%s", matched, plural(matched),
                 matched || totals_failed(totals) ? ": " : "");
    add_counts(line, totals, ~unpaired);
    if (totals_shown(totals, STATUS_ADDED) || totals_shown(totals, STATUS_REMOVED) ||
        totals_accepted(totals, unpaired))
        block_printf(line, "; besides those, ");
    add_counts(line, totals, unpaired);
    block_printf(line, ". Geometric mean: ");
    block_text(line, TEXT_OWN, format_change(totals_geomean(totals) - 1).text)->is_strong = true;
    block_printf(line, ".%s", totals_judged(totals) ? "" : " No row could be judged.");
}

static void describe_other_kernels(const Selection *selection, size_t shown, Buf *out) {
    LaunchTotals rest = gpu_time_of_rest(&selection->gpu_time, shown);
    size_t count = selection->gpu_time.kernels.count - shown;
    buf_printf(out, "%s in %zu other kernel%s: ", launch_totals_difference(&rest).text, count,
               plural(count));
    launch_totals_describe(&rest, out);
}

// Only one row is explained, so it is named unless it is the kernel's only one.
static void add_kernel(Block *item, const KernelTime *kernel) {
    const Group *group = kernel->row->group;
    Buf text = {0}, values = {0};
    block_text(item, TEXT_OWN, launch_totals_difference(&kernel->totals).text)->is_strong = true;
    block_printf(item, " ");
    add_benchmark(item, group);
    if (!group->benchmarks[REF] || !group->benchmarks[CMP])
        block_printf(item, group->benchmarks[CMP] ? ", added" : ", removed");
    buf_add(&text, ": ");
    launch_totals_describe(&kernel->totals, &text);
    block_take(item, TEXT_OWN, &text);
    row_describe_kernel_change(kernel->row, true, &text);
    if (text.length && group->row_count > 1)
        row_describe(kernel->row, &values);
    add_clause(item, ". At ", buf_text(&values));
    add_clause(item, values.length ? ": " : "; ", buf_text(&text));
    buf_release(&text);
    buf_release(&values);
}

static void add_gpu_time(Block *root) {
    enum { MOST_KERNELS = 8 };
    const GpuTime *time = &root->document->selection->gpu_time;
    if (!selection_has_gpu_time(root->document->selection))
        return;
    Buf total = {0};
    buf_add(&total, "Total GPU time: ");
    launch_totals_describe(&time->totals, &total);
    buf_add(&total, ".");
    Block *line = add_essential(root), *list = block_add(root, BLOCK_LIST, TIER_NEVER);
    block_take(line, TEXT_OWN, &total)->is_strong = true;
    if (time->untimed)
        block_printf(line, " That leaves out %zu row%s in which a launch has no duration.",
                     time->untimed, plural(time->untimed));
    list->describe_rest = describe_other_kernels;
    list->unlisted = time->kernels.count;
    for (size_t i = 0; i < time->named && i < MOST_KERNELS; i++, list->unlisted--)
        add_kernel(block_add(list, BLOCK_ITEM, pace_at(KERNELS_PACE, i)), &time->kernels.items[i]);
}

// When an event's run was made, or what it is called, unless its commit says that.
static void add_date(Block *item, const HistoryEvent *event) {
    const Comparison *comparison = item->document->selection->comparison;
    const Source *source = &comparison->inputs->sources.items[event->run];
    const char *from = event->other_run > event->run ? "from " : "";
    Label date = history_run_date(comparison, event->run);
    Buf text = {0};
    if (*date.text)
        buf_printf(&text, "(%s%.10s)", from, date.text);
    else if (*from || (source->commit && !strstr(source->name, source->commit)))
        buf_printf(&text, "(%s%s)", from, source->name);
    add_clause(item, " ", buf_text(&text));
    buf_release(&text);
}

static void add_region(Block *item, const Highlight *highlight) {
    const Group *group = highlight->region.group;
    if (*highlight->change) {
        TextSpan *change = block_text(item, TEXT_OWN, highlight->change);
        change->is_strong = true;
        change->status = highlight_look(highlight);
        block_printf(item, " ");
    }
    add_benchmark(item, group);
    bool has_several = strchr(highlight->devices, ',') != NULL;
    add_clause(item, has_several ? ", devices " : ", device ", highlight->devices);
    // A benchmark of one row, as most kernels are, has no region to name and no rows to count.
    if (group->row_count > 1 || has_several) {
        add_clause(item, ", ", highlight->where);
        add_clause(item, ": ", highlight->rows);
    }
}

static void add_highlight(Block *list, const Highlight *highlight, Priority priority) {
    Block *item = block_add(list, BLOCK_ITEM, priority);
    add_clause(item, "", highlight->subject);
    if (highlight->event)
        add_date(item, highlight->event);
    if (*highlight->subject)
        block_printf(item, ": ");
    if (highlight->region.group)
        add_region(item, highlight);
    add_clause(item, highlight->region.group ? ", " : "", highlight->nature);
    if (highlight->resolution.accepted)
        add_clause(item, ", accepted: ", highlight->resolution.accepted->reason);
    block_printf(item, "%s", highlight->resolution.is_open ? ", still open" : "");
    Buf command = {0};
    if (highlight->event && !highlight->resolution.accepted &&
        event_bisect_command(list->document->selection, highlight->event, &command)) {
        block_printf(item, ". To find the commit: ");
        block_take(item, TEXT_CODE, &command);
    }
    item->status = highlight_look(highlight);
}

Block *add_picture(Block *parent, size_t index) {
    enum { AFTER_THE_LISTS = 1000, FIRST_PICTURES = 24 };
    Priority tier = index < FIRST_PICTURES ? TIER_CONTEXT + AFTER_THE_LISTS : TIER_DETAIL;
    return block_add(parent, BLOCK_PICTURE, tier + (Priority)index);
}

// Replaces the list, but not the arena that blocks may still point into.
static void find_highlights(Document *document, bool (*add)(Highlights *)) {
    document->highlights.list.count = document->highlights.done = 0;
    while (add(&document->highlights))
        continue;
}

static bool is_spike(const Highlight *highlight) {
    return highlight->event && highlight->event->kind == EVENT_SPIKE;
}

// Losses have a pace of their own, so that they neither hide a trade-off nor are hidden by gains
// and changes of machine.
static void add_highlights(Block *section, const Report *report, bool of_spikes) {
    const Highlights *all = &section->document->highlights;
    Block *list = block_add(section, BLOCK_LIST, TIER_NEVER);
    size_t losses = 0, gains = 0, minor = 0, pictures = 0;
    Priority priority = TIER_NEVER;
    for (const Highlight *one = all->list.items; one < vec_end(&all->list); one++) {
        if (is_spike(one) != of_spikes || (one->event && one->event->kind == EVENT_LATEST))
            continue;
        if (of_spikes)
            priority = TIER_DETAIL + (Priority)minor++;
        else if (one->is_minor)
            priority = pace_at(MINOR_PACE, minor++);
        else if (one->status != STATUS_SLOW)
            priority = pace_at(GOOD_HIGHLIGHTS_PACE, gains++);
        else
            priority = pace_at(HIGHLIGHTS_PACE, losses++);
        add_highlight(list, one, priority);
        if (report->has_pictures && one->region.group && !of_spikes)
            add_picture(list->last_child, pictures++)->highlight =
                arena_copy(&section->document->arena, one, 1, sizeof *one);
    }
}

static void add_findings(Block *root, const Report *report) {
    const Shift *shift = &report->selection->findings.shift;
    find_highlights(root->document, highlights_add_finding);
    Block *section = block_add_section(root, "Findings");
    if (shift->alike) {
        Buf sentence = {0};
        shift_describe(shift, &sentence);
        block_take(add_essential(section), TEXT_OWN, &sentence);
    }
    add_highlights(section, report, false);
    Label rest = findings_describe_rest(report->selection);
    if (*rest.text && section->priority < TIER_NEVER)
        block_printf(block_add(section, BLOCK_PARAGRAPH, TIER_CONTEXT), "%s.", rest.text);
}

typedef struct {
    const Row *row;
    bool leads;              // it is the largest change of its benchmark
    size_t *benchmark_total; // how many changes of this status its benchmark has
} RankedRow;

typedef struct {
    VEC(RankedRow) all; // largest first
    size_t benchmark_count;
} Changes;

static Changes find_changes(Document *document, Status status) {
    const VisibleRow *ranked = document->ranked;
    Changes changes = {0};
    Map seen = {0};
    for (size_t i = 0; i < document->selection->visible.count && !ranked[i].rank; i++) {
        const Row *row = ranked[i].row;
        if (row_worst_pair(row)->verdict.status != status || row->judgement.accepted)
            continue;
        void **slot = map_slot(
            &seen, label_printf("%llx", (unsigned long long)row->group->benchmark_id).text);
        bool leads = !*slot;
        if (leads)
            *slot = arena_zeroed(&document->arena, 1, sizeof(size_t));
        vec_push(&changes.all, (RankedRow){row, leads, *slot});
        ++*vec_last(&changes.all)->benchmark_total;
        changes.benchmark_count += leads;
    }
    map_release(&seen);
    return changes;
}

static void add_change(Block *item, RankedRow change) {
    const Row *row = change.row;
    const Estimate *sides = row->verdict.sides;
    Label size = format_change(row->verdict.diff);
    if (isnan(row->verdict.diff))
        size = label_printf(sides[REF].interval.center == 0 ? "from 0" : "to 0");
    block_text(item, TEXT_OWN, size.text)->is_strong = true;
    block_printf(item, " ");
    add_benchmark(item, row->group);
    Buf values = {0};
    row_describe(row, &values);
    add_clause(item, ", ", buf_text(&values));
    buf_release(&values);
    if (selection_has_several_devices(item->document->selection, row->group))
        block_printf(item, ", device %d", group_device_id(row->group, CMP));
    block_printf(item, ": %s → %s",
                 quantity_format(row_metric(row)->unit, sides[REF].interval.center).text,
                 quantity_format(row_metric(row)->unit, sides[CMP].interval.center).text);
    if (row_has_clock_part(row))
        block_printf(item, ", of which the clock accounts for %+.1f%%", row_clock_part(row) * 100);
    if (change.leads && *change.benchmark_total > 1)
        block_printf(item, " (largest of %zu %s rows)", *change.benchmark_total,
                     status_key(row->verdict.status));
}

// Lists each benchmark's largest change, and the next largest too if that gives few lines.
static void add_changes(Block *root, Status status) {
    enum { LEAST_LINES = 5, MOST_GAINS = 10 };
    bool is_slow = status == STATUS_SLOW;
    Changes changes = find_changes(root->document, status);
    Block *section =
        block_add_section(root, is_slow ? "Largest regressions" : "Largest improvements");
    Block *list = block_add(section, BLOCK_LIST, TIER_NEVER);
    size_t leaders = 0, others = changes.benchmark_count;
    for (size_t i = 0; i < changes.all.count; i++) {
        RankedRow change = changes.all.items[i];
        size_t place = change.leads ? leaders++ : others++;
        if (place < LEAST_LINES || (change.leads && (is_slow || place < MOST_GAINS)))
            add_change(
                block_add(list, BLOCK_ITEM, pace_at(is_slow ? LOSSES_PACE : GAINS_PACE, place)),
                change);
        else
            list->unlisted++;
    }
    vec_release(&changes.all);
}

static void add_samples(Block *root) {
    enum { MOST_PICTURES = 6 };
    Changes changes = find_changes(root->document, STATUS_SLOW);
    if (!changes.all.count)
        changes = find_changes(root->document, STATUS_FAST);
    Block *section = block_add_section(root, "Samples of the largest changes");
    for (size_t i = 0, count = 0; i < changes.all.count && count < MOST_PICTURES; i++)
        if (changes.all.items[i].leads)
            add_picture(section, count++)->row = changes.all.items[i].row;
    vec_release(&changes.all);
}

// What follows a conclusion.
static void add_evidence(Block *root, const Report *report) {
    add_roles(root);
    add_problems(root, report);
    add_gpu_time(root);
    add_findings(root, report);
    add_changes(root, STATUS_SLOW);
    add_changes(root, STATUS_FAST);
}

static void add_lone_summary(Block *root, const Report *report) {
    size_t states = totals_rows(&report->selection->totals);
    add_side(block_add(root, BLOCK_TITLE, TIER_ESSENTIAL), CMP);
    add_filters(root);
    Block *line = add_essential(root);
    block_printf(line, "%zu state%s, by ", states, plural(states));
    block_text(line, TEXT_NAME, selection_metric_name(report->selection));
    block_printf(line, ".");
    add_roles(root);
    add_problems(root, report);
}

static void add_pair_summary(Block *root, const Report *report) {
    Block *title = block_add(root, BLOCK_TITLE, TIER_ESSENTIAL);
    add_side(title, REF);
    block_printf(title, " → ");
    add_side(title, CMP);
    add_filters(root);
    add_conclusion(root, report);
    add_direction(root, false);
    add_evidence(root, report);
}

static void add_variants_summary(Block *root, const Report *report) {
    const Selection *selection = report->selection;
    Block *title = block_add(root, BLOCK_TITLE, TIER_ESSENTIAL);
    if (selection_hides_variants(selection)) {
        block_printf(title, "%zu values of ", selection->comparison->variants.count);
        Buf axis = {0};
        text_sanitize(&axis, selection->view->criteria.matching.versus.axis);
        block_take(title, TEXT_NAME, &axis);
    }
    for (size_t i = 0; i < selection->shown_count && !selection_hides_variants(selection); i++) {
        block_printf(title, "%s", i ? ", " : "");
        block_text(title, TEXT_NAME, variant_title(selection, i));
    }
    add_filters(root);
    Buf answer = {0};
    ranking_describe(selection, INT_MAX, &answer);
    buf_add(&answer, ".");
    block_take(add_essential(root), TEXT_PROSE, &answer)->is_strong = true;
    add_direction(root, true);
    add_roles(root);
    add_problems(root, report);
    add_ranking(root);
    add_dispatch_rules(root, report);
}

static void add_events(Block *root, const Report *report) {
    find_highlights(root->document, highlights_add_event);
    add_highlights(block_add_section(root, "Change points"), report, false);
    add_highlights(block_add_section(root, "Spikes"), report, true);
}

static void add_lagging_suites(Block *section, const Selection *selection) {
    Buf names = {0};
    const Matches *last = NULL;
    for (size_t i = 0; i < selection->scope.count; i++) {
        const Row *row = selection->scope.items[i];
        if (row->group->matches != last &&
            row->timeline->run_count < selection->comparison->inputs->sources.count) {
            buf_separate(&names, ", ");
            buf_add(&names, row->group->run_file);
        }
        last = row->group->matches;
    }
    if (names.length)
        add_clause(block_add(section, BLOCK_PARAGRAPH, TIER_CONTEXT),
                   "Judged by an earlier run: ", buf_text(&names));
    buf_release(&names);
}

// The events come first, unless NEW or a gate asks for the latest run's verdict.
static void add_history_summary(Block *root, const Report *report) {
    const Selection *selection = report->selection;
    bool verdict_leads = report->gate || selection->comparison->inputs->history.latest;
    Block *title = block_add(root, BLOCK_TITLE, TIER_ESSENTIAL);
    block_printf(title, "History of ");
    add_side(title, REF);
    add_filters(root);
    block_printf(add_essential(root), "%s: %s.", history_describe_runs(selection->comparison).text,
                 history_describe_events(&selection->events).text);
    add_direction(root, false);
    if (!verdict_leads)
        add_events(root, report);
    Block *latest = block_add_section(root, "Latest: ");
    add_side(latest, CMP);
    latest->last_span->kind = TEXT_PROSE;
    block_printf(block_add(latest, BLOCK_PARAGRAPH, TIER_CONTEXT),
                 "Each row's baseline is its recent runs at one level.");
    add_lagging_suites(latest, selection);
    add_conclusion(latest, report);
    add_evidence(root, report);
    if (verdict_leads)
        add_events(root, report);
}

void add_summary(Block *root, const Report *report) {
    static void (*const by_mode[MODE_COUNT])(Block *, const Report *) = {
        [MODE_LONE] = add_lone_summary,
        [MODE_PAIR] = add_pair_summary,
        [MODE_VARIANTS] = add_variants_summary,
        [MODE_HISTORY] = add_history_summary};
    by_mode[mode_of(report->selection)->kind](root, report);
    if (report->has_pictures)
        add_samples(root);
}
