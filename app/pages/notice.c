#include "pages/notice.h"

#include "figures/registry.h"
#include "pages/run-choice.h"
#include "widgets/parts.h"

#define ICON_PX 64
#define WIDEST_CHARS 64

static GtkWidget *centre(GtkWidget *label) {
    g_object_set(label, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, "max-width-chars",
                 WIDEST_CHARS, "halign", GTK_ALIGN_CENTER, NULL);
    return label;
}

static GtkWidget *notice_new(const char *icon, const char *title, const char *text,
                             GtkWidget *buttons) {
    GtkWidget *notice = lens_box_new(GTK_ORIENTATION_VERTICAL, 12, "notice");
    GtkWidget *image = lens_icon_new(icon);
    GtkWidget *body = centre(lens_paragraph_new(text, NULL));
    gtk_image_set_pixel_size(GTK_IMAGE(image), ICON_PX);
    lens_widget_add_class(image, "dim-label");
    g_object_set(body, "selectable", TRUE, "can-focus", FALSE, NULL);
    gtk_widget_set_halign(buttons, GTK_ALIGN_CENTER);
    gtk_widget_set_valign(notice, GTK_ALIGN_CENTER);
    gtk_container_add(GTK_CONTAINER(notice), image);
    gtk_container_add(GTK_CONTAINER(notice), centre(lens_paragraph_new(title, "heading")));
    gtk_container_add(GTK_CONTAINER(notice), body);
    gtk_container_add(GTK_CONTAINER(notice), buttons);
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "expand", TRUE, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(scroller), notice);
    return scroller;
}

static void add_button(GtkWidget *buttons, const char *label, const char *action) {
    gtk_container_add(GTK_CONTAINER(buttons),
                      g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action,
                                   "visible", TRUE, NULL));
}

GtkWidget *lens_notice_missing_new(const LensAnalysis *analysis) {
    GtkWidget *buttons = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL);
    add_button(buttons, _("Open Files…"), "win.open");
    add_button(buttons, _("Open a Folder…"), "win.open-folder");
    if (analysis == &lens_analysis_perfmodel)
        add_button(buttons, _("Browse StarPU’s Models"), "win.browse-models");
    const char *title = lens_analysis_has_rivals(analysis) ? _("This tab needs two runs")
                                                           : _("No open file suits this tab");
    return notice_new("document-open-symbolic", title,
                      analysis->missing ? _(analysis->missing) : "", buttons);
}

GtkWidget *lens_notice_error_new(const char *message) {
    GtkWidget *buttons = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 12, NULL);
    add_button(buttons, _("Reset the Options"), "win.reset");
    return notice_new("dialog-warning-symbolic", _("Nothing to draw"), message, buttons);
}
