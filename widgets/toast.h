/* A few words over the window that go away by themselves. */
#pragma once

#include <gtk/gtk.h>

#define LENS_TYPE_TOAST (lens_toast_get_type())
G_DECLARE_FINAL_TYPE(LensToast, lens_toast, LENS, TOAST, GtkLabel)

void lens_toast_show(LensToast *self, const char *text);
