#include "ui/mouse.h"

enum { LEFT = 0, WHEEL_UP = 64, WHEEL_DOWN = 65, OLD_OFFSET = 32, LARGEST_FIELD = 10000 };

// The button, then the column and the line, counted from 1.
static Event event_of(const int fields[3]) {
    Key key = fields[0] == LEFT         ? ON_CLICK
              : fields[0] == WHEEL_UP   ? ON_WHEEL_UP
              : fields[0] == WHEEL_DOWN ? ON_WHEEL_DOWN
                                        : 0;
    return (Event){key, .x = fields[1] - 1, .y = fields[2] - 1};
}

Event mouse_read_report(int (*next_byte)(void)) {
    int fields[3] = {0}, at = 0, byte;
    while (((byte = next_byte()) >= '0' && byte <= '9') || byte == ';') {
        if (byte == ';')
            at += at < 2;
        else if (fields[at] < LARGEST_FIELD)
            fields[at] = fields[at] * 10 + byte - '0';
    }
    return byte == 'M' ? event_of(fields) : (Event){0};
}

Event mouse_read_old_report(int (*next_byte)(void)) {
    int fields[3];
    for (int i = 0; i < 3; i++)
        fields[i] = next_byte() - OLD_OFFSET;
    return event_of(fields);
}
