/* Helpers for tests that run the command line as a user does. */
#pragma once

#include <cairo.h>
#include <json-glib/json-glib.h>

#include "base/common.h"

/* g_test_init, and a scratch folder that becomes the current one and is removed at exit. */
void test_init(int *argc, char ***argv);

/* Paths last until exit. */
const char *test_source_path(const char *relative); /* in the source tree */
const char *test_built_path(const char *relative);  /* in the build folder */
const char *test_fixture(const char *relative);     /* under tests/fixtures */
const char *test_sample(const char *relative);      /* under resources/samples */

/* A path in the corpus. Without RUNLENS_CORPUS it skips the test and returns NULL. */
const char *test_corpus(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The path of runlens-starpu. If it was not built, skips the test and returns NULL. */
const char *test_starpu_child(void);

/* Skips the test if the program is not installed. */
gboolean test_needs_program(const char *name);

/* Variables that run a command of sh in a French locale, which is built on the first call. */
const char *test_french(void);

/* Writes a scratch file, making its folders, and returns `name`. */
const char *test_write(const char *name, const char *contents);
const char *test_write_bytes(const char *name, const char *contents, gsize length);
char *test_read(const char *path);

typedef struct {
    int status; /* the exit status; a signal fails the test */
    char *out, *err;
} TestRun;

void test_run_free(TestRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestRun, test_run_free)

/* Runs a program, with standard input from a file if that is not NULL. */
TestRun *test_spawn(const char *const *argv, const char *stdin_path);
TestRun *test_cli_argv(const char *const *arguments, const char *stdin_path);
#define test_cli(...) test_cli_argv((const char *const[]){__VA_ARGS__, NULL}, NULL)

/* Runs a line of sh, where "$CLI" is the program. */
TestRun *test_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Asserts success and returns standard output. Takes `run`. */
char *test_take_output(TestRun *run);
#define test_cli_ok(...) test_take_output(test_cli(__VA_ARGS__))

/* Assert the exit status, and that standard error holds `message`. They take `run`. */
void test_assert_succeeds(TestRun *run);
void test_assert_warns(TestRun *run, const char *message);
void test_assert_fails(TestRun *run, int status, const char *message);

/* Assert success, with nothing on standard error or with `message`, and return `run`. */
TestRun *test_quiet(TestRun *run);
TestRun *test_warned(TestRun *run, const char *message);

void test_assert_contains(const char *text, const char *part);
void test_assert_contains_each(const char *text, const char *const *parts);
#define test_assert_contains_all(text, ...)                                                        \
    test_assert_contains_each(text, (const char *const[]){__VA_ARGS__, NULL})

/* A CSV table with a header. */
typedef struct {
    GPtrArray *rows; /* GStrv; row 0 is the header */
    guint n_rows;    /* without the header */
} TestTable;

TestTable *test_table_parse(const char *csv);
TestTable *test_table_read(const char *path);
TestTable *test_take_table(TestRun *run);
#define test_cli_table(...) test_take_table(test_cli(__VA_ARGS__))
void test_table_free(TestTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestTable, test_table_free)

/* Rows count from 0, after the header. A missing column or row fails the test. */
const char *test_cell(const TestTable *table, guint row, const char *column);
double test_number(const TestTable *table, guint row, const char *column);
guint test_find_row(const TestTable *table, const char *column, const char *value);

/* Empty cells count as 0. */
double test_sum_column(const TestTable *table, const char *column);

JsonNode *test_json_parse(const char *text);

/* The object that a command prints with --format json. Takes `run`. */
JsonObject *test_take_object(TestRun *run);
#define test_cli_object(...) test_take_object(test_cli(__VA_ARGS__, "--format", "json"))
#define test_json_number json_object_get_double_member
#define test_json_text json_object_get_string_member

/* An element of one of its lists, and their number. */
JsonObject *test_json_item(JsonObject *object, const char *list, guint index);
guint test_json_count(JsonObject *object, const char *list);

/* The text of a PDF, by pdftotext. */
char *test_pdf_text(const char *path);

/* The text of the figure.pdf that `run` wrote. Takes `run`. */
char *test_take_figure(TestRun *run);
#define test_cli_figure(...) test_take_figure(test_cli(__VA_ARGS__, "-o", "figure.pdf"))

typedef struct {
    int width, height;
    guint n_colors;
} TestImage;

TestImage test_png_inspect(const char *path);
