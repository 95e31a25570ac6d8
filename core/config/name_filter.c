#include "core/config/name_filter.h"

#include "core/base/text.h"
#include "core/match/rules.h"

#include <ctype.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// Limits on backtracking. At PCRE2's defaults, `(a+)+$` takes a tenth of a second for each name.
enum { MATCH_LIMIT = 50000, DEPTH_LIMIT = 5000 };

struct NameFilter {
    char *pattern;
    bool inverted;
    pcre2_code *code;
    pcre2_match_context *limits;
};

// Whether the pattern should be case-sensitive. The capital in an escape such as `\D` does not
// count.
static bool has_capital(const char *pattern) {
    for (; *pattern; pattern++) {
        if (*pattern == '\\' && pattern[1])
            pattern++;
        else if (isupper((unsigned char)*pattern))
            return true;
    }
    return false;
}

NameFilter *name_filter_new(const char *pattern, Error *error) {
    // A lone "!" is the start of an inverted pattern, and hides nothing yet.
    bool has_mark = *pattern == '!';
    uint32_t options =
        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (has_capital(pattern) ? 0 : PCRE2_CASELESS);
    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern + has_mark, PCRE2_ZERO_TERMINATED, options,
                                     &problem, &offset, NULL);
    if (!code) {
        pcre2_get_error_message(problem, (PCRE2_UCHAR *)error->text, sizeof error->text);
        return NULL;
    }
    NameFilter *filter = mem_zeroed(1, sizeof *filter);
    *filter = (NameFilter){mem_string(pattern), has_mark && pattern[1], code,
                           pcre2_match_context_create(NULL)};
    if (!filter->limits)
        on_out_of_memory();
    pcre2_set_match_limit(filter->limits, MATCH_LIMIT);
    pcre2_set_depth_limit(filter->limits, DEPTH_LIMIT);
    return filter;
}

void name_filter_free(NameFilter *filter) {
    if (!filter)
        return;
    pcre2_match_context_free(filter->limits);
    pcre2_code_free(filter->code);
    free(filter->pattern);
    free(filter);
}

const char *name_filter_pattern(const NameFilter *filter) {
    return filter->pattern;
}

NameMatch name_filter_match(const NameFilter *filter, const char *file, const char *benchmark) {
    const struct {
        size_t length; // of the part of the file's name that goes before the benchmark's
        const char *colon;
    } forms[] = {
        {0, ""}, {strlen(file), ":"}, {strlen(file), ": "}, {file_stem_length(file), ": "}};
    size_t form_count = strstr(filter->pattern, ": ") ? COUNT_OF(forms) : 2;
    pcre2_match_data *scratch = pcre2_match_data_create(1, NULL);
    if (!scratch)
        on_out_of_memory();
    int outcome = PCRE2_ERROR_NOMATCH;
    for (size_t i = 0; i < form_count && outcome == PCRE2_ERROR_NOMATCH; i++) {
        char *name =
            string_printf("%.*s%s%s", (int)forms[i].length, file, forms[i].colon, benchmark);
        outcome = pcre2_match(filter->code, (PCRE2_SPTR)name, strlen(name), 0, 0, scratch,
                              filter->limits);
        free(name);
    }
    pcre2_match_data_free(scratch);
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH)
        return NAME_TOO_COSTLY;
    return (outcome >= 0) != filter->inverted ? NAME_SHOWN : NAME_HIDDEN;
}
