#include "core/words/highlight.h"

#include "core/base/text.h"
#include "core/findings/winners.h"
#include "core/words/finding_text.h"
#include "core/words/history_text.h"
#include "core/words/variant_text.h"

static const char *keep(Highlights *highlights, Label label) {
    return arena_string(&highlights->arena, label.text);
}

// Empties the buffer.
static const char *take(Highlights *highlights, Buf *text) {
    const char *kept = arena_string(&highlights->arena, buf_text(text));
    buf_release(text);
    return kept;
}

static Highlight *add(Highlights *highlights, Finding region) {
    Highlight highlight = {region, "", "", "", "", "", "", STATUS_COUNT, .variant = NO_VARIANT};
    if (region.group && selection_has_several_devices(highlights->selection, region.group))
        highlight.devices =
            keep(highlights, label_printf("%d", group_device_id(region.group, CMP)));
    vec_push(&highlights->list, highlight);
    return vec_last(&highlights->list);
}

static const char *describe_region(Highlights *highlights, const Finding *region) {
    Buf text = {0};
    finding_describe_in_view(highlights->selection, region, &text);
    return take(highlights, &text);
}

bool highlights_add_finding(Highlights *highlights) {
    const Findings *findings = &highlights->selection->findings;
    if (highlights->done == findings->merged_count)
        return false;
    const MergedFinding *merged = &findings->merged[highlights->done++];
    const Finding *finding = &merged->all;
    Highlight *highlight = add(highlights, *finding);
    Buf devices = {0};
    if (*highlight->devices)
        finding_describe_devices(merged, &devices);
    highlight->devices = take(highlights, &devices);
    highlight->change = keep(highlights, finding_describe_change(finding));
    highlight->where = describe_region(highlights, finding);
    highlight->rows = keep(highlights, finding_describe_rows(finding));
    highlight->nature = keep(highlights, finding_describe_nature(finding));
    highlight->status = finding->status;
    highlight->is_minor = !finding->is_beyond_tolerance;
    return true;
}

// The winners' arena goes when they are released.
static Finding copy_region(const Finding *region, Arena *arena) {
    Finding copy = *region;
    Restriction *restrictions =
        arena_copy(arena, region->restrictions, region->restriction_count, sizeof *restrictions);
    for (size_t i = 0; i < region->restriction_count; i++)
        restrictions[i].values =
            (const AxisValue **)arena_copy(arena, (const void *)restrictions[i].values,
                                           restrictions[i].value_count, sizeof(void *));
    copy.restrictions = restrictions;
    copy.rows = (const Row **)arena_copy(arena, (const void *)region->rows, region->row_count,
                                         sizeof(void *));
    return copy;
}

static Highlight *add_win(Highlights *highlights, size_t variant, Finding region, size_t rows) {
    Highlight *highlight = add(highlights, region);
    highlight->variant = variant;
    highlight->subject = variant_title(highlights->selection, variant);
    highlight->rows = keep(highlights, label_printf("%zu row%s", rows, plural(rows)));
    return highlight;
}

static Label describe_rest(const Winners *winners) {
    const char *rows = winners->win_count ? "the rest" : "all rows";
    return winners->exceptions ? label_printf("%s, except %zu row%s", rows, winners->exceptions,
                                              plural(winners->exceptions))
                               : label_printf("%s", rows);
}

// The rest is no region, so it has its whole benchmark for one.
bool highlights_add_wins(Highlights *highlights) {
    const Selection *selection = highlights->selection;
    if (highlights->done == selection->counted.count)
        return false;
    Winners winners;
    highlights->done += winners_init(&winners, selection->counted.items + highlights->done,
                                     selection->counted.count - highlights->done);
    for (const Win *win = winners.wins; win < winners.wins + winners.win_count; win++) {
        Finding region = copy_region(&win->region, &highlights->arena);
        Highlight *highlight = add_win(highlights, win->variant, region, region.row_count);
        highlight->where = describe_region(highlights, &region);
        if (isnan(region.ratio))
            continue;
        highlight->change = keep(highlights, format_change(region.ratio - 1));
        highlight->status = STATUS_FAST;
    }
    if (winners.rest_rows)
        add_win(highlights, winners.rest, (Finding){.group = winners.group}, winners.rest_rows)
            ->where = keep(highlights, describe_rest(&winners));
    winners_release(&winners);
    return true;
}

size_t highlights_describe_wins(const Highlights *wins, size_t first, Buf *out) {
    const Highlight *items = wins->list.items;
    size_t end = first;
    while (end < wins->list.count && items[end].region.group == items[first].region.group)
        end++;
    for (size_t i = first; i < end; i++) {
        bool follows = i > first && items[i - 1].variant == items[i].variant;
        bool is_followed = i + 1 < end && items[i + 1].variant == items[i].variant;
        bool is_bracketed = (follows || is_followed) && items[i].region.restriction_count > 1;
        if (follows)
            buf_add(out, " or ");
        else
            buf_printf(out, "%s%s: ", i > first ? "; " : "", items[i].subject);
        buf_printf(out, is_bracketed ? "(%s)" : "%s", items[i].where);
    }
    return end;
}

bool highlights_add_event(Highlights *highlights) {
    const Selection *selection = highlights->selection;
    if (highlights->done == selection->events.list.count)
        return false;
    const HistoryEvent *event = &selection->events.list.items[highlights->done++];
    bool has_rows = event->kind != EVENT_MACHINE;
    Highlight *highlight =
        add(highlights, has_rows ? event_region(event, &highlights->arena) : (Finding){0});
    Buf text = {0};
    event_describe_when(selection->comparison, event, &text);
    highlight->subject = take(highlights, &text);
    highlight->event = event;
    highlight->nature = event->machine;
    if (!has_rows)
        return true;
    highlight->change = keep(highlights, event_describe_change(event));
    highlight->where = describe_region(highlights, &highlight->region);
    highlight->rows = keep(highlights, event_describe_rows(event, &highlight->region));
    event_describe_nature(event, &text);
    highlight->nature = take(highlights, &text);
    highlight->status = event->status;
    return true;
}

void highlights_release(Highlights *highlights) {
    vec_release(&highlights->list);
    arena_release(&highlights->arena);
    highlights->done = 0;
}
