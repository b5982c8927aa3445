#include "model/time-sort.h"

typedef struct {
    char *data, *spare;
    gsize size; /* of a record */
} Records;

static LensTime time_of(const char *record) {
    LensTime time;
    memcpy(&time, record, sizeof time);
    return time;
}

static void reverse(const Records *records, char *begin, char *end) {
    const gsize size = records->size;
    for (end -= size; begin < end; begin += size, end -= size) {
        memcpy(records->spare, begin, size);
        memcpy(begin, end, size);
        memcpy(end, records->spare, size);
    }
}

/* Merges two sorted neighbours, moving only the records where they overlap in time. */
static void merge(const Records *records, const char *begin, char *middle, const char *end) {
    const gsize size = records->size;
    char *to = middle;
    while (to > begin && time_of(to - size) > time_of(middle))
        to -= size;
    const char *left = records->spare, *left_end = left + (middle - to), *right = middle;
    memcpy(records->spare, to, middle - to);
    for (; left < left_end && right < end; to += size) {
        const char **from = time_of(right) < time_of(left) ? &right : &left;
        memcpy(to, *from, size);
        *from += size;
    }
    memcpy(to, left, left_end - left);
}

/* Puts in order the longest stretch from `begin` that never falls, or that always does. */
static char *take_stretch(const Records *records, char *begin, const char *end) {
    const gsize size = records->size;
    char *next = begin + size;
    gboolean falls = next < end && time_of(next) < time_of(begin);
    while (next < end && (time_of(next) < time_of(next - size)) == falls)
        next += size;
    if (falls)
        reverse(records, begin, next);
    return next;
}

void lens_sort_by_time(GArray *records) {
    if (records->len < 2)
        return;
    const gsize size = g_array_get_element_size(records);
    g_autofree char *spare = g_malloc_n(records->len, size); /* touched only where needed */
    const Records all = {records->data, spare, size};
    const char *end = all.data + records->len * size;

    /* The stretches wait on a stack, and pair up as the bits of a counter carry. */
    char *starts[64];
    guint n_waiting = 0;
    gsize n_taken = 0;
    for (char *next = all.data; next < end;) {
        starts[n_waiting++] = next;
        next = take_stretch(&all, next, end);
        for (gsize carry = ++n_taken; n_waiting > 1 && (carry % 2 == 0 || next == end);
             carry /= 2) {
            n_waiting--;
            merge(&all, starts[n_waiting - 1], starts[n_waiting], next);
        }
    }
}
