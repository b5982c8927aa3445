#include "shell/message-bar.h"

#include "widgets/parts.h"

#define TALLEST_PX 80
#define MOST_LINES 20

struct _LensMessageBar {
    GtkInfoBar parent;
    GtkWidget *icon, *label;
    GQuark subject;
};

G_DEFINE_TYPE(LensMessageBar, lens_message_bar, GTK_TYPE_INFO_BAR)

void lens_run_describe_problems(const LensRun *run, GString *text) {
    for (guint s = 0; s < run->sources->len; s++) {
        const LensSource *source = run->sources->pdata[s];
        for (guint i = 0; i < lens_problems_count(source->problems); i++) {
            g_autofree char *name = lens_source_name_dup(source);
            g_autofree char *line =
                lens_problem_describe(lens_problems_get(source->problems, i), name);
            g_string_append_printf(text, "%s\n", line);
        }
    }
}

static char *shorten_dup(const char *text) {
    g_autofree char *stripped = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(stripped, "\n", MOST_LINES + 1);
    if (g_strv_length(lines) > MOST_LINES) {
        g_auto(GStrv) rest = g_strsplit(lines[MOST_LINES], "\n", -1);
        guint count = g_strv_length(rest);
        g_free(lines[MOST_LINES]);
        lines[MOST_LINES] =
            g_strdup_printf(ngettext("… and %u more line", "… and %u more lines", count), count);
    }
    return g_strjoinv("\n", lines);
}

void lens_message_bar_show(LensMessageBar *self, GtkMessageType type, const char *text) {
    g_autofree char *shown = shorten_dup(text);
    lens_label_set_text(self->label, shown);
    g_object_set(self->icon, "icon-name",
                 type == GTK_MESSAGE_ERROR     ? "dialog-error-symbolic"
                 : type == GTK_MESSAGE_WARNING ? "dialog-warning-symbolic"
                                               : "dialog-information-symbolic",
                 NULL);
    gtk_info_bar_set_message_type(GTK_INFO_BAR(self), type);
    gtk_widget_set_visible(GTK_WIDGET(self), *shown != '\0');
    self->subject = 0;
}

void lens_message_bar_set_subject(LensMessageBar *self, const char *subject) {
    self->subject = g_quark_from_string(subject);
}

void lens_message_bar_withdraw(LensMessageBar *self, const char *subject) {
    if (self->subject == g_quark_from_string(subject))
        gtk_widget_hide(GTK_WIDGET(self));
}

static void response(GtkInfoBar *bar, G_GNUC_UNUSED int id) {
    gtk_widget_hide(GTK_WIDGET(bar));
}

static void lens_message_bar_class_init(LensMessageBarClass *class) {
    GTK_INFO_BAR_CLASS(class)->response = response;
}

static void lens_message_bar_init(LensMessageBar *self) {
    self->icon = lens_icon_new("dialog-information-symbolic");
    self->label = lens_paragraph_new("", NULL);
    gtk_label_set_selectable(GTK_LABEL(self->label), TRUE);
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                                       "max-content-height", TALLEST_PX, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(scroller), self->label);
    GtkWidget *content = gtk_info_bar_get_content_area(GTK_INFO_BAR(self));
    gtk_container_add(GTK_CONTAINER(content), self->icon);
    gtk_box_pack_start(GTK_BOX(content), scroller, TRUE, TRUE, 0);
}
