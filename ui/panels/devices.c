// The device panel (d): which of REF's devices is compared with which of CMP's.
#include "core/session/input_check.h"
#include "ui/panels/panel.h"

#include <string.h>

// The panel's items. Item 0 is the default pairing, and the rest are every REF and CMP combination.
typedef struct {
    Devices sides[SIDE_COUNT];
    const DeviceList *lists;
    int count;
} Choices;

static Choices choices_of(const Explorer *explorer) {
    Choices choices = {.lists = explorer->view->criteria.matching.devices};
    for (Side side = 0; side < SIDE_COUNT; side++)
        choices.sides[side] = inputs_devices(explorer->comparison,
                                             comparison_side(explorer->comparison, side)->source);
    choices.count = 1 + (int)(choices.sides[REF].count * choices.sides[CMP].count);
    return choices;
}

static void choices_release(Choices *choices) {
    vec_release(&choices->sides[REF]);
    vec_release(&choices->sides[CMP]);
}

static const Device *device_of(const Choices *choices, int index, Side side) {
    size_t at = (size_t)index - 1, per_ref = choices->sides[CMP].count;
    return choices->sides[side].items[side == REF ? at / per_ref : at % per_ref];
}

// The position of the item's pair in the criteria's device lists, or their length if it is absent.
static size_t position_of(const Choices *choices, int index) {
    const DeviceList *lists = choices->lists;
    size_t at = 0;
    while (at < lists[REF].count &&
           !(at < lists[CMP].count && lists[REF].ids[at] == device_of(choices, index, REF)->id &&
             lists[CMP].ids[at] == device_of(choices, index, CMP)->id))
        at++;
    return at;
}

static bool draw_item(const void *context, int index, Area line) {
    const Choices *choices = context;
    if (!index) {
        put_text(&line, INK_PLAIN, "all, paired by position");
        return !choices->lists[REF].count && !choices->lists[CMP].count;
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Device *device = device_of(choices, index, side);
        put_format(&line, side_ink(side), "[%d] %s", device->id, device->name);
        put_text(&line, INK_DIM, side == REF ? " → " : "");
    }
    return position_of(choices, index) < choices->lists[REF].count;
}

static void toggle_pair(DeviceList lists[SIDE_COUNT], const Choices *choices, int index) {
    size_t at = position_of(choices, index);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        DeviceList *list = &lists[side];
        if (at < list->count)
            memmove(&list->ids[at], &list->ids[at + 1], (--list->count - at) * sizeof(int));
        else if (list->count < DEVICE_LIST_LIMIT)
            list->ids[list->count++] = device_of(choices, index, side)->id;
    }
}

static void toggle(Explorer *explorer, int index) {
    DeviceList *lists = explorer->view->criteria.matching.devices;
    Choices choices = choices_of(explorer);
    if (!index || lists[REF].count != lists[CMP].count)
        lists[REF].count = lists[CMP].count = 0;
    if (index && index < choices.count)
        toggle_pair(lists, &choices, index);
    choices_release(&choices);
    explorer_rejudge(explorer);
}

static int height(const Explorer *explorer) {
    Choices choices = choices_of(explorer);
    choices_release(&choices);
    return 1 + choices.count;
}

static void draw(Explorer *explorer, Area area) {
    Choices choices = choices_of(explorer);
    checklist_draw(explorer, area, "Device pairs: REF → CMP", choices.count, draw_item, &choices);
    choices_release(&choices);
}

static bool on_key(Explorer *explorer, Event event) {
    return checklist_key(explorer, event, toggle);
}

void open_device_panel(Explorer *explorer) {
    static const Panel panel = {on_key, "Space tick  j/k move  Esc close", .height = height,
                                .draw = draw};
    panel_open(explorer, &panel);
}
