/* The application: its options, its look, its keys and its one window. */
#pragma once

#include <gtk/gtk.h>

#include "base/common.h"

#define LENS_APPLICATION_ID "org.runlens.Runlens"
#define LENS_RESOURCES "/org/runlens/Runlens"

#define LENS_TYPE_APPLICATION (lens_application_get_type())
G_DECLARE_FINAL_TYPE(LensApplication, lens_application, LENS, APPLICATION, GtkApplication)

GApplication *lens_application_new(void);
