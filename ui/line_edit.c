#include "ui/line_edit.h"

#include "core/base/text.h"

void line_edit_start(LineEdit *edit, const char *suggestion) {
    buf_truncate(&edit->text, 0);
    buf_add(&edit->text, suggestion);
    edit->cursor = edit->text.length;
    edit->is_suggestion = *suggestion;
}

// Replaces the bytes from `start` to `end` with a character, or with nothing if it is 0.
static void splice(LineEdit *edit, size_t start, size_t end, Key character) {
    Buf text = {0};
    buf_add_bytes(&text, buf_text(&edit->text), start);
    if (character)
        utf8_add(&text, (uint32_t)character);
    edit->cursor = text.length;
    buf_add(&text, buf_text(&edit->text) + end);
    buf_release(&edit->text);
    edit->text = text;
}

static size_t before(const LineEdit *edit) {
    return edit->cursor ? utf8_start(buf_text(&edit->text), edit->cursor - 1) : 0;
}

static size_t after(const LineEdit *edit) {
    const char *text = buf_text(&edit->text), *at = text + edit->cursor;
    if (*at)
        utf8_next(&at);
    return (size_t)(at - text);
}

static size_t word_start(const LineEdit *edit) {
    size_t at = before(edit);
    while (at > 0 && edit->text.data[at - 1] != ' ' && edit->text.data[at - 1] != '/')
        at--;
    return at;
}

static bool apply(LineEdit *edit, Key key) {
    if (key_is_text(key) && edit->is_suggestion)
        splice(edit, 0, edit->text.length, key);
    else if (key_is_text(key))
        splice(edit, edit->cursor, edit->cursor, key);
    else if (key == ON_BACKSPACE)
        splice(edit, before(edit), edit->cursor, 0);
    else if (key == ON_DELETE || key == CONTROL('d'))
        splice(edit, edit->cursor, after(edit), 0);
    else if (key == CONTROL('u'))
        splice(edit, 0, edit->cursor, 0);
    else if (key == CONTROL('k'))
        splice(edit, edit->cursor, edit->text.length, 0);
    else if (key == CONTROL('w'))
        splice(edit, word_start(edit), edit->cursor, 0);
    else if (key == ON_LEFT || key == ON_RIGHT)
        edit->cursor = key == ON_LEFT ? before(edit) : after(edit);
    else if (key == ON_HOME || key == CONTROL('a'))
        edit->cursor = 0;
    else if (key == ON_END || key == CONTROL('e'))
        edit->cursor = edit->text.length;
    else
        return false;
    return true;
}

bool line_edit_key(LineEdit *edit, Key key) {
    bool handled = apply(edit, key);
    edit->is_suggestion &= !handled;
    return handled;
}

void line_edit_draw(const LineEdit *edit, Area line) {
    if (line.width < 1 || line.height < 1)
        return;
    const char *shown = buf_text(&edit->text), *cursor = shown + edit->cursor;
    int column = text_width(shown) - text_width(cursor);
    while (shown < cursor && column >= line.width - 1)
        column -= char_width(utf8_next(&shown));
    line.grid->cursor_x = line.x + column;
    line.grid->cursor_y = line.y;
    put_text(&line, edit->is_suggestion ? UNDERLINE : INK_PLAIN, shown);
}
