#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "io/capture.h"
#include "io/decoder.h"
#include "io/memory.h"

#define MEMORY_CHECK_BYTES (32 << 20)
/* Each holds a block of tens of megabytes, and this many keep up with any reader. */
#define MAX_DECODING_THREADS 8

struct LensInput {
    LensSource *source;
    LensLoad *load;
    int fd;
    LensDecoder *decoder;
    gboolean is_captured;
    LensCapture capture;
    char *buffer;
    LensText head;
    gsize position;  /* bytes handed out */
    gboolean warned; /* of a cut */
    gboolean stops_at_head;
};

/* What an error's message is made of. */
typedef struct {
    gint64 line;
    char *reason;
} LensInputErrorPrivate;

static void lens_input_error_private_init(LensInputErrorPrivate *parts) {
    *parts = (LensInputErrorPrivate){0};
}

static void lens_input_error_private_copy(const LensInputErrorPrivate *parts,
                                          LensInputErrorPrivate *copy) {
    *copy = (LensInputErrorPrivate){parts->line, g_strdup(parts->reason)};
}

static void lens_input_error_private_clear(LensInputErrorPrivate *parts) {
    g_free(parts->reason);
}

GQuark lens_input_error_quark(void);
G_DEFINE_EXTENDED_ERROR(LensInputError, lens_input_error)

static void register_error_domain(void) {
    lens_input_error_quark();
}

/* GLib registers the domain on first use with no lock, and files fail side by side. */
static GQuark error_domain(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_error_domain);
    return lens_input_error_quark();
}

const char *lens_input_error_get_reason(const GError *error, gint64 *line) {
    const LensInputErrorPrivate *parts =
        error->domain == error_domain() ? lens_input_error_get_private(error) : NULL;
    *line = parts ? parts->line : 0;
    return parts ? parts->reason : error->message;
}

gboolean lens_input_fail(const LensInput *input, gint64 line, GError **error, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *path = lens_source_get_label(input->source);
    g_autofree char *text = line > 0
                                ? g_strdup_printf("%s:%lld: %s", path, (long long)line, message)
                                : g_strdup_printf("%s: %s", path, message);
    g_autofree char *printable = lens_printable_dup(text);
    GError *failure = g_error_new_literal(error_domain(), 0, printable);
    *lens_input_error_get_private(failure) =
        (LensInputErrorPrivate){line, g_steal_pointer(&message)};
    g_propagate_error(error, failure);
    return FALSE;
}

gboolean lens_input_refuse(const LensInput *input, gint64 line, GError **error,
                           const char *limit_name, gint64 limit) {
    return lens_input_fail(input, line, error, _("past the limit on %s, which is %lld"), limit_name,
                           (long long)limit);
}

static gssize decode(LensInput *input, char *buffer, gsize size, GError **error) {
    gsize done = 0;
    while (done < size) {
        g_autoptr(GError) failure = NULL;
        gssize n = lens_decoder_read(input->decoder, buffer + done, size - done, &failure);
        if (n < 0) {
            lens_input_fail(input, 0, error, "%s", failure->message);
            return -1;
        }
        if (n == 0)
            break;
        done += n;
    }
    if (done < size && lens_decoder_was_cut(input->decoder) && !input->warned) {
        input->warned = TRUE;
        lens_input_warn(input, 0, _("the file is cut short; only what precedes the cut is read"));
    }
    return done;
}

/* As decode, but a capture's text is made plain. */
static gssize fill(LensInput *input, char *buffer, gsize size, GError **error) {
    if (!input->is_captured)
        return decode(input, buffer, size, error);
    gsize done = 0;
    gssize n = 0;
    while (done < size && (n = decode(input, buffer + done, size - done, error)) > 0)
        done += lens_capture_tidy(&input->capture, buffer + done, n);
    return n < 0 ? -1 : (gssize)done;
}

static gboolean read_head(LensInput *input, GError **error) {
    char *head = input->buffer = g_malloc(LENS_HEAD_BYTES + 1);
    gssize length = decode(input, head, LENS_HEAD_BYTES, error), more = 0;
    if (length < 0)
        return FALSE;
    if (length >= 3 && memcmp(head, "\xef\xbb\xbf", 3) == 0) {
        head += 3;
        length -= 3;
    }
    input->is_captured = lens_capture_recognise((LensText){head, length});
    if (input->is_captured) {
        gsize kept = lens_capture_tidy(&input->capture, head, length);
        more = fill(input, head + kept, length - kept, error);
        length = (gssize)kept;
    }
    input->head = (LensText){head, length + more};
    head[length + MAX(more, 0)] = '\0';
    return more >= 0;
}

/* Files load side by side, so each decompresses on its share of the cores. */
static guint count_threads(int fd, LensLoad *load) {
    const double total = (double)(gssize)g_atomic_pointer_get(&load->bytes_total);
    struct stat status;
    const double share = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && total > 0
                             ? MIN((double)status.st_size / total, 1)
                             : 1;
    return (guint)CLAMP(lround(share * lens_thread_count()), 1, MAX_DECODING_THREADS);
}

LensInput *lens_input_open(const char *path, LensLoad *load, GError **error) {
    g_autoptr(LensInput) input = g_new0(LensInput, 1);
    input->source = lens_source_new(path);
    input->load = load;
    input->fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0) {
        lens_input_fail(input, 0, error, "%s", g_strerror(errno));
        return NULL;
    }
    input->decoder = lens_decoder_new(input->fd, count_threads(input->fd, load), &load->bytes_done);
    return read_head(input, error) ? g_steal_pointer(&input) : NULL;
}

void lens_input_free(LensInput *input) {
    g_clear_pointer(&input->decoder, lens_decoder_free);
    if (input->fd >= 0)
        close(input->fd);
    lens_source_unref(input->source);
    g_free(input->buffer);
    g_free(input);
}

LensSource *lens_input_get_source(const LensInput *input) {
    return input->source;
}

const LensLoad *lens_input_get_load(const LensInput *input) {
    return input->load;
}

LensText lens_input_get_head(const LensInput *input) {
    return input->head;
}

void lens_input_stop_at_head(LensInput *input) {
    input->stops_at_head = TRUE;
}

gssize lens_input_read(LensInput *input, char *buffer, gsize size, GError **error) {
    if (g_cancellable_set_error_if_cancelled(input->load->cancellable, error))
        return -1;
    if ((input->position + size) / MEMORY_CHECK_BYTES != input->position / MEMORY_CHECK_BYTES &&
        lens_memory_is_short("/")) {
        lens_input_fail(input, 0, error, _("past the limit of available memory after %zu MiB"),
                        input->position >> 20);
        return -1;
    }
    gsize from_head = 0;
    if (input->position < input->head.length) {
        from_head = MIN(size, input->head.length - input->position);
        memcpy(buffer, input->head.data + input->position, from_head);
    }
    gssize n = input->stops_at_head ? 0 : fill(input, buffer + from_head, size - from_head, error);
    if (n < 0)
        return -1;
    input->position += from_head + n;
    /* An MPI run has an open input for each rank. */
    if (input->position >= input->head.length) {
        g_clear_pointer(&input->buffer, g_free);
        input->head = lens_text("");
    }
    return from_head + n;
}
