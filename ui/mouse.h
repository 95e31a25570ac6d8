// xterm's mouse reports. They are decoded here because curses knows only the form that terminfo
// lists, and for tmux that is the old one, which stops at column 223.
#pragma once

#include "ui/event.h"

#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1000l"
#define MOUSE_REPORT "\033[<"
#define OLD_MOUSE_REPORT "\033[M"

// Each reads the rest of a report through `next_byte`, which is negative at the end of the input.
// The key is 0 for a release, or a button that means nothing here.
Event mouse_read_report(int (*next_byte)(void));
Event mouse_read_old_report(int (*next_byte)(void));
