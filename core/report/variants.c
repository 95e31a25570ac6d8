// What a report says of three or more variants: their ranking, and each benchmark's dispatch rule.
#include "core/report/sections.h"
#include "core/table/mode.h"
#include "core/words/dispatch_text.h"
#include "core/words/variant_text.h"

#include <limits.h>

void add_ranking(Block *root) {
    const Selection *selection = root->document->selection;
    const Ranking *ranking = &selection->ranking;
    if (!ranking->contests)
        return;
    Block *section = block_add_section(root, "Ranking, ");
    block_text(section, TEXT_OWN, ranking_describe_rows(ranking).text);
    Priority *priorities = mem_zeroed(ranking->variants, sizeof *priorities);
    for (size_t i = 0; i < ranking->variants; i++)
        priorities[i] = pace_at(RANKING_PACE, i);
    block_add_table(section, ranking_table(selection, ranking->order, ranking->variants),
                    priorities);
    free(priorities);
}

// A rule that no one variant can replace comes before any.
static double gain_of(const Highlight *rule) {
    double ratio = rule->dispatch->to_single;
    return isnan(ratio) ? INFINITY : fabs(log(ratio));
}

static int by_gain(const void *a, const void *b) {
    const Highlight *left = *(const Highlight *const *)a, *right = *(const Highlight *const *)b;
    if (gain_of(left) != gain_of(right))
        return gain_of(left) > gain_of(right) ? -1 : 1;
    return (left > right) - (left < right);
}

static Block *add_rule(Block *list, const Highlight *last, Priority priority) {
    const Selection *selection = list->document->selection;
    const Dispatch *dispatch = last->dispatch;
    Block *item = block_add(list, BLOCK_ITEM, priority);
    Buf text = {0};
    add_benchmark(item, dispatch->group);
    block_printf(item, "%s%s: ", *last->devices ? ", device " : "", last->devices);
    if (dispatch->count == 1) {
        block_printf(item, "always ");
        block_text(item, TEXT_NAME, last->subject);
        block_printf(item, "; ");
    }
    dispatch_describe_worth(selection, dispatch, INT_MAX, &text);
    block_take(item, TEXT_PROSE, &text);
    if (dispatch->count > 1) {
        dispatch_write_code(selection, dispatch, &text);
        block_take(block_add(item, BLOCK_CODE, priority), TEXT_CODE, &text);
    }
    return item;
}

// A rule's last branch has no region, so its picture is of the whole benchmark.
void add_dispatch_rules(Block *root, const Report *report) {
    Highlights *all = &root->document->highlights;
    all->validates = true;
    while (highlights_add_rule(all))
        continue;
    VEC(const Highlight *) rules = {0};
    for (const Highlight *one = all->list.items; one < vec_end(&all->list); one++)
        if (!one->region.restriction_count)
            vec_push(&rules, one);
    vec_sort(&rules, by_gain);
    Block *list = block_add(block_add_section(root, DISPATCH_HEADING), BLOCK_LIST, TIER_NEVER);
    for (size_t i = 0; i < rules.count; i++) {
        Block *item = add_rule(list, rules.items[i], pace_at(HIGHLIGHTS_PACE, i));
        if (report->has_pictures)
            add_picture(item, i)->highlight = rules.items[i];
    }
    vec_release(&rules);
}
