// What the user did, in terms that owe nothing to curses.
#pragma once

#include <stdbool.h>

#define CONTROL(letter) ((letter)&0x1f)

// A Unicode character, a CONTROL key, or one of these.
typedef int Key;
enum {
    ON_UP = -1,
    ON_DOWN = -2,
    ON_LEFT = -3,
    ON_RIGHT = -4,
    ON_PAGE_UP = -5,
    ON_PAGE_DOWN = -6,
    ON_HOME = -7,
    ON_END = -8,
    ON_ENTER = -9,
    ON_ESCAPE = -10,
    ON_TAB = -11,
    ON_BACKSPACE = -12,
    ON_DELETE = -13,
    ON_CLICK = -14,
    ON_WHEEL_UP = -15,
    ON_WHEEL_DOWN = -16,
};

typedef enum {
    MOVE_NONE,
    MOVE_UP,
    MOVE_DOWN,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_FIRST,
    MOVE_LAST,
} Motion;

typedef struct {
    Key key;
    bool is_pasted; // text, never a command
    int x, y;       // of the mouse
    Motion motion;  // that the key is bound to; explorer_handle fills it in
} Event;

static inline bool key_is_text(Key key) {
    return key >= ' ' && (key < 0x7f || key >= 0xa0);
}
