#include "ui/ascii.h"

#include <stddef.h>

char ascii_for(uint32_t character) {
    static const uint_least32_t glyphs[] = U"▁▂▃▄▅▆▇█━╸─│┬├┤●▲▼▸▾◂→←↑↓…✓✗·";
    static const char stand_ins[] = "_..::|##=-"
                                    "-|+[]o^v>v<><^v~+x-";
    _Static_assert(sizeof glyphs / sizeof *glyphs == sizeof stand_ins, "one for each");
    if (character < 0x80)
        return (char)character;
    for (size_t i = 0; glyphs[i]; i++)
        if (glyphs[i] == character)
            return stand_ins[i];
    return '?';
}
