#include "ui/environment.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where distributions keep terminfo. ncurses searches only the folders of the one that built it.
#define TERMINFO_FOLDERS                                                                     \
    "/etc/terminfo:/lib/terminfo:/usr/share/terminfo:/usr/lib/terminfo:/usr/lib64/terminfo:" \
    "/usr/share/lib/terminfo:/usr/share/misc/terminfo:/usr/local/share/terminfo:"            \
    "/run/current-system/sw/share/terminfo:/run/current-system/profile/share/terminfo"

#ifdef NVTUI_LOCALE
extern const char built_in_locale[], built_in_locale_end[];
__asm__(".pushsection .rodata\n"
        "built_in_locale: .incbin \"" NVTUI_LOCALE "\"\n"
        "built_in_locale_end:\n"
        ".popsection");

// LOCPATH is restored, because child processes have their own C library and locales.
static bool set_locale_from(const char *folder, const char *name) {
    char *before = getenv("LOCPATH") ? mem_string(getenv("LOCPATH")) : NULL;
    setenv("LOCPATH", folder, true);
    bool is_set = setlocale(LC_CTYPE, name) != NULL;
    if (before)
        setenv("LOCPATH", before, true);
    else
        unsetenv("LOCPATH");
    free(before);
    return is_set;
}

// glibc loads a locale only from a file. It maps the file, which can then be removed.
static bool unpack_locale(const char *parent) {
    char *folder = path_join(parent, "nvtui-XXXXXX");
    bool is_set = false;
    if (mkdtemp(folder)) {
        char *path = path_join(folder, "LC_CTYPE");
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        is_set = fd >= 0 &&
                 fd_write(fd, built_in_locale, (size_t)(built_in_locale_end - built_in_locale)) &&
                 set_locale_from(parent, path_name(folder));
        if (fd >= 0)
            close(fd);
        unlink(path);
        rmdir(folder);
        free(path);
    }
    free(folder);
    return is_set;
}

static bool set_built_in_locale(void) {
    const char *parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", getenv("HOME")};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (parents[i] && *parents[i] && unpack_locale(parents[i]))
            return true;
    return false;
}
#else
static bool set_built_in_locale(void) {
    return false;
}
#endif

// A locale that is not installed, as after ssh to another host, still names the encoding.
static bool locale_name_says_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && *name)
            return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
    }
    return false;
}

bool environment_set_locale(void) {
    if (setlocale(LC_CTYPE, "") && text_equal(nl_langinfo(CODESET), "UTF-8"))
        return true;
    bool has_utf8 = setlocale(LC_CTYPE, "C.UTF-8") || setlocale(LC_CTYPE, "en_US.UTF-8") ||
                    set_built_in_locale();
    return has_utf8 && locale_name_says_utf8();
}

static void add_to_terminfo_path(const char *entry) {
    const char *before = getenv("TERMINFO_DIRS");
    char *path = string_printf("%s:%s", before ? before : "", entry);
    setenv("TERMINFO_DIRS", path, true);
    free(path);
}

const char *environment_find_terminal(bool (*exists)(const char *name)) {
    const char *name = getenv("TERM");
    if (!name || !*name || text_equal(name, "dumb") || text_equal(name, "unknown") || exists(name))
        return NULL;
    add_to_terminfo_path(TERMINFO_FOLDERS);
#ifdef NVTUI_TERMINFO
    // An old host has no description of a newer terminal, and nearly all of those emulate xterm.
    if (!exists(name)) {
        add_to_terminfo_path(NVTUI_TERMINFO); // ncurses takes "hex:DATA" in place of a folder
        return "xterm-256color";
    }
#endif
    return NULL;
}
