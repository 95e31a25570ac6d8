#include "core/conclude/accept.h"

#include "core/base/text.h"
#include "core/config/config.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"
#include "core/view/drill_down.h"

// One row's part in an entry.
typedef struct {
    const Row *row;          // by the metric that is worse
    const Row *shown;        // the same state, which has the axes
    const Slowdown *lasting; // or NULL
    RunRange steps;          // of that, from the first to the last
    const void *finding;     // that it is in; or NULL
    double ceiling;          // as a logarithm; infinite for a count that left zero
    bool is_removal;
} Item;

typedef VEC(Item) Items;

// Choosing the rows.

// A rerun may have a single run a side, however many this comparison has.
static double ceiling_of_latest(const Row *row) {
    static const double DEVIATIONS = 4;
    const Change *change = row->log_change;
    double weight = row_contrast(row)->weight;
    double variance = weight > 0 ? (change->own + change->shared) * (1 + 2 / weight) : 0;
    // A baseline before several steps has their scatter, which a rerun will not.
    if (row->timeline)
        variance = lesser(variance, 2 * (square(row->timeline->judged->series.deviation) +
                                         row->timeline->judged->series.mode_variance));
    return row_worst_change(row) +
           greater(DEVIATIONS * sqrt(variance), log1p(row->judgement.tolerance));
}

// Later runs move the estimates of the levels, and may move a small step from one into another.
static double ceiling_of_steps(const Slowdown *slowdown, RunRange steps) {
    static const double DEVIATIONS = 2, SHARE = 1.15;
    const MachineSeries *machine = slowdown->machine;
    const TimeSeries *series = &machine->series;
    double deviation = series->levels[series_level_at(series, steps.end - 1)].deviation;
    double size = machine_plateau_at(machine, steps.end - 1)->height -
                  machine_plateau_at(machine, steps.first - 1)->height;
    return SHARE * size +
           greater(DEVIATIONS * deviation, log1p(slowdown->row->judgement.tolerance));
}

static Label address_of(const void *object) {
    return label_printf("%p", object);
}

// What the conclusion calls slower.
typedef struct {
    Map problems; // by the address of a row, and of a group that has such a row
    bool has_shift;
} Slower;

static Slower find_slower_rows(const Conclusion *conclusion) {
    Slower slower = {0};
    const Problems *problems = &conclusion->problems;
    for (Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        slower.has_shift |= problem->kind == PROBLEM_SLOWER && problem->shift;
        if (problem->kind != PROBLEM_SLOWER || problem->cause || problem->shift)
            continue;
        const Row *const *rows = problem->finding ? problem->finding->rows : &problem->row;
        for (size_t i = 0; i < (problem->finding ? problem->finding->row_count : 1); i++) {
            *map_slot(&slower.problems, address_of(rows[i]).text) = problem;
            *map_slot(&slower.problems, address_of(rows[i]->group).text) = problem;
        }
    }
    return slower;
}

// A slowdown's whole staircase, unless some of that is accepted already or not asked for.
static RunRange steps_to_accept(Slowdowns all, const Slowdown *own, RunRange asked) {
    RunRange steps = {own->rise->run, own->rise->last_run + 1};
    RunRange staircase = run_range_cover(machine_staircase_at(own->machine, own->rise->run),
                                         machine_staircase_at(own->machine, own->rise->last_run));
    for (const Slowdown *each = all.items; each < vec_end(&all); each++)
        if (each->machine == own->machine && run_range_has(staircase, each->rise->run) &&
            (each->accepted || !run_range_has(asked, each->rise->run)))
            return steps;
    return staircase;
}

// A slowdown that is both lasting and in the latest run gets one entry, which covers it as both.
static bool add_open_slowdowns(Items *items, const Covering *cover, Item item, RunRange runs) {
    const Row *row = item.row;
    Slowdowns own = cover_slowdowns(cover, row);
    bool has_latest = false;
    Item *last = NULL;
    for (const Slowdown *each = own.items; each < vec_end(&own); each++) {
        if (each->accepted || !run_range_has(runs, each->rise->run))
            continue;
        RunRange steps = steps_to_accept(own, each, runs);
        if (!last || last->steps.first != steps.first) {
            item.lasting = each;
            item.steps = steps;
            item.ceiling = ceiling_of_steps(each, steps);
            vec_push(items, item);
            last = vec_last(items);
        }
        if (row_needs_acceptance(row) && slowdown_is_in_latest(each)) {
            last->ceiling = greater(last->ceiling, ceiling_of_latest(row));
            has_latest = true;
        }
    }
    return has_latest;
}

static void add_latest(Items *items, const Slower *slower, Item item, bool is_by_hand) {
    const Row *row = item.row;
    const Problem *problem = map_get(&slower->problems, address_of(row).text);
    bool takes_doubts =
        is_by_hand || slower->has_shift || map_get(&slower->problems, address_of(row->group).text);
    bool is_slower = problem ? row->judgement.worsening > 0 && !row->judgement.failure
                             : takes_doubts && row_needs_acceptance(row);
    item.finding = problem ? problem->finding : NULL;
    item.ceiling = is_slower ? ceiling_of_latest(row) : 0;
    item.is_removal = row == item.shown && !row->judgement.accepted && row_was_removed(row);
    if (is_slower || item.is_removal)
        vec_push(items, item);
}

// A program that crashes leaves no file either, so a reason that is given for a slowdown does not
// cover that as well.
static void drop_missing_files(Items *items) {
    size_t kept = 0, slowdowns = 0;
    for (size_t i = 0; i < items->count; i++)
        slowdowns += !items->items[i].is_removal;
    for (size_t i = 0; i < items->count; i++)
        if (!slowdowns || items->items[i].row->group->results[CMP])
            items->items[kept++] = items->items[i];
    items->count = kept;
}

// The runs of one benchmark's steps, in all its rows.
typedef struct {
    const Group *group;
    RunRange steps;
} Staircase;

typedef VEC(Staircase) Staircases;

static int by_group_and_run(const void *a, const void *b) {
    const Staircase *left = a, *right = b;
    if (left->group != right->group)
        return (uintptr_t)left->group < (uintptr_t)right->group ? -1 : 1;
    return (left->steps.first > right->steps.first) - (left->steps.first < right->steps.first);
}

// Each row's slope is cut at other runs, and its last step may yet move. So a benchmark's staircase
// spans those of its rows that overlap, and a few more runs if they have been recorded.
static Staircases find_staircases(const Items *items) {
    enum { MORE_RUNS = 3 };
    Staircases all = {0};
    for (const Item *item = items->items; item < vec_end(items); item++) {
        if (run_range_length(item->steps) < 2)
            continue;
        RunRange steps = {item->steps.first, item->steps.end + MORE_RUNS};
        steps = run_range_overlap(steps, (RunRange){0, item->row->timeline->series.count});
        vec_push(&all, (Staircase){item->row->group, steps});
    }
    vec_sort(&all, by_group_and_run);
    size_t kept = 0;
    for (const Staircase *each = all.items; each < vec_end(&all); each++) {
        Staircase *last = kept ? &all.items[kept - 1] : NULL;
        if (last && last->group == each->group && each->steps.first < last->steps.end)
            last->steps = run_range_cover(last->steps, each->steps);
        else
            all.items[kept++] = *each;
    }
    all.count = kept;
    return all;
}

// Widens each item to its benchmark's staircase, if all of that is asked for. A row's items in one
// staircase become one.
static void share_staircases(Items *items, RunRange asked) {
    Staircases all = find_staircases(items);
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        Item item = items->items[i], *last = kept ? &items->items[kept - 1] : NULL;
        for (const Staircase *each = all.items; each < vec_end(&all); each++) {
            if (!item.lasting || each->group != item.row->group ||
                !run_range_has(each->steps, item.steps.first) || each->steps.first < asked.first ||
                each->steps.end > asked.end)
                continue;
            item.steps = each->steps;
            item.ceiling = greater(ceiling_of_steps(item.lasting, item.steps), item.ceiling);
        }
        if (last && item.lasting && last->row == item.row && last->steps.first == item.steps.first)
            last->ceiling = greater(last->ceiling, item.ceiling);
        else
            items->items[kept++] = item;
    }
    items->count = kept;
    vec_release(&all);
}

// A rate that is judged by the time shares the time's entry.
static void add_items_of_state(Items *items, const Selection *selection, const Slower *slower,
                               const Row *shown, AcceptRequest request) {
    const Covering *cover = &selection_rows_with(selection, shown)->cover;
    bool has_time = false;
    for (const Row *row = shown; row; row = row->next_metric) {
        Item item = {row, .shown = shown};
        if (row->group->role == METRIC_WATCHED || (has_time && row_has_main_metric(row)))
            continue;
        has_time |= row_has_main_metric(row);
        if (!add_open_slowdowns(items, cover, item, request.runs) && request.of_latest)
            add_latest(items, slower, item, request.is_by_hand);
    }
}

// A total has no line to pick. A kernel that explains it, and has no verdict of its own, stands for
// it. So does any kernel for the open slowdowns of a history.
static bool asks_for_total(AcceptRequest request, const Application *application) {
    for (size_t i = 0; i < request.row_count; i++) {
        const Row *row = request.rows[i];
        if (row->group->matches == application->kernels[0]->group->matches &&
            (!request.is_by_hand || row->timeline || !row->states[REF] ||
             row_launches_differ(row, (double[SIDE_COUNT]){0}) || row->does_other_work))
            return !application->total->is_cut_short;
    }
    return false;
}

static Items choose_items(const Conclusion *conclusion, AcceptRequest request) {
    const Selection *selection = conclusion->selection;
    const Applications *all = &selection->applications;
    Slower slower = find_slower_rows(conclusion);
    Items items = {0};
    for (size_t i = 0; i < request.row_count; i++)
        add_items_of_state(&items, selection, &slower, request.rows[i], request);
    for (const Application *each = all->list.items; each < vec_end(&all->list); each++)
        if (asks_for_total(request, each))
            add_items_of_state(&items, selection, &slower, each->total, request);
    share_staircases(&items, request.runs);
    if (!request.is_by_hand)
        drop_missing_files(&items);
    map_release(&slower.problems);
    return items;
}

size_t accept_count_rows(const Conclusion *conclusion, AcceptRequest request) {
    Items items = choose_items(conclusion, request);
    size_t count = 0;
    for (size_t i = 0; i < items.count; i++)
        count += !i || items.items[i].shown != items.items[i - 1].shown;
    vec_release(&items);
    return count;
}

// Describing them.

typedef struct {
    const Selection *selection;
    const char *reason;
    Buf *text;
    size_t count;
    Error *error;
    bool has_failed;
} Writer;

static void add_escaped(const char *text, Buf *pattern) {
    for (; *text; text++)
        buf_printf(pattern, strchr("\\^$.|?*+()[]{}", *text) ? "\\%c" : "%c", *text);
}

// A history may name its file after the run, so the file is named only where it must be.
static NameFilter *filter_for(const RowsRef *rows, const Group *group) {
    bool has_namesake = false, needs_case = false;
    for (size_t i = 0; i < rows->groups.count; i++) {
        const Group *other = rows->groups.items[i];
        if (!text_is_keyword(other->name, group->name))
            continue;
        has_namesake |= !text_equal(other->file, group->file);
        needs_case |= !text_equal(other->name, group->name);
    }
    Buf pattern = {0};
    buf_add(&pattern, needs_case ? "(?-i)^" : "^");
    add_escaped(has_namesake ? group->file : "", &pattern);
    buf_add(&pattern, has_namesake ? ":" : "");
    add_escaped(group->name, &pattern);
    buf_add(&pattern, "$");
    NameFilter *filter = name_filter_new(buf_text(&pattern), &(Error){0});
    buf_release(&pattern);
    return filter;
}

// Fails for a value that no filter can hold, such as "". To leave its axis open would excuse the
// other rows.
static bool add_axes(Acceptance *entry, const Finding *region, Error *error) {
    Strings specs = {0};
    finding_axis_specs(region, &specs);
    bool passes = true;
    for (size_t i = 0; i < specs.count && passes; i++) {
        size_t axis = acceptance_add_axis(entry, specs.items[i], &(Error){0})
                          ? axis_find(region->group, vec_last(&entry->axes)->name)
                          : SIZE_MAX;
        passes = axis != SIZE_MAX;
        for (size_t k = 0; k < region->row_count && passes; k++)
            passes = axis_filter_passes(vec_last(&entry->axes), row_value(region->rows[k], axis));
        if (!passes)
            error_set(error,
                      "no axis filter selects '%s' in %s, so write that entry by hand, with != for "
                      "the other values",
                      specs.items[i], region->group->name);
    }
    strings_release(&specs);
    return passes;
}

static double rounded(double value, int digits) {
    return strtod(label_printf("%.*g", digits, value).text, NULL);
}

// To two digits.
static double rounded_up(double value) {
    return is_good(value) ? rounded(value + 0.4999 * pow(10, floor(log10(value)) - 1), 2) : value;
}

static void set_change(Acceptance *entry, const RowsRef *rows, const Item *items, size_t count) {
    const Row *row = items->row;
    double ceiling = 0;
    for (size_t i = 0; i < count; i++)
        ceiling = greater(ceiling, items[i].ceiling);
    entry->up_to = rounded_up(expm1(ceiling));
    if (!row_has_main_metric(row) || row_metric(row)->columns)
        entry->metric = mem_string(row->group->metric ? row->group->metric : row_metric_name(row));
    EntryMatch match = entry_match(entry, rows->groups.items, rows->groups.count);
    Levels levels = entry_levels(&match, items->steps);
    entry->from = rounded(levels.before, 4);
    entry->to = rounded(levels.after, 4);
    vec_release(&match.rows);
}

// The id, if the results have other devices too, even ones that are not compared; else NULL.
static char *name_device(const Group *group) {
    Side side = group->devices[CMP] ? CMP : REF;
    bool has_others = group->matched->device_count > 1 ||
                      (group->results[side] && group->results[side]->devices.count > 1);
    int id = group_device_id(group, side);
    return has_others && id != NO_DEVICE ? string_printf("%d", id) : NULL;
}

// The run in which a history's row got slower, so that the entry excuses no later one; else NULL.
// NEW has yet to get its name.
static char *name_run(const Inputs *inputs, const Item *item) {
    const Timeline *timeline = item->row->timeline;
    if (!item->steps.end && (!timeline || item->is_removal || inputs->history.latest))
        return NULL;
    return entry_name_of_run(inputs, item->steps.end ? item->steps.first : timeline->run_count - 1);
}

// A removal has no level that would keep an open range from covering later states.
static void write_entry(Writer *writer, Finding *region, const Item *items, size_t count) {
    Acceptance *entry = acceptance_new();
    const RowsRef *rows = selection_rows_with(writer->selection, items->row);
    const Inputs *inputs = writer->selection->comparison->inputs;
    entry->benchmark = filter_for(rows, region->group);
    for (size_t i = 0; i < region->restriction_count && items->is_removal; i++)
        ((Restriction *)region->restrictions)[i].span = SPAN_LISTED;
    writer->has_failed |= !add_axes(entry, region, writer->error);
    entry->device = name_device(region->group);
    entry->run = name_run(inputs, items);
    if (run_range_length(items->steps) > 1)
        entry->last_run = entry_name_of_run(inputs, items->steps.end - 1);
    entry->reason = text_printf_clean("%s", writer->reason);
    if (entry->benchmark) {
        if (!items->is_removal)
            set_change(entry, rows, items, count);
        acceptance_write(entry, writer->text);
        writer->count++;
    }
    acceptance_free(entry);
}

// Brings forward the items that agree with the first on the first axis on which any differ, and
// returns how many those are.
static size_t split_by_axis(Item *items, size_t count) {
    const Group *group = items->shown->group;
    for (size_t axis = 0; axis < group->axis_count; axis++) {
        const uint32_t *places = group_places(group, axis);
        size_t alike = 1;
        for (size_t i = 1; i < count; i++) {
            Item item = items[i];
            if (places[item.shown - group->rows] != places[items->shown - group->rows])
                continue;
            items[i] = items[alike];
            items[alike++] = item;
        }
        if (alike < count)
            return alike;
    }
    return count;
}

// An entry names a region of the axes. If the simplest one holds other rows, which it would excuse
// too, the items get smaller ones.
static void write_regions(Writer *writer, Item *items, size_t count) {
    Arena arena = {0};
    const Row **rows = arena_alloc(&arena, count * sizeof(Row *));
    for (size_t i = 0; i < count; i++)
        rows[i] = items[i].shown;
    Finding region = region_around(rows, count, &arena);
    size_t first_part = region.row_count > count ? split_by_axis(items, count) : count;
    if (first_part == count) {
        write_entry(writer, &region, items, count);
    } else {
        write_regions(writer, items, first_part);
        write_regions(writer, items + first_part, count - first_part);
    }
    arena_release(&arena);
}

static int by_ceiling(const void *a, const void *b) {
    const Item *left = a, *right = b;
    if (left->ceiling != right->ceiling)
        return left->ceiling > right->ceiling ? -1 : 1;
    return (left->shown > right->shown) - (left->shown < right->shown);
}

// No row gets a ceiling over twice its own, or it could later be much slower unseen.
static void write_by_ceiling(Writer *writer, Items *items) {
    vec_sort(items, by_ceiling);
    for (size_t first = 0, end = 0; first < items->count; first = end) {
        while (end < items->count && 2 * items->items[end].ceiling >= items->items[first].ceiling)
            end++;
        write_regions(writer, items->items + first, end - first);
    }
}

// The items of one entry agree in all of these.
static Label key_of(const Item *item) {
    return label_printf("%p %p %zu %zu %d", (const void *)item->row->group, item->finding,
                        item->steps.first, item->steps.end, item->is_removal);
}

static void write_entries(Writer *writer, const Items *items) {
    Map by_key = {0};
    VEC(Items *) in_order = {0};
    for (size_t i = 0; i < items->count; i++) {
        Items *alike = map_object(&by_key, key_of(&items->items[i]).text, sizeof *alike);
        if (!alike->count)
            vec_push(&in_order, alike);
        vec_push(alike, items->items[i]);
    }
    for (size_t i = 0; i < in_order.count; i++) {
        write_by_ceiling(writer, in_order.items[i]);
        vec_release(in_order.items[i]);
    }
    vec_release(&in_order);
    map_release(&by_key);
}

bool accept_is_possible(const Conclusion *conclusion, Error *error) {
    const Selection *selection = conclusion->selection;
    if (!selection_compares_two(selection) || !selection->comparison->criteria.acceptances)
        return fail(error, "a slowdown can be accepted only between two sides, or in a history");
    ProblemMask gaps = conclusion->kinds & INCOMPLETE_KINDS & ~PROBLEM_BIT(INCOMPARABLE);
    if (!gaps)
        return true;
    Buf cause = {0};
    problem_describe(problems_worst(&conclusion->problems, problem_mask_gravest(gaps)),
                     selection->comparison, &cause);
    error_set(error, "nothing is accepted from an incomplete comparison: %s", buf_text(&cause));
    buf_release(&cause);
    return false;
}

bool accept_regressions(const Conclusion *conclusion, AcceptRequest request, const char *reason,
                        Buf *written, size_t *count, Error *error) {
    const Selection *selection = conclusion->selection;
    if (!accept_is_possible(conclusion, error))
        return false;
    Items items = choose_items(conclusion, request);
    Writer writer = {selection, reason, written, .error = error};
    write_entries(&writer, &items);
    vec_release(&items);
    *count = writer.count;
    if (writer.has_failed)
        return false;
    return !writer.count || config_add_acceptances(selection->comparison->criteria.acceptances,
                                                   buf_text(written), writer.count, error);
}
