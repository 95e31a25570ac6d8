// A row's verdict in words, and what there is to add to it.
#include "core/base/text.h"
#include "core/view/advice.h"
#include "core/view/remarks.h"
#include "core/view/rerun.h"
#include "ui/screens/parts.h"

typedef struct {
    Style style;
    char *text;
} Paragraph;

typedef VEC(Paragraph) Paragraphs;

static void add(Paragraphs *paragraphs, Style style, Buf *text) {
    if (text->length)
        vec_push(paragraphs, (Paragraph){style, buf_take(text)});
    buf_release(text);
}

static void add_notes(const Inspection *inspection, Paragraphs *paragraphs) {
    Strings notes = {0};
    if (inspection->is_at_odds)
        vec_push(&notes,
                 mem_string("the sidecars have changed since the table was made; r reloads"));
    remark_notes(&inspection->row, &notes);
    if (inspection->row.cmp_scale != 1)
        vec_push(&notes,
                 string_printf("CMP did %.4g times REF's work; its times are scaled to match",
                               1 / inspection->row.cmp_scale));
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
        const char *subject = inspection_is_one_sided(inspection) ? "It shows"
                              : are_alike                         ? "Both show"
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
    if (!rerun_command(row, &command, &no_command))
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

// A lone number, an exact one and repeated runs are judged the one way, whatever the rule.
static bool rules_may_differ(const Inspection *inspection) {
    return !inspection_is_one_sided(inspection) &&
           inspection->by_rule[0].verdict.rule == rule_at(0);
}

static void add_rules(const Inspection *inspection, Paragraphs *paragraphs) {
    for (int i = 0; i < RULE_COUNT; i++) {
        Row row = inspection->row;
        Buf text = {0};
        row.verdict = inspection->by_rule[i].verdict;
        buf_printf(&text, "The %s rule says ", rule_at(i)->name);
        remark_verdict(&row, &inspection->by_rule[i].checks, &text);
        add(paragraphs, INK_PLAIN, &text);
    }
}

static int height_of(const Paragraphs *paragraphs, int width) {
    int lines = 0;
    for (size_t i = 0; i < paragraphs->count; i++)
        lines += paragraph_height(paragraphs->items[i].text, width);
    return lines;
}

// A part of a command is of no use.
static void add_rerun_if_whole(const Row *row, Area room, Paragraphs *paragraphs) {
    size_t before = paragraphs->count;
    add_rerun(row, paragraphs);
    if (paragraphs->count > before && height_of(paragraphs, room.width) > room.height)
        free(paragraphs->items[--paragraphs->count].text);
}

static Paragraphs compose(const Inspection *inspection, Wording wording, Area room) {
    const Row *row = &inspection->row;
    bool is_one_sided = inspection_is_one_sided(inspection);
    Paragraphs paragraphs = {0};
    Buf text = {0};
    if (is_one_sided)
        remark_alone(row, &text);
    else
        remark_verdict(row, &inspection->checks, &text);
    add(&paragraphs, INK_PLAIN, &text);
    add_notes(inspection, &paragraphs);
    if (wording != WORDS_PREVIEW)
        add_symptoms(inspection, &paragraphs);
    if (!is_one_sided && wording != WORDS_OF_SHAPE)
        advice_for(row, &inspection->checks, inspection->symptoms, &text);
    bool has_advice = text.length;
    add(&paragraphs, INK_ACCENT, &text);
    if (wording == WORDS_USUAL && has_advice)
        add_rerun_if_whole(row, room, &paragraphs);
    if (wording == WORDS_ALL)
        add_rerun(row, &paragraphs);
    if (wording == WORDS_ALL && rules_may_differ(inspection))
        add_rules(inspection, &paragraphs);
    if (wording == WORDS_ALL)
        add_texts(row, &paragraphs);
    return paragraphs;
}

static void release(Paragraphs *paragraphs) {
    for (size_t i = 0; i < paragraphs->count; i++)
        free(paragraphs->items[i].text);
    vec_release(paragraphs);
}

void put_verdict(Area *area, const Inspection *inspection, Wording wording, int most_lines) {
    Status status = inspection->row.verdict.status;
    Area room = area_part(*area, 0, 0, area->width, most_lines), first_line = area_line(room, 0);
    Paragraphs paragraphs = compose(inspection, wording, room);
    int spacing = wording == WORDS_ALL && area->height > 24;
    for (size_t i = 0; i < paragraphs.count; i++) {
        area_cut_top(&room, i ? spacing : 0);
        put_paragraph(&room, paragraphs.items[i].style, paragraphs.items[i].text);
    }
    if (!inspection_is_one_sided(inspection))
        put_text(&first_line, status_ink(status) | BOLD, status_word(status));
    area_cut_top(area, room.y - area->y);
    release(&paragraphs);
}

void put_rules(Area *line, const Inspection *inspection) {
    int width = 0;
    for (int i = 0; i < RULE_COUNT; i++)
        width += (i ? 2 : 0) + text_width(rule_at(i)->name) + 1 +
                 text_width(status_word(inspection->by_rule[i].verdict.status));
    if (!rules_may_differ(inspection) || width > line->width)
        return;
    Area cells = area_cut_right(line, width);
    for (int i = 0; i < RULE_COUNT; i++) {
        Status status = inspection->by_rule[i].verdict.status;
        put_format(&cells, INK_DIM, "%s%s ", i ? "  " : "", rule_at(i)->name);
        put_text(&cells, status_ink(status) | BOLD, status_word(status));
    }
}
