/* runlens-starpu. It never sets a locale: libstarpu aborts on a good file under a decimal comma. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "child.h"

static const struct {
    const char *name;
    int (*run)(const char *path);
    const char *help;
} commands[] = {
    {"check-model", lens_child_check_model, "exit with 0 if StarPU loads this model"},
    {"model", lens_child_print_model, "print a model's history, as StarPU reads it"},
    {"fits", lens_child_print_fits, "print a model's regressions, as StarPU reads them"},
    {"events", lens_child_print_events, "print a raw trace's events, as FxT reads them"},
    {"convert", lens_child_convert, "write those events as 64-bit little-endian records"},
};
#define N_COMMANDS (sizeof commands / sizeof commands[0])

int main(int argc, char **argv) {
    /* An abort is an answer here, not a fault to examine. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    for (size_t i = 0; argc == 3 && i < N_COMMANDS; i++) {
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        int status = commands[i].run(strcmp(argv[2], "-") == 0 ? "/dev/stdin" : argv[2]);
        if (fflush(stdout) == 0 && !ferror(stdout))
            return status;
        perror("cannot write");
        return LENS_CHILD_BAD_INPUT;
    }
    fputs("Usage: runlens-starpu COMMAND FILE\nRunlens runs this program by itself.\n\n", stderr);
    for (size_t i = 0; i < N_COMMANDS; i++)
        fprintf(stderr, "  %-12s %s\n", commands[i].name, commands[i].help);
    return LENS_CHILD_BAD_USAGE;
}
