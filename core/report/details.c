// The rest of a report, below its summary.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"
#include "core/report/sections.h"
#include "core/table/mode.h"
#include "core/words/command.h"
#include "core/words/explain.h"
#include "core/words/filter_text.h"
#include "core/words/variant_text.h"

SectionRows *rows_by_section(Document *document) {
    const Selection *selection = document->selection;
    const VisibleRow *ranked = document->ranked;
    Arena *arena = &document->arena;
    Priority *by_place = mem_zeroed(selection->visible.count, sizeof *by_place);
    for (size_t i = 0; ranked && i < selection->visible.count; i++)
        by_place[ranked[i].order] =
            (rank_is_important(&ranked[i]) ? TIER_CHANGED : TIER_UNCHANGED) + (Priority)i;
    SectionRows *sections = arena_zeroed(arena, selection->sections.count, sizeof *sections);
    for (size_t i = 0; i < selection->sections.count; i++) {
        size_t count = selection->sections.items[i].shown;
        sections[i].rows = (const Row **)arena_alloc(arena, count * sizeof(void *));
        sections[i].priorities = arena_alloc(arena, count * sizeof(Priority));
    }
    for (size_t i = 0; i < selection->visible.count; i++) {
        SectionRows *own = &sections[selection->visible.items[i].section];
        own->rows[own->count] = selection->visible.items[i].row;
        own->priorities[own->count++] = by_place[i];
    }
    free(by_place);
    return sections;
}

enum { NOTES_PER_TABLE = 8, ROWS_PER_NOTE = 3 };

// What is said of some rows of a table, and the first few of those rows.
typedef struct {
    const char *text;
    Buf rows;
    size_t row_count;
    Priority priority;
} Note;

static void describe_note(const Row *row, Buf *out) {
    Strings parts = {0};
    explain_change(row, &parts);
    explain_caveats_and_kernel(row, &parts);
    for (size_t i = 0; i < parts.count; i++) {
        buf_separate(out, "; ");
        buf_add(out, parts.items[i]);
    }
    strings_release(&parts);
}

static void add_note(Block *list, Note *note) {
    Buf *line = &note->rows;
    if (line->length && note->row_count > ROWS_PER_NOTE)
        buf_printf(line, " and %zu more", note->row_count - ROWS_PER_NOTE);
    buf_separate(line, ": ");
    buf_add(line, note->text);
    block_take(block_add(list, BLOCK_ITEM, note->priority), TEXT_PROSE, line);
}

// Rows with the same note share a line, which is kept as long as one of them is.
static void add_notes(Block *fold, const SectionRows *rows) {
    Note notes[NOTES_PER_TABLE] = {0}, unlisted = {0};
    size_t count = 0;
    Map by_text = {0};
    Buf text = {0};
    for (size_t i = 0; i < rows->count; i++) {
        if (i + ROWS_AHEAD < rows->count)
            mem_prefetch(rows->rows[i + ROWS_AHEAD], sizeof(Row));
        buf_truncate(&text, 0);
        describe_note(rows->rows[i], &text);
        if (!text.length)
            continue;
        void **slot = map_slot(&by_text, buf_text(&text));
        if (!*slot)
            *slot = count < NOTES_PER_TABLE ? &notes[count++] : &unlisted;
        Note *note = *slot;
        if (!note->row_count)
            note->text = arena_string(&fold->document->arena, buf_text(&text));
        if (!note->row_count || rows->priorities[i] < note->priority)
            note->priority = rows->priorities[i];
        if (note->row_count++ < ROWS_PER_NOTE) {
            buf_separate(&note->rows, ", ");
            row_describe(rows->rows[i], &note->rows);
        }
    }
    Block *list = block_add(fold, BLOCK_LIST, TIER_NEVER);
    list->unlisted = by_text.count - count;
    for (size_t i = 0; i < count; i++)
        add_note(list, &notes[i]);
    buf_release(&unlisted.rows);
    buf_release(&text);
    map_release(&by_text);
}

static void add_fold(Block *parent, const Section *section, const SectionRows *rows) {
    const Selection *selection = parent->document->selection;
    Block *fold = block_add(parent, BLOCK_FOLD, TIER_NEVER);
    fold->is_open = section->shown == selection->visible.count;
    Buf text = {0};
    selection_name_benchmark(selection, section->group, &text);
    block_take(fold, TEXT_NAME, &text);
    group_append_devices(section->group, "", &text);
    block_printf(fold, "%s", text.length ? ", " : "");
    block_take(fold, TEXT_NAME, &text);
    if (selection_compares_two(selection)) {
        block_printf(fold, ": ");
        add_counts(fold, &section->totals, ALL_STATUSES);
        block_printf(fold, "; geomean %s",
                     format_change(totals_geomean(&section->totals) - 1).text);
    }
    block_add_table(fold, rows_table(selection, rows->rows, rows->count), rows->priorities);
    if (!selection->has_variants)
        add_notes(fold, rows);
}

// A table for each benchmark and device pair, in the order of their first visible rows, so that in
// the default order the worst benchmark comes first.
static void add_tables(Block *root, const SectionRows *rows) {
    const Selection *selection = root->document->selection;
    Block *section = block_add_section(root, "Benchmarks");
    Block *legend = block_add(section, BLOCK_PARAGRAPH, TIER_NEVER);
    for (const VisibleRow *at = selection->visible.items; at < vec_end(&selection->visible); at++)
        if (rows[at->section].rows[0] == at->row)
            add_fold(section, &selection->sections.items[at->section], &rows[at->section]);
    if (!selection->has_variants)
        return;
    legend->priority = section->priority; // it is kept as long as any row is
    block_printf(legend, "The best is bold, and " MARK_TIE " marks a tie with it. Changes and "
                         "their verdicts are against ");
    block_text(legend, TEXT_NAME,
               variant_title(selection, comparison_variant(selection->comparison, REF)));
    block_printf(legend, ".");
    if (selection_hides_variants(selection))
        block_printf(legend, " Only that and the best few have columns; CSV and JSON have all.");
}

static bool cell_is_important(const PivotCell *cell) {
    for (size_t i = 0; cell->ranking && i < cell->ranking->count; i++)
        if (ranking_rows_lost(cell->ranking, &cell->ranking->scores[i]))
            return true;
    StatusSet calm = 1U << STATUS_SAME | 1U << STATUS_AMBG | 1U << STATUS_SKIP;
    return totals_count(&cell->totals, ~calm) || totals_failed(&cell->totals) ||
           (cell->worst && row_looks_worse(cell->worst));
}

// As with rows, large changes come before small ones. The line only breaks ties.
static Priority cell_priority(const PivotCell *cell, size_t line) {
    enum { RANKS_BY_SIZE = TIER_SUMMARY / 2 };
    if (!cell_is_important(cell))
        return TIER_UNCHANGED + (Priority)line;
    double size = 0;
    if (cell->worst)
        size = fmax(fabs(cell->best->verdict.diff), fabs(cell->worst->verdict.diff));
    for (size_t i = 0; cell->ranking && i < cell->ranking->count; i++)
        size = fmax(size, expm1(cell->ranking->scores[i].most_loss));
    return TIER_CHANGED + (Priority)(RANKS_BY_SIZE / (1 + size)) + (Priority)line;
}

// A grouped view has a single table: a line for each pivot cell, or a heat map's grid.
static void add_pivot(Block *root, const Report *report) {
    const Selection *selection = report->selection;
    const Pivot *pivot = &selection->pivot;
    bool is_map = selection->view->grouping.kind == GROUPING_HEAT_MAP;
    bool is_grid = is_map && !pivot_is_sparse(pivot);
    Block *section = block_add(root, BLOCK_SECTION, TIER_NEVER);
    Block *legend = block_add(section, BLOCK_PARAGRAPH, TIER_NEVER);
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        block_printf(section, axis ? " and " : "By ");
        block_text(section, TEXT_NAME, pivot->axes[axis].name);
    }
    if (report->has_pictures && !pivot_is_sparse(pivot))
        block_add(section, BLOCK_PICTURE, TIER_CONTEXT);
    Table table = is_grid ? grid_table(selection) : pivot_table(selection, false);
    Priority *priorities = mem_zeroed(table.count, sizeof *priorities);
    for (size_t line = 0; line < table.count; line++)
        priorities[line] = TIER_UNCHANGED + (Priority)line;
    for (size_t i = 0; i < pivot->cells.count; i++) {
        size_t line = is_grid ? pivot->cells.items[i].at[0] : i;
        Priority priority = cell_priority(&pivot->cells.items[i], line);
        priorities[line] = priority < priorities[line] ? priority : priorities[line];
    }
    block_add_table(section, table, priorities);
    free(priorities);

    Buf text = {0};
    if (is_grid && pivot_has_rule(pivot))
        buf_add(&text, "Each cell has the variant that the dispatch rule gives. With " MARK_BEATEN
                       " another is clearly better in some row, and with " MARK_MIXED
                       " the rule gives its rows several.");
    else if (selection->has_variants)
        buf_add(&text, "A winner with " MARK_TIE " is tied, and one with " MARK_MIXED
                       " loses some of its rows.");
    else if (is_grid)
        buf_add(&text, "Each cell is the geometric mean of its rows, and is marked if one of them "
                       "is SLOW or FAST.");
    if (is_map && !is_grid) {
        buf_separate(&text, " ");
        buf_add(&text, SPARSE_GRID_NOTE);
    }
    legend->priority = text.length ? section->priority : TIER_NEVER;
    block_take(legend, TEXT_PROSE, &text);
}

static void add_hidden(Block *root) {
    const Selection *selection = root->document->selection;
    size_t shown = selection->visible.count, all = selection->counted.count;
    Buf sentence = {0};
    if (!shown)
        explain_empty_selection(selection, &sentence);
    else if (shown < all)
        buf_printf(&sentence, "The view shows %zu of the %zu rows.", shown, all);
    if (sentence.length)
        block_take(block_add(root, BLOCK_PARAGRAPH, TIER_CONTEXT), TEXT_PROSE, &sentence);
}

static void describe_first_cause(const SectionRows *rows, Buf *line) {
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = rows->rows[i];
        if (row->verdict.reason != REASON_STATE_SKIPPED || row->verdict.status != STATUS_UNKNOWN ||
            row_reads_failed(row))
            continue;
        Side side = row->states[CMP]->skip_reason ? CMP : REF;
        const char *reason = row->states[side]->skip_reason;
        buf_printf(line, " (skipped by %s%s%s)", side_name(side), *reason ? ": " : "", reason);
        return;
    }
}

static void describe_uncompared(const Selection *selection, const Section *section,
                                const SectionRows *rows, Status status, Buf *line) {
    enum { STATES_NAMED = 3 };
    size_t count = totals_shown(&section->totals, status), named = 0;
    buf_printf(line, ": %zu state%s of ", count, plural(count));
    selection_name_benchmark(selection, section->group, line);
    group_append_devices(section->group, " on ", line);
    for (size_t i = 0; i < rows->count && section->group->axis_count && count <= STATES_NAMED;
         i++) {
        if (rows->rows[i]->verdict.status == status && !row_reads_failed(rows->rows[i]) &&
            !rows->rows[i]->judgement.accepted) {
            buf_add(line, named++ ? "; " : ": ");
            row_describe(rows->rows[i], line);
        }
    }
    if (status == STATUS_UNKNOWN)
        describe_first_cause(rows, line);
}

static void add_uncompared(Block *root, const SectionRows *rows) {
    static const struct {
        Status status;
        const char *title;
    } kinds[] = {{STATUS_UNKNOWN, "no usable data"},
                 {STATUS_REMOVED, "removed"},
                 {STATUS_ADDED, "added"},
                 {STATUS_SKIP, "skipped on both sides"}};
    const Selection *selection = root->document->selection;
    Block *heading = block_add_section(root, "Not compared");
    Block *list = block_add(heading, BLOCK_LIST, TIER_NEVER);
    for (size_t k = 0, count = 0; k < COUNT_OF(kinds); k++) {
        for (size_t i = 0; i < selection->sections.count; i++) {
            const Section *section = &selection->sections.items[i];
            if (!section->in_focus || !totals_shown(&section->totals, kinds[k].status))
                continue;
            Buf line = {0};
            buf_add(&line, kinds[k].title);
            describe_uncompared(selection, section, &rows[i], kinds[k].status, &line);
            block_take(block_add(list, BLOCK_ITEM, pace_at(UNCOMPARED_PACE, count++)), TEXT_PROSE,
                       &line);
        }
    }
}

static void add_devices(Block *list) {
    const Selection *selection = list->document->selection;
    Map seen = {0};
    Buf pair = {0}, all = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        buf_truncate(&pair, 0);
        if (selection->sections.items[i].in_focus)
            group_append_devices(selection->sections.items[i].group, "", &pair);
        if (pair.length && map_claim(&seen, buf_text(&pair)))
            buf_printf(&all, "%s%s", all.length ? "; " : "Devices: ", buf_text(&pair));
    }
    if (all.length)
        block_take(block_add(list, BLOCK_ITEM, TIER_CONTEXT), TEXT_PROSE, &all);
    buf_release(&pair);
    map_release(&seen);
}

// Only the thresholds that differ from the preset's are listed.
static void add_rule(Block *item, const Criteria *criteria) {
    const Thresholds *thresholds = &criteria->thresholds;
    block_printf(item, "Rule: %s", criteria->rule->name);
    if (criteria->rule == &rule_interval)
        block_printf(item, ", tolerance %g%%", criteria->tolerances.fraction * 100);
    if (thresholds->preset != PRESET_DEFAULT && criteria->rule->limits)
        block_printf(item, ", %s preset", preset_name(thresholds->preset));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!threshold_is_changed(thresholds, limit))
            continue;
        block_printf(item, ", ");
        block_printf(item, "%s=%s", limit_info(limit)->key,
                     format_exact(threshold(thresholds, limit)).text)
            ->kind = TEXT_CODE;
    }
}

bool find_shown_reasons(const Selection *selection, bool is_shown[REASON_COUNT]) {
    if (selection->view->display != DISPLAY_EXPLAIN)
        return false;
    for (size_t i = 0; i < selection->visible.count; i++)
        is_shown[selection->visible.items[i].row->verdict.reason] = true;
    is_shown[REASON_NONE] = false;
    return selection->visible.count;
}

static void add_setup(Block *root) {
    const Selection *selection = root->document->selection;
    Block *section = block_add_section(root, "Setup");
    Block *list = block_add(section, BLOCK_LIST, TIER_NEVER);
    add_devices(list);
    if (!selection->is_browsing)
        add_rule(block_add(list, BLOCK_ITEM, TIER_CONTEXT), &selection->view->criteria);
    bool is_shown[REASON_COUNT] = {0};
    find_shown_reasons(selection, is_shown);
    for (Reason reason = 0; reason < REASON_COUNT; reason++) {
        if (!is_shown[reason])
            continue;
        Block *item = block_add(list, BLOCK_ITEM, TIER_CONTEXT);
        block_text(item, TEXT_CODE, reason_info(reason)->short_code);
        block_printf(item, " = %s", reason_info(reason)->code);
    }
    Buf command = {0};
    command_for_view(selection->view, selection->comparison->paths,
                     selection->comparison->path_count, &command);
    Block *block = block_add(root, BLOCK_COMMANDS, TIER_NEVER);
    block_take(block_add(block, BLOCK_ITEM, pace_at(COMMAND_PACE, 0)), TEXT_CODE, &command);
}

void add_details(Block *root, const Report *report) {
    const SectionRows *rows = rows_by_section(root->document);
    add_hidden(root);
    root->document->left_out = block_add(root, BLOCK_PARAGRAPH, TIER_NEVER);
    if (report->selection->view->grouping.kind)
        add_pivot(root, report);
    else if (!report->is_brief)
        add_tables(root, rows);
    if (!report->selection->has_variants) // their tables show what each one lacks
        add_uncompared(root, rows);
    add_warnings(root, report);
    add_setup(root);
}
