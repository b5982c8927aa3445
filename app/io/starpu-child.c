#include "io/starpu-child.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

#define COPY_BYTES (256 << 10)

/* Takes the descriptors. With an `output_fd` of -1, standard output is a pipe. */
static GSubprocess *start_child(const char *command, int input_fd, int output_fd, GError **error) {
    const char *chosen = g_getenv("RUNLENS_STARPU");
    g_autofree char *program =
        chosen ? g_strdup(chosen)
               : lens_own_path_dup(LENS_LIBEXECDIR "/runlens-starpu", "runlens-starpu");
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDERR_PIPE | (output_fd < 0 ? G_SUBPROCESS_FLAGS_STDOUT_PIPE : 0));
    g_subprocess_launcher_take_stdin_fd(launcher, input_fd);
    if (output_fd >= 0)
        g_subprocess_launcher_take_stdout_fd(launcher, output_fd);

    GSubprocess *child =
        program ? g_subprocess_launcher_spawn(launcher, NULL, program, command, "-", NULL) : NULL;
    if (!child)
        lens_fail(error, LENS_ERROR_INPUT,
                  _("this needs runlens-starpu, which is missing; it is built when the development "
                    "files of StarPU and FxT are installed (libstarpu-dev and libfxt-dev)"));
    return child;
}

static char *take_text(GBytes *bytes) {
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    char *text = g_strndup(data ? data : "", size);
    if (bytes)
        g_bytes_unref(bytes);
    return g_strstrip(text);
}

/* Waits for the child, and collects what it wrote to its pipes. */
static gboolean finish_child(GSubprocess *child, GCancellable *cancellable, char **output,
                             char **complaint, GError **error) {
    GBytes *out = NULL, *err = NULL;
    if (!g_subprocess_communicate(child, NULL, cancellable, &out, &err, error)) {
        g_subprocess_force_exit(child);
        return FALSE;
    }
    *output = take_text(out);
    *complaint = take_text(err);
    return TRUE;
}

/* StarPU surrounds the sentence that matters with a backtrace and its source position. */
static char *reason_dup(GSubprocess *child, const char *complaint) {
    static const char marker[] = "[assert failure] ";
    const char *assertion = strstr(complaint, marker);
    const char *start = assertion ? assertion + strlen(marker) : complaint;
    if (!assertion && g_subprocess_get_if_signaled(child))
        return g_strdup_printf(_("it was stopped by signal %d"), g_subprocess_get_term_sig(child));
    if (!*start)
        return g_strdup(_("it gave no reason"));

    g_autoptr(GString) line = g_string_new_len(start, (gssize)strcspn(start, "\n"));
    g_string_replace(line, " /dev/stdin", "", 0);
    return lens_printable_dup(line->str);
}

void lens_starpu_verdict_clear(LensStarpuVerdict *verdict) {
    g_clear_pointer(&verdict->version, g_free);
    g_clear_pointer(&verdict->reason, g_free);
}

gboolean lens_starpu_check_model(const char *path, GCancellable *cancellable,
                                 LensStarpuVerdict *verdict, GError **error) {
    *verdict = (LensStarpuVerdict){0};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return lens_fail(error, LENS_ERROR_INPUT, _("%s: StarPU can only check an ordinary file"),
                         path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return lens_fail(error, LENS_ERROR_INPUT, "%s: %s", path, g_strerror(errno));

    g_autoptr(GSubprocess) child = start_child("check-model", fd, -1, error);
    g_autofree char *output = NULL, *complaint = NULL;
    if (!child || !finish_child(child, cancellable, &output, &complaint, error))
        return FALSE;

    /* The child names its StarPU before it loads anything. */
    static const char greeting[] = "StarPU ";
    g_autofree char *reason = reason_dup(child, complaint);
    if (!g_str_has_prefix(output, greeting))
        return lens_fail(error, LENS_ERROR_INPUT, _("runlens-starpu did not start: %s"), reason);
    verdict->version = lens_printable_dup(output + strlen(greeting));
    verdict->loads = g_subprocess_get_successful(child);
    verdict->reason = verdict->loads ? NULL : g_steal_pointer(&reason);
    return TRUE;
}

/* A file with no name, so that nothing is left behind however the program ends. */
static int open_scratch_file(GError **error) {
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("runlens-XXXXXX", &path, error);
    if (fd >= 0)
        g_unlink(path);
    return fd;
}

/* libfxt seeks, so it cannot be given a pipe or a compressed file. */
static int copy_to_scratch_file(LensInput *input, GError **error) {
    int fd = open_scratch_file(error);
    if (fd < 0)
        return -1;
    g_autoptr(GOutputStream) stream = g_unix_output_stream_new(fd, FALSE);
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    gssize count;
    while ((count = lens_input_read(input, buffer, COPY_BYTES, error)) > 0)
        if (!g_output_stream_write_all(stream, buffer, (gsize)count, NULL, NULL, error))
            break;
    if (count != 0) {
        close(fd);
        return -1;
    }
    lseek(fd, 0, SEEK_SET);
    return fd;
}

GInputStream *lens_starpu_convert_trace(LensInput *input, gboolean *complete, GError **error) {
    int records_fd = open_scratch_file(error);
    if (records_fd < 0)
        return NULL;
    g_autoptr(GInputStream) records = g_unix_input_stream_new(records_fd, TRUE);
    int trace_fd = copy_to_scratch_file(input, error);
    if (trace_fd < 0)
        return NULL;

    g_autoptr(GError) absence = NULL;
    g_autoptr(GSubprocess) child =
        start_child("convert", trace_fd, fcntl(records_fd, F_DUPFD_CLOEXEC, 0), &absence);
    if (!child) {
        lens_input_fail(input, 0, error, _("a 32-bit or big-endian machine wrote this trace: %s"),
                        absence->message);
        return NULL;
    }
    g_autofree char *output = NULL, *complaint = NULL;
    if (!finish_child(child, lens_input_get_load(input)->cancellable, &output, &complaint, error))
        return NULL;

    *complete = g_subprocess_get_successful(child);
    if (!*complete && lseek(records_fd, 0, SEEK_END) == 0) {
        g_autofree char *reason = reason_dup(child, complaint);
        lens_input_fail(input, 0, error,
                        _("runlens-starpu could not read this 32-bit or big-endian trace: %s"),
                        reason);
        return NULL;
    }
    lseek(records_fd, 0, SEEK_SET);
    return g_steal_pointer(&records);
}
