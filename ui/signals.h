// The signals that concern a program that has taken over a terminal.
#pragma once

#include <stdbool.h>

// A signal that ends the process calls `restore` first, and then has its usual effect. A resize, a
// stop or a continue only makes signals_fd readable.
bool signals_catch(void (*restore)(void));
void signals_restore(void);

int signals_fd(void);
// Empties signals_fd, and returns whether a stop was asked for.
bool signals_take_stop(void);
// Stops this process, or its whole job, until it is continued.
void signals_stop(bool whole_job);
