// Asks for a file name, and before replacing a file.
#include "core/base/file.h"
#include "core/base/text.h"
#include "ui/actions.h"
#include "ui/panels/panels.h"

// No shell has seen this name, so "~/" is ours to expand. The caller frees it.
static char *typed_path(const Explorer *explorer) {
    const char *typed = buf_text(&explorer->in_panel.edit.text), *home = getenv("HOME");
    return home && text_starts_with(typed, "~/") ? path_join(home, typed + 2) : mem_string(typed);
}

static void write_and_close(Explorer *explorer) {
    char *path = typed_path(explorer);
    Errand *write = explorer->in_panel.write;
    explorer_close_panel(explorer);
    write(explorer, path);
    free(path);
}

static bool on_name_key(Explorer *explorer, Event event);
static bool on_answer_key(Explorer *explorer, Event event);

static const Panel export_prompt = {
    "Export to: ", ".md .csv .json .png .svg .pdf  Enter write  Esc cancel", .key = on_name_key};
static const Panel marked_prompt = {
    "Export marked rows to: ", "Tab the whole view  Enter write  Esc cancel", .key = on_name_key};
static const Panel config_prompt = {"Save thresholds to: ", "Enter write  Esc cancel",
                                    .key = on_name_key};
static const Panel question = {"Overwrite existing file? ", "y overwrite  n choose another name",
                               .key = on_answer_key};

static const Panel *prompt_for(Errand *write) {
    return write == export_view     ? &export_prompt
           : write == export_marked ? &marked_prompt
                                    : &config_prompt;
}

static bool on_answer_key(Explorer *explorer, Event event) {
    if (event.is_pasted)
        return true;
    if (event.key == 'y' || event.key == 'Y') {
        write_and_close(explorer);
    } else if (event.key == 'n' || event.key == 'N') {
        explorer->panel = prompt_for(explorer->in_panel.write);
        explorer->in_panel.edit.is_suggestion = true;
    }
    return event.key != ON_ESCAPE && event.key != 'q';
}

static bool on_name_key(Explorer *explorer, Event event) {
    Errand **write = &explorer->in_panel.write;
    if (event.key == ON_TAB && explorer->marks.count && *write != save_thresholds) {
        *write = *write == export_view ? export_marked : export_view;
        explorer->panel = prompt_for(*write);
    }
    if (event.key != ON_ENTER)
        return line_edit_key(&explorer->in_panel.edit, event.key);
    char *path = typed_path(explorer);
    struct stat info;
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode))
        explorer->panel = &question;
    else if (*path)
        write_and_close(explorer);
    free(path);
    return true;
}

static void open_prompt(Explorer *explorer, const char *name, Errand *write) {
    explorer_open(explorer, prompt_for(write));
    explorer->in_panel.write = write;
    line_edit_start(&explorer->in_panel.edit, name);
}

void open_export_prompt(Explorer *explorer) {
    bool is_chart = explorer->screen >= SCREEN_SCALING && !explorer->shows_samples;

    open_prompt(explorer, is_chart ? "nvtui-report.png" : "nvtui-report.md",
                explorer->marks.count ? export_marked : export_view);
}

void open_config_prompt(Explorer *explorer) {
    open_prompt(explorer, "nvtui.toml", save_thresholds);
}
