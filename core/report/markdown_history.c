// The top of a history's Markdown report: its change points, changes of machine and spikes.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/session/history.h"
#include "core/words/finding_text.h"
#include "core/words/history_text.h"

enum { MOST_SPIKES = 10 };

static void write_when(const Comparison *comparison, const HistoryEvent *event, Buf *out) {
    Buf text = {0};
    event_describe_when(comparison, event, &text);
    const Source *source = &comparison->inputs->sources.items[event->run];
    Label date = history_run_date(comparison, event->run);
    if (*date.text)
        buf_printf(&text, " (%s%.10s)", event->other_run > event->run ? "from " : "", date.text);
    else if (event->other_run > event->run ||
             (source->commit && !strstr(source->name, source->commit)))
        buf_printf(&text, " (%s%s)", event->other_run > event->run ? "from " : "", source->name);
    gfm_prose(out, buf_text(&text));
    buf_add(out, ": ");
    buf_release(&text);
}

static void write_where(const Report *report, const HistoryEvent *event, Buf *out) {
    Arena arena = {0};
    Buf text = {0};
    Finding region = event_region(event, &arena);
    gfm_status(out, event->status, label_printf("**%s**", event_describe_change(event).text).text,
               report->ansi);
    buf_add(out, " in ");
    if (region.group->row_count > 1)
        buf_printf(out, "%s of ", event_describe_rows(event, &region).text);
    markdown_write_benchmark(report, region.group, out);
    if (selection_has_several_devices(report->selection, region.group))
        buf_printf(out, ", device %d", group_device_id(region.group, CMP));
    if (region.restriction_count) {
        buf_add(&text, ", ");
        finding_describe_region(&region, &text);
    }
    buf_add(&text, event->kind != EVENT_STEP || event->machine ? "; " : "");
    event_describe_nature(event, &text);
    gfm_prose(out, buf_text(&text));
    buf_release(&text);
    arena_release(&arena);
}

static void write_event(const Report *report, const HistoryEvent *event, Buf *out) {
    buf_add(out, "- ");
    write_when(report->selection->comparison, event, out);
    if (event->kind == EVENT_MACHINE)
        gfm_prose(out, event->machine);
    else
        write_where(report, event, out);
    Buf command = {0};
    if (event_bisect_command(report->selection, event, &command)) {
        buf_add(out, ". To find the commit: ");
        gfm_code_span(out, buf_text(&command));
    }
    buf_add(out, "\n");
    buf_release(&command);
}

// Lists either the spikes, or the lasting changes. The latest run has a section of its own.
static void write_events(const Report *report, bool of_spikes, size_t limit, Buf *out) {
    const HistoryEvents *events = &report->selection->events;
    size_t count = 0;
    for (const HistoryEvent *event = events->list.items; event < vec_end(&events->list); event++) {
        if ((event->kind == EVENT_SPIKE) != of_spikes || event->kind == EVENT_LATEST)
            continue;
        if (!count)
            markdown_write_heading(report, of_spikes ? "Spikes" : "Change points", out);
        if (count++ < limit)
            write_event(report, event, out);
    }
    if (limit < count)
        buf_printf(out, "- %s%zu not listed\n", limit ? "and " : "", count - limit);
    buf_add(out, count ? "\n" : "");
}

static bool verdict_leads(const Report *report) {
    return report->gate || report->selection->comparison->inputs->history.latest;
}

static void write_all_events(const Report *report, size_t limit, Buf *out) {
    write_events(report, false, limit, out);
    if (!report->is_brief) // the headline counts the spikes
        write_events(report, true, limit < MOST_SPIKES ? limit : MOST_SPIKES, out);
}

void markdown_start_history(const Report *report, size_t limit, Buf *out) {
    const Selection *selection = report->selection;
    Buf text = {0};
    history_name_side(selection->comparison, REF, &text);
    buf_add(out, "# History of ");
    gfm_name(out, buf_text(&text));
    buf_add(out, "\n\n");
    markdown_write_filters(selection, out);
    buf_printf(out, "%s: %s.\n\n", history_describe_runs(selection->comparison).text,
               history_describe_events(&selection->events).text);
    markdown_write_direction(selection, out);
    if (!verdict_leads(report))
        write_all_events(report, limit, out);
    buf_truncate(&text, 0);
    history_name_side(selection->comparison, CMP, &text);
    buf_add(out, report->is_brief ? "### Latest: " : "## Latest: ");
    gfm_prose(out, buf_text(&text));
    buf_add(out, report->is_brief
                     ? "\n"
                     : "\n\nIts baseline is the runs since each row's last change point.\n\n");
    buf_release(&text);
}

void markdown_finish_history(const Report *report, size_t limit, Buf *out) {
    if (report->selection->is_history && verdict_leads(report))
        write_all_events(report, limit, out);
}
