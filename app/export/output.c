#include "export/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

/* The latest temporary file that is neither in place nor removed. */
static const char *_Atomic unfinished;

static void discard_and_stop(int number) {
    const char *path = unfinished;
    if (path)
        unlink(path);
    signal(number, SIG_DFL);
    raise(number);
}

void lens_output_discard_on_interrupt(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (signal(numbers[i], discard_and_stop) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    }
}

static gboolean fail_to_write(const char *path, const char *reason, GError **error) {
    g_autofree char *printable = lens_printable_dup(path);
    return lens_fail(error, LENS_ERROR_OUTPUT, _("cannot write %s: %s"), printable, reason);
}

gboolean lens_output_spares_file(const char *path, const char *input_path, GError **error) {
    struct stat output, input;
    if (stat(path, &output) != 0)
        return TRUE;
    int status =
        g_str_equal(input_path, "-") ? fstat(STDIN_FILENO, &input) : stat(input_path, &input);
    return status != 0 || input.st_dev != output.st_dev || input.st_ino != output.st_ino ||
           fail_to_write(path, _("it is one of the inputs"), error);
}

gboolean lens_output_spares_runs(const char *path, const GPtrArray *runs, GError **error) {
    for (guint i = 0; runs && i < runs->len; i++) {
        const GPtrArray *sources = ((LensRun *)g_ptr_array_index(runs, i))->sources;
        for (guint j = 0; j < sources->len; j++) {
            const LensSource *source = g_ptr_array_index(sources, j);
            if (!lens_output_spares_file(path, source->path, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* Where a chain of symbolic links ends, whether or not a file is there yet. */
static char *follow_links_dup(const char *path) {
    char *target = g_strdup(path);
    for (guint i = 0; i < MAX_LINKS; i++) {
        g_autofree char *link = g_file_read_link(target, NULL);
        if (!link)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return target;
}

/* Opens a new file beside the target, which keeps its permissions and any link to it. */
static FILE *open_beside(LensOutput *output, const struct stat *existing) {
    if (existing && access(output->path, W_OK) != 0)
        return NULL;
    output->target = follow_links_dup(output->path);
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".runlens-XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, existing ? 0600 : 0666);
    if (fd < 0)
        return NULL;
    unfinished = output->temporary = g_steal_pointer(&temporary);
    if (existing)
        fchmod(fd, existing->st_mode & 0777);
    return fdopen(fd, "w");
}

LensOutput *lens_output_open(const char *path, const GPtrArray *runs, GError **error) {
    if (!lens_output_spares_runs(path, runs, error))
        return NULL;
    struct stat target;
    gboolean exists = stat(path, &target) == 0;
    if (!exists && errno != ENOENT) {
        fail_to_write(path, g_strerror(errno), error);
        return NULL;
    }
    g_autoptr(LensOutput) output = g_new0(LensOutput, 1);
    output->path = g_strdup(path);
    /* A device or a pipe is written to, never replaced. */
    output->file = exists && !S_ISREG(target.st_mode)
                       ? fopen(path, "we")
                       : open_beside(output, exists ? &target : NULL);
    if (!output->file) {
        fail_to_write(path, g_strerror(errno), error);
        return NULL;
    }
    return g_steal_pointer(&output);
}

gboolean lens_output_commit(LensOutput *output, GError **error) {
    gboolean written = fflush(output->file) == 0 && !ferror(output->file) &&
                       fclose(g_steal_pointer(&output->file)) == 0 &&
                       (!output->temporary || rename(output->temporary, output->target) == 0);
    if (!written)
        return fail_to_write(output->path, g_strerror(errno), error);
    unfinished = NULL;
    g_clear_pointer(&output->temporary, g_free);
    return TRUE;
}

gboolean lens_output_finish(LensOutput *output, gboolean written, GError **error) {
    if (!written && !ferror(output->file))
        return FALSE;
    g_clear_error(error);
    return lens_output_commit(output, error);
}

void lens_output_free(LensOutput *output) {
    if (output->file)
        fclose(output->file);
    if (output->temporary)
        unlink(output->temporary);
    unfinished = NULL;
    g_free(output->path);
    g_free(output->target);
    g_free(output->temporary);
    g_free(output);
}
