/* The commands of runlens-starpu. Each reads one file, prints on standard output and returns the
 * exit status, unless the library ends the process first. */
#pragma once

enum {
    LENS_CHILD_DONE = 0,
    LENS_CHILD_BAD_INPUT = 1,
    LENS_CHILD_BAD_USAGE = 2,
    LENS_CHILD_REJECTED = 3,
};

/* "StarPU" and its version, printed before the model is loaded. */
int lens_child_check_model(const char *path);

/* As CSV: the history entries, and the regressions. */
int lens_child_print_model(const char *path);
int lens_child_print_fits(const char *path);

/* One line for each event: its time in nanoseconds, its code in hexadecimal, its parameters. */
int lens_child_print_events(const char *path);

/* The events as 64-bit little-endian FxT records, with no header. */
int lens_child_convert(const char *path);
