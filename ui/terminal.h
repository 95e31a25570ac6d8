// The terminal: the one module that knows curses. There is only one, so its state is static.
#pragma once

#include "ui/event.h"
#include "ui/grid.h"

// Call first. Sets LC_CTYPE alone, since a decimal comma would break every number, and to UTF-8
// even if the user's is not, so that text measures the same everywhere.
void terminal_set_locale(void);
// Call before any thread starts, since it may extend $TERMINFO_DIRS.
void terminal_find_description(void);

// False, with nothing changed, if there is no terminal that can address its cursor.
bool terminal_open(bool color, bool mouse);
void terminal_close(void);
// Puts the terminal back without curses' help. Safe in a signal handler, and when it is not open.
void terminal_restore(void);

// Poll both. When the second is readable, call terminal_handle_signals.
int terminal_input_fd(void);
int terminal_signal_fd(void);
// Deals with a resize or a stop signal.
void terminal_handle_signals(void);
// Stops this process, or its whole job as Ctrl-Z does, and returns when it is continued.
void terminal_suspend(bool whole_job);

// False when nothing is waiting.
bool terminal_read(Event *event);

// A blank grid of the terminal's size.
Area terminal_frame(Grid *grid);
void terminal_show(const Grid *grid);
// Has the next terminal_show repaint everything.
void terminal_invalidate(void);
// A control sequence that curses does not know.
void terminal_send(const char *sequence);
