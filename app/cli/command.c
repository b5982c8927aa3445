#include "cli/command.h"

#include "cli/arguments.h"
#include "cli/loading.h"
#include "export/output.h"
#include "figures/view-params.h"
#include "widgets/plot/render.h"
#include "workspace/loader.h"

typedef struct {
    const char *path; /* NULL for standard output */
    LensOutputFormat format;
} Target;

void lens_cli_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = lens_printable_dup(text);
    fprintf(stderr, "runlens-cli: %s\n", printable);
}

GArray *lens_commands_new(void) {
    static const LensCommand check = {&lens_analysis_check, .detail = LENS_DETAIL_TASKS};
    static const LensCommand messages = {&lens_analysis_messages, .detail = LENS_DETAIL_TASKS};
    static const LensCommand tasks = {&lens_analysis_tasks, .detail = LENS_DETAIL_TASKS};
    static const LensCommand *const particular[] = {
        &lens_command_activity,
        &lens_command_bmu,
        &lens_command_compare,
        &lens_command_diagnose,
        &lens_command_perfmodel,
        &lens_command_states,
        &check,
        &messages,
        &tasks,
    };
    GArray *commands = g_array_new(FALSE, FALSE, sizeof(LensCommand));
    for (const LensAnalysis *const *analysis = lens_analyses(); *analysis; analysis++) {
        LensCommand command = {*analysis};
        for (gsize i = 0; i < G_N_ELEMENTS(particular); i++)
            command = particular[i]->analysis == *analysis ? *particular[i] : command;
        g_array_append_val(commands, command);
    }
    g_array_append_val(commands, lens_command_report);
    g_array_append_val(commands, lens_command_dump);
    return commands;
}

/* Finds what is wrong with the outputs before any time goes into loading. */
static GArray *plan_targets(const LensCommand *command, const LensInvocation *invocation,
                            GError **error) {
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(LensView) view = lens_view_new_from_params(invocation->params, error);
    if (!view)
        return NULL;
    for (guint i = 0; i < invocation->outputs->len; i++) {
        Target target = {g_ptr_array_index(invocation->outputs, i)};
        if (!lens_output_format_for_path(target.path, &target.format, error))
            return NULL;
        if (lens_output_is_figure(target.format) && !command->analysis->has_figure &&
            !command->write) {
            lens_fail(error, LENS_ERROR_USAGE, _("there is no figure to save, only a table"));
            return NULL;
        }
        if (lens_output_is_figure(target.format))
            lens_fonts_preload();
        g_array_append_val(targets, target);
    }
    if (targets->len == 0 || lens_params_has(invocation->params, "verbose"))
        g_array_append_vals(targets, &(Target){NULL, invocation->format}, 1);
    gboolean has_table = FALSE;
    for (guint i = 0; i < targets->len; i++)
        has_table |= !lens_output_is_figure(g_array_index(targets, Target, i).format);
    if (!has_table && lens_params_has(invocation->params, "order-by"))
        lens_cli_say(_("warning: %s"), _("--order-by orders a table, and only a figure is saved"));
    return g_steal_pointer(&targets);
}

static gboolean write_target(const LensCommand *command, const LensInvocation *invocation,
                             const LensResult *result, Target target, GError **error) {
    g_autoptr(LensOutput) output = target.path ? lens_output_open(target.path, NULL, error) : NULL;
    if (target.path && !output)
        return FALSE;
    FILE *file = output ? output->file : stdout;
    gboolean written =
        command->write ? command->write(invocation, result, target.format, file, error)
                       : lens_result_write(result, invocation->params, target.format, file, error);
    return output ? lens_output_finish(output, written, error) : written;
}

/* Whether a target needs a result of its own, in English. A catalogue is loaded exactly when the
 * empty string, which stands for its header, has a translation. */
static gboolean needs_english(Target target) {
    const char *volatile empty = "";
    return !lens_output_is_figure(target.format) && target.format != LENS_OUTPUT_TEXT &&
           *gettext(empty) != '\0';
}

/* Computes one result for all of `targets`, and writes it to each. */
static LensResult *write_result(const LensCommand *command, const LensInvocation *invocation,
                                LensRequest request, const GArray *targets, gboolean warns,
                                GError **error) {
    request.want = invocation->also_want;
    for (guint i = 0; i < targets->len; i++) {
        LensOutputFormat format = g_array_index(targets, Target, i).format;
        request.want |= lens_output_is_figure(format) ? LENS_WANT_FIGURE : LENS_WANT_TABLE;
    }
    g_autoptr(LensResult) result = invocation->result ? lens_result_ref(invocation->result)
                                                      : lens_analysis_run(&request, error);
    if (!result)
        return NULL;
    if (warns && result->figure)
        lens_view_params_check_names(invocation->params, result->figure, result->problems);
    if (warns)
        lens_cli_warn(result->problems, NULL);
    for (guint i = 0; i < targets->len; i++) {
        if (!write_target(command, invocation, result, g_array_index(targets, Target, i), error))
            return NULL;
    }
    return g_steal_pointer(&result);
}

static gboolean write_targets(const LensCommand *command, const LensInvocation *invocation,
                              LensRequest request, const GArray *targets, gboolean *failed,
                              GError **error) {
    g_autoptr(GArray) for_people = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(GArray) for_scripts = g_array_new(FALSE, FALSE, sizeof(Target));
    for (guint i = 0; i < targets->len; i++) {
        Target target = g_array_index(targets, Target, i);
        g_array_append_val(needs_english(target) ? for_scripts : for_people, target);
    }
    g_autoptr(LensResult) translated = NULL, english = NULL;
    if (for_people->len > 0 &&
        !(translated = write_result(command, invocation, request, for_people, TRUE, error)))
        return FALSE;
    request.for_scripts = TRUE;
    if (for_scripts->len > 0 &&
        !(english = write_result(command, invocation, request, for_scripts, !translated, error)))
        return FALSE;
    *failed = (translated && translated->failed) || (english && english->failed);
    return TRUE;
}

/* The main inputs and the companions are loaded apart, but no two may share a name. */
static void name_runs(GPtrArray *runs, GPtrArray *companions) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, runs, NULL, NULL);
    g_ptr_array_extend(all, companions, NULL, NULL);
    g_autofree GStrv names = lens_run_names_dup(all);
    for (guint i = 0; i < all->len; i++) {
        LensRun *run = g_ptr_array_index(all, i);
        g_free(run->name);
        run->name = names[i];
    }
}

static gboolean run(const LensCommand *command, GPtrArray *arguments, gboolean *failed,
                    GError **error) {
    const LensAnalysis *analysis = command->analysis;
    g_auto(LensInvocation) invocation = {0};
    if (!lens_invocation_parse(&invocation, command, arguments, error) ||
        (command->prepare && !command->prepare(&invocation, error)))
        return FALSE;
    if (invocation.done)
        return TRUE;
    g_autoptr(GArray) targets = plan_targets(command, &invocation, error);
    if (!targets)
        return FALSE;
    if (invocation.result)
        return write_targets(command, &invocation, (LensRequest){0}, targets, failed, error);
    if (invocation.inputs->len == 0 && command->stdin_input)
        g_ptr_array_add(invocation.inputs, g_strdup(command->stdin_input));
    if (invocation.inputs->len == 0)
        return lens_fail(error, LENS_ERROR_USAGE, _("no input was given; expected %s"),
                         analysis->inputs);
    g_autoptr(GPtrArray) runs =
        lens_cli_load(invocation.inputs, &invocation, analysis->needs, error);
    g_autoptr(GPtrArray) companions =
        runs ? lens_cli_load(invocation.companions, &invocation, analysis->companion.needs, error)
             : NULL;
    if (!companions)
        return FALSE;
    name_runs(runs, companions);
    LensRequest request = {analysis, runs, companions->len ? companions : NULL, invocation.params};
    return write_targets(command, &invocation, request, targets, failed, error);
}

int lens_command_run(const LensCommand *command, GPtrArray *arguments) {
    g_autoptr(GError) error = NULL;
    gboolean failed = FALSE;
    gboolean done = run(command, arguments, &failed, &error);
    lens_fonts_finish_preload();
    if (!done) {
        lens_cli_say("%s", error->message);
        if (!g_error_matches(error, LENS_ERROR, LENS_ERROR_USAGE))
            return LENS_EXIT_UNUSABLE;
        fprintf(stderr, _("Try “%s --help”.\n"), g_get_prgname());
        return LENS_EXIT_WRONG_USAGE;
    }
    return failed ? LENS_EXIT_CHECK_FAILED : 0;
}
