/* Raw traces through libfxt. */
#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include <fxt/fxt.h>

#include "child.h"

typedef struct {
    uint64_t time_ns, code;
    unsigned n_params;
    int64_t params[FXT_MAX_PARAMS];
} Event;

/* A trace opens with its machine's number, big-endian, which is 0x10000 or more if the machine is.
 */
static bool is_big_endian(const char *path) {
    uint32_t machine = 0;
    int fd = open(path, O_RDONLY);
    bool is_read = fd >= 0 && pread(fd, &machine, sizeof machine, 0) == sizeof machine;
    if (fd >= 0)
        close(fd);
    return is_read && be32toh(machine) >= 0x10000;
}

/* libfxt leaves the parameters in the writer's byte order, since some of them are text. */
static int64_t param_of(const struct fxt_ev *raw, unsigned i, bool narrow, bool big_endian) {
    if (narrow)
        return (int32_t)(big_endian ? be32toh(raw->ev32.param[i]) : le32toh(raw->ev32.param[i]));
    return (int64_t)(big_endian ? be64toh(raw->ev64.param[i]) : le64toh(raw->ev64.param[i]));
}

/* Only a 32-bit trace can be read as one, so `type` starts as that and is put right. */
static int next_event(fxt_blockev_t block, int *type, bool big_endian, Event *event) {
    static struct fxt_ev raw;
    int status = fxt_next_ev(block, *type, &raw);
    if (status == FXT_EV_TYPEERROR && *type == FXT_EV_TYPE_32) {
        *type = FXT_EV_TYPE_64;
        fxt_rewind(block);
        status = fxt_next_ev(block, *type, &raw);
    }
    if (status != FXT_EV_OK)
        return status;

    bool narrow = *type == FXT_EV_TYPE_32;
    event->time_ns = narrow ? raw.ev32.time : raw.ev64.time;
    event->code = narrow ? raw.ev32.code : raw.ev64.code;
    event->n_params = narrow ? raw.ev32.nb_params : raw.ev64.nb_params;
    if (event->n_params > FXT_MAX_PARAMS)
        return FXT_EV_ERROR;
    for (unsigned i = 0; i < event->n_params; i++)
        event->params[i] = param_of(&raw, i, narrow, big_endian);
    return FXT_EV_OK;
}

static int for_each_event(const char *path, void (*write)(const Event *event)) {
    bool big_endian = is_big_endian(path);
    fxt_t trace = fxt_open(path);
    fxt_blockev_t block = trace ? fxt_blockev_enter(trace) : NULL;
    if (!block) {
        fputs("FxT finds no events in this file\n", stderr);
        return LENS_CHILD_BAD_INPUT;
    }
    Event event;
    int type = FXT_EV_TYPE_32, status;
    while ((status = next_event(block, &type, big_endian, &event)) == FXT_EV_OK)
        write(&event);
    fxt_blockev_leave(block);
    fxt_close(trace);
    if (status == FXT_EV_EOT)
        return LENS_CHILD_DONE;
    fputs("FxT stopped at an event that is cut or damaged\n", stderr);
    return LENS_CHILD_BAD_INPUT;
}

static void print_event(const Event *event) {
    printf("%" PRIu64 " %" PRIx64, event->time_ns, event->code);
    for (unsigned i = 0; i < event->n_params; i++)
        printf(" %" PRId64, event->params[i]);
    putchar('\n');
}

static void write_record(const Event *event) {
    uint64_t words[3 + FXT_MAX_PARAMS];
    words[0] = htole64(event->time_ns);
    words[1] = 0;
    words[2] = htole64(event->code << 8 | (event->n_params + 1));
    for (unsigned i = 0; i < event->n_params; i++)
        words[3 + i] = htole64((uint64_t)event->params[i]);
    fwrite(words, sizeof words[0], 3 + event->n_params, stdout);
}

int lens_child_print_events(const char *path) {
    return for_each_event(path, print_event);
}

int lens_child_convert(const char *path) {
    return for_each_event(path, write_record);
}
