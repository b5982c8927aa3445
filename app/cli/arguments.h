/* A command's words to a LensInvocation. Its options are made from its parameters. */
#pragma once

#include "cli/command.h"

/* Fills `invocation`, which must be cleared afterwards even on failure. --help prints and exits. */
gboolean lens_invocation_parse(LensInvocation *invocation, const LensCommand *command,
                               GPtrArray *arguments, GError **error);
void lens_invocation_clear(LensInvocation *invocation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensInvocation, lens_invocation_clear)
