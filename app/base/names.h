/* Strings as small ids. One thread may add; once it is done, any may read. */
#pragma once

#include "base/common.h"

typedef struct LensNames LensNames;

/* Id 0 is the empty string. */
LensNames *lens_names_new(void);
void lens_names_free(LensNames *names);

/* The id of `text`, added if it is new. Ids count up from 0. */
guint32 lens_names_intern(LensNames *names, LensText text);

/* A new id that look-ups will not find: cheaper, for strings that are only ever printed. */
guint32 lens_names_append(LensNames *names, LensText text);

/* The id of `text`, or LENS_NONE. */
guint32 lens_names_find(const LensNames *names, LensText text);

/* The same for `n` texts, whose waits for memory then overlap. */
void lens_names_find_each(const LensNames *names, const LensText *texts, guint n, guint32 *ids);

/* Terminated, and valid as long as `names`. The bytes are the file's: not always UTF-8. */
const char *lens_names_get(const LensNames *names, guint32 id);

/* The number of ids, and of those that were interned. */
guint32 lens_names_count(const LensNames *names);
guint32 lens_names_count_distinct(const LensNames *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensNames, lens_names_free)
