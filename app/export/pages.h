/* Typesetting: blocks that flow down the A4 pages of a PDF. Text may hold any bytes. */
#pragma once

#include <stdio.h>

#include "figures/result.h"

typedef struct LensPages LensPages;

/* `title` heads the first page and is in every footer, with `subtitle`. The document's metadata
 * hold only `title`. */
LensPages *lens_pages_new(FILE *file, const char *title, const char *subtitle);
void lens_pages_free(LensPages *pages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensPages, lens_pages_free)

/* From now on, `shown` stands for `text` everywhere but in figures. */
void lens_pages_add_alias(LensPages *pages, const char *text, const char *shown);

/* A heading is also a bookmark. It goes on the page of the block that follows it. */
void lens_pages_add_heading(LensPages *pages, const char *text);

/* Small, grey text. */
void lens_pages_add_note(LensPages *pages, const char *text);

/* A paragraph, with `mark` in the margin beside it. */
void lens_pages_add_item(LensPages *pages, const char *mark, const char *text);

/* LensFact, as a grid of tiles. */
void lens_pages_add_facts(LensPages *pages, const GArray *facts);

void lens_pages_add_figure(LensPages *pages, const LensFigure *figure);

/* These rows under the table's title, with room left for a note. A long table goes on over the
 * page; a wide one goes on below, where its first columns are repeated. */
void lens_pages_add_table(LensPages *pages, const LensTable *table, const guint32 *rows,
                          gsize n_rows);

gboolean lens_pages_finish(LensPages *pages, GError **error);
