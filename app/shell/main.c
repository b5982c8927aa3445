#include <signal.h>

#include "shell/application.h"

int main(int argc, char **argv) {
    lens_locale_init();
    /* A full quota then fails a save, which is reported like any other. */
    signal(SIGXFSZ, SIG_IGN);
    /* Nothing here uses OpenGL, and probing for it can take longer than opening a trace. */
    g_setenv("GDK_GL", "disable", FALSE);
    g_autoptr(GApplication) application = lens_application_new();
    return g_application_run(application, argc, argv);
}
