/* A private X server, window manager and session bus, which end with the test program. */
#pragma once

#include <gtk/gtk.h>

#include "tests/support.h"

/* test_init, then the desktop, with GTK connected to it. */
void desktop_init(int *argc, char ***argv);

/* The same with no window manager. */
void desktop_init_bare(int *argc, char ***argv);

/* Starts a program that cannot outlive this one. */
GSubprocess *desktop_spawn(const char *const *argv, const char *log_path);

/* Waits, for as long as a loaded machine might need. The test fails if it never holds. */
#define WAIT_UNTIL(condition)                                                                      \
    for (gint64 since_us = g_get_monotonic_time(); !(condition);)                                  \
    desktop_keep_waiting(since_us, G_STRLOC ": " #condition)
void desktop_keep_waiting(gint64 since_us, const char *what);

/* Runs xdotool with these arguments, which a shell splits. */
void desktop_do(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Whether the window with the keyboard has `part` in its title. With no window manager, any window
 * will do. */
gboolean desktop_has_focus(const char *part);

/* NULL until a program has put text there. */
char *desktop_clipboard_dup(void);

/* Whether the screen has a pixel that is far from grey on the left edge of `column`. */
gboolean desktop_has_strong_color(GdkRectangle column);
