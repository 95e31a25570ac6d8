// The JSON report, with one row on each line; nvtui(1) describes the keys.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/load/sidecar.h"
#include "core/report/json_writer.h"
#include "core/report/report.h"
#include "core/session/history.h"
#include "core/words/command.h"
#include "core/words/explain.h"
#include "core/words/highlight.h"
#include "core/words/table_text.h"

// Starts an object as a member. Returns `exists`, without which the member is null.
static bool open_member(Buf *out, const char *key, bool exists) {
    json_write_key(out, key);
    buf_add(out, exists ? "{" : "null");
    return exists;
}

// Starts an object as an array's item, on a line of its own.
static void open_item(Buf *out) {
    json_separate(out, "\n  ");
    buf_add(out, "{");
}

// For a text that is not yet safe to show. NULL gives null.
static void clean_member(Buf *out, const char *key, const char *text) {
    char *clean = text ? text_printf_clean("%s", text) : NULL;
    json_string_member(out, key, clean);
    free(clean);
}

static void write_totals(Buf *out, const Totals *totals) {
    buf_add(out, "{");
    json_number_member(out, "total", (double)totals_matched(totals));
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_number_member(out, status_key(status), (double)totals->counts[status]);
    json_number_member(out, "geomean", totals_geomean(totals));
    buf_add(out, "}");
}

static void group_members(Buf *out, const Group *group, const Row *row) {
    json_string_member(out, "file", group->file);
    json_string_member(out, "benchmark", group->name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        int id = row && !row->states[side] ? NO_DEVICE : group_device_id(group, side);
        json_number_member(out, side == REF ? "ref_device" : "cmp_device",
                           id == NO_DEVICE ? NAN : (double)id);
    }
}

static void write_value(Buf *out, const AxisValue *value) {
    if (value->kind == VALUE_TEXT)
        json_write_string(out, value->text);
    else
        buf_add(out, value->text);
}

static void axes_member(Buf *out, const Row *row) {
    open_member(out, "axes", true);
    for (size_t i = 0; i < row->group->axis_count; i++) {
        const AxisValue *value = row_value(row, i);
        if (!value)
            continue;
        json_write_key(out, row->group->axes[i].name);
        write_value(out, value);
    }
    buf_add(out, "}");
}

// Writes the path at which a side's sidecar file was found, or null.
static void file_member(Buf *out, const char *key, const Row *row, Side side, SampleKind kind) {
    char *path = report_sidecar_path(row, side, kind);
    json_string_member(out, key, path);
    free(path);
}

static void side_member(Buf *out, const Row *row, Side side) {
    if (!open_member(out, side == REF ? "ref" : "cmp", row->states[side]))
        return;
    const Estimate *estimate = &row->verdict.sides[side];
    json_number_member(out, "center", estimate->interval.center);
    json_number_member(out, "low", estimate->interval.low);
    json_number_member(out, "high", estimate->interval.high);
    json_number_member(out, "noise", estimate->noise);
    json_number_member(out, "samples", row_sample_count(row, side));
    json_number_member(out, "runs", report_run_count(row, side));
    file_member(out, "times_file", row, side, SAMPLE_TIMES);
    file_member(out, "clocks_file", row, side, SAMPLE_CLOCKS);
    buf_add(out, "}");
}

static void change_member(Buf *out, Interval change) {
    open_member(out, "change", true);
    json_number_member(out, "estimate", change.center);
    json_number_member(out, "low", change.low);
    json_number_member(out, "high", change.high);
    buf_add(out, "}");
}

// A run's value is kept as a float, so more digits would only be noise.
static void timeline_member(Buf *out, const Timeline *timeline, size_t run_count) {
    const TimeSeries *series = &timeline->series;
    open_member(out, "history", true);
    json_number_member(out, "overall", timeline_overall(timeline));
    json_number_member(out, "baseline_from", timeline->baseline_start);
    json_number_member(out, "latest_run", (double)timeline->run_count - 1);
    buf_add(out, ", \"levels\": [");
    for (size_t i = 0; i < series->level_count; i++) {
        buf_add(out, i ? ", {" : "{");
        json_number_member(out, "run", series->levels[i].start);
        json_number_member(out, "center", exp(series->levels[i].mean));
        json_number_member(out, "noise", series->levels[i].deviation);
        buf_add(out, "}");
    }
    buf_add(out, "], \"values\": [");
    for (size_t run = 0; run < run_count; run++) {
        double value = exp((double)series_value(series, run));
        if (isfinite(value))
            buf_printf(out, run ? ", %.6g" : "%.6g", value);
        else
            buf_add(out, run ? ", null" : "null");
    }
    buf_add(out, "]}");
}

static void acceptance_member(Buf *out, const Acceptance *entry) {
    json_string_member(out, "accepted", entry ? entry->reason : NULL);
}

static void index_member(Buf *out, const char *key, size_t variant) {
    json_number_member(out, key, variant == NO_VARIANT ? NAN : (double)variant);
}

static void write_variant_value(Buf *out, const Standing *standing, size_t variant) {
    Status status = standing_status(standing, variant);
    buf_add(out, "{");
    json_number_member(out, "center", standing_center(standing, variant));
    json_number_member(out, "diff", standing_diff(standing, variant));
    json_string_member(out, "status", status == STATUS_COUNT ? NULL : status_word(status));
    json_write_key(out, "tie");
    buf_add(out, standing_is_tie(standing, variant) ? "true}" : "false}");
}

static void standing_members(Buf *out, const Row *row) {
    json_write_key(out, "values");
    buf_add(out, "[");
    for (size_t variant = 0; variant < row->group->matches->source_count; variant++) {
        json_separate(out, " ");
        write_variant_value(out, row->standing, variant);
    }
    buf_add(out, "]");
    index_member(out, "best", standing_best(row->standing));
    index_member(out, "cmp_side", row_worst_pair(row)->group->sources[CMP]);
}

// Among variants, the keys of a pair describe the worst one, so that no reader of those misses it.
static void write_row(Buf *out, const Selection *selection, const Row *first) {
    const Row *row = row_worst_pair(first);
    open_item(out);
    group_members(out, row->group, row);
    axes_member(out, row);
    if (row_label(row))
        json_string_member(out, "label", row_label(row));
    json_number_member(out, "occurrence", row->occurrence);
    json_string_member(out, "status", status_word(row->verdict.status));
    json_string_member(out, "reason", reason_info(row->verdict.reason)->code);
    json_number_member(out, "diff", row->verdict.diff);
    change_member(out, row->judgement.change);
    side_member(out, row, REF);
    side_member(out, row, CMP);
    json_string_member(out, "metric", row_metric_name(row));
    Buf failure = {0};
    if (row->judgement.failure)
        row_describe_failure(row, &failure);
    json_string_member(out, "failure", failure.data);
    buf_release(&failure);
    acceptance_member(out, row_acceptance(row));
    Strings notes = {0};
    explain_caveats(row, &notes);
    json_write_key(out, "warnings");
    json_write_strings(out, &notes, " ");
    strings_release(&notes);
    if (first->standing)
        standing_members(out, first);
    if (row->timeline)
        timeline_member(out, row->timeline, history_run_count(selection->comparison));
    buf_add(out, "}");
}

// The report's "metric": the one asked for; else GPU time if any row has it, whatever the filters.
static const char *main_metric(const Comparison *comparison) {
    const char *first = NULL;
    if (comparison->criteria.metric)
        return comparison->criteria.metric;
    for (size_t g = 0; g < comparison->rows->groups.count; g++) {
        for (size_t r = 0; r < comparison->rows->groups.items[g]->row_count; r++) {
            const char *name = row_metric_name(&comparison->rows->groups.items[g]->rows[r]);
            if (text_equal(name, "gpu"))
                return name;
            first = first ? first : name;
        }
    }
    return first ? first : "gpu";
}

// Among variants no one of them is CMP.
static void view_members(Buf *out, const Selection *selection) {
    const Comparison *comparison = selection->comparison;
    const Variant *ref = comparison_side(comparison, REF);
    const Variant *cmp = selection->has_variants ? &(Variant){0} : comparison_side(comparison, CMP);
    clean_member(out, "ref", ref->path);
    clean_member(out, "cmp", cmp->path);
    json_string_member(out, "rule", selection->view->criteria.rule->name);
    clean_member(out, "metric", main_metric(comparison));
    json_string_member(out, "ref_title", ref->name);
    json_string_member(out, "cmp_title", cmp->name);
    Buf command = {0};
    command_for_view(selection->view, comparison->paths, comparison->path_count, &command);
    json_string_member(out, "command", buf_text(&command));
    json_string_member(out, "better", direction_word(selection->metric->direction));
    json_string_member(out, "better_guess", direction_guess(selection->metric));
    buf_release(&command);
}

static void write_groups(Buf *out, const Selection *selection) {
    for (size_t i = 0; i < selection->sections.count; i++) {
        const Section *section = &selection->sections.items[i];
        if (!section->in_focus)
            continue;
        open_item(out);
        group_members(out, section->group, NULL);
        json_write_key(out, "summary");
        write_totals(out, &section->totals);
        buf_add(out, "}");
    }
}

static void region_member(Buf *out, const Finding *finding) {
    if (!open_member(out, "region", finding))
        return;
    for (size_t i = 0; i < finding->restriction_count; i++) {
        const Restriction *restriction = &finding->restrictions[i];
        json_write_key(out, finding->group->axes[restriction->axis].name);
        buf_add(out, "[");
        for (size_t k = 0; k < restriction->value_count; k++) {
            buf_add(out, k ? ", " : "");
            write_value(out, restriction->values[k]);
        }
        buf_add(out, "]");
    }
    buf_add(out, "}");
}

static void range_member(Buf *out, const char *key, Range range) {
    if (!open_member(out, key, range.low != 0 || range.high != 0))
        return;
    json_number_member(out, "low", range.low);
    json_number_member(out, "high", range.high);
    buf_add(out, "}");
}

static void write_finding(Buf *out, const Finding *finding) {
    open_item(out);
    group_members(out, finding->group, NULL);
    region_member(out, finding);
    json_number_member(out, "rows", (double)finding->row_count);
    json_number_member(out, "confirmed", (double)finding->confirmed);
    json_number_member(out, "ratio", finding->ratio);
    json_number_member(out, "low", finding->low);
    json_number_member(out, "high", finding->high);
    range_member(out, "changes", finding->changes);
    range_member(out, "fixed_cost", finding->fixed_cost);
    json_string_member(out, "status", status_word(finding->status));
    acceptance_member(out, finding_acceptance(finding));
    buf_add(out, "}");
}

static void write_shift(Buf *out, const Shift *shift) {
    buf_add(out, shift->alike ? "{" : "null");
    if (!shift->alike)
        return;
    json_number_member(out, "alike", (double)shift->alike);
    json_number_member(out, "benchmarks", (double)shift->benchmarks);
    json_number_member(out, "confirmed", (double)shift->confirmed);
    json_number_member(out, "ratio", shift->ratio);
    json_string_member(out, "status", status_word(shift->status));
    buf_add(out, "}");
}

static void write_pivot_line(Buf *out, const Pivot *pivot, const PivotCell *cell) {
    open_item(out);
    open_member(out, "axes", true);
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        const PivotValue *value = pivot_value(pivot, cell, axis);
        json_write_key(out, pivot->axes[axis].name);
        if (value->value)
            write_value(out, value->value);
        else
            json_write_string(out, value->kind == PIVOT_NONE ? NULL : value->label);
    }
    buf_add(out, "}");
    json_number_member(out, "rows", (double)totals_rows(&cell->totals));
    if (cell->ranking)
        index_member(out, "winner", ranking_winner(cell->ranking));
    json_number_member(out, "best", cell->best ? cell->best->verdict.diff : NAN);
    json_number_member(out, "worst", cell->worst ? cell->worst->verdict.diff : NAN);
    json_write_key(out, "summary");
    write_totals(out, &cell->totals);
    buf_add(out, "}");
}

static void write_conclusion(Buf *out, const Conclusion *conclusion) {
    const RowCounts *rows = &conclusion->rows;
    buf_add(out, conclusion->text ? "{" : "null");
    if (!conclusion->text)
        return;
    json_string_member(out, "verdict", answer_name(conclusion->answer));
    json_string_member(out, "text", conclusion->text);
    json_number_member(out, "tolerance", conclusion->selection->view->criteria.tolerances.fraction);
    json_number_member(out, "slower", (double)rows->slower);
    json_number_member(out, "faster", (double)rows->faster);
    json_number_member(out, "within", (double)rows->within);
    json_number_member(out, "undecided", (double)rows->undecided);
    json_number_member(out, "failed", (double)rows->failed);
    json_number_member(out, "inconclusive", (double)rows->inconclusive);
    json_number_member(out, "accepted", (double)rows->accepted);
    json_number_member(out, "open",
                       (double)problems_count(&conclusion->problems, PROBLEM_BIT(OPEN)));
    json_write_key(out, "rerun");
    json_write_strings(out, &conclusion->reruns, " ");
    buf_add(out, "}");
}

static void write_gate(Buf *out, const GateResult *gate) {
    if (!gate) {
        buf_add(out, "null");
        return;
    }
    buf_printf(out, "{\"passed\": %s", gate->answer == ANSWER_PASS ? "true" : "false");
    json_string_member(out, "text", gate->headline);
    json_write_key(out, "reasons");
    Strings reasons = gate_reasons(gate);
    json_write_strings(out, &reasons, "\n  ");
    strings_release(&reasons);
    json_write_key(out, "rerun");
    json_write_strings(out, &gate->reruns, " ");
    buf_add(out, "}");
}

static void write_side(Buf *out, const Selection *selection, size_t variant) {
    const Comparison *comparison = selection->comparison;
    const Ranking *ranking = &selection->ranking;
    Score score = ranking_score(ranking, variant);
    open_item(out);
    json_string_member(out, "title", comparison_variant_title(comparison, variant));
    clean_member(out, "path", comparison->variants.items[variant].path);
    json_number_member(out, "geomean", ranking_ratio(ranking, &score));
    json_number_member(out, "worst", ranking_worst(ranking, &score));
    json_number_member(out, "rank", score.rank);
    json_number_member(out, "wins", score.wins);
    json_number_member(out, "ties", score.ties);
    json_number_member(out, "rows", score.rows);
    json_number_member(out, "to_best", ranking_to_best(ranking, &score));
    buf_add(out, "}");
}

static void write_winners(Buf *out, const Dispatch *dispatch) {
    for (size_t i = 0; i < dispatch->count; i++) {
        const DispatchBranch *branch = &dispatch->branches[i];
        open_item(out);
        group_members(out, dispatch->group, NULL);
        index_member(out, "side", branch->variant);
        region_member(out, branch->test_count ? &branch->region : NULL);
        json_number_member(out, "rows", (double)branch->region.row_count);
        json_number_member(out, "exceptions", (double)branch->exceptions);
        buf_add(out, "}");
    }
}

static void write_branch(Buf *out, const DispatchBranch *branch) {
    Strings specs = {0};
    for (size_t i = 0; i < branch->test_count; i++)
        vec_push(&specs, mem_string(branch->tests[i].spec));
    json_separate(out, " ");
    buf_add(out, "{");
    index_member(out, "side", branch->variant);
    json_write_key(out, "when");
    json_write_strings(out, &specs, " ");
    json_number_member(out, "rows", (double)branch->region.row_count);
    json_number_member(out, "ratio", branch->ratio);
    buf_add(out, "}");
    strings_release(&specs);
}

static void write_dispatch(Buf *out, const Dispatch *dispatch) {
    open_item(out);
    group_members(out, dispatch->group, NULL);
    index_member(out, "single", dispatch->single);
    json_number_member(out, "to_single", dispatch->to_single);
    json_number_member(out, "to_best", dispatch->to_best);
    json_number_member(out, "held_out", dispatch->held_out);
    json_write_key(out, "rules");
    buf_add(out, "[");
    for (size_t i = 0; i < dispatch->count; i++)
        write_branch(out, &dispatch->branches[i]);
    buf_add(out, "]}");
}

static void dispatch_members(Buf *out, const Selection *selection) {
    DispatchQueue queue = dispatch_queue(selection->focused.items, selection->focused.count);
    VEC(Dispatch) all = {0};
    Arena arena = {0};
    for (Dispatch next; dispatch_next(&queue, true, &next, &arena);)
        vec_push(&all, next);
    buf_add(out, ",\n \"dispatch\": [");
    for (size_t i = 0; i < all.count; i++)
        write_dispatch(out, &all.items[i]);
    buf_add(out, "],\n \"winners\": [");
    for (size_t i = 0; i < all.count; i++)
        write_winners(out, &all.items[i]);
    buf_add(out, "]");
    vec_release(&queue.rows);
    vec_release(&all);
    arena_release(&arena);
}

static void variant_members(Buf *out, const Selection *selection) {
    buf_add(out, ",\n \"sides\": [");
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        write_side(out, selection, variant);
    buf_add(out, "]");
    index_member(out, "baseline", comparison_variant(selection->comparison, REF));
    json_number_member(out, "common_rows", (double)selection->ranking.common);
    json_number_member(out, "per_row_ratio", ranking_gain(&selection->ranking));
    dispatch_members(out, selection);
}

static void write_run(Buf *out, const Selection *selection, size_t run) {
    const Source *source = &selection->comparison->inputs->sources.items[run];
    Label date = history_run_date(selection->comparison, run);
    open_item(out);
    json_string_member(out, "name", source->name);
    json_string_member(out, "commit", source->commit);
    json_string_member(out, "date", *date.text ? date.text : NULL);
    buf_printf(out, ", \"readable\": %s}", source->is_whole ? "true" : "false");
}

static void write_event(Buf *out, const Selection *selection, const HistoryEvent *event) {
    Arena arena = {0};
    Buf command = {0};
    Finding region = event_region(event, &arena);
    json_string_member(out, "kind", event_kind_name(event));
    group_members(out, region.group, NULL);
    region_member(out, &region);
    json_number_member(out, "rows", (double)event->row_count);
    json_number_member(out, "ratio", event->ratio);
    json_string_member(out, "status", status_word(event->status));
    json_number_member(out, "steps", event->steps);
    json_number_member(out, "last_run", event->kind == EVENT_CREEP ? event->other_run : event->run);
    Resolution resolution = event_resolution(event, &selection->rows->cover);
    json_write_key(out, "open");
    buf_add(out, resolution.is_open ? "true" : "false");
    acceptance_member(out, resolution.accepted);
    event_bisect_command(selection, event, &command);
    json_string_member(out, "bisect", command.data);
    buf_release(&command);
    arena_release(&arena);
}

// The events of the kinds from `first` to `last`, oldest first.
static void events_member(Buf *out, const Selection *selection, const char *key, EventKind first,
                          EventKind last) {
    const HistoryEvent *events = selection->events.list.items;
    buf_printf(out, ",\n \"%s\": [", key);
    for (size_t end = selection->events.list.count, start = end; end > 0; end = start) {
        while (start > 0 && events[start - 1].run == events[end - 1].run)
            start--;
        for (const HistoryEvent *event = events + start; event < events + end; event++) {
            if (event->kind < first || event->kind > last)
                continue;
            json_separate(out, "\n  ");
            buf_printf(out, "{\"run\": %u", event->run);
            if (event->kind != EVENT_MACHINE)
                write_event(out, selection, event);
            json_string_member(out, "machine", event->machine);
            buf_add(out, "}");
        }
    }
    buf_add(out, "]");
}

static void history_members(Buf *out, const Selection *selection) {
    buf_add(out, ",\n \"runs\": [");
    for (size_t run = 0; run < history_run_count(selection->comparison); run++)
        write_run(out, selection, run);
    buf_add(out, "]");
    events_member(out, selection, "change_points", EVENT_STEP, EVENT_CREEP);
    events_member(out, selection, "spikes", EVENT_SPIKE, EVENT_SPIKE);
    events_member(out, selection, "machine_changes", EVENT_MACHINE, EVENT_MACHINE);
}

static void write_application(Buf *out, const Row *total) {
    open_item(out);
    json_string_member(out, "file", total->group->file);
    json_number_member(out, "ref", total->judgement.centers[REF]);
    json_number_member(out, "cmp", total->judgement.centers[CMP]);
    json_string_member(out, "status", status_word(total->judgement.status));
    change_member(out, total->judgement.change);
    acceptance_member(out, total->judgement.accepted);
    buf_add(out, "}");
}

static void gpu_time_member(Buf *out, const Selection *selection) {
    if (!open_member(out, "gpu_time", selection_has_gpu_time(selection)))
        return;
    json_number_member(out, "ref", selection->gpu_time.totals.seconds[REF]);
    json_number_member(out, "cmp", selection->gpu_time.totals.seconds[CMP]);
    json_write_key(out, "applications");
    buf_add(out, "[");
    for (size_t i = 0; i < selection->applications.list.count; i++)
        write_application(out, selection->applications.list.items[i].total);
    buf_add(out, "]}");
}

static void tables_member(Buf *out, const Selection *selection) {
    TablesInView tables = tables_in_view(selection);
    buf_add(out, ",\n \"tables\": [");
    for (const TableInView *table = tables.items; table < vec_end(&tables); table++) {
        open_item(out);
        json_string_member(out, "file", table->group->file);
        open_member(out, "roles", true);
        for (size_t i = 0; i < table->facts->role_count; i++)
            json_string_member(out, table->facts->roles[i].name, table->facts->roles[i].text);
        buf_add(out, "}}");
    }
    buf_add(out, "]");
    vec_release(&tables);
}

void report_json(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    buf_add(out, "{\"schema\": 1");
    view_members(out, selection);
    if (selection->has_variants)
        variant_members(out, selection);
    buf_add(out, ",\n \"conclusion\": ");
    write_conclusion(out, report->conclusion);
    buf_add(out, ",\n \"gate\": ");
    write_gate(out, report->gate);
    gpu_time_member(out, selection);
    tables_member(out, selection);
    if (selection->is_history)
        history_members(out, selection);
    buf_add(out, ",\n \"summary\": ");
    write_totals(out, &selection->totals);
    buf_add(out, ",\n \"groups\": [");
    write_groups(out, selection);
    buf_add(out, "],\n \"pivot\": [");
    for (size_t i = 0; i < selection->pivot.cells.count; i++)
        write_pivot_line(out, &selection->pivot, &selection->pivot.cells.items[i]);
    buf_add(out, "],\n \"rows\": [");
    for (size_t i = 0; i < selection->visible.count; i++)
        write_row(out, selection, selection->visible.items[i].row);
    buf_add(out, "],\n \"findings\": [");
    for (size_t i = 0; i < selection->findings.list.count; i++)
        write_finding(out, &selection->findings.list.items[i]);
    buf_add(out, "],\n \"shift\": ");
    write_shift(out, &selection->findings.shift);
    buf_add(out, ",\n \"warnings\": ");
    Strings warnings = conclusion_warnings(report->conclusion);
    json_write_strings(out, &warnings, "\n  ");
    strings_release(&warnings);
    buf_add(out, "}\n");
}

double report_run_count(const Row *row, Side side) {
    if (!row->states[side])
        return NAN;
    return row_has_repeats(row) ? (double)row->runs[side].usable : 1;
}

char *report_sidecar_path(const Row *row, Side side, SampleKind kind) {
    if (!row->states[side])
        return NULL;
    Sidecar sidecar;
    Error ignored;
    sidecar_find(&sidecar, row_result(row, side)->path, metric_source(row->metrics[side], kind),
                 &ignored);
    bool is_found = sidecar.path && sidecar.state > SAMPLES_ABSENT;
    char *path = is_found ? text_printf_clean("%s", sidecar.path) : NULL;
    sidecar_release(&sidecar);
    return path;
}
