#include "figures/result.h"

static void fact_clear(gpointer data) {
    LensFact *fact = data;
    g_free(fact->key);
    g_free(fact->label);
    g_free(fact->text);
}

static void finding_clear(gpointer data) {
    LensFinding *finding = data;
    g_free(finding->kind);
    g_free(finding->subject);
    g_free(finding->text);
    g_clear_pointer(&finding->jump, lens_jump_free);
}

static void button_clear(gpointer data) {
    LensButton *button = data;
    g_free(button->id);
    g_free(button->label);
    g_clear_pointer(&button->jump, lens_jump_free);
}

static void offer_clear(gpointer data) {
    LensOffer *offer = data;
    g_free(offer->param);
    g_free(offer->value);
}

static GArray *array_new(guint element_size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

LensResult *lens_result_new(void) {
    LensResult *result = g_new0(LensResult, 1);
    result->references = 1;
    result->runs = lens_runs_new();
    result->tables = g_ptr_array_new_with_free_func((GDestroyNotify)lens_table_unref);
    result->facts = array_new(sizeof(LensFact), fact_clear);
    result->findings = array_new(sizeof(LensFinding), finding_clear);
    result->buttons = array_new(sizeof(LensButton), button_clear);
    result->offers = array_new(sizeof(LensOffer), offer_clear);
    result->problems = lens_problems_new();
    return result;
}

LensResult *lens_result_ref(LensResult *result) {
    g_atomic_int_inc(&result->references);
    return result;
}

static void result_clear(LensResult *result) {
    g_clear_pointer(&result->figure, lens_figure_free);
    g_ptr_array_unref(result->tables);
    g_array_unref(result->facts);
    g_array_unref(result->findings);
    g_array_unref(result->buttons);
    g_array_unref(result->offers);
    lens_problems_free(result->problems);
    g_ptr_array_unref(result->runs);
}

void lens_result_unref(LensResult *result) {
    if (!g_atomic_int_dec_and_test(&result->references))
        return;
    result_clear(result);
    g_free(result);
}

LensTable *lens_result_add_table(LensResult *result, const char *name, const char *title) {
    LensTable *table = lens_table_new(name, title);
    g_ptr_array_add(result->tables, table);
    return table;
}

void lens_result_add_fact(LensResult *result, const char *key, const char *label, double value,
                          const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    LensFact fact = {g_strdup(key), lens_printable_dup(label), lens_printable_dup(text), value};
    g_array_append_val(result->facts, fact);
}

void lens_result_add_count(LensResult *result, const char *key, const char *one, const char *many,
                           guint count) {
    /* GLib has contexts and plurals, but not both at once. */
    g_autofree char *in_context = g_strconcat(key, "\004", one, NULL);
    const char *label = ngettext(in_context, many, count);
    lens_result_add_fact(result, key, label == in_context ? one : label, count, "%u", count);
}

void lens_result_add_duration(LensResult *result, const char *key, const char *label, double ms) {
    g_autofree char *text = lens_duration_dup(ms);
    lens_result_add_fact(result, key, label, ms, "%s", text);
}

LensFinding *lens_result_add_finding(LensResult *result, const char *kind, LensJump *jump,
                                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    LensFinding finding = {g_strdup(kind), NULL, lens_printable_dup(text), NAN, {NAN, NAN}, jump};
    g_array_append_val(result->findings, finding);
    return &g_array_index(result->findings, LensFinding, result->findings->len - 1);
}

void lens_result_add_button(LensResult *result, const char *id, const char *label, LensJump *jump) {
    LensButton button = {g_strdup(id), lens_printable_dup(label), jump};
    g_array_append_val(result->buttons, button);
}

void lens_result_add_offer(LensResult *result, const char *param, const char *value) {
    LensOffer offer = {g_strdup(param), g_strdup(value)};
    g_array_append_val(result->offers, offer);
}

LensTable *lens_result_find_table(const LensResult *result, const char *name) {
    for (guint i = 0; i < result->tables->len; i++) {
        if (g_str_equal(lens_table_get_name(g_ptr_array_index(result->tables, i)), name))
            return g_ptr_array_index(result->tables, i);
    }
    return NULL;
}

const LensFact *lens_result_find_fact(const LensResult *result, const char *key) {
    for (guint i = 0; i < result->facts->len; i++) {
        if (g_str_equal(g_array_index(result->facts, LensFact, i).key, key))
            return &g_array_index(result->facts, LensFact, i);
    }
    return NULL;
}
