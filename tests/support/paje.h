/* Small Paje traces for tests, and checks on what `states` prints. */
#pragma once

#include "tests/support.h"

/* Events 0 to 3 define container, state, variable and event types, 4 link types and 5 values.
 *   6 create (time alias type parent name)      7 destroy (time type container)
 *   10 set, 11 push (time container type value) 12 pop, 13 reset (time container type)
 *   14 set, 15 add, 16 subtract, 17 event (time container type value)
 *   18 start, 19 end of a link (time container type value endpoint key)
 *   20 StarPU's details (time container type value size footprint job priority gflop iteration) */
char *test_paje_header_dup(void);

/* Write the header, some types and containers, and then `body`. Both return `name`.
 * The first has processes a and b of type P, with states S, variables V, events E and links L.
 * The second is StarPU's, with a worker w0 (states WS) on a thread t0 (S) in the program p. */
const char *test_write_paje(const char *name, const char *body);
const char *test_write_starpu_paje(const char *name, const char *body);

/* The row of a state in the output of `states`. `type` may be NULL. */
guint test_find_state(const TestTable *table, const char *type, const char *state);
void test_assert_state(const TestTable *table, const char *state, guint count, double total);

/* The lines of `text` in byte order. */
char *test_sorted_lines_dup(const char *text);
