#include "core/base/words.h"

#include <ctype.h>

bool word_is_in(const char *list, const char *word) {
    int length = (int)strlen(word), singular = length - (length > 3 && word[length - 1] == 's');
    return length && (strstr(list, label_printf(" %s ", word).text) ||
                      strstr(list, label_printf(" %.*s ", singular, word).text));
}

Label name_next_word(const char **name) {
    const char *at = *name;
    while (*at && !isalpha((unsigned char)*at) && *at != '/')
        at++;
    *name = at + (*at == '/');
    if (*at == '/')
        return (Label){"per"};
    Label word = {""};
    for (size_t length = 0; isalpha((unsigned char)*at); at++) {
        bool is_nan = length == 2 && strncmp(at - length, "NaN", 3) == 0;
        if (length > 1 && isupper((unsigned char)*at) && islower((unsigned char)at[-1]) && !is_nan)
            break;
        if (length + 1 < sizeof word.text)
            word.text[length++] = (char)tolower((unsigned char)*at);
    }
    *name = at;
    return word;
}

bool name_has_word(const char *name, const char *list) {
    for (Label word; *(word = name_next_word(&name)).text;)
        if (word_is_in(list, word.text))
            return true;
    return false;
}

bool name_has_only_words(const char *name, const char *list) {
    for (Label word; *(word = name_next_word(&name)).text;)
        if (!word_is_in(list, word.text))
            return false;
    return true;
}

bool name_ends_with_word(const char *name, const char *list) {
    Label last = {""};
    for (Label word; *(word = name_next_word(&name)).text;)
        last = word;
    return word_is_in(list, last.text);
}

bool text_is_one_of(const char *text, const char *list) {
    Label word = label_printf(" %s ", text);
    for (char *at = word.text + 1; at[1]; at++)
        *at = (char)(*at == ' ' || *at == '-' ? '_' : tolower((unsigned char)*at));
    return strstr(list, word.text);
}
