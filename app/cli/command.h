/* A command is an analysis, plus whatever its command line has that is particular to it. */
#pragma once

#include "export/save.h"
#include "figures/registry.h"
#include "io/input.h"

enum {
    LENS_EXIT_UNUSABLE = 1,
    LENS_EXIT_WRONG_USAGE = 2,
    LENS_EXIT_CHECK_FAILED = 3
};

typedef struct {
    GPtrArray *inputs;     /* paths, owned */
    GPtrArray *companions; /* paths from the analysis's companion option, owned */
    GPtrArray *outputs;    /* paths from -o, owned */
    LensParams *params;
    LensOutputFormat format; /* of standard output */
    gboolean format_given;   /* by --format, not by what standard output is */
    gboolean done;           /* `prepare` has answered: load nothing and exit 0 */
    LensResult *result;      /* `prepare` has made this: load nothing, and write it as usual */
    LensDetail detail;       /* how much of a trace is needed */
    LensWant also_want;      /* what `write` needs besides the table or the figure */
} LensInvocation;

/* Every member but `analysis` is optional. */
typedef struct {
    const LensAnalysis *analysis;
    const LensParam *params; /* options that the tab does not have */
    LensDetail detail;       /* how much of a trace is needed, unless `prepare` says otherwise */
    const char *stdin_input; /* "-" if standard input is the default */

    /* Changes the words after the command's name before they are parsed. */
    void (*rewrite)(GPtrArray *arguments);

    /* Runs after parsing and before loading. */
    gboolean (*prepare)(LensInvocation *invocation, GError **error);

    /* Stands in for lens_result_write, which it may call for the formats it leaves alone. `file` is
     * stdout when there is no -o. */
    gboolean (*write)(const LensInvocation *invocation, const LensResult *result,
                      LensOutputFormat format, FILE *file, GError **error);
} LensCommand;

/* An analysis that is not named here gets a command with no hooks. */
extern const LensCommand lens_command_activity;
extern const LensCommand lens_command_bmu;
extern const LensCommand lens_command_compare;
extern const LensCommand lens_command_diagnose;
extern const LensCommand lens_command_dump;
extern const LensCommand lens_command_perfmodel;
extern const LensCommand lens_command_report;
extern const LensCommand lens_command_states;

/* Every command, as LensCommand, in the order of --help. */
GArray *lens_commands_new(void);

/* Parses `arguments`, the words after the command's name, and runs it. Returns the exit status. */
int lens_command_run(const LensCommand *command, GPtrArray *arguments);

/* Prints "runlens-cli: ..." on standard error, made printable. */
void lens_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
