// In the place of the rows, when there are none: why not, and what to press.
#include "core/judge/inputs.h"
#include "core/view/misses.h"
#include "ui/screens/parts.h"

void empty_draw(const Explorer *explorer, Area area) {
    area = area_part(area, 2, area.height > 6, area.width - 4, area.height);
    if (comparison_is_busy(explorer->comparison)) {
        put_paragraph(&area, INK_DIM, "No rows yet; still loading.");
        return;
    }
    Error problem;
    if (explorer->is_watching && !explorer->comparison->groups.count &&
        !inputs_check(explorer->comparison, &problem)) {
        put_paragraph(&area, BOLD, "Waiting for results.");
        put_paragraph(&area, INK_PLAIN, problem.text);
        return;
    }
    Buf sentence = {0};
    Strings misses = {0};
    misses_explain_empty(&explorer->selection, &sentence);
    misses_find(&explorer->selection, &misses);
    put_paragraph(&area, BOLD, buf_text(&sentence));
    for (size_t i = 0; i < misses.count; i++)
        put_paragraph(&area, INK_PLAIN, misses.items[i]);
    area_cut_top(&area, 1);
    if (!explorer->panel)
        put_paragraph(&area, INK_DIM,
                      explorer->selection.survivors[STAGE_INPUT] ? "Press c to clear the filters."
                      : explorer->view->criteria.matching.versus.spec
                          ? "Press V to choose other values."
                          : "Press d to choose other devices.");
    strings_release(&misses);
    buf_release(&sentence);
}
