/* The widgets on the screen, as a screen reader finds them through AT-SPI. A widget is named by its
 * role and a part of its name; all but widget_exists wait for it to show. */
#pragma once

#include "desktop.h"

#include <atspi/atspi-constants.h>

gboolean widget_exists(AtspiRole role, const char *name);
#define widget_wait(role, name) WAIT_UNTIL(widget_exists(role, name))

GdkRectangle widget_get_area(AtspiRole role, const char *name);
char *widget_description_dup(AtspiRole role, const char *name);

/* With the real pointer. */
void widget_click(AtspiRole role, const char *name);

/* Through its accessible action. */
void widget_press(AtspiRole role, const char *name);

/* Replace the text of a field. The first also gives it the keyboard. */
void widget_fill(const char *name, const char *text);
void widget_fill_focused(const char *text);

/* Picks an entry of a drop-down list. */
void widget_select(const char *name, int index);

/* Whether a cell of the visible table has exactly this text. */
gboolean widget_cell_is(int row, int column, const char *text);

/* The roles of the controls on the screen that have no name, or "". */
char *widget_list_nameless(void);
