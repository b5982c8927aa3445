/* Keeps the result of the latest query. One thread at a time works on it, and the last result
 * stays until the next is ready, so nothing flickers and no work piles up.
 *
 * Signal: "finished" () */
#pragma once

#include "pages/query.h"

#define LENS_TYPE_COMPUTATION (lens_computation_get_type())
G_DECLARE_FINAL_TYPE(LensComputation, lens_computation, LENS, COMPUTATION, GObject)

LensComputation *lens_computation_new(void);

/* Adds a reference, unless it differs from the last query only in how the figure is viewed. */
void lens_computation_ask(LensComputation *self, LensQuery *query);

/* Forgets the query and the result. */
void lens_computation_clear(LensComputation *self);

const LensQuery *lens_computation_get_query(LensComputation *self); /* or NULL */
gboolean lens_computation_is_busy(LensComputation *self);

/* At most one of them is not NULL. */
LensResult *lens_computation_get_result(LensComputation *self);
const GError *lens_computation_get_error(LensComputation *self);
