#include "core/view/remarks.h"

#include "core/base/number.h"

// For the rules that give no reason code.
static void explain_by_checks(const Row *row, const Checks *checks, Buf *out) {
    const Check *noise = &checks->all[CHECK_WITHIN_NOISE], *gap = &checks->all[CHECK_GAP];
    const Check *cycles = &checks->all[CHECK_CYCLE_GAP];
    if (noise->applies)
        buf_printf(out, "%s the smaller noise, %s", noise->passed ? "within" : "beyond",
                   format_percent(noise->limit).text);
    else if (row->verdict.status == STATUS_UNKNOWN)
        buf_add(out, "the smaller noise is absent or zero");
    else if (!gap->passed)
        buf_add(out, isnan(gap->value) ? reason_info(REASON_INTERVAL_MISSING)->meaning
                                       : "the intervals have no clear gap");
    else
        buf_add(out, reason_info(cycles->passed         ? REASON_GAP_BY_SUMMARY_CYCLES
                                 : isnan(cycles->value) ? REASON_CLOCK_MISSING
                                                        : REASON_SUMMARY_GAP_UNCONFIRMED)
                         ->meaning);
}

void remark_verdict(const Row *row, const Checks *checks, Buf *out) {
    const Verdict *verdict = &row->verdict;
    buf_printf(out, "%s: ", status_word(verdict->status));
    if (!isnan(verdict->diff))
        buf_add(out, format_change(verdict->diff).text);
    if (checks->all[CHECK_GAP].passed)
        buf_printf(out, ", with %.1f%% between the intervals", checks->all[CHECK_GAP].value * 100);
    if (!isnan(verdict->diff))
        buf_add(out, "; ");
    if (!row->states[REF] || !row->states[CMP])
        buf_printf(out, "only %s has this state", side_name(row->states[REF] ? REF : CMP));
    else if (verdict->status == STATUS_SKIP)
        buf_add(out, "both sides skipped this state");
    else if (verdict->reason)
        buf_add(out, reason_info(verdict->reason)->meaning);
    else
        explain_by_checks(row, checks, out);
    buf_add(out, ".");
}

bool row_has_caveat(const Row *row) {
    return row->evidence.tick > 0 || row->evidence.sides[REF].problem ||
           row->evidence.sides[CMP].problem;
}

void remark_notes(const Row *row, Strings *notes) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *reason = row->states[side] ? row->states[side]->skip_reason : NULL;
        if (reason)
            vec_push(notes, string_printf("%s skipped it%s%s", side_name(side), *reason ? ": " : "",
                                          reason));
        if (row->evidence.sides[side].problem)
            vec_push(notes, mem_string(row->evidence.sides[side].problem));
    }
    if (row->evidence.tick > 0)
        vec_push(notes, string_printf("the median moved by one timer tick (%s), which is weak "
                                      "evidence",
                                      format_time(row->evidence.tick).text));
}
