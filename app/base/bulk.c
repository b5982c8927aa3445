#include "base/bulk.h"

#include <sys/mman.h>
#include <unistd.h>

#define LARGE_BYTES (4 << 20)

void *lens_bulk_realloc(void *memory, gsize n, gsize element_size) {
    char *start = g_realloc_n(memory, n, element_size);
    gsize size = n * element_size;
    if (size >= LARGE_BYTES) {
        /* From its first page on: a mapping that the advice splits cannot grow in place. */
        gsize into_page = (guintptr)start % (gsize)sysconf(_SC_PAGESIZE);
        madvise(start - into_page, into_page + size, MADV_HUGEPAGE);
    }
    return start;
}
