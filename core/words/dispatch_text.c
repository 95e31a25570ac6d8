#include "core/words/dispatch_text.h"

#include "core/base/text.h"
#include "core/words/variant_text.h"

#include <ctype.h>

void branch_describe(const Dispatch *dispatch, size_t index, Buf *out) {
    const DispatchBranch *branch = &dispatch->branches[index];
    if (!branch->test_count)
        buf_add(out, index ? "otherwise" : "always");
    for (size_t i = 0; i < branch->test_count; i++) {
        const DispatchTest *test = &branch->tests[i];
        buf_printf(out, test->test == AXIS_IS ? "%s %s%s%s" : "%s %s %s %s", i ? " and" : "if",
                   test->name, dispatch_test_sign(test), test->value);
    }
}

void dispatch_describe(const Selection *selection, const Dispatch *dispatch, int width, Buf *out) {
    for (size_t i = 0; i + 1 < dispatch->count; i++) {
        variant_title_within(selection, dispatch->branches[i].variant, width, out);
        buf_add(out, " ");
        branch_describe(dispatch, i, out);
        buf_add(out, "; ");
    }
    buf_add(out, dispatch->count > 1 ? "else " : "always ");
    variant_title_within(selection, dispatch->branches[dispatch->count - 1].variant, width, out);
}

void dispatch_describe_worth(const Selection *selection, const Dispatch *dispatch, int width,
                             Buf *out) {
    if (dispatch->equals) {
        buf_printf(out, "%zu other%s would do as well; ", dispatch->equals,
                   plural(dispatch->equals));
    } else if (dispatch->single == NO_VARIANT) {
        buf_add(out, "no one variant has all the rows; ");
    } else if (dispatch->count > 1) {
        buf_printf(out, "gains %s over ", format_size_of(dispatch->to_single).text);
        variant_title_within(selection, dispatch->single, width, out);
        buf_add(out, " alone; ");
    }
    if (isnan(dispatch->to_best))
        buf_add(out, "no row has rivals");
    else
        buf_printf(out, "loses %s to each row's best", format_size_of(dispatch->to_best).text);
    if (islessgreater(dispatch->worst, dispatch->to_best))
        buf_printf(out, " (at worst %s)", format_size_of(dispatch->worst).text);
    if (!isnan(dispatch->held_out))
        buf_printf(out, ", and %s on rounds that it was not chosen on",
                   format_size_of(dispatch->held_out).text);
    if (dispatch->unmeasured)
        buf_printf(out, "; gives %s a variant that has no value there",
                   describe_row_count(dispatch->unmeasured).text);
}

static void write_string(const char *text, Buf *out) {
    buf_add(out, "\"");
    for (; *text; text++)
        buf_printf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    buf_add(out, "\"");
}

static void write_identifier(const char *name, Buf *out) {
    buf_add(out, isdigit((unsigned char)*name) ? "_" : "");
    for (; *name; name++)
        buf_printf(out, "%c", isalnum((unsigned char)*name) || *name & 0x80 ? *name : '_');
}

// "a-b" and "a_b" must not be one variable, so the later gets its number.
static void write_variable(const Group *group, const DispatchTest *test, Buf *out) {
    Buf own = {0}, other = {0};
    bool is_taken = false;
    write_identifier(test->name, &own);
    for (size_t i = 0; i < test->axis; i++) {
        buf_truncate(&other, 0);
        write_identifier(group->axes[i].name, &other);
        is_taken |= text_equal(buf_text(&own), buf_text(&other));
    }
    buf_add(out, buf_text(&own));
    if (is_taken)
        buf_printf(out, "_%zu", test->axis + 1);
    buf_release(&own);
    buf_release(&other);
}

static void write_tests(const DispatchBranch *branch, Buf *out) {
    for (size_t i = 0; i < branch->test_count; i++) {
        const DispatchTest *test = &branch->tests[i];
        buf_add(out, i ? " && " : "if (");
        write_variable(branch->region.group, test, out);
        if (test->test == AXIS_IS) {
            buf_add(out, " == ");
            write_string(test->value, out);
        } else {
            buf_printf(out, " %s %s", dispatch_test_sign(test), test->value);
        }
    }
    buf_add(out, branch->test_count ? ") " : "");
}

void dispatch_write_code(const Selection *selection, const Dispatch *dispatch, Buf *out) {
    for (size_t i = 0; i < dispatch->count; i++) {
        const DispatchBranch *branch = &dispatch->branches[i];
        buf_add(out, i ? "\n" : "");
        write_tests(branch, out);
        buf_add(out, "return ");
        write_string(variant_title(selection, branch->variant), out);
        buf_printf(out, "; // %s", describe_row_count(branch->region.row_count).text);
        if (!isnan(branch->ratio))
            buf_printf(out, ", %s", format_change(branch->ratio - 1).text);
        if (branch->exceptions)
            buf_printf(out, "; loses %zu", branch->exceptions);
    }
}
