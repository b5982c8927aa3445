/* The real program, driven through its public actions. One runs at a time. */
#pragma once

#include "accessible.h"

/* A file of resources/samples. It lasts until exit. */
const char *sample(const char *name);

/* Both start it with fresh settings. The second waits for its window, but not for its files. */
void window_spawn(const char *const *arguments);
void window_launch(const char *const *arguments);

/* Launches it, then waits for the first figure. */
#define window_start(...) (window_launch((const char *const[]){__VA_ARGS__, NULL}), window_settle())

/* Ends it by its Quit key. It must exit with 0, and never have printed a warning. */
void window_quit(void);

/* Makes the next start see the settings that the last one left. */
void window_keep_settings(void);

/* Makes the next start see only these lines of a key file, under the program's own group. */
void window_preset(const char *settings);

/* Takes `value`, which may be NULL. */
void window_activate(const char *action, GVariant *value);
gboolean window_is_enabled(const char *action);
gboolean window_state_is(const char *action, const char *text);
gboolean window_is_busy(void);

/* Waits until nothing is being read or computed. */
void window_settle(void);

/* Opens files as another `runlens FILE` does. */
void window_open(const char *path);

void window_show_page(const char *page);
LensSpan window_get_range(void);
double window_get_width(void); /* of the range */
gboolean window_range_is(LensSpan span);
void window_set_range(double from, double to);

/* Saves to a scratch file, and returns the status that it ends with. */
char *window_export_status_dup(const char *name);
const char *window_export(const char *name); /* must succeed; returns `name` */
TestTable *window_export_table(void);

/* What "Copy as Command" gives, and whether that holds `part`. */
char *window_command_dup(void);
gboolean window_command_has(const char *part);

/* Positions are shares of the figure's width and height. */
void window_point(double x, double y);
void window_drag(int button, double from_x, double from_y, double to_x, double to_y);

/* Answers the file chooser with this title. */
void window_choose_file(const char *title, const char *path);

/* `key` is "VmRSS" for what is resident, or "VmHWM" for its peak. */
gint64 window_get_memory_kib(const char *key);
