// One line of text being typed, with readline's commonest keys. It owns the text.
#pragma once

#include "core/base/buf.h"
#include "ui/event.h"
#include "ui/grid.h"

typedef struct {
    Buf text;
    size_t cursor;      // in bytes
    bool is_suggestion; // the first character typed replaces it all
} LineEdit;

void line_edit_start(LineEdit *edit, const char *suggestion);
// Returns whether the key was one of its own.
bool line_edit_key(LineEdit *edit, Key key);
// Scrolls to keep the cursor visible, and puts the terminal's cursor there.
void line_edit_draw(const LineEdit *edit, Area line);
