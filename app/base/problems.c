#include "base/problems.h"

#include <pthread.h>

#define MAX_TEXTS_OF_A_KIND 32

struct LensProblems {
    pthread_mutex_t lock;
    GArray *list; /* LensProblem, by first line */
};

static void problem_clear(gpointer problem) {
    g_free(((LensProblem *)problem)->message);
}

static int compare_problems(gconstpointer first, gconstpointer second) {
    const LensProblem *a = first;
    const LensProblem *b = second;
    return (a->line > b->line) - (a->line < b->line);
}

LensProblems *lens_problems_new(void) {
    LensProblems *problems = g_new0(LensProblems, 1);
    pthread_mutex_init(&problems->lock, NULL);
    problems->list = g_array_new(FALSE, TRUE, sizeof(LensProblem));
    g_array_set_clear_func(problems->list, problem_clear);
    return problems;
}

void lens_problems_free(LensProblems *problems) {
    pthread_mutex_destroy(&problems->lock);
    g_array_unref(problems->list);
    g_free(problems);
}

static LensProblem *find_kind(LensProblems *problems, const char *kind) {
    GArray *list = problems->list;
    guint i = 0;
    while (i < list->len && g_array_index(list, LensProblem, i).kind != kind)
        i++;
    if (i == list->len)
        g_array_append_vals(list, &(LensProblem){.kind = kind}, 1);
    return &g_array_index(list, LensProblem, i);
}

void lens_problems_add(LensProblems *problems, gint64 line, const char *format, ...) {
    pthread_mutex_lock(&problems->lock);
    LensProblem *problem = find_kind(problems, format);
    if (problem->count++ == 0 || line < problem->line) {
        va_list arguments;
        va_start(arguments, format);
        g_free(problem->message);
        problem->message = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        problem->line = line;
        g_array_sort(problems->list, compare_problems);
    }
    pthread_mutex_unlock(&problems->lock);
}

void lens_problems_add_each(LensProblems *problems, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&problems->lock);
    LensProblem *last = NULL;
    guint n_texts = 0;
    gboolean is_new = TRUE;
    for (guint i = 0; i < problems->list->len && is_new; i++) {
        LensProblem *problem = &g_array_index(problems->list, LensProblem, i);
        if (problem->kind != format)
            continue;
        last = problem;
        n_texts++;
        is_new = !g_str_equal(problem->message, message);
    }
    if (is_new && n_texts >= MAX_TEXTS_OF_A_KIND)
        last->count++;
    else if (is_new)
        g_array_append_vals(problems->list, &(LensProblem){format, g_steal_pointer(&message), 0, 1},
                            1);
    pthread_mutex_unlock(&problems->lock);
}

guint lens_problems_count(const LensProblems *problems) {
    return problems->list->len;
}

const LensProblem *lens_problems_get(const LensProblems *problems, guint index) {
    return &g_array_index(problems->list, LensProblem, index);
}

char *lens_problem_describe(const LensProblem *problem, const char *file) {
    g_autoptr(GString) text = g_string_new(file);
    if (problem->line > 0)
        g_string_append_printf(text, file ? ":%lld" : _("line %lld"), (long long)problem->line);
    if (text->len > 0)
        g_string_append(text, ": ");
    g_string_append(text, problem->message);
    if (problem->count > 1) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("(%lld times)"), (long long)problem->count);
    }
    return lens_printable_dup(text->str);
}
