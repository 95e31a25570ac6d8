#include "ui/frame.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "ui/job_link.h"
#include "ui/layout.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

enum { GAUGE_WIDTH = 12, WIDEST_KERNEL_NAME = 32 };

static void put_progress(Area *line, const Explorer *explorer) {
    const Comparison *comparison =
        explorer->reload.pending ? explorer->reload.pending : explorer->comparison;
    bool is_reading = comparison->inputs->unread_count;
    size_t all = is_reading ? comparison->inputs->file_count : comparison->inputs->files.count;
    size_t done = all - (is_reading ? comparison->inputs->unread_count : comparison->judging_count);
    put_right(line, INK_PLAIN, label_printf(" %zu/%zu", done, all).text);
    Area gauge = area_cut_right(line, GAUGE_WIDTH);
    area_fill(gauge, U'─', INK_DIM);
    put_gauge(gauge, (double)done / (double)all, INK_ACCENT | BOLD);
    if (explorer->reload.pending)
        put_right(line, INK_ACCENT, "  reloading ");
    else
        put_right(line, INK_ACCENT, is_reading ? "  loading " : "  judging ");
}

// What w lists.
static void put_problems(Area *line, const Conclusion *conclusion) {
    const Problems *problems = &conclusion->problems;
    ProblemMask told = conclusion_told_kinds(conclusion);
    size_t unreadable = problems_count(problems, PROBLEM_BIT(UNREADABLE));
    if (unreadable) {
        put_right(line, INK_SLOW | BOLD, label_printf("  ! %zu unreadable (w)", unreadable).text);
        return;
    }
    size_t count = problems_count(problems, told & ~CONCLUDED_KINDS);
    const char *outcome = "";
    if (told & PROBLEM_BIT(FAILED))
        outcome = "failure";
    else if (told & PROBLEM_BIT(INCONCLUSIVE))
        outcome = "measure again";
    Label warnings = count ? label_printf("%zu warning%s", count, plural(count)) : (Label){""};
    if (*outcome || count)
        put_right(
            line, *outcome ? INK_WARN | BOLD : INK_WARN,
            label_printf("  ! %s%s%.30s (w)", outcome, *outcome && count ? ", " : "", warnings.text)
                .text);
}

// The first line: what is compared, the progress of loading, and the problems.
static void draw_title(const Explorer *explorer, Area line) {
    area_cut_right(&line, 1);
    if (explorer_is_busy(explorer))
        put_progress(&line, explorer);
    else if (explorer->inspector.is_busy)
        put_right(&line, INK_ACCENT, "  reading samples…");
    put_right(&line, INK_SLOW | BOLD, explorer->reload.has_failed ? "  ! not reloaded" : "");
    put_problems(&line, &explorer->conclusion);
    put_text(&line, REVERSE | BOLD, " nvtui ");
    put_text(&line, INK_PLAIN, " ");
    explorer->mode->put_sources(line, &explorer->selection);
}

// While rows are still to come, no conclusion is drawn from the ones so far. The sample view is of
// one row, and needs the room.
static const char *conclusion_text(const Explorer *explorer, Style *style) {
    static const Style styles[] = {[ANSWER_PASS] = BOLD,
                                   [ANSWER_INCONCLUSIVE] = INK_WARN | BOLD,
                                   [ANSWER_REGRESSION] = INK_SLOW | BOLD,
                                   [ANSWER_INCOMPLETE] = INK_WARN | BOLD};
    const Conclusion *conclusion = &explorer->conclusion;
    *style = INK_DIM;
    if (!explorer->mode->conclusion_subject || (explorer->shows_samples && explorer_row(explorer)))
        return "";
    if (comparison_is_busy(explorer->comparison) ||
        (!conclusion->text && !explorer->last_conclusion.text))
        return "No conclusion yet";
    *style = styles[conclusion->text ? conclusion->answer : explorer->last_conclusion.answer];
    return conclusion->text ? conclusion->text : explorer->last_conclusion.text;
}

// Under the conclusion: the number of rows, and what they add up to.
static void draw_totals(const Explorer *explorer, Area line) {
    size_t rows = totals_rows(&explorer->selection.totals);
    area_cut_right(&line, 1);
    if (explorer->selection.visible.count < rows)
        put_format(&line, BOLD, " %zu of", explorer->selection.visible.count);
    put_format(&line, BOLD, " %zu row%s", rows, plural(rows));
    if (comparison_is_busy(explorer->comparison))
        put_text(&line, INK_ACCENT, " (partial)");
    explorer->mode->put_totals(line, &explorer->selection);
}

static const char *state_word(const JobProgress *progress) {
    if (progress->state == JOB_FAILED)
        return "Failed";
    if (progress->is_paused)
        return progress->state == JOB_RUNNING ? "Pausing" : "Paused";
    return progress->state == JOB_IDLE ? "Done" : "Measuring";
}

// Above everything else, while a job goes on measuring.
static void draw_job_line(const Explorer *explorer, Area line) {
    JobProgress progress = job_link_progress(explorer->preferences.job);
    bool has_failed = progress.state == JOB_FAILED, is_running = progress.state == JOB_RUNNING;
    area_cut_right(&line, 1);
    if (!has_failed && progress.is_paused)
        put_right(&line, INK_DIM, "  P resume  M again");
    else if (!has_failed)
        put_right(&line, INK_DIM, is_running ? "  P pause  M again" : "  M measure again");
    put_format(&line, (has_failed ? INK_SLOW : INK_ACCENT) | BOLD, " %s  ", state_word(&progress));
    put_text(&line, INK_PLAIN, progress.status.text);
    if (is_running && *progress.activity.text)
        put_format(&line, INK_DIM, " · %s", progress.activity.text);
}

static int gpu_time_height(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection_has_gpu_time(selection) ? 1 + (selection->gpu_time.named > 0) : 0;
}

static const char *kernel_name_at(const void *kernels, size_t index) {
    return ((const KernelTime *)kernels)[index].row->group->brief_name;
}

// Returns false, and draws nothing, if it does not fit. The first is drawn in any case.
static bool put_kernel(Area *line, const GpuTime *time, size_t index) {
    const LaunchTotals *totals = &time->kernels.items[index].totals;
    Buf text = {0};
    Label change = launch_totals_difference(totals);
    buf_add(&text, " ");
    abbreviate_in_list(&text, (NameList){time->kernels.items, time->kernels.count, kernel_name_at},
                       index,
                       max_int(WIDEST_KERNEL_NAME, line->width / (time->named == 1 ? 2 : 3)));
    if (totals->launches[REF] != totals->launches[CMP])
        buf_printf(&text, " (%.0f → %.0f launches)", totals->launches[REF], totals->launches[CMP]);
    buf_add(&text, "  ");
    bool fits = !index || text_width(change.text) + text_width(buf_text(&text)) <= line->width;
    if (fits) {
        Ink ink = totals->seconds[CMP] > totals->seconds[REF] ? INK_SLOW : INK_FAST;
        put_text(line, ink | BOLD, change.text);
        put_text(line, INK_PLAIN, buf_text(&text));
    }
    buf_release(&text);
    return fits;
}

// Above the findings: the total GPU time of profiled kernels, and those that make up its change.
static void draw_gpu_time(const Explorer *explorer, Area area) {
    const GpuTime *time = &explorer->selection.gpu_time;
    if (!area.height)
        return;
    area = area_inset(area);
    Area line = area_cut_top(&area, 1);
    Buf total = {0};
    launch_totals_describe(&time->totals, &total);
    put_text(&line, INK_PLAIN, "Total GPU time ");
    put_text(&line, BOLD, buf_text(&total));
    buf_release(&total);
    if (time->untimed)
        put_format(&line, INK_WARN, "  without %zu untimed row%s", time->untimed,
                   plural(time->untimed));
    size_t shown = 0;
    while (shown < time->named && put_kernel(&area, time, shown))
        shown++;
    Label more = label_printf("and %zu more", time->named - shown);
    if (shown < time->named && text_width(more.text) <= area.width)
        put_text(&area, INK_DIM, more.text);
}

static void describe_axis_filters(const View *view, int scope, Buf *out) {
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view->axis_filters.items[i].scope == scope)
            buf_printf(out, "%s · ", view->axis_filters.items[i].spec);
}

// Lists the filters and the criteria that are not the defaults, for the footer.
static void describe_filters(const Explorer *explorer, Buf *out) {
    const View *view = explorer->view;
    if (explorer->marks.count)
        buf_printf(out, "%zu marked · ", explorer->marks.count);
    if (view->marked.count)
        buf_add(out, "chosen rows · ");
    if (view->name_filter)
        buf_printf(out, "/%s · ", view_pattern(view));
    describe_axis_filters(view, EVERY_BENCHMARK, out);
    for (size_t i = 0; i < view->benchmarks.count; i++) {
        buf_printf(out, "benchmark %s · ", view->benchmarks.items[i]);
        describe_axis_filters(view, (int)i, out);
    }
    if (view->statuses != DEFAULT_STATUSES) {
        buf_add(out, "status ");
        status_set_describe(view->statuses, out);
        buf_add(out, " · ");
    }
    if (view->least_diff > 0)
        buf_printf(out, "|%%Diff| >= %g%% · ", view->least_diff);
    if (view->criteria.metric || direction_guess(explorer->selection.metric) ||
        explorer->selection.metric->is_overridden)
        buf_printf(out, "metric %s, %s is better%s · ", selection_metric_name(&explorer->selection),
                   direction_word(explorer->selection.metric->direction),
                   direction_guess(explorer->selection.metric) ? " (a guess)" : "");
    if (explorer->mode->describe_criteria)
        explorer->mode->describe_criteria(&explorer->selection, out);
    buf_add(out, explorer->preferences.watch ? "watching · " : "");
    buf_truncate(out, out->length ? out->length - strlen(" · ") : 0);
}

static Style filters_style(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    const View *view = explorer->view;
    bool hides = selection->rows_after[STAGE_AXES] < selection->rows_after[STAGE_INPUT] ||
                 view->name_filter || view->least_diff > 0 || view->statuses != DEFAULT_STATUSES;
    return hides ? INK_ACCENT | BOLD : INK_DIM;
}

// Draws the "key meaning" pairs that fit. The last is always drawn, since it is the key that closes
// or gives help.
static void put_hints(Area line, const char *hints) {
    const char *last = hints;
    for (const char *gap = strstr(hints, "  "); gap; gap = strstr(gap + 2, "  "))
        last = gap + 2;
    for (const char *pair = hints; *pair;) {
        const char *gap = strstr(pair, "  "), *meaning = strchr(pair, ' ');
        const char *end = gap ? gap + 2 : pair + strlen(pair);
        if (!gap || text_width(pair) - text_width(end) + text_width(last) <= line.width) {
            put_format(&line, BOLD, "%.*s", (int)(meaning - pair), pair);
            put_format(&line, INK_DIM, "%.*s", (int)(end - meaning), meaning);
        }
        pair = end;
    }
}

// The text being typed, then the problem with it, or else the hints.
static void put_prompt(Area line, const PanelInput *input) {
    const char *problem = input->problem.text;
    put_text(&line, INK_ACCENT | BOLD, input->prompt);
    int typed = text_width(buf_text(&input->edit.text)) + 3;
    int most = *problem ? line.width / 2 : line.width;
    line_edit_draw(&input->edit, area_cut_left(&line, min_int(max_int(typed, 12), most)));
    if (*problem)
        put_text(&line, INK_SLOW, problem);
    else if (line.width >= 16)
        put_hints(line, input->hints);
}

// The last line: a prompt, or else the message, or else hints about the keys.
static void draw_bottom_line(Explorer *explorer, Area line) {
    const Panel *panel = explorer->panel;
    const Screen *screen = screen_in_focus(explorer);
    area_cut_left(&line, 1);
    if (panel && explorer->input.prompt)
        put_prompt(line, &explorer->input);
    else if (explorer->message.length)
        put_name(line, explorer->message_is_error ? INK_SLOW | BOLD : BOLD,
                 buf_text(&explorer->message));
    else if (panel)
        put_hints(line, explorer->input.hints);
    else
        put_hints(line, screen->hints ? screen->hints : screen->current_hints(explorer));
}

static void draw_body(Explorer *explorer, const Layout *layout) {
    if (explorer->shows_samples && explorer_row(explorer)) {
        explorer->mode->samples->draw(explorer, layout->body);
        return;
    }
    draw_gpu_time(explorer, layout->gpu_time);
    findings_pane.draw(explorer, layout->findings);
    tree_pane.draw(explorer, layout->tree);
    area_fill(layout->divider, U'│', INK_DIM);
    main_screen(explorer)->draw(explorer, layout->table);
    if (layout->preview.height && explorer_row(explorer)) {
        area_put(layout->divider, 0, layout->table.height, U'├', INK_DIM);
        explorer->mode->draw_preview(explorer, layout->preview);
    }
}

void frame_draw(Explorer *explorer, Area screen) {
    const Panel *panel = explorer->panel;
    if (panel && panel->covers_screen) {
        draw_bottom_line(explorer, area_cut_bottom(&screen, screen.height > 2));
        panel->draw(explorer, screen);
        return;
    }
    if (explorer->preferences.job)
        draw_job_line(explorer, area_cut_top(&screen, screen.height >= 6));
    Buf filters = {0};
    describe_filters(explorer, &filters);
    Style style;
    const char *conclusion = conclusion_text(explorer, &style);
    const char *subject = explorer->mode->conclusion_subject;
    if (!subject || explorer->conclusion.kinds & PROBLEM_BIT(OPEN)) // those are of earlier runs
        subject = "";
    bool is_table = explorer->screen == &table_screen;
    LayoutRequest request = {
        .conclusion_lines = paragraph_height(conclusion, screen.width - 2 - text_width(subject)),
        .filter_lines = paragraph_height(buf_text(&filters), screen.width - 2),
        .panel_lines = panel && panel->height ? panel->height(explorer) : 0,
        .tree_width = tree_natural_width(explorer),
        .gpu_time_lines = is_table ? gpu_time_height(explorer) : 0,
        .finding_lines = is_table ? findings_natural_height(explorer, screen.width) : 0,
        .favours_findings = explorer->mode->favours_findings,
        .tree_has_focus = explorer->pane == PANE_TREE,
        .findings_have_focus = explorer->pane == PANE_FINDINGS,
        .has_preview = is_table && explorer->mode->draw_preview,
        .numbers_width = table_figures_width(&explorer->selection),
    };
    Layout layout = layout_screen(screen, request);
    draw_body(explorer, &layout); // first: it may start reading samples, which the title shows
    draw_title(explorer, layout.title);
    Area text = area_inset(layout.conclusion);
    put_text(&text, INK_DIM, subject);
    put_paragraph(&text, style, conclusion);
    draw_totals(explorer, layout.totals);
    if (panel && panel->draw)
        panel->draw(explorer, layout.panel);
    text = area_inset(layout.filters);
    put_paragraph(&text, filters_style(explorer), buf_text(&filters));
    draw_bottom_line(explorer, layout.prompt);
    buf_release(&filters);
}
