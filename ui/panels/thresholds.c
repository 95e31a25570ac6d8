// The threshold panel (t): edits each tolerance and the rule, and under one of NVBench's rules its
// preset and thresholds. The rows are judged again after every change.
#include "core/base/text.h"
#include "ui/panels/panel.h"

#include <string.h>

// The tolerances of benchmarks, which a config file may add, follow the thresholds.
enum {
    LINE_RULE,
    LINE_TOLERANCE,
    LINE_GPU_TIME,
    LINE_PRESET,
    FIRST_LIMIT,
    FIRST_BENCHMARK = FIRST_LIMIT + LIMIT_COUNT
};
enum { KEY_WIDTH = 32, FULL_KEY_WIDTH = 46, VALUE_WIDTH = 14 };

typedef struct {
    bool is_typing; // a value for the current line
    Criteria undo;  // as they were before the typing began
} ThresholdPanel;

// The values that h and l step a threshold through.
static const double stops[] = {0,   0.0005, 0.001, 0.0025, 0.005, 0.01,  0.02, 0.03,    0.05,
                               0.1, 0.15,   0.2,   0.25,   0.3,   0.4,   0.5,  0.6,     0.75,
                               0.8, 0.9,    0.95,  0.97,   0.99,  0.995, 1,    INFINITY};

static const double gpu_time_stops[] = {0,    1e-7, 2.5e-7, 5e-7, 1e-6, 2e-6,
                                        5e-6, 1e-5, 2e-5,   5e-5, 1e-4};

static bool is_shown(const Criteria *criteria, int line) {
    return criteria->rule != &rule_interval || line < LINE_PRESET || line >= FIRST_BENCHMARK ||
           line == FIRST_LIMIT + LIMIT_FINDING;
}

static int line_count(const Explorer *explorer) {
    const Criteria *criteria = &explorer->view->criteria;
    int count = (int)criteria->tolerances.benchmark_count;
    for (int line = 0; line < FIRST_BENCHMARK; line++)
        count += is_shown(criteria, line);
    return count;
}

// The line that is at this place in the list.
static int line_at(const Explorer *explorer, int index) {
    int line = 0;
    while (!is_shown(&explorer->view->criteria, line) || index--)
        line++;
    return line;
}

static int current_line(const Explorer *explorer) {
    return line_at(explorer, explorer->input.list.cursor);
}

static bool is_threshold(int line) {
    return line >= FIRST_LIMIT && line < FIRST_BENCHMARK;
}

static double tolerance_at(const Tolerances *tolerances, int line) {
    return line == LINE_TOLERANCE  ? tolerances->fraction
           : line == LINE_GPU_TIME ? tolerances->gpu_time
                                   : tolerances->benchmarks[line - FIRST_BENCHMARK].fraction;
}

// A worker may be reading the list, so it is replaced and not changed.
static BenchmarkTolerance *edit_benchmark(View *view, int line) {
    Tolerances *tolerances = &view->criteria.tolerances;
    BenchmarkTolerance *list =
        arena_copy(&view->texts, tolerances->benchmarks, tolerances->benchmark_count, sizeof *list);
    tolerances->benchmarks = list;
    return &list[line - FIRST_BENCHMARK];
}

// Returns false, and changes nothing, if the value is out of the line's range.
static bool set_value(View *view, int line, double value) {
    Tolerances *tolerances = &view->criteria.tolerances;
    if (is_threshold(line))
        return thresholds_set(&view->criteria.thresholds, (Limit)(line - FIRST_LIMIT), value,
                              &(Error){0});
    if (!(value >= 0) || (isinf(value) && line < FIRST_BENCHMARK))
        return false;
    if (line == LINE_TOLERANCE) {
        tolerances->fraction = fabs(value);
        tolerances->source = (ToleranceSource){0};
        return true;
    }
    if (line == LINE_GPU_TIME) {
        tolerances->gpu_time = fabs(value);
        tolerances->has_gpu_time = true;
        return true;
    }
    BenchmarkTolerance *benchmark = edit_benchmark(view, line);
    benchmark->fraction = fabs(value);
    benchmark->source.is_bare = false;
    return true;
}

// A threshold goes back to its preset's value, and a tolerance to the one that was given.
static void reset_value(View *view, int line) {
    if (is_threshold(line)) {
        view->criteria.thresholds.is_set[line - FIRST_LIMIT] = false;
        return;
    }
    Tolerances *tolerances = &view->criteria.tolerances;
    Tolerances given = tolerances_from(&view->tolerance_settings, &view->texts);
    if (line == LINE_TOLERANCE) {
        tolerances->fraction = given.fraction;
        tolerances->source = given.source;
    } else if (line == LINE_GPU_TIME) {
        tolerances->gpu_time = given.gpu_time;
        tolerances->has_gpu_time = given.has_gpu_time;
    } else {
        *edit_benchmark(view, line) = given.benchmarks[line - FIRST_BENCHMARK];
    }
}

static double next_value(const Criteria *criteria, int line, int direction) {
    double value = is_threshold(line)
                       ? threshold(&criteria->thresholds, (Limit)(line - FIRST_LIMIT))
                       : tolerance_at(&criteria->tolerances, line);
    return line == LINE_GPU_TIME
               ? next_preset(gpu_time_stops, COUNT_OF(gpu_time_stops), value, direction)
               : next_preset(stops, COUNT_OF(stops), value, direction);
}

static void step(Explorer *explorer, int direction) {
    Criteria *criteria = &explorer->view->criteria;
    Thresholds *thresholds = &criteria->thresholds;
    int line = current_line(explorer), rule = 0;
    while (rule_at(rule) != criteria->rule)
        rule++;
    if (line == LINE_RULE)
        criteria->rule = rule_at((rule + RULE_COUNT + direction) % RULE_COUNT);
    else if (line == LINE_PRESET)
        thresholds->preset =
            (Preset)(((int)thresholds->preset + PRESET_COUNT + direction) % PRESET_COUNT);
    else
        set_value(explorer->view, line, next_value(criteria, line, direction));
    explorer_rejudge(explorer);
}

// Values are typed as they are shown: as percentages, or in microseconds.
static void apply_typed(Explorer *explorer) {
    ThresholdPanel *state = explorer->panel_state;
    int line = current_line(explorer);
    const char *typed = buf_text(&explorer->input.edit.text);
    char *text = string_printf("%s%s", typed,
                               line == LINE_GPU_TIME  ? "e-6"
                               : strpbrk(typed, "%i") ? ""
                                                      : "%");
    bool is_share = is_threshold(line) && limit_info((Limit)(line - FIRST_LIMIT))->most == 1;
    double value;
    *explorer->input.problem.text = '\0';
    if (!*typed)
        explorer->view->criteria = state->undo;
    else if (!parse_fraction(text, &value) || !set_value(explorer->view, line, value))
        error_set(&explorer->input.problem, "needs %s%s",
                  line == LINE_GPU_TIME ? "a number" : "a percentage",
                  is_share ? " up to 100" : "");
    free(text);
    explorer_rejudge(explorer);
}

// Enter keeps the value and Esc undoes it; any other key keeps it and then has its own effect.
static bool on_typing_key(Explorer *explorer, Key key) {
    ThresholdPanel *state = explorer->panel_state;
    if (key != 'q' && key != 'j' && key != 'k' && line_edit_key(&explorer->input.edit, key)) {
        apply_typed(explorer);
        return true;
    }
    if (key != ON_ESCAPE && *explorer->input.problem.text)
        explorer_error(
            explorer,
            label_printf("Not changed: the setting %.40s.", explorer->input.problem.text).text);
    if (key == ON_ESCAPE || *explorer->input.problem.text) {
        line_edit_start(&explorer->input.edit, "");
        apply_typed(explorer);
    }
    state->is_typing = false;
    return key == ON_ESCAPE || key == ON_ENTER;
}

static bool on_key(Explorer *explorer, Event event) {
    ThresholdPanel *state = explorer->panel_state;
    Key key = event.key;
    bool on_limit = current_line(explorer) != LINE_RULE && current_line(explorer) != LINE_PRESET;
    if (!state->is_typing && on_limit && key > 0 && key < '~' && strchr("0123456789.i", key)) {
        state->is_typing = true;
        state->undo = explorer->view->criteria;
        line_edit_start(&explorer->input.edit, "");
    }
    if (state->is_typing && on_typing_key(explorer, key))
        return true;
    if (key == 's' || key == 'e') {
        open_config_prompt(explorer);
        return true;
    }
    Motion motion = event.motion;
    if (motion == MOVE_RIGHT || key == '+' || key == '=' || key == ' ') {
        step(explorer, 1);
    } else if (motion == MOVE_LEFT || key == '-') {
        step(explorer, -1);
    } else if (on_limit && (key == ON_BACKSPACE || key == ON_DELETE)) {
        reset_value(explorer->view, current_line(explorer));
        explorer_rejudge(explorer);
    } else if (key == ON_CLICK) {
        list_point(&explorer->input.list, event.x, event.y);
    }
    explorer->input.list.count = line_count(explorer);
    list_move(&explorer->input.list, motion);
    return false;
}

typedef struct {
    const char *name, *meaning;
    Label value;
    bool matters, is_changed;
} Setting;

static Setting tolerance_setting(const Tolerances *tolerances, int line) {
    double value = tolerance_at(tolerances, line);
    Label percent = label_printf(isinf(value) ? "%g" : "%g%%", value * 100);
    if (line == LINE_TOLERANCE)
        return (Setting){"tolerance", "smallest change that counts", percent, true,
                         value != DEFAULT_TOLERANCES.fraction};
    if (line == LINE_GPU_TIME)
        return (Setting){TOLERANCE_GPU_TIME_KEY, "min tolerance of a GPU time",
                         label_printf("%g us", value * 1e6), true, tolerances->has_gpu_time};
    return (Setting){name_filter_pattern(tolerances->benchmarks[line - FIRST_BENCHMARK].filter),
                     "tolerance of these benchmarks", percent, true, false};
}

static Setting setting_at(const Selection *selection, int line) {
    const Criteria *criteria = &selection->view->criteria;
    const Rule *rule = criteria->rule;
    if (line == LINE_RULE)
        return (Setting){"rule", rule->character, label_printf("%s", rule->name), true, false};
    if (line == LINE_PRESET)
        return (Setting){"preset", "sets the values without a *",
                         label_printf("%s", preset_name(criteria->thresholds.preset)),
                         selection->limits, false};
    if (!is_threshold(line))
        return tolerance_setting(&criteria->tolerances, line);
    Limit limit = (Limit)(line - FIRST_LIMIT);
    return (Setting){limit_info(limit)->key, limit_info(limit)->meaning,
                     threshold_in_percent(&criteria->thresholds, limit),
                     (selection->limits >> limit & 1) || limit == LIMIT_FINDING,
                     criteria->thresholds.is_set[limit]};
}

static void draw_setting(const Explorer *explorer, int index, Area line) {
    const ThresholdPanel *state = explorer->panel_state;
    Setting setting = setting_at(&explorer->selection, line_at(explorer, index));
    bool is_current = index == explorer->input.list.cursor,
         is_typed = is_current && state->is_typing;
    Area rest = area_part(line, 1, 0, line.width, 1);
    Area name = area_cut_left(&rest, line.width >= 100 ? FULL_KEY_WIDTH
                                                       : min_int(KEY_WIDTH, line.width / 2));
    bool is_long = text_width(setting.name) > name.width && strchr(setting.name, '.');
    put_format(&name, setting.matters ? INK_PLAIN : INK_DIM, "%s%s", is_long ? "…" : "",
               is_long ? strrchr(setting.name, '.') : setting.name);
    Area value = area_cut_left(&rest, VALUE_WIDTH + 1);
    put_text(&value, INK_DIM, is_current && !is_typed ? " ◂ " : "   ");
    if (is_typed) {
        line_edit_draw(&explorer->input.edit, value);
        if (*explorer->input.problem.text)
            put_text(&rest, INK_SLOW, explorer->input.problem.text);
        else
            put_format(&rest, INK_DIM, "%s; Enter keeps it",
                       current_line(explorer) == LINE_GPU_TIME ? "us" : "percent");
        return;
    }
    put_format(&value, setting.matters ? BOLD : INK_DIM, "%s%s%s", setting.value.text,
               setting.is_changed ? "*" : "", is_current ? " ▸" : "");
    put_format(&rest, INK_DIM, " %s",
               setting.matters ? setting.meaning : "not used for these rows");
    if (is_current)
        area_highlight(line);
}

static void draw(Explorer *explorer, Area area) {
    List *list = &explorer->input.list;
    put_heading(&area, explorer->view->criteria.rule == &rule_interval
                           ? "Tolerance"
                           : "Tolerance and NVBench's thresholds");
    list_place(list, area, line_count(explorer));
    for (int i = list->top; i < list_end(list); i++)
        draw_setting(explorer, i, list_line(list, i));
}

static int height(const Explorer *explorer) {
    return 1 + line_count(explorer);
}

void open_threshold_panel(Explorer *explorer) {
    static const Panel panel = {
        on_key, "h/l change  0-9 type a value  Backspace reset  s save  Esc close",
        .state_size = sizeof(ThresholdPanel), .height = height, .draw = draw};
    panel_open(explorer, &panel);
    explorer->input.list = (List){.cursor = LINE_TOLERANCE, .count = line_count(explorer)};
}
