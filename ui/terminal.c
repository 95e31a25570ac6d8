#include "ui/terminal.h"

#include "core/base/file.h"
#include "ui/environment.h"

#include <curses.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25, ESCAPE = 27 };
enum { BRAILLE = 0x2800 };
static const uint32_t BRAILLE_LOWER = 0xe4; // the dots of the lower half

// The substitute for a glyph on a terminal without UTF-8; '?' if there is none.
static char ascii_for(uint32_t character) {
    static const uint_least32_t glyphs[] = U"▁▂▃▄▅▆▇█━╸─│┬├┤●▲▼▸▾◂→←↑↓…✓✗·×░±";
    static const char substitutes[] = "_..::|##=-"
                                      "-|+[]o^v>v<><^v~+x-x~~";
    _Static_assert(sizeof glyphs / sizeof *glyphs == sizeof substitutes, "one for each");
    if (character < 0x80)
        return (char)character;
    if (character >> 8 == BRAILLE >> 8)
        return (char)(!(character & BRAILLE_LOWER)        ? '\''
                      : character & ~BRAILLE_LOWER & 0xff ? ':'
                                                          : '.');
    for (size_t i = 0; glyphs[i]; i++)
        if (glyphs[i] == character)
            return substitutes[i];
    return '?';
}

// xterm's mouse reports are decoded here because curses knows only the form that terminfo lists.
// For tmux that is the old form, which stops at column 223.
#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1000l"
#define MOUSE_REPORT "\033[<"
#define OLD_MOUSE_REPORT "\033[M"

enum { LEFT = 0, WHEEL_UP = 64, WHEEL_DOWN = 65, OLD_OFFSET = 32, LARGEST_FIELD = 10000 };

// Negative at the end of the input.
static int next_byte(void) {
    wtimeout(stdscr, ESCAPE_DELAY_MS);
    int byte = wgetch(stdscr);
    nodelay(stdscr, true);
    return byte;
}

// The fields are the button, the column and the line, counted from 1. The key is 0 for a button
// that the explorer does not use.
static Event mouse_event(const int fields[3]) {
    Key key = fields[0] == LEFT         ? ON_CLICK
              : fields[0] == WHEEL_UP   ? ON_WHEEL_UP
              : fields[0] == WHEEL_DOWN ? ON_WHEEL_DOWN
                                        : 0;
    return (Event){key, .x = fields[1] - 1, .y = fields[2] - 1};
}

// Reads the rest of an SGR report.
static Event mouse_read_report(void) {
    int fields[3] = {0}, at = 0, byte;
    while (((byte = next_byte()) >= '0' && byte <= '9') || byte == ';') {
        if (byte == ';')
            at += at < 2;
        else if (fields[at] < LARGEST_FIELD)
            fields[at] = fields[at] * 10 + byte - '0';
    }
    return byte == 'M' ? mouse_event(fields) : (Event){0};
}

static Event mouse_read_old_report(void) {
    int fields[3];
    for (int i = 0; i < 3; i++)
        fields[i] = next_byte() - OLD_OFFSET;
    return mouse_event(fields);
}

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"

enum { PASTE_BEGINS = KEY_MAX + 1000, PASTE_ENDS, MOUSE_BEGINS, OLD_MOUSE_BEGINS };

static struct {
    SCREEN *screen;
    FILE *input;
    const char *name; // of its terminfo description; NULL for $TERM
    bool is_ascii, has_color, has_mouse, in_paste;
    volatile sig_atomic_t is_open;
    struct termios modes;
    char reset_sequence[256]; // what endwin would send, for use in a signal handler
} terminal;

static bool has_description(const char *name) {
    int ignored;
    return setupterm(name, STDOUT_FILENO, &ignored) == OK && del_curterm(cur_term) == OK;
}

void terminal_set_locale(void) {
    terminal.is_ascii = !environment_set_locale();
}

void terminal_find_description(void) {
    if (isatty(STDOUT_FILENO))
        terminal.name = environment_find_terminal(has_description);
}

void terminal_send(const char *sequence) {
    fd_write(STDOUT_FILENO, sequence, strlen(sequence));
}

void terminal_restore(void) {
    if (!terminal.is_open)
        return;
    terminal.is_open = false;
    terminal_send(terminal.reset_sequence);
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
}

// A signal that ends the process restores the terminal first, and then has its usual effect. A
// resize, a stop or a continue only makes terminal_signal_fd readable.
static const int caught[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP,
                             SIGQUIT,  SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL};
enum { NOT_FATAL = 3 }; // the first ones

static struct sigaction before[COUNT_OF(caught)];
static volatile sig_atomic_t stop_asked;
static WakePipe wake;

static void on_nonfatal(int number) {
    if (number == SIGTSTP)
        stop_asked = 1;
    wake_pipe_signal(&wake);
}

static void restore_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i], &before[i], NULL);
}

static void on_fatal(int number) {
    terminal_restore();
    restore_handlers();
    raise(number);
}

static bool signals_catch(void) {
    Error ignored;
    if (!wake_pipe_init(&wake, &ignored))
        return false;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction action = {.sa_handler = i < NOT_FATAL ? on_nonfatal : on_fatal,
                                   .sa_flags = SA_RESTART};
        sigaction(caught[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) // as under nohup
            sigaction(caught[i], &action, NULL);
    }
    return true;
}

static void signals_restore(void) {
    restore_handlers();
    wake_pipe_release(&wake);
}

static const char *capability(const char *name) {
    const char *value = tigetstr(name);
    return value ? value : "";
}

// Saves the terminal's modes, and returns whether it can position its cursor. This must precede
// newterm, which accepts TERM=dumb and writes to the terminal as it starts.
static bool probe_terminal(bool mouse) {
    int ignored;
    if (tcgetattr(STDOUT_FILENO, &terminal.modes) != 0 ||
        setupterm(terminal.name, STDOUT_FILENO, &ignored) != OK)
        return false;
    bool addressable = *capability("cup");
    snprintf(terminal.reset_sequence, sizeof terminal.reset_sequence, "%s%s%s%s%s" PASTE_OFF,
             mouse ? MOUSE_OFF : "", "\033[m", capability("cnorm"), capability("rmkx"),
             capability("rmcup"));
    del_curterm(cur_term);
    return addressable;
}

// Heat map tiles are black on a tint. With only eight colours, the faintest are coloured text.
static void choose_heat_colors(void) {
    static const short tints[] = {35, 78, 151, -1, 223, 216, 203};
    for (int level = -HEAT_LEVELS; level <= HEAT_LEVELS; level++) {
        short pair = (short)heat_ink(level), hue = level > 0 ? COLOR_RED : COLOR_GREEN;
        if (!level)
            init_pair(pair, COLORS >= 256 ? 244 : -1, -1);
        else if (COLORS >= 256)
            init_pair(pair, 16, tints[level + HEAT_LEVELS]);
        else if (abs(level) == 1)
            init_pair(pair, hue, -1);
        else
            init_pair(pair, COLOR_BLACK, hue);
    }
}

// Mid-tones, on the terminal's own background, so that they read on light and on dark.
static void choose_colors(void) {
    static const struct {
        short of_256, of_8;
    } colors[INK_HEAT] = {
        [INK_PLAIN] = {-1, -1},
        [INK_DIM] = {244, -1},
        [INK_ACCENT] = {31, COLOR_CYAN},
        [INK_REF] = {32, COLOR_CYAN},
        [INK_CMP] = {172, COLOR_MAGENTA},
        [INK_SLOW] = {167, COLOR_RED},
        [INK_FAST] = {35, COLOR_GREEN},
        [INK_SAME] = {68, -1},
        [INK_WARN] = {136, COLOR_MAGENTA},
    };
    terminal.has_color = has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int ink = INK_PLAIN + 1; ink < INK_HEAT && terminal.has_color; ink++)
        init_pair((short)ink, (short)(COLORS >= 256 ? colors[ink].of_256 : colors[ink].of_8), -1);
    if (terminal.has_color)
        choose_heat_colors();
}

// Terminals often send a different sequence for a key than their terminfo entry lists.
static void define_keys(void) {
    static const struct {
        const char *sequence;
        int code;
    } keys[] = {
        {"\033[200~", PASTE_BEGINS},  {"\033[201~", PASTE_ENDS},
        {"\033[A", KEY_UP},           {"\033[B", KEY_DOWN},
        {"\033[C", KEY_RIGHT},        {"\033[D", KEY_LEFT},
        {"\033[H", KEY_HOME},         {"\033[F", KEY_END},
        {"\033[1~", KEY_HOME},        {"\033[4~", KEY_END},
        {"\033OH", KEY_HOME},         {"\033OF", KEY_END},
        {MOUSE_REPORT, MOUSE_BEGINS}, {OLD_MOUSE_REPORT, OLD_MOUSE_BEGINS},
    };
    define_key(NULL, KEY_MOUSE);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        define_key(keys[i].sequence, keys[i].code);
}

static void enable_input_modes(void) {
    terminal.is_open = true;
    terminal_send(terminal.has_mouse ? PASTE_ON MOUSE_ON : PASTE_ON);
}

static void leave_curses(void) {
    terminal_send(terminal.has_mouse ? PASTE_OFF MOUSE_OFF : PASTE_OFF);
    endwin();
    terminal.is_open = false;
}

static void close_input(void) {
    if (terminal.input && terminal.input != stdin)
        fclose(terminal.input);
}

bool terminal_open(bool color, bool mouse) {
    // A result may be coming through standard input.
    terminal.input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal.input || !probe_terminal(mouse) || !signals_catch()) {
        close_input();
        return false;
    }
    terminal.screen = newterm(terminal.name, stdout, terminal.input);
    if (!terminal.screen) {
        signals_restore();
        close_input();
        return false;
    }
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    typeahead(-1);

    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    define_keys();
    if (color)
        choose_colors();
    terminal.has_mouse = mouse;
    enable_input_modes();
    return true;
}

void terminal_close(void) {
    leave_curses();
    signals_restore();
    delscreen(terminal.screen);
    close_input();
}

int terminal_input_fd(void) {
    return fileno(terminal.input);
}

int terminal_signal_fd(void) {
    return wake.read_fd;
}

void terminal_invalidate(void) {
    clearok(curscr, true);
}

void terminal_suspend(bool whole_job) {
    leave_curses();
    struct sigaction stop = {.sa_handler = SIG_DFL}, ours;
    sigaction(SIGTSTP, &stop, &ours);
    kill(whole_job ? 0 : getpid(), SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    refresh();
    enable_input_modes();
}

void terminal_handle_signals(void) {
    wake_pipe_drain(&wake);
    if (stop_asked) {
        stop_asked = 0;
        terminal_suspend(false);
    }
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    reset_prog_mode(); // a shell may have had the terminal meanwhile
    terminal_invalidate();
}

static Key special_key(int code) {
    static const int keys[][2] = {
        {KEY_UP, ON_UP},       {KEY_DOWN, ON_DOWN},     {KEY_LEFT, ON_LEFT},
        {KEY_RIGHT, ON_RIGHT}, {KEY_PPAGE, ON_PAGE_UP}, {KEY_NPAGE, ON_PAGE_DOWN},
        {KEY_HOME, ON_HOME},   {KEY_END, ON_END},       {KEY_ENTER, ON_ENTER},
        {KEY_BTAB, ON_TAB},    {KEY_DC, ON_DELETE},     {KEY_BACKSPACE, ON_BACKSPACE},
    };
    if (code == PASTE_BEGINS || code == PASTE_ENDS)
        terminal.in_paste = code == PASTE_BEGINS;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == code)
            return keys[i][1];
    return 0;
}

// Consumes a control sequence that curses did not recognise, which would otherwise arrive as Esc
// and a burst of commands. Returns whether there was one.
static bool skip_unknown_sequence(void) {
    int next = wgetch(stdscr);
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    do
        next = next_byte();
    while (next >= ' ' && next < '@');
    return true;
}

static Key character_key(int character) {
    if (character == ESCAPE)
        return skip_unknown_sequence() ? 0 : ON_ESCAPE;
    return character == '\r' || character == '\n'  ? ON_ENTER
           : character == '\t'                     ? ON_TAB
           : character == '\b' || character == 127 ? ON_BACKSPACE
                                                   : character;
}

bool terminal_read(Event *event) {
    for (*event = (Event){0}; !event->key;) {
        wint_t code;
        int kind = wget_wch(stdscr, &code);
        if (kind == ERR)
            return false;
        if (kind != KEY_CODE_YES)
            event->key = character_key((int)code);
        else if (code == MOUSE_BEGINS || code == OLD_MOUSE_BEGINS)
            *event = code == MOUSE_BEGINS ? mouse_read_report() : mouse_read_old_report();
        else
            event->key = special_key((int)code);
    }
    // Ctrl-C gets through even a paste whose end was lost.
    event->is_pasted = terminal.in_paste && event->key != CONTROL('c');
    return true;
}

Area terminal_frame(Grid *grid) {
    return grid_reset(grid, COLS, LINES);
}

static void show_cell(const GridCell *cell, int x, int y) {
    if (cell->character == ' ' && cell->style == INK_PLAIN && !cell->combining)
        return; // werase has already left it blank
    Ink ink = cell->style & INK_MASK;
    attr_t attributes = (cell->style & BOLD ? A_BOLD : 0) |
                        (cell->style & REVERSE ? A_REVERSE : 0) |
                        (cell->style & UNDERLINE ? A_UNDERLINE : 0);
    int heat = ink_is_heat(ink) && !terminal.has_color ? abs((int)ink - (int)heat_ink(0)) : 0;
    attributes |= heat > 1 ? A_REVERSE : heat ? A_BOLD : 0;
    wchar_t text[] = {(wchar_t)cell->character, (wchar_t)cell->combining, 0};
    if (terminal.is_ascii) {
        text[0] = cell->character ? ascii_for(cell->character) : '?';
        text[1] = 0;
    }
    cchar_t glyph;
    if (text[0] &&
        setcchar(&glyph, text, attributes, (short)(terminal.has_color ? ink : 0), NULL) == OK)
        mvwadd_wch(stdscr, y, x, &glyph);
}

void terminal_show(const Grid *grid) {
    werase(stdscr);
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            show_cell(&grid->cells[y * grid->width + x], x, y);
    curs_set(grid->cursor_x >= 0);
    wmove(stdscr, grid->cursor_x >= 0 ? grid->cursor_y : 0,
          grid->cursor_x >= 0 ? grid->cursor_x : 0);
    wrefresh(stdscr);
}
