/* Applies the lines of a Paje file, in file order, to a trace. One thread at a time uses it. */
#pragma once

#include "io/paje/scan.h"

typedef struct LensPajeReader LensPajeReader;

LensPajeReader *lens_paje_reader_new(LensInput *input);
void lens_paje_reader_free(LensPajeReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensPajeReader, lens_paje_reader_free)

/* Brings `grammar` up to date with the lines applied so far. */
void lens_paje_reader_update_grammar(const LensPajeReader *reader, LensGrammar *grammar);

/* Applies the next block, scanned with `grammar`, which may be out of date. `unterminated` says
 * that its last line may be cut. FALSE if reading must stop: finishing tells why. */
gboolean lens_paje_reader_apply(LensPajeReader *reader, LensScan *scan, LensGrammar *grammar,
                                gboolean unterminated);

void lens_paje_reader_refuse_next_line(LensPajeReader *reader);

gboolean lens_paje_reader_finish(LensPajeReader *reader, GPtrArray *runs, GError **error);
