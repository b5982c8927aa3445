#include "tests/support/paje.h"

#include <stdlib.h>

char *test_paje_header_dup(void) {
    static const char *const events[] = {
        "DefineContainerType 0 Alias Type Name",
        "DefineStateType 1 Alias Type Name",
        "DefineVariableType 2 Alias Type Name",
        "DefineEventType 3 Alias Type Name",
        "DefineLinkType 4 Alias Type StartContainerType EndContainerType Name",
        "DefineEntityValue 5 Alias Type Name Color",
        "CreateContainer 6 Time Alias Type Container Name",
        "DestroyContainer 7 Time Type Name",
        "SetState 10 Time Container Type Value",
        "PushState 11 Time Container Type Value",
        "PopState 12 Time Container Type",
        "ResetState 13 Time Container Type",
        "SetVariable 14 Time Container Type Value",
        "AddVariable 15 Time Container Type Value",
        "SubVariable 16 Time Container Type Value",
        "NewEvent 17 Time Container Type Value",
        "StartLink 18 Time Container Type Value StartContainer Key",
        "EndLink 19 Time Container Type Value EndContainer Key",
        "SetState 20 Time Container Type Value Size Footprint JobId Priority GFlop Iteration",
    };
    GString *header = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(events); i++) {
        g_auto(GStrv) words = g_strsplit(events[i], " ", -1);
        g_string_append_printf(header, "%%EventDef Paje%s %s\n", words[0], words[1]);
        for (char **field = words + 2; *field; field++)
            g_string_append_printf(header, "%% %s %s\n", *field,
                                   g_str_equal(*field, "Time") ? "date" : "string");
        g_string_append(header, "%EndEventDef\n");
    }
    return g_string_free(header, FALSE);
}

static const char *write_trace(const char *name, const char *definitions, const char *body) {
    g_autofree char *header = test_paje_header_dup();
    g_autofree char *text = g_strconcat(header, definitions, body, NULL);
    return test_write(name, text);
}

const char *test_write_paje(const char *name, const char *body) {
    return write_trace(name,
                       "0 P 0 Process\n1 S P State\n2 V P Variable\n3 E P Event\n4 L 0 P P Link\n"
                       "6 0 a P 0 alpha\n6 0 b P 0 beta\n",
                       body);
}

const char *test_write_starpu_paje(const char *name, const char *body) {
    return write_trace(name,
                       "0 P 0 Program\n0 Mn P \"Memory Node\"\n0 T Mn Thread\n0 W T Worker\n"
                       "0 MPICt P \"MPI Communication Thread\"\n4 MPIL 0 MPICt MPICt MPI\n"
                       "1 S T \"Thread State\"\n1 WS W \"Worker State\"\n3 pu P \"Task Push\"\n"
                       "3 prog_event P \"program event type\"\n5 B WS Overhead \".5 .18 .0\"\n"
                       "6 0 p P 0 program\n6 0 mn0 Mn p MEMNODE0\n6 0 t0 T mn0 T0\n"
                       "6 0 w0 W t0 CPU0\n",
                       body);
}

guint test_find_state(const TestTable *table, const char *type, const char *state) {
    for (guint row = 0; row < table->n_rows; row++)
        if (g_str_equal(test_cell(table, row, "state"), state) &&
            (!type || g_str_equal(test_cell(table, row, "type"), type)))
            return row;
    g_error("no row for the state %s", state);
}

void test_assert_state(const TestTable *table, const char *state, guint count, double total) {
    guint row = test_find_state(table, NULL, state);
    g_assert_cmpfloat(test_number(table, row, "count"), ==, count);
    g_assert_cmpfloat_with_epsilon(test_number(table, row, "total"), total, 1e-10);
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *test_sorted_lines_dup(const char *text) {
    GPtrArray *lines = g_ptr_array_new();
    g_autofree char *copy = g_strdup(text);
    for (char *rest = copy; rest;)
        g_ptr_array_add(lines, strsep(&rest, "\n"));
    qsort(lines->pdata, lines->len, sizeof(char *), compare_lines);
    g_ptr_array_add(lines, NULL);
    g_autofree GStrv sorted = (GStrv)g_ptr_array_free(lines, FALSE);
    return g_strjoinv("\n", sorted);
}
