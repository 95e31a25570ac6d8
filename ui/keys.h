// What the keys and the mouse do. The key table drives the keys, the help screen, and the test of
// the manual's list.
#pragma once

#include "ui/event.h"
#include "ui/explorer.h"

typedef enum { IN_TABLE = 1, IN_SAMPLES = 2, ANYWHERE = IN_TABLE | IN_SAMPLES } Scope;

typedef struct {
    const char *heading; // starts a section of the help; or NULL
    Key keys[2];
    Scope scope;
    const char *help; // "" to share the previous binding's line of the help
    // A binding does one of these: calls either action, opens the screen, or moves the cursor.
    void (*action)(Explorer *explorer);
    void (*action_with)(Explorer *explorer, int argument);
    int argument;
    const Screen *screen;
    Motion motion;
} Binding;

// Ends with a binding that has no help.
extern const Binding key_table[];

Label key_name(Key key);
// The first keys of a binding and of those that share its line: "j k".
Label binding_line_label(const Binding *binding);

// Passes a key or a mouse event to the open panel, or else runs its binding.
void explorer_handle(Explorer *explorer, Event event);
