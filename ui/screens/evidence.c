// Beside the histograms: each of the rule's tests, with its measured value and its threshold.
#include "ui/screens/parts.h"

enum { NAME_WIDTH = 14, VALUE_WIDTH = 8 };
enum { OTHER_LINES = 3 }; // the two headings and the clocks; the title gives way to all those

static Label short_percent(double fraction) {
    double percent = fraction * 100;
    if (!isfinite(fraction))
        return format_percent(fraction);
    return label_printf(fabs(percent) < 99.995 ? "%.2f%%" : "%.4g%%", percent);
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

// Short of room, up to `excess` of those that passed are left out, since the others say why not.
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

static int count_applied(const Checks *checks) {
    int count = 0;
    for (CheckId id = 0; id < CHECK_COUNT; id++)
        count += checks->all[id].applies;
    return count;
}

void evidence_draw(const Inspection *inspection, Area area) {
    bool is_roomy = area.height >= 20;
    const char *code = reason_info(inspection->row.verdict.reason)->code;
    int excess = count_applied(&inspection->checks) + OTHER_LINES - area.height;
    if (excess < 0)
        put_paragraph(&area, BOLD,
                      label_printf("Evidence: %s rule", inspection->row.verdict.rule->name).text);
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
    put_paragraph(&area, INK_DIM, code ? code : "");
}
