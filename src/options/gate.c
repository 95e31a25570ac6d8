#include "src/options/gate.h"

#include "core/base/text.h"

#include <string.h>
#include <strings.h>

bool gate_parse(Gate *gate, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    *gate = (Gate){0};
    for (char *rest = copy; rest && valid;) {
        const char *word = text_trim(strsep(&rest, ","));
        StatusSet statuses = 0;
        if (strcasecmp(word, "finding") == 0)
            gate->finding = true;
        else
            valid =
                status_set_parse(&statuses, word, error) || fail(error, "%s,finding", error->text);
        gate->statuses |= statuses;
    }
    free(copy);
    return valid;
}

bool gate_is_met(const Gate *gate, const Selection *selection) {
    for (size_t i = 0; i < selection->visible.count; i++)
        if (status_set_has(gate->statuses, selection->visible.items[i].row->verdict.status))
            return true;
    return gate->finding && findings_confirm_slowdown(&selection->findings);
}
