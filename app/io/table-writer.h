/* Tables as text. Cells stay text: no formula, markup or escape sequence takes effect. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdio.h>

#include "base/table.h"

/* Errors show in ferror(file). */
void lens_table_write_csv(const LensTable *table, FILE *file);
void lens_table_write_json(const LensTable *table, FILE *file);
void lens_table_write_aligned(const LensTable *table, FILE *file);

/* Writes and frees what `builder` holds. Strings must be valid UTF-8: see lens_printable_dup. */
void lens_json_write(JsonBuilder *builder, FILE *file);
