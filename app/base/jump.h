/* Where choosing a row, a point or a finding leads: a tab, and parameters to set there. */
#pragma once

#include "base/common.h"

typedef struct {
    char *name;      /* a parameter, as its long option is spelt */
    char *value;     /* as on the command line; NULL resets it, "" turns a flag on */
    gboolean toggle; /* add the value to a list parameter, or remove it if it is there */
} LensSetting;

typedef struct {
    char *page;       /* a tab, as in win.page; NULL stays on this one */
    char *run;        /* the name of the run to show; NULL keeps the current one */
    GArray *settings; /* LensSetting */
} LensJump;

LensJump *lens_jump_new(const char *page);
LensJump *lens_jump_copy(const LensJump *jump);
void lens_jump_free(LensJump *jump);

/* These return `jump`, for chaining. */
LensJump *lens_jump_set(LensJump *jump, const char *name, const char *value);
LensJump *lens_jump_set_span(LensJump *jump, const char *name, LensSpan span);
LensJump *lens_jump_toggle(LensJump *jump, const char *name, const char *value);

/* "from:to", with digits enough to read back exactly. An open end is left empty. */
char *lens_span_dup(LensSpan span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensJump, lens_jump_free)
