#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "cli/command.h"
#include "config.h"
#include "export/output.h"

static void print_help(const GArray *commands, FILE *file) {
    fprintf(file, "%s\n  runlens-cli COMMAND [OPTION…] INPUT…\n\n%s\n\n%s\n", _("Usage:"),
            _("Show where a run's time went, from its traces, logs and models."), _("Commands:"));
    for (guint i = 0; i < commands->len; i++) {
        const LensAnalysis *analysis = g_array_index(commands, LensCommand, i).analysis;
        fprintf(file, "  %-10s %s\n", analysis->name, _(analysis->summary));
    }
    fprintf(file, "\n%s\n",
            _("“runlens-cli COMMAND --help” lists a command's options, with an example."));
}

static int run_command(const LensCommand *command, char *const *words) {
    g_autofree char *name = g_strconcat("runlens-cli ", command->analysis->name, NULL);
    g_set_prgname(name);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (; *words; words++)
        g_ptr_array_add(arguments, g_strdup(*words));
    return lens_command_run(command, arguments);
}

static void print_as_is(const char *text) {
    fputs(text, stdout);
}

static int dispatch(int argc, char **argv) {
    g_autoptr(GArray) commands = lens_commands_new();
    if (argc < 2) {
        print_help(commands, stderr);
        return LENS_EXIT_WRONG_USAGE;
    }
    gboolean wants_help =
        g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]);
    const char *name = wants_help ? argv[2] : argv[1];
    if (!name) {
        print_help(commands, stdout);
        return 0;
    }
    if (g_str_equal(name, "--version") || (argc == 3 && g_str_equal(argv[2], "--version"))) {
        puts("runlens-cli " LENS_VERSION);
        return 0;
    }
    for (guint i = 0; i < commands->len; i++) {
        const LensCommand *command = &g_array_index(commands, LensCommand, i);
        if (g_str_equal(command->analysis->name, name))
            return run_command(command, wants_help ? (char *[]){"--help", NULL} : argv + 2);
    }
    lens_cli_say(_("“%s” is not a command; “runlens-cli --help” lists them"), name);
    return LENS_EXIT_WRONG_USAGE;
}

static gboolean flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    /* A reader such as `head` closes the pipe on purpose, and wants no message. */
    if (errno != EPIPE)
        lens_cli_say(_("cannot write %s: %s"), _("standard output"), g_strerror(errno));
    return FALSE;
}

static gboolean dispatched;

/* GOption exits with 0 as soon as it has printed a command's help. */
static void check_help_output(void) {
    if (!dispatched && !flush_output())
        _Exit(LENS_EXIT_UNUSABLE);
}

int main(int argc, char **argv) {
    lens_locale_init();
    /* All output is UTF-8, as the tables are, whatever the locale says. */
    g_set_print_handler(print_as_is);
    /* A closed pipe or a full quota then fails a write, which is reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    lens_output_discard_on_interrupt();
    atexit(check_help_output);

    const int status = dispatch(argc, argv);
    dispatched = TRUE;
    return (status == 0 || status == LENS_EXIT_CHECK_FAILED) && !flush_output() ? LENS_EXIT_UNUSABLE
                                                                                : status;
}
