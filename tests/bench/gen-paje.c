/* gen-paje SHAPE COUNT [SEED]: writes a Paje trace of about COUNT states, or links, in seconds. */
#include <stdio.h>

#include "base/number.h"

typedef struct {
    const char *name;
    guint n_lanes;      /* 0 for one in ten states */
    guint n_names;      /* 0 for a new one each time */
    guint max_depth;    /* 1 sets states; more pushes them */
    gboolean has_links; /* one for each state */
    gboolean links_stay_open, is_reversed;
} Shape;

static const Shape shapes[] = {
    {"few", 8, 12, 1},          {"lanes", 4000, 12, 1},
    {"containers", 0, 12, 1},   {"deep", 8, 12, 200},
    {"links", 64, 12, 1, TRUE}, {"open-links", 64, 12, 1, TRUE, TRUE},
    {"names", 8, 0, 1},         {"reversed", 8, 12, 1, .is_reversed = TRUE},
};

enum {
    SET_STATE = 4,
    PUSH_STATE,
    POP_STATE,
    START_LINK,
    END_LINK
};

static void write_header(guint n_lanes) {
    static const char *const events[][2] = {
        {"DefineContainerType", "Alias Type Name"},
        {"DefineStateType", "Alias Type Name"},
        {"DefineLinkType", "Alias Type StartContainerType EndContainerType Name"},
        {"CreateContainer", "Time Alias Type Container Name"},
        {"SetState", "Time Container Type Value"},
        {"PushState", "Time Container Type Value"},
        {"PopState", "Time Container Type"},
        {"StartLink", "Time Container Type StartContainer Value Key"},
        {"EndLink", "Time Container Type EndContainer Value Key"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(events); i++) {
        g_auto(GStrv) fields = g_strsplit(events[i][1], " ", -1);
        printf("%%EventDef Paje%s %zu\n", events[i][0], i);
        for (char **field = fields; *field; field++)
            printf("%% %s %s\n", *field, strcmp(*field, "Time") == 0 ? "date" : "string");
        puts("%EndEventDef");
    }
    puts("0 N 0 Node\n0 P N Process\n1 S P \"Process State\"\n2 L 0 P P Message");
    for (guint lane = 0; lane < n_lanes; lane++) {
        if (lane % 32 == 0)
            printf("3 0 n%u N 0 node%u\n", lane / 32, lane / 32);
        printf("3 0 p%u P n%u process%u\n", lane, lane / 32, lane);
    }
}

/* Ten times faster than printf, which matters at 100 million lines. */
static char *put_number(char *at, const char *before, gint64 number, int decimals) {
    at = g_stpcpy(at, before);
    return at + lens_format_fixed(at, number, decimals);
}

static void write_change(int event, gint64 time_ns, guint lane, gint64 name) {
    char line[4 * LENS_NUMBER_SIZE];
    char *at = put_number(put_number(line, "", event, 0), " ", time_ns, 9);
    at = g_stpcpy(put_number(at, " p", lane, 0), " S");
    if (event != POP_STATE)
        at = put_number(at, " state", name, 0);
    *at++ = '\n';
    fwrite_unlocked(line, 1, at - line, stdout);
}

static void write_link_end(int event, gint64 time_ns, guint lane, gint64 key) {
    char line[4 * LENS_NUMBER_SIZE];
    char *at = put_number(put_number(line, "", event, 0), " ", time_ns, 9);
    at = put_number(put_number(at, " 0 L p", lane, 0), " send k", key, 0);
    *at++ = '\n';
    fwrite_unlocked(line, 1, at - line, stdout);
}

static void write_body(const Shape *shape, guint n_lanes, gint64 count, GRand *random) {
    g_autofree guint *depths = g_new0(guint, n_lanes);
    const gint64 mean_step_ns = 1000, direction = shape->is_reversed ? -1 : 1;
    gint64 time_ns = shape->is_reversed ? 2 * mean_step_ns * (count + 1) : 0;
    for (gint64 i = 0; i < count;) {
        const guint32 dice = g_rand_int(random);
        const guint lane = g_rand_int(random) % n_lanes;
        time_ns += direction * (1 + dice % (2 * mean_step_ns - 1));
        if (depths[lane] == shape->max_depth || (depths[lane] > 0 && dice >> 31)) {
            write_change(POP_STATE, time_ns, lane, 0);
            depths[lane]--;
            continue;
        }
        /* Each name is half as common as the one before, so the last are rare. */
        gint64 name = shape->n_names ? __builtin_ctz(dice >> 12 | 1U << (shape->n_names - 1)) : i;
        write_change(shape->max_depth > 1 ? PUSH_STATE : SET_STATE, time_ns, lane, name);
        depths[lane] += shape->max_depth > 1;
        if (shape->has_links)
            write_link_end(START_LINK, time_ns, lane, i);
        if (shape->has_links && !shape->links_stay_open && i >= 8)
            write_link_end(END_LINK, time_ns, g_rand_int(random) % n_lanes, i - 8);
        i++;
    }
    for (gint64 i = shape->links_stay_open ? 0 : MAX(count - 8, 0); shape->has_links && i < count;
         i++)
        write_link_end(END_LINK, time_ns += mean_step_ns, g_rand_int(random) % n_lanes, i);
}

int main(int argc, char **argv) {
    gint64 count = 0, seed = 1;
    const Shape *shape = NULL;
    for (gsize i = 0; argc >= 3 && i < G_N_ELEMENTS(shapes); i++)
        if (strcmp(argv[1], shapes[i].name) == 0)
            shape = &shapes[i];
    if (!shape || !lens_parse_int(lens_text(argv[2]), &count) || count < 1 ||
        (argc > 3 && !lens_parse_int(lens_text(argv[3]), &seed))) {
        fputs("usage: gen-paje SHAPE COUNT [SEED]\nshapes:", stderr);
        for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
            fprintf(stderr, " %s", shapes[i].name);
        fputc('\n', stderr);
        return 2;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed);
    const guint n_lanes = shape->n_lanes ? shape->n_lanes : (guint)(count / 10 + 1);
    write_header(n_lanes);
    write_body(shape, n_lanes, count, random);
    return fflush(stdout) != 0;
}
