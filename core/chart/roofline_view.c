#include "core/chart/roofline_view.h"

#include "core/base/text.h"

#include <string.h>
#include <strings.h>

static bool take_word(Roofs *roofs, const char *word) {
    bool is_known = false;
    for (Precision precision = 0; precision < PRECISION_COUNT && !is_known; precision++)
        if ((is_known = strcasecmp(word, precision_name(precision)) == 0))
            roofs->precision = precision;
    for (MemoryLevel level = 0; level < LEVEL_COUNT && !is_known; level++)
        if ((is_known = strcasecmp(word, memory_level_name(level)) == 0))
            roofs->level = level;
    return is_known;
}

bool roofs_parse(Roofs *roofs, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;)
        valid = take_word(roofs, text_trim(strsep(&rest, ",")));
    free(copy);
    return valid || fail(error, "expected fp32, fp64 or fp16, and dram, l2 or l1, not '%s'", text);
}

// The caller frees the list.
static const Row **shown_rows(const Selection *selection) {
    const Row **rows = mem_zeroed(selection->picks.count, sizeof(Row *));
    for (size_t i = 0; i < selection->picks.count; i++)
        rows[i] = selection->picks.items[i].row;
    return rows;
}

RooflineChoices roofline_choices_in(const Selection *selection) {
    const Row **rows = shown_rows(selection);
    RooflineChoices choices = roofline_choices(rows, selection->picks.count);
    free((void *)rows);
    return choices;
}

void roofline_chart_for(RooflineChart *chart, const Selection *selection, Roofs roofs) {
    const Row **rows = shown_rows(selection);
    RooflineChoices choices = roofline_choices(rows, selection->picks.count);
    roofline_chart_init(chart, rows, selection->picks.count,
                        roofs.precision == PRECISION_COUNT ? choices.precision : roofs.precision,
                        roofs.level == LEVEL_COUNT ? choices.level : roofs.level, SIZE_MAX);
    chart->selection = selection;
    free((void *)rows);
}
