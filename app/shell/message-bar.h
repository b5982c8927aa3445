/* The bar for errors, warnings and answers. */
#pragma once

#include <gtk/gtk.h>

#include "model/run.h"

#define LENS_TYPE_MESSAGE_BAR (lens_message_bar_get_type())
G_DECLARE_FINAL_TYPE(LensMessageBar, lens_message_bar, LENS, MESSAGE_BAR, GtkInfoBar)

/* `text` is plain and may have many lines. It replaces what the bar said; "" hides it. */
void lens_message_bar_show(LensMessageBar *self, GtkMessageType type, const char *text);

/* Names what the present message is about, so that it can be withdrawn if it is still there. */
void lens_message_bar_set_subject(LensMessageBar *self, const char *subject);
void lens_message_bar_withdraw(LensMessageBar *self, const char *subject);

/* Appends a line for each kind of warning in the run's files. */
void lens_run_describe_problems(const LensRun *run, GString *text);
