#include "base/jump.h"

#include "base/number.h"

static void setting_clear(gpointer data) {
    LensSetting *setting = data;
    g_free(setting->name);
    g_free(setting->value);
}

LensJump *lens_jump_new(const char *page) {
    LensJump *jump = g_new0(LensJump, 1);
    jump->page = g_strdup(page);
    jump->settings = g_array_new(FALSE, FALSE, sizeof(LensSetting));
    g_array_set_clear_func(jump->settings, setting_clear);
    return jump;
}

void lens_jump_free(LensJump *jump) {
    g_free(jump->page);
    g_free(jump->run);
    g_array_unref(jump->settings);
    g_free(jump);
}

static LensJump *add(LensJump *jump, const char *name, const char *value, gboolean toggle) {
    LensSetting setting = {g_strdup(name), g_strdup(value), toggle};
    g_array_append_val(jump->settings, setting);
    return jump;
}

LensJump *lens_jump_copy(const LensJump *jump) {
    LensJump *copy = lens_jump_new(jump->page);
    copy->run = g_strdup(jump->run);
    for (guint i = 0; i < jump->settings->len; i++) {
        const LensSetting *setting = &g_array_index(jump->settings, LensSetting, i);
        add(copy, setting->name, setting->value, setting->toggle);
    }
    return copy;
}

LensJump *lens_jump_set(LensJump *jump, const char *name, const char *value) {
    return add(jump, name, value, FALSE);
}

LensJump *lens_jump_toggle(LensJump *jump, const char *name, const char *value) {
    return add(jump, name, value, TRUE);
}

LensJump *lens_jump_set_span(LensJump *jump, const char *name, LensSpan span) {
    g_autofree char *value = lens_span_dup(span);
    return add(jump, name, value, FALSE);
}

char *lens_span_dup(LensSpan span) {
    char from[LENS_NUMBER_SIZE] = "";
    char to[LENS_NUMBER_SIZE] = "";
    if (isfinite(span.from))
        lens_format_real(from, span.from);
    if (isfinite(span.to))
        lens_format_real(to, span.to);
    /* A bare -1 would mean the end. */
    return g_strconcat(from, ":", to, span.to == -1 ? ".0" : "", NULL);
}
