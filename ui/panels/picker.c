// The picker: one choice from a list, which typing filters. Two pickers are defined here: the
// metric (m), and the two values of an axis to compare inside one result (V).
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/model/metric.h"
#include "core/session/input_check.h"
#include "core/session/metric_list.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

#include <string.h>

enum { MOST_LINES = 12 };

typedef VEC(size_t) Indices;

static Indices matching(const Explorer *explorer) {
    const Picker *picker = explorer->panel_state;
    Indices found = {0};
    for (size_t i = 0; i < picker->choices.count; i++)
        if (strcasestr(picker->choices.items[i], buf_text(&explorer->input.edit.text)))
            vec_push(&found, i);
    return found;
}

static int height(const Explorer *explorer) {
    const Picker *picker = explorer->panel_state;
    return 1 + clamp_int((int)picker->choices.count, 1, MOST_LINES);
}

static void draw(Explorer *explorer, Area area) {
    const Picker *picker = explorer->panel_state;
    List *list = &explorer->input.list; // over the choices that match the text
    Indices found = matching(explorer);
    put_heading(&area, picker->title);
    list_place(list, area, (int)found.count);
    for (int i = list->top; i < list_end(list); i++) {
        Area line = area_inset(list_line(list, i));
        if (picker->details.count)
            put_right(&line, INK_DIM, picker->details.items[found.items[i]]);
        put_name(line, INK_PLAIN, picker->choices.items[found.items[i]]);
    }
    if (found.count)
        area_highlight(list_line(list, list->cursor));
    else
        put_text(&area, INK_DIM,
                 picker->takes_any ? " No match. Enter uses the text as typed." : " No match.");
    vec_release(&found);
}

static void choose(Explorer *explorer) {
    const Picker *picker = explorer->panel_state;
    Indices found = matching(explorer);
    size_t at = (size_t)explorer->input.list.cursor;
    bool is_listed = found.items && at < found.count;
    if (is_listed || picker->takes_any) {
        char *choice = mem_string(is_listed ? picker->choices.items[found.items[at]]
                                            : buf_text(&explorer->input.edit.text));
        TextAction *action = picker->choose;
        panel_close(explorer);
        action(explorer, choice);
        free(choice);
    }
    vec_release(&found);
}

// Whether the key is text for the filter. Until something is typed, j, k and q are commands, unless
// a choice starts with that letter.
static bool is_typed(const Explorer *explorer, Event event) {
    const Picker *picker = explorer->panel_state;
    bool is_text = explorer->input.edit.text.length || event.is_pasted || event.key <= 0 ||
                   event.key > '~' || !strchr("jkq", event.key);
    for (size_t i = 0; i < picker->choices.count; i++)
        is_text |= picker->choices.items[i][0] == event.key;
    return is_text;
}

static bool on_key(Explorer *explorer, Event event) {
    List *list = &explorer->input.list;
    if (event.key == ON_ENTER || (event.key == ON_CLICK && list_point(list, event.x, event.y))) {
        choose(explorer);
        return true;
    }
    if (is_typed(explorer, event) && line_edit_key(&explorer->input.edit, event.key)) {
        list->cursor = 0;
        return true;
    }
    list_move(list, event.motion);
    return false;
}

static void release(void *state) {
    Picker *picker = state;
    strings_release(&picker->choices);
    strings_release(&picker->details);
}

void open_picker(Explorer *explorer, Picker picker, const char *current) {
    static const Panel panel = {on_key,      "Enter choose  Up/Down move  Esc cancel",
                                "Find: ",    sizeof(Picker),
                                release,     .height = height,
                                .draw = draw};
    *(Picker *)panel_open(explorer, &panel) = picker;
    explorer->input.list.count = (int)picker.choices.count;
    for (size_t i = 0; current && i < picker.choices.count; i++)
        if (axis_name_fits(picker.choices.items[i], current))
            explorer->input.list.cursor = (int)i;
}

#define NO_VERSUS "(none)"

enum { MOST_VALUES_PAIRED = 12 };

static void set_metric(Explorer *explorer, const char *name) {
    view_set_metric(explorer->view, name);
    explorer_rejudge(explorer);
}

void open_metric_picker(Explorer *explorer) {
    MetricList list = metric_list(explorer->comparison);
    Picker picker = {"Metric", .choose = set_metric};
    for (size_t i = 0; i < list.count; i++) {
        const MetricInfo *info = &list.items[i].info;
        vec_push(&picker.choices, mem_string(metric_shortest_name(info)));
        const char *unit = quantity_scale(info->unit, 1, 1).name;
        vec_push(&picker.details, string_printf("  %s, %s is better%s", *unit ? unit : "a number",
                                                direction_word(info->direction),
                                                direction_guess(info) ? " (a guess)" : ""));
    }
    vec_release(&list);
    open_picker(explorer, picker, explorer->view->criteria.metric);
}

static void set_versus(Explorer *explorer, const char *spec) {
    Error error;
    if (view_set_versus(explorer->view, text_equal(spec, NO_VERSUS) ? "" : spec, &error))
        explorer_rejudge(explorer);
    else
        explorer_error(explorer, error.text);
}

typedef struct {
    Strings specs;
    Map seen;
} UniqueSpecs;

// Takes ownership of `spec`.
static void add_unique(UniqueSpecs *unique, char *spec) {
    if (map_claim(&unique->seen, spec))
        vec_push(&unique->specs, spec);
    else
        free(spec);
}

static void add_value_pairs(UniqueSpecs *unique, const Axis *axis) {
    if (axis->value_count > SIDE_COUNT && axis->value_count <= MOST_VARIANTS)
        add_unique(unique, string_printf("%.*s", (int)axis_bare_length(axis->name), axis->name));
    size_t count = axis->value_count < MOST_VALUES_PAIRED ? axis->value_count : MOST_VALUES_PAIRED;
    for (size_t i = 0; i < count * count; i++) {
        const AxisValue *ref = axis->values[i / count], *cmp = axis->values[i % count];
        bool are_distinct = !text_equal(ref->label, cmp->label);
        if (ref != cmp)
            add_unique(unique, string_printf("%.*s=%s,%s", (int)axis_bare_length(axis->name),
                                             axis->name, are_distinct ? ref->label : ref->text,
                                             are_distinct ? cmp->label : cmp->text));
    }
}

static Strings versus_choices(const Comparison *comparison) {
    UniqueSpecs unique = {0};
    add_unique(&unique, mem_string(NO_VERSUS));
    Devices devices = inputs_devices(comparison, comparison_side(comparison, CMP)->source);
    for (size_t i = 0; i < devices.count * devices.count; i++)
        if (i / devices.count != i % devices.count)
            add_unique(&unique, string_printf("Device=%d,%d", devices.items[i / devices.count]->id,
                                              devices.items[i % devices.count]->id));
    vec_release(&devices);
    Results results =
        inputs_first_runs(comparison->inputs, comparison_side(comparison, CMP)->source);
    for (size_t i = 0; i < results.count; i++) {
        const Result *result = results.items[i];
        for (size_t b = 0; b < result->benchmarks.count; b++)
            for (size_t a = 0; a < result->benchmarks.items[b].axis_count; a++)
                add_value_pairs(&unique, &result->benchmarks.items[b].axes[a]);
    }
    vec_release(&results);
    map_release(&unique.seen);
    return unique.specs;
}

void open_versus_picker(Explorer *explorer) {
    if (explorer->mode->no_versus)
        explorer_message(explorer, "%s", explorer->mode->no_versus);
    else if (explorer->comparison->is_lone)
        open_picker(explorer,
                    (Picker){"Compare inside the result: AXIS=REF,CMP, or AXIS for all its values",
                             versus_choices(explorer->comparison), .choose = set_versus,
                             .takes_any = true},
                    explorer->view->criteria.matching.versus.spec);
    else
        explorer_message(explorer,
                         "V compares axis values inside one result. Start nvtui with one path.");
}
