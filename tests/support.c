#include "tests/support.h"

#include <csv.h>
#include <ftw.h>
#include <gio/gio.h>
#include <stdio.h>
#include <unistd.h>

static char *scratch;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void test_init(int *argc, char ***argv) {
    g_test_init(argc, argv, NULL);
    scratch = g_dir_make_tmp("runlens-test-XXXXXX", NULL);
    g_assert_cmpint(chdir(scratch), ==, 0);
    atexit(remove_scratch);
    g_setenv("CLI", test_built_path("runlens-cli"), TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
}

static const char *join(const char *folder, const char *relative) {
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    return g_intern_string(path);
}

const char *test_source_path(const char *relative) {
    return join(TEST_SOURCE_DIR, relative);
}

const char *test_built_path(const char *relative) {
    return join(TEST_BUILD_DIR, relative);
}

const char *test_fixture(const char *relative) {
    return join(TEST_SOURCE_DIR "/tests/fixtures", relative);
}

const char *test_sample(const char *relative) {
    return join(TEST_SOURCE_DIR "/resources/samples", relative);
}

const char *test_corpus(const char *format, ...) {
    const char *corpus = g_getenv("RUNLENS_CORPUS");
    if (!corpus || !*corpus) {
        g_test_skip("RUNLENS_CORPUS is not set");
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *relative = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return join(corpus, relative);
}

const char *test_starpu_child(void) {
    const char *path = test_built_path("runlens-starpu");
    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return path;
    g_test_skip("runlens-starpu is not built");
    return NULL;
}

gboolean test_needs_program(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    if (!path)
        g_test_skip_printf("%s is not installed", name);
    return path != NULL;
}

const char *test_french(void) {
    static const char *variables;
    if (!variables) {
        g_autofree char *text = g_strdup_printf("LOCPATH='%s/locales' LC_ALL=fr_FR.UTF-8", scratch);
        variables = g_intern_string(text);
        g_autofree char *point = test_take_output(
            test_shell("mkdir locales && localedef -i fr_FR -f UTF-8 locales/fr_FR.UTF-8 && "
                       "%s locale decimal_point",
                       variables));
        g_assert_cmpstr(point, ==, ",\n");
    }
    return variables;
}

const char *test_write_bytes(const char *name, const char *contents, gsize length) {
    g_autofree char *folder = g_path_get_dirname(name);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    g_assert_true(g_file_set_contents_full(name, contents, length, G_FILE_SET_CONTENTS_CONSISTENT,
                                           0666, NULL));
    return name;
}

const char *test_write(const char *name, const char *contents) {
    return test_write_bytes(name, contents, strlen(contents));
}

char *test_read(const char *path) {
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    g_file_get_contents(path, &contents, NULL, &error);
    g_assert_no_error(error);
    return contents;
}

void test_run_free(TestRun *run) {
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

static char *take_text(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    char *text = g_string_free(g_string_new_len(data, size), FALSE);
    g_bytes_unref(bytes);
    return text;
}

TestRun *test_spawn(const char *const *argv, const char *stdin_path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    if (stdin_path)
        g_subprocess_launcher_set_stdin_file_path(launcher, stdin_path);
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, argv, &error);
    g_assert_no_error(error);
    GBytes *out = NULL;
    GBytes *err = NULL;
    g_subprocess_communicate(process, NULL, NULL, &out, &err, &error);
    g_assert_no_error(error);
    TestRun *run = g_new(TestRun, 1);
    run->out = take_text(out);
    run->err = take_text(err);
    if (!g_subprocess_get_if_exited(process) || strstr(run->err, "Sanitizer") ||
        strstr(run->err, "runtime error:") || strstr(run->err, "-CRITICAL"))
        g_error("%s crashed: %s", g_strjoinv(" ", (GStrv)argv), run->err);
    run->status = g_subprocess_get_exit_status(process);
    return run;
}

TestRun *test_cli_argv(const char *const *arguments, const char *stdin_path) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, test_built_path("runlens-cli"));
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return test_spawn((const char *const *)argv, stdin_path);
}

TestRun *test_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return test_spawn((const char *const[]){"sh", "-c", line, NULL}, NULL);
}

static TestRun *exited(TestRun *run, int status, const char *message) {
    if (run->status != status)
        g_error("exit status %d, not %d: %s", run->status, status, run->err);
    test_assert_contains(run->err, message);
    return run;
}

char *test_take_output(TestRun *run) {
    g_autoptr(TestRun) owned = exited(run, 0, "");
    return g_steal_pointer(&owned->out);
}

void test_assert_succeeds(TestRun *run) {
    test_run_free(exited(run, 0, ""));
}

void test_assert_warns(TestRun *run, const char *message) {
    test_run_free(exited(run, 0, message));
}

void test_assert_fails(TestRun *run, int status, const char *message) {
    test_run_free(exited(run, status, message));
}

TestRun *test_quiet(TestRun *run) {
    g_assert_cmpstr(run->err, ==, "");
    return exited(run, 0, "");
}

TestRun *test_warned(TestRun *run, const char *message) {
    return exited(run, 0, message);
}

void test_assert_contains_each(const char *text, const char *const *parts) {
    for (; *parts; parts++)
        test_assert_contains(text, *parts);
}

void test_assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        g_error("“%s” is not in: %s", part, text);
}

typedef struct {
    TestTable *table;
    GStrvBuilder *row;
} Parsing;

static void add_cell(void *text, size_t length, void *data) {
    g_autofree char *cell = g_strndup(text ? text : "", length);
    g_strv_builder_add(((Parsing *)data)->row, cell);
}

static void end_row(G_GNUC_UNUSED int terminator, void *data) {
    Parsing *parsing = data;
    g_ptr_array_add(parsing->table->rows, g_strv_builder_end(parsing->row));
}

TestTable *test_table_parse(const char *csv) {
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    Parsing parsing = {g_new0(TestTable, 1), row};
    parsing.table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_parse(&parser, csv, strlen(csv), add_cell, end_row, &parsing);
    csv_fini(&parser, add_cell, end_row, &parsing);
    csv_free(&parser);
    g_assert_cmpuint(parsing.table->rows->len, >, 0);
    parsing.table->n_rows = parsing.table->rows->len - 1;
    return parsing.table;
}

TestTable *test_table_read(const char *path) {
    g_autofree char *csv = test_read(path);
    return test_table_parse(csv);
}

TestTable *test_take_table(TestRun *run) {
    g_autofree char *csv = test_take_output(run);
    return test_table_parse(csv);
}

void test_table_free(TestTable *table) {
    g_ptr_array_unref(table->rows);
    g_free(table);
}

const char *test_cell(const TestTable *table, guint row, const char *column) {
    g_assert_cmpuint(row, <, table->n_rows);
    GStrv header = g_ptr_array_index(table->rows, 0);
    GStrv cells = g_ptr_array_index(table->rows, row + 1);
    for (guint i = 0; header[i] && cells[i]; i++) {
        if (g_str_equal(header[i], column))
            return cells[i];
    }
    g_error("row %u has no column %s", row, column);
}

double test_number(const TestTable *table, guint row, const char *column) {
    const char *cell = test_cell(table, row, column);
    char *end = NULL;
    double value = g_ascii_strtod(cell, &end);
    if (end == cell || *end)
        g_error("%s of row %u is not a number: “%s”", column, row, cell);
    return value;
}

guint test_find_row(const TestTable *table, const char *column, const char *value) {
    for (guint row = 0; row < table->n_rows; row++) {
        if (g_str_equal(test_cell(table, row, column), value))
            return row;
    }
    g_error("no row has %s = %s", column, value);
}

double test_sum_column(const TestTable *table, const char *column) {
    double sum = 0;
    for (guint row = 0; row < table->n_rows; row++)
        sum += *test_cell(table, row, column) ? test_number(table, row, column) : 0;
    return sum;
}

JsonNode *test_json_parse(const char *text) {
    g_autoptr(GError) error = NULL;
    JsonNode *node = json_from_string(text, &error);
    g_assert_no_error(error);
    g_assert_nonnull(node);
    return node;
}

JsonObject *test_take_object(TestRun *run) {
    g_autofree char *text = test_take_output(run);
    g_autoptr(JsonNode) root = test_json_parse(text);
    return json_node_dup_object(root);
}

JsonObject *test_json_item(JsonObject *object, const char *list, guint index) {
    return json_array_get_object_element(json_object_get_array_member(object, list), index);
}

guint test_json_count(JsonObject *object, const char *list) {
    return json_array_get_length(json_object_get_array_member(object, list));
}

char *test_pdf_text(const char *path) {
    return test_take_output(test_spawn((const char *const[]){"pdftotext", path, "-", NULL}, NULL));
}

char *test_take_figure(TestRun *run) {
    test_assert_succeeds(run);
    char *text = test_pdf_text("figure.pdf");
    remove("figure.pdf"); /* so that it cannot pass for the next one */
    return text;
}

TestImage test_png_inspect(const char *path) {
    cairo_surface_t *surface = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_surface_status(surface), ==, CAIRO_STATUS_SUCCESS);
    TestImage image = {cairo_image_surface_get_width(surface),
                       cairo_image_surface_get_height(surface)};
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(surface);
    g_autoptr(GHashTable) colors = g_hash_table_new(NULL, NULL);
    for (gsize i = 0; i < (gsize)image.width * image.height; i++) {
        if (i == 0 || pixels[i] != pixels[i - 1])
            g_hash_table_add(colors, GUINT_TO_POINTER(pixels[i]));
    }
    image.n_colors = g_hash_table_size(colors);
    cairo_surface_destroy(surface);
    return image;
}
