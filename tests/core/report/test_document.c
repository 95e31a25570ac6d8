// What a budget keeps of a document, on a renderer that writes a line for each item.
#include "core/base/text.h"
#include "core/report/document.h"
#include "tests/support/support.h"

static void write_block(const Rendering *rendering, const Block *block, Buf *out) {
    if (block->kind == BLOCK_ITEM || block->kind == BLOCK_PARAGRAPH)
        buf_printf(out, "%s\n", block->spans->text);
    write_children(rendering, block, write_block, out);
    const char *rest = block->kind == BLOCK_LIST ? list_describe_rest(rendering, block) : "";
    if (*rest)
        buf_printf(out, "%s\n", rest);
}

static void render(const Rendering *rendering, Buf *out) {
    write_children(rendering, &rendering->document->root, write_block, out);
}

static void add_list(Document *document, const char *name, size_t count, Pace pace) {
    Block *section = block_add(&document->root, BLOCK_SECTION, TIER_NEVER);
    Block *list = block_add(section, BLOCK_LIST, TIER_NEVER);
    block_text(section, TEXT_OWN, name);
    for (size_t i = 0; i < count; i++)
        block_printf(block_add(list, BLOCK_ITEM, pace_at(pace, i)), "%s %-50zu.", name, i);
}

// The caller frees it.
static char *rendered(size_t losses, size_t most_bytes, bool is_brief) {
    Document document;
    document_init(&document, NULL);
    document.fallback = "slower\n";
    block_printf(block_add(&document.root, BLOCK_PARAGRAPH, TIER_ESSENTIAL), "It is slower.");
    add_list(&document, "loss", losses, (Pace){.first = 0, .step = 2});
    add_list(&document, "gain", 3, (Pace){.first = 5, .step = 100});
    document.left_out = block_add(&document.root, BLOCK_PARAGRAPH, TIER_NEVER);
    Buf text = {0};
    document_render((Rendering){&document, .most_bytes = most_bytes, .is_brief = is_brief}, render,
                    &text);
    document_release(&document);
    return buf_take(&text);
}

Test(document, a_budget_keeps_the_most_important_and_says_what_it_lacks) {
    static const struct {
        size_t losses, most_bytes;
        bool is_brief;
        const char *has, *lacks;
    } cases[] = {
        {100, 0, false, "loss 99 ", "more"},
        {100, 0, true, "gain 0 ", "loss 23 "},
        {100, 0, true, "and 77 more\n", "Left out"},
        {2, 0, true, "gain 1 ", "gain 2 "}, // there is room, but it is no part of the summary
        {100, 300, false, "and 97 more\ngain 0 ", "loss 3 "},
        {100, 130, false, "and 99 more\nLeft out to fit 130 bytes: gain.", "gain 0"},
        {100, 64, true, "It is slower.\nTo fit 64 bytes, the rest is left out.", "loss 0"},
        {100, 20, false, "slower\n", "It is"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = rendered(cases[i].losses, cases[i].most_bytes, cases[i].is_brief);
        cr_expect(strstr(text, cases[i].has) && !strstr(text, cases[i].lacks), "%zu:\n%s", i, text);
        free(text);
    }
}

Test(document, no_budget_is_exceeded) {
    for (size_t most = LEAST_MAX_BYTES; most < 3000; most += 7) {
        char *text = rendered(40, most, most % 2);
        cr_expect(strlen(text) <= most && text_starts_with(text, "It is slower."), "%s", text);
        free(text);
    }
}
