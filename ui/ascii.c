#include "ui/ascii.h"

#include <stddef.h>

enum { BRAILLE = 0x2800 };
static const uint32_t BRAILLE_LOWER = 0xe4; // the dots of the lower half

char ascii_for(uint32_t character) {
    static const uint_least32_t glyphs[] = U"▁▂▃▄▅▆▇█━╸─│┬├┤●▲▼▸▾◂→←↑↓…✓✗·×░";
    static const char stand_ins[] = "_..::|##=-"
                                    "-|+[]o^v>v<><^v~+x-x~";
    _Static_assert(sizeof glyphs / sizeof *glyphs == sizeof stand_ins, "one for each");
    if (character < 0x80)
        return (char)character;
    if (character >> 8 == BRAILLE >> 8)
        return (char)(!(character & BRAILLE_LOWER)        ? '\''
                      : character & ~BRAILLE_LOWER & 0xff ? ':'
                                                          : '.');
    for (size_t i = 0; glyphs[i]; i++)
        if (glyphs[i] == character)
            return stand_ins[i];
    return '?';
}
