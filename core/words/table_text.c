#include "core/words/table_text.h"

#include "core/base/text.h"

#include <ctype.h>

TablesInView tables_in_view(const Selection *selection) {
    TablesInView tables = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        const Group *group = selection->sections.items[i].group;
        const Result *result = group->results[group->results[CMP] ? CMP : REF];
        if (result && result->table.role_count &&
            (!tables.count || vec_last(&tables)->group->matches != group->matches))
            vec_push(&tables, (TableInView){group, &result->table});
    }
    return tables;
}

// A table may have dozens of columns.
static void list_role(const TableFacts *facts, const char *role, Buf *out) {
    enum { MOST_NAMES = 12 };
    size_t count = 0, listed = 0;
    for (size_t i = 0; i < facts->role_count; i++)
        count += text_equal(facts->roles[i].text, role);
    if (!count && out->length)
        return;
    buf_separate(out, " ");
    buf_printf(out, "%c%s%s: %s", toupper((unsigned char)*role), role + 1, plural(count),
               count ? "" : "none");
    for (size_t i = 0; i < facts->role_count && listed < MOST_NAMES; i++)
        if (text_equal(facts->roles[i].text, role))
            buf_printf(out, "%s%s", listed++ ? ", " : "", facts->roles[i].name);
    if (listed < count)
        buf_printf(out, " and %zu more", count - listed);
    buf_add(out, ".");
}

Strings tables_describe_roles(const Selection *selection) {
    enum { MOST_LINES = 3 };
    static const char *const roles[] = {"key", "measurement", "spread", "unit", "outcome", "note"};
    TablesInView tables = tables_in_view(selection);
    Strings lines = {0};
    Map seen = {0};
    for (size_t t = 0; t < tables.count && lines.count < MOST_LINES; t++) {
        Buf line = {0};
        for (size_t i = 0; i < COUNT_OF(roles); i++)
            list_role(tables.items[t].facts, roles[i], &line);
        if (map_claim(&seen, line.data))
            vec_push(&lines,
                     tables.count > 1
                         ? string_printf("As in %s: %s", tables.items[t].group->file, line.data)
                         : mem_string(line.data));
        buf_release(&line);
    }
    map_release(&seen);
    vec_release(&tables);
    return lines;
}
