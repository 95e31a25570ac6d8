// The help (?) and the list of problems (w): two pages of text that cover the screen and scroll.
// The list of each has an item for each scroll position.
#include "core/base/text.h"
#include "core/table/mode.h"
#include "core/words/table_text.h"
#include "ui/keys.h"
#include "ui/panels/panel.h"

enum { HELP_COLUMN = 39, KEYS_WIDTH = 11, MOST_HELP_COLUMNS = 3 };

// Draws the heading and cuts it off the area. Returns how many lines the page is scrolled by.
static int place_page(Explorer *explorer, Area *area, const char *title, int lines) {
    List *list = &explorer->input.list;
    Area heading = put_heading(area, title);
    list_place(list, *area, max_int(1, lines - area->height + 1));
    if (list->cursor + 1 < list->count)
        put_right(&heading, INK_ACCENT, " more ↓ ");
    return list->cursor;
}

static bool on_key(Explorer *explorer, Event event) {
    list_move(&explorer->input.list, event.key == ' ' ? MOVE_PAGE_DOWN : event.motion);
    return false;
}

static int help_lines(void) {
    int lines = 0;
    for (const Binding *binding = key_table; binding->help; binding++)
        lines += !!binding->heading + !!*binding->help;
    return lines;
}

// Whether a heading would be the last line of a column, apart from its keys.
static bool strands_heading(int per_column) {
    int line = 0;
    for (const Binding *binding = key_table; binding->help; binding++) {
        if (binding->heading && ++line % per_column == 0)
            return true;
        line += !!*binding->help;
    }
    return false;
}

// Where a line of the help goes. The lines fill one column and continue in the next.
static Area help_line(Area area, int line, int per_column, int scrolled) {
    int width = area.width / max_int(1, (help_lines() + per_column - 1) / per_column);
    Area column = area_part(area, 1 + line / per_column * width, 0, width - 1, area.height);
    return area_line(column, line % per_column - scrolled);
}

// A heading, which has no second text, or a word and its meaning.
typedef const char *const Definition[2];

// Among three variants or more, the help starts with these.
static Definition variant_help[] = {
    {"Variants", NULL},
    {"h l", "choose a variant; the line above the table describes it"},
    {"b", "make the chosen variant the baseline for all changes"},
    {"o", "open the chosen variant against the baseline; Esc returns"},
    {"i", "among very many variants, add one to those that are shown"},
    {"F", "show the whole ranking, which / filters, and the dispatch rules"},
    {"H", "draw the dispatch rule of the current row's benchmark"},
    {"C", "show each variant's curve, along an axis that x chooses"},
    {"Enter", "show each variant's histogram; z zooms in on the chosen one"},
    {"v", "show values instead of changes"},
    {"Tab", "choose one benchmark, to rank the variants on it alone"},
    {"* =", "* is a row's best; = is tied, as it does not look slower"},
    {"~", "the variant wins a group of rows, but loses some of them"},
    {"vs best", "the mean change from each row's best; Worst is the largest"},
    {"Rows", "how many it measured; one that it lacks counts against it"},
    {"rule", "the first line whose tests hold names the variant to use"},
    {"", NULL},
};

// In a history, the help starts with these.
static Definition history_help[] = {
    {"History", NULL},
    {"F", "list the change points, newest first; Enter shows the rows of one"},
    {"o", "on a change point: compare the runs after it with those before"},
    {"Enter", "on a row: plot its series, that is, its value in every run"},
    {"h l", "in a series: go to the previous, next run"},
    {"PgUp PgDn", "in a series: go to the previous, next change point"},
    {"Enter", "in a series: compare the runs from here on with those before"},
    {"Y", "in a series: copy the command that bisects this change point"},
    {"level", "a row's typical value between two change points"},
    {"Overall", "the change from the first level to the latest"},
    {"Baseline", "the runs since the row's last change point"},
    {"%Diff", "the latest run against the baseline, which the status judges too"},
    {"step", "a lasting change; a return is a step back to an earlier level"},
    {"creep", "a gradual change, in several small steps or along a slope"},
    {"spike", "a change that lasts for one run"},
    {"machine", "a step in the same run as a change of GPU or driver"},
    {"", NULL},
};

static Definition glossary[] = {
    {"Statuses and marks", NULL},
    {"SLOW FAST", "CMP is worse, or better, by the tolerance and beyond noise"},
    {"SAME", "the 95% interval is within the tolerance, or 1 us of GPU time"},
    {"AMBG", "ambiguous: too little evidence; Enter says what would settle it"},
    {"FAILED", "CMP reported an error, crashed, or lacks a value that REF has"},
    {"????", "unknown: nothing usable to compare, as when one side skipped it"},
    {"SKIP", "both sides skipped the row; hidden until f shows it"},
    {"ADDED", "only CMP has the row; REMOVED means that only REF has it"},
    {"SLOW !", "the row has a caveat, which is shown under the table"},
    {"▲ ▼", "a slower or faster finding, with the range of its rows' changes"},
    {"", NULL},
    {"The conclusion", NULL},
    {"Slower", "a row or a region is worse, and noise cannot explain it"},
    {"Failed", "CMP reported an error, or lacks something that REF has; see w"},
    {"Inconclusive", "a row looks slower, and only another run can tell; see w"},
    {"Incomplete", "something could not be read, run or compared; see w"},
    {"Tolerated", "only a benchmark's own tolerance lets a slowdown through"},
    {"", NULL},
    {"Terms", NULL},
    {"REF CMP", "the reference (before), and the result compared with it (after)"},
    {"tolerance", "the smallest change that counts; t changes it"},
    {"finding", "rows of one benchmark that changed together"},
    {"region", "the axis values that select a finding's rows"},
    {"95%", "the confidence interval for a row's change"},
    {"geomean", "the geometric mean of CMP over REF, whatever the statuses"},
    {"rule", "the test for the Status column; t offers NVBench's"},
    {"rules", "a page under Enter: each rule's status, and the checks behind it"},
    {"spread", "the range from a side's fastest sample to its third quartile"},
    {"Noise", "as a column: the samples' interquartile range over their median"},
    {"cycles", "time multiplied by the SM clock, to rule out a change of clock"},
    {"triage", "the default order: SLOW, what looks worse, FAST, AMBG, the rest"},
};

typedef struct {
    Definition *items;
    int count;
} Definitions;

#define DEFINITIONS(array) ((Definitions){array, (int)COUNT_OF(array)})

// What the help starts with, before the keys that are the same everywhere.
static Definitions introduction(const Selection *selection) {
    const Definitions by_mode[MODE_COUNT] = {
        [MODE_VARIANTS] = DEFINITIONS(variant_help), [MODE_HISTORY] = DEFINITIONS(history_help)};
    return by_mode[mode_of(selection)->kind];
}

// The words from a heading to the next share a column, which widens for the longest of them.
static int words_width(Definitions list, int heading) {
    int width = KEYS_WIDTH;
    for (int i = heading + 1; i < list.count && list.items[i][1]; i++)
        width = max_int(width, text_width(list.items[i][0]) + 2);
    return width;
}

static void draw_definitions(Area area, int top, Definitions list) {
    int width = KEYS_WIDTH;
    for (int i = 0; i < list.count; i++) {
        Area line = area_inset(area_line(area, top + i));
        if (!list.items[i][1]) {
            put_text(&line, INK_ACCENT | BOLD, list.items[i][0]);
            width = words_width(list, i);
            continue;
        }
        Area word = area_cut_left(&line, width);
        put_format(&word, BOLD, " %s", list.items[i][0]);
        put_text(&line, INK_PLAIN, list.items[i][1]);
    }
}

static void draw_help(Explorer *explorer, Area area) {
    int columns = clamp_int(area.width / HELP_COLUMN, 1, MOST_HELP_COLUMNS);
    int per_column = max_int(1, (help_lines() + columns - 1) / columns), at = 0;
    while (strands_heading(per_column))
        per_column++;
    Definitions above = introduction(&explorer->selection), below = DEFINITIONS(glossary);
    int lines = above.count + per_column + 1 + below.count;
    int scrolled = place_page(explorer, &area, "Keys", lines) - above.count; // from the first key
    draw_definitions(area, -scrolled - above.count, above);
    draw_definitions(area, per_column + 1 - scrolled, below);
    for (const Binding *binding = key_table; binding->help; binding++) {
        if (!*binding->help)
            continue;
        Area line = help_line(area, at++, per_column, scrolled);
        if (binding->heading) {
            put_text(&line, INK_ACCENT | BOLD, binding->heading);
            line = help_line(area, at++, per_column, scrolled);
        }
        put_format(&line, BOLD, " %-*s", KEYS_WIDTH - 1, binding_line_label(binding).text);
        put_text(&line, INK_PLAIN, binding->help);
    }
}

void open_help(Explorer *explorer) {
    static const Panel page = {on_key, "j/k scroll  q close", .covers_screen = true,
                               .draw = draw_help};
    panel_open(explorer, &page);
}

// The warnings, after what only this page has room for: the rows that failed or need another run.
// The first `*grave` lines are those that keep the conclusion from a pass.
static Strings list_problems(const Conclusion *conclusion, size_t *grave) {
    Strings lines = {0};
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        if (problem_mask_has(conclusion_told_kinds(conclusion), kind))
            conclusion_add_lines(conclusion, kind, kind < PROBLEM_WARNING, &lines);
        if (kind == PROBLEM_FAILED)
            *grave = lines.count;
    }
    return lines;
}

// The commands stay in sight while the rows that they measure scroll above them.
static void draw_reruns(const Conclusion *conclusion, Area *page) {
    const Strings *commands = &conclusion->reruns;
    if (!commands->count)
        return;
    const char *lead = rerun_lead(conclusion->selection);
    int lines = 1 + paragraph_height(lead, page->width - 2);
    for (size_t i = 0; i < commands->count; i++)
        lines += paragraph_height(commands->items[i], page->width - 2);
    Area area = area_cut_bottom(page, min_int(lines, page->height / 2));
    put_heading(&area, "Measure again · Y copies");
    area = area_inset(area);
    put_paragraph(&area, INK_PLAIN, lead);
    for (size_t i = 0; i < commands->count; i++)
        put_paragraph(&area, INK_ACCENT | BOLD, commands->items[i]);
}

// This page scrolls by whole warnings.
static void draw_warnings(Explorer *explorer, Area area) {
    draw_reruns(&explorer->conclusion, &area);
    size_t grave = 0;
    Strings lines = list_problems(&explorer->conclusion, &grave);
    int hidden = (int)lines.count;
    for (int room = area.height - 1; hidden > 0; hidden--) {
        room -= paragraph_height(lines.items[hidden - 1], area.width - 4);
        if (room < 0)
            break;
    }
    hidden = min_int(hidden, (int)lines.count - 1);
    size_t first =
        (size_t)place_page(explorer, &area, "Problems and warnings", hidden + area.height - 1);
    Area text = area_part(area, 3, 0, area.width - 4, area.height);
    for (size_t i = first; i < lines.count && text.height; i++) {
        area_put(area, 1, text.y - area.y, '!', (i < grave ? INK_SLOW : INK_WARN) | BOLD);
        put_paragraph(&text, INK_PLAIN, lines.items[i]);
    }
    put_paragraph(&text, INK_DIM, lines.count ? "" : "There are none.");
    Strings roles = tables_describe_roles(&explorer->selection);
    area_cut_top(&text, 1);
    for (size_t i = 0; i < roles.count; i++)
        put_paragraph(&text, INK_DIM, roles.items[i]);
    strings_release(&roles);
    strings_release(&lines);
}

static bool on_warnings_key(Explorer *explorer, Event event) {
    if (event.key == 'Y')
        copy_inconclusive_reruns(explorer);
    return on_key(explorer, event);
}

void open_warnings(Explorer *explorer) {
    static const Panel page = {on_warnings_key, "j/k scroll  q close", .covers_screen = true,
                               .draw = draw_warnings};
    panel_open(explorer, &page);
}
