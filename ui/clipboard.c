#include "ui/clipboard.h"

#include "core/run/feed.h"
#include "ui/terminal.h"

#include <stdint.h>
#include <stdlib.h>

static const double PATIENCE_SECONDS = 2;

// tmux comes first because by default it drops OSC 52 from the programs inside it.
static const struct {
    const char *variable; // tried only if this is set
    const char *argv[5];
    const char *outcome;
} helpers[] = {
    {"TMUX", {"tmux", "load-buffer", "-w", "-"}, "to tmux's buffer and its clipboard"},
    {"TMUX", {"tmux", "load-buffer", "-"}, "to tmux's buffer"},
    {"WAYLAND_DISPLAY", {"wl-copy"}, "with wl-copy"},
    {"DISPLAY", {"xclip", "-selection", "clipboard"}, "with xclip"},
    {"DISPLAY", {"xsel", "--clipboard", "--input"}, "with xsel"},
    {"TERM_PROGRAM", {"pbcopy"}, "with pbcopy"},
};

static void add_base64(Buf *out, const Buf *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < text->length; at += 3) {
        size_t count = text->length - at < 3 ? text->length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)text->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            buf_add_char(out, digits[group >> (18 - 6 * i) & 63]);
        buf_add_repeated(out, '=', 3 - count);
    }
}

const char *clipboard_copy(const Buf *text) {
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (getenv(helpers[i].variable) && run_with_input(helpers[i].argv, text, PATIENCE_SECONDS))
            return helpers[i].outcome;
    Buf sequence = {0};
    buf_add(&sequence, "\033]52;c;");
    add_base64(&sequence, text);
    buf_add(&sequence, "\a");
    terminal_send(buf_text(&sequence));
    buf_release(&sequence);
    return "by OSC 52, if this terminal allows it";
}
