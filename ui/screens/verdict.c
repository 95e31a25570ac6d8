#include "ui/screens/verdict.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/words/command.h"
#include "core/words/explain.h"
#include "ui/screens/screen.h"

typedef struct {
    Style style;
    char *text;
} Paragraph;

typedef VEC(Paragraph) Paragraphs;

// Adds the text as a paragraph unless it is empty, and leaves the buffer empty.
static void add(Paragraphs *paragraphs, Style style, Buf *text) {
    if (text->length)
        vec_push(paragraphs, (Paragraph){style, buf_take(text)});
    buf_release(text);
}

static void add_notes(const Inspection *inspection, Paragraphs *paragraphs) {
    Strings notes = {0};
    if (inspection->disagrees_with_table)
        vec_push(&notes,
                 mem_string("the sample files have changed since they were loaded; r reloads"));
    explain_change(&inspection->row, &notes);
    explain_caveats(&inspection->row, &notes);
    if (row_scale(&inspection->row, CMP) != 1)
        vec_push(&notes,
                 string_printf("CMP did %.4g times REF's work; its times are scaled to match",
                               1 / row_scale(&inspection->row, CMP)));
    for (size_t i = 0; i < notes.count; i++)
        vec_push(paragraphs, (Paragraph){INK_WARN, string_printf("! %s", notes.items[i])});
    strings_release(&notes);
}

static void add_symptoms(const Inspection *inspection, Paragraphs *paragraphs) {
    Buf lists[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Strings phrases = {0};
        symptoms_describe(&inspection->symptoms[side], inspection_unit(inspection), &phrases);
        for (size_t i = 0; i < phrases.count; i++)
            buf_printf(&lists[side], "%s%s", i ? ", " : "", phrases.items[i]);
        strings_release(&phrases);
    }
    bool are_alike = text_equal(buf_text(&lists[REF]), buf_text(&lists[CMP]));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *subject = inspection_is_one_sided(inspection) ? "The samples show"
                              : are_alike                         ? "Both sides show"
                              : side == REF                       ? "REF shows"
                                                                  : "CMP shows";
        if (lists[side].length && (side == CMP || !are_alike))
            vec_push(paragraphs, (Paragraph){INK_WARN, string_printf("%s %s.", subject,
                                                                     buf_text(&lists[side]))});
        buf_release(&lists[side]);
    }
}

static void add_rerun(const Row *row, Paragraphs *paragraphs) {
    Buf command = {0};
    Error no_command;
    buf_add(&command, "Y copies: ");
    if (!rerun_command(&row, 1, &command, &no_command))
        buf_truncate(&command, 0);
    add(paragraphs, INK_DIM, &command);
}

static void add_texts(const Row *row, Paragraphs *paragraphs) {
    for (Side side = row->states[REF] == row->states[CMP] ? CMP : REF; side < SIDE_COUNT; side++) {
        const State *state = row->states[side];
        for (size_t i = 0; state && i < state->text_count; i++)
            vec_push(paragraphs, (Paragraph){INK_DIM, string_printf("%s %s: %s", side_name(side),
                                                                    state->texts[i].name,
                                                                    state->texts[i].text)});
    }
}

// Single values, exact values and repeated runs are judged alike by all of NVBench's rules.
static bool is_another_rule(const Inspection *inspection, int index) {
    const Rule *rule = inspection->by_rule[index].verdict.rule;
    return !inspection_is_one_sided(inspection) && rule != inspection->row.verdict.rule &&
           (!index || rule != inspection->by_rule[index - 1].verdict.rule);
}

static Label rule_title(const Rule *rule) {
    if (rule == &rule_single || rule == &rule_exact || rule == &rule_runs)
        return (Label){"NVBench's rules"};
    return label_printf("%s rule", rule->name);
}

static void put_rule(Area *area, const Row *row, const Checks *checks) {
    const char *code = reason_info(row->verdict.reason)->code;
    Area line = area_cut_top(area, 1);
    put_format(&line, BOLD, "%s: ", rule_title(row->verdict.rule).text);
    put_text(&line, status_ink(row_status_look(row)) | BOLD, row_status_word(row));
    Buf reason = {0};
    explain_reason(row, checks, &reason);
    put_paragraph(area, INK_PLAIN, buf_text(&reason));
    put_paragraph(area, INK_DIM, code ? code : "");
    buf_release(&reason);
}

// The chosen rule first, then the others.
static void put_rules(Area area, const Inspection *inspection) {
    int spacing = area.height >= 18;
    put_rule(&area, &inspection->row, &inspection->checks);
    for (int i = 0; i < RULE_COUNT; i++) {
        Row row = inspection->row;
        row.verdict = inspection->by_rule[i].verdict;
        if (!is_another_rule(inspection, i))
            continue;
        area_cut_top(&area, spacing);
        put_rule(&area, &row, &inspection->by_rule[i].checks);
    }
}

static int height_of(const Paragraphs *paragraphs, int width) {
    int lines = 0;
    for (size_t i = 0; i < paragraphs->count; i++)
        lines += paragraph_height(paragraphs->items[i].text, width);
    return lines;
}

// A truncated command would be useless, so it is added only if all of it fits.
static void add_rerun_if_whole(const Row *row, Area room, Paragraphs *paragraphs) {
    size_t before = paragraphs->count;
    add_rerun(row, paragraphs);
    if (paragraphs->count > before && height_of(paragraphs, room.width) > room.height)
        free(paragraphs->items[--paragraphs->count].text);
}

// The caller frees the paragraphs and their texts.
static Paragraphs compose(const Inspection *inspection, Detail detail, Area room) {
    const Row *row = &inspection->row;
    bool is_one_sided = inspection_is_one_sided(inspection);
    Paragraphs paragraphs = {0};
    Buf text = {0};
    if (is_one_sided)
        explain_single_result(row, &text);
    else
        explain_verdict(row, &inspection->checks, &text);
    add(&paragraphs, INK_PLAIN, &text);
    add_notes(inspection, &paragraphs);
    // The notes qualify the verdict, so its reason makes way for them.
    if (!is_one_sided && paragraphs.count > 1 && height_of(&paragraphs, room.width) > room.height) {
        explain_outcome(row, &text);
        free(paragraphs.items[0].text);
        paragraphs.items[0].text = buf_take(&text);
    }
    if (detail != DETAIL_PREVIEW)
        add_symptoms(inspection, &paragraphs);
    if (!is_one_sided && detail != DETAIL_SHAPE)
        advice_for(row, &inspection->checks, inspection->symptoms, &text);
    bool has_advice = text.length;
    add(&paragraphs, INK_ACCENT, &text);
    if (detail == DETAIL_USUAL && has_advice)
        add_rerun_if_whole(row, room, &paragraphs);
    if (detail == DETAIL_ALL)
        add_rerun(row, &paragraphs);
    if (detail == DETAIL_ALL)
        add_texts(row, &paragraphs);
    return paragraphs;
}

void put_verdict(Area *area, const Inspection *inspection, Detail detail, int most_lines) {
    Area room = area_part(*area, 0, 0, area->width, most_lines), first_line = area_line(room, 0);
    Paragraphs paragraphs = compose(inspection, detail, room);
    int spacing = detail == DETAIL_ALL && area->height > 24;
    for (size_t i = 0; i < paragraphs.count; i++) {
        area_cut_top(&room, i ? spacing : 0);
        put_paragraph(&room, paragraphs.items[i].style, paragraphs.items[i].text);
        free(paragraphs.items[i].text);
    }
    if (!inspection_is_one_sided(inspection))
        put_text(&first_line, status_ink(row_status_look(&inspection->row)) | BOLD,
                 row_status_word(&inspection->row));
    area_cut_top(area, room.y - area->y);
    vec_release(&paragraphs);
}

enum { NAME_WIDTH = 14, VALUE_WIDTH = 8 };
// The lines of evidence that are not checks: two headings and the clocks. The title is drawn only
// if there is room left after those.
enum { OTHER_LINES = 3 };

// A check is relative to the smaller side, so a large figure would look like another change.
static Label short_percent(double fraction) {
    double percent = fraction * 100;
    if (!isfinite(fraction))
        return format_percent(fraction);
    return percent > 100 ? (Label){"> 100%"} : label_printf("%.2f%%", percent);
}

static void put_check(Area *area, CheckId id, const Check *check) {
    const CheckInfo *info = check_info(id);
    Area line = area_cut_top(area, 1);
    put_text(&line, check->passed ? INK_FAST : INK_SLOW, check->passed ? "✓ " : "✗ ");
    bool has_no_gap = info->for_change && check->value <= 0;
    put_format(&line, INK_PLAIN, "%-*s", NAME_WIDTH, info->name);
    put_format(&line, BOLD, "%*s", VALUE_WIDTH,
               has_no_gap ? "none" : short_percent(check->value).text);
    put_format(&line, INK_DIM, " %s %.3g%%",
               info->is_ceiling ? "<=" : ">=", round(check->limit * 1e4) / 100);
}

// Lists the checks for FAST or SLOW, or those for SAME. To save room, up to `excess` checks that
// passed are omitted, since it is the failed ones that explain the verdict.
static void put_checks(Area *area, const Checks *checks, bool for_change, int excess) {
    bool is_first = true;
    for (CheckId id = 0; id < CHECK_COUNT; id++) {
        if (!checks->all[id].applies || check_info(id)->for_change != for_change)
            continue;
        if (checks->all[id].passed && excess-- > 0)
            continue;
        if (is_first)
            put_paragraph(area, INK_ACCENT, for_change ? "FAST or SLOW needs" : "SAME needs");
        put_check(area, id, &checks->all[id]);
        is_first = false;
    }
}

static void put_clocks(Area *area, const Row *row) {
    double ref = metric_stat(row->metrics[REF], STAT_CLOCK);
    double cmp = metric_stat(row->metrics[CMP], STAT_CLOCK);
    if (is_good(ref) && is_good(cmp))
        put_paragraph(area, INK_DIM,
                      label_printf("SM clock %.0f → %.0f MHz", ref / 1e6, cmp / 1e6).text);
}

static void draw_evidence(const Inspection *inspection, Area area) {
    bool is_roomy = area.height >= 20;
    int excess = OTHER_LINES - area.height;
    for (CheckId id = 0; id < CHECK_COUNT; id++)
        excess += inspection->checks.all[id].applies;
    if (excess < 0)
        put_paragraph(
            &area, BOLD,
            label_printf("Evidence: %.30s", rule_title(inspection->row.verdict.rule).text).text);
    for (int for_change = 1; for_change >= 0; for_change--) {
        area_cut_top(&area, is_roomy);
        put_checks(&area, &inspection->checks, for_change, for_change ? 0 : excess);
        if (for_change)
            put_clocks(&area, &inspection->row);
    }
    area_cut_top(&area, is_roomy);
    if (inspection->ticks[SCALE_TIME] > 0 && inspection_unit(inspection) == UNIT_SECONDS)
        put_paragraph(
            &area, INK_DIM,
            label_printf("timer tick %s", format_time(inspection->ticks[SCALE_TIME]).text).text);
}

void rules_page_draw(const Inspection *inspection, Area area) {
    enum { EVIDENCE_WIDTH = 36, WIDEST_RULES = 70, LEAST_RULES = 24 };
    if (inspection_is_one_sided(inspection)) {
        put_paragraph(&area, INK_DIM, "A single result has no verdict.");
        return;
    }
    if (area.width >= EVIDENCE_WIDTH + LEAST_RULES) {
        put_rules(area_cut_left(&area, min_int(area.width - EVIDENCE_WIDTH, WIDEST_RULES)),
                  inspection);
        area_fill(area_part(area_cut_left(&area, 3), 1, 0, 1, area.height), U'│', INK_DIM);
    }
    draw_evidence(inspection, area);
}

enum { WIDEST_TEXT = 56, CHART_FROM_WIDTH = 50 };

void preview_draw(Explorer *explorer, Area area) {
    const Inspection *inspection = explorer_inspect(explorer);
    put_row_heading(explorer, &area);
    area = area_inset(area);
    if (area.width >= CHART_FROM_WIDTH &&
        (inspection->row.metrics[REF] || inspection->row.metrics[CMP])) {
        Area chart = area_cut_left(&area, area.width - min_int(area.width / 2, WIDEST_TEXT));
        area_cut_right(&chart, 2);
        CellCanvas cells = cell_canvas(chart);
        Histogram histogram = inspection_histogram(inspection, (HistogramStyle){0});
        histogram_draw_compact(&histogram, &cells.canvas);
    }
    put_verdict(&area, inspection, DETAIL_PREVIEW, area.height);
}
