// `m` and `V`: what is compared. The metric, and inside one result the two values of an axis.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/judge/inputs.h"
#include "core/judge/metric_list.h"
#include "core/model/quantity.h"
#include "ui/panels/panels.h"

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
        const MetricInfo *info = list.items[i].info;
        vec_push(&picker.choices, mem_string(listed_metric_name(&list.items[i])));
        vec_push(&picker.details,
                 string_printf("  %s, %s is better",
                               *quantity_scale(info->unit, 1, 1).name
                                   ? quantity_scale(info->unit, 1, 1).name
                                   : "a number",
                               info->direction == MORE_IS_BETTER ? "more" : "less"));
    }
    vec_release(&list);
    open_picker(explorer, picker, explorer->view->criteria.metric);
}

static void set_versus(Explorer *explorer, const char *spec) {
    Error error;
    if (view_set_versus(explorer->view, text_equal(spec, NO_VERSUS) ? "" : spec, &error))
        explorer_rejudge(explorer);
    else
        explorer_complain(explorer, error.text);
}

typedef struct {
    Strings specs;
    Map seen;
} Offers;

static void offer(Offers *offers, char *spec) {
    if (map_claim(&offers->seen, spec))
        vec_push(&offers->specs, spec);
    else
        free(spec);
}

static void offer_axis(Offers *offers, const Axis *axis) {
    size_t count = axis->value_count < MOST_VALUES_PAIRED ? axis->value_count : MOST_VALUES_PAIRED;
    for (size_t i = 0; i < count * count; i++) {
        const AxisValue *ref = axis->values[i / count], *cmp = axis->values[i % count];
        bool are_distinct = !text_equal(ref->label, cmp->label);
        if (ref != cmp)
            offer(offers, string_printf("%.*s=%s,%s", (int)axis_bare_length(axis->name), axis->name,
                                        are_distinct ? ref->label : ref->text,
                                        are_distinct ? cmp->label : cmp->text));
    }
}

static Strings versus_choices(const Comparison *comparison) {
    Offers offers = {0};
    offer(&offers, mem_string(NO_VERSUS));
    Devices devices = inputs_devices(comparison, CMP);
    for (size_t i = 0; i < devices.count * devices.count; i++)
        if (i / devices.count != i % devices.count)
            offer(&offers, string_printf("Device=%d,%d", devices.items[i / devices.count]->id,
                                         devices.items[i % devices.count]->id));
    vec_release(&devices);
    for (size_t i = 0; i < comparison->files.count; i++) {
        const Result *result = file_pair_result(&comparison->files.items[i], CMP);
        for (size_t b = 0; result && b < result->benchmarks.count; b++)
            for (size_t a = 0; a < result->benchmarks.items[b].axis_count; a++)
                offer_axis(&offers, &result->benchmarks.items[b].axes[a]);
    }
    map_release(&offers.seen);
    return offers.specs;
}

void open_versus_picker(Explorer *explorer) {
    if (explorer->comparison->is_lone)
        open_picker(explorer,
                    (Picker){"Compare inside the result: AXIS=REF,CMP",
                             versus_choices(explorer->comparison), .choose = set_versus,
                             .takes_any = true},
                    explorer->view->criteria.matching.versus.spec);
    else
        explorer_say(explorer, "V compares inside one result; open one on its own.");
}
