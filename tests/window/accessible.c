/* This speaks the protocol itself: libatspi deadlocks when its cache is off, and with the cache on
 * it answers for widgets that have since changed. */
#include "accessible.h"

/* A widget is a GVariant "(so)": its program's name on the bus, and its path there. */

typedef struct {
    AtspiRole role;
    const char *name;
    gboolean focused;
    GString *nameless; /* collects instead of searching */
} Search;

static GDBusConnection *get_bus(void) {
    static GDBusConnection *bus;
    if (bus)
        return bus;
    g_autoptr(GError) error = NULL;
    g_autoptr(GDBusConnection) session = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    g_autoptr(GVariant) reply =
        g_dbus_connection_call_sync(session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus",
                                    "GetAddress", NULL, NULL, 0, G_MAXINT, NULL, &error);
    g_assert_no_error(error);
    const char *address;
    g_variant_get(reply, "(&s)", &address);
    bus = g_dbus_connection_new_for_address_sync(address,
                                                 G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                     G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                                 NULL, NULL, &error);
    g_assert_no_error(error);
    return bus;
}

/* The first value of the answer; NULL if the widget has gone. */
static GVariant *call(GVariant *widget, const char *interface, const char *method,
                      GVariant *arguments) {
    const char *program, *path;
    g_variant_get(widget, "(&s&o)", &program, &path);
    g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
        get_bus(), program, path, interface, method, arguments, NULL, 0, G_MAXINT, NULL, NULL);
    return reply ? g_variant_get_child_value(reply, 0) : NULL;
}

static void tell(GVariant *widget, const char *interface, const char *method, GVariant *arguments) {
    g_autoptr(GVariant) done = call(widget, interface, method, arguments);
    g_assert_true(done && g_variant_get_boolean(done));
}

static char *text_dup(GVariant *widget, const char *property) {
    g_autoptr(GVariant) boxed =
        call(widget, "org.freedesktop.DBus.Properties", "Get",
             g_variant_new("(ss)", ATSPI_DBUS_INTERFACE_ACCESSIBLE, property));
    g_autoptr(GVariant) text = boxed ? g_variant_get_variant(boxed) : NULL;
    return text ? g_variant_dup_string(text, NULL) : NULL;
}

static AtspiRole get_role(GVariant *widget) {
    g_autoptr(GVariant) role = call(widget, ATSPI_DBUS_INTERFACE_ACCESSIBLE, "GetRole", NULL);
    return role ? g_variant_get_uint32(role) : ATSPI_ROLE_INVALID;
}

static gboolean has_state(GVariant *widget, AtspiStateType state) {
    g_autoptr(GVariant) states = call(widget, ATSPI_DBUS_INTERFACE_ACCESSIBLE, "GetState", NULL);
    guint32 bits = 0;
    if (states)
        g_variant_get_child(states, state / 32, "u", &bits);
    return (bits >> state % 32 & 1) != 0;
}

static gboolean is_control(AtspiRole role) {
    return role == ATSPI_ROLE_PUSH_BUTTON || role == ATSPI_ROLE_TOGGLE_BUTTON ||
           role == ATSPI_ROLE_CHECK_BOX || role == ATSPI_ROLE_COMBO_BOX ||
           role == ATSPI_ROLE_TEXT || role == ATSPI_ROLE_CHART || role == ATSPI_ROLE_TABLE ||
           role == ATSPI_ROLE_LIST_ITEM;
}

static gboolean matches(GVariant *widget, AtspiRole role, const Search *search) {
    if (search->nameless ? !is_control(role) : role != search->role)
        return FALSE;
    g_autofree char *name = text_dup(widget, "Name");
    if (search->nameless && name && !*name)
        g_string_append_printf(search->nameless, "%d; ", role);
    return !search->nameless && name && strstr(name, search->name) &&
           (!search->focused || has_state(widget, ATSPI_STATE_FOCUSED));
}

/* The last child comes first, and with it the dialog on top. */
static GVariant *find_under(GVariant *parent, const Search *search) {
    g_autoptr(GVariant) children =
        call(parent, ATSPI_DBUS_INTERFACE_ACCESSIBLE, "GetChildren", NULL);
    for (gsize i = children ? g_variant_n_children(children) : 0; i-- > 0;) {
        g_autoptr(GVariant) child = g_variant_get_child_value(children, i);
        AtspiRole role = get_role(child);
        if (role != ATSPI_ROLE_APPLICATION && !has_state(child, ATSPI_STATE_SHOWING))
            continue;
        if (matches(child, role, search))
            return g_steal_pointer(&child);
        gboolean skips = role == ATSPI_ROLE_TABLE && search->role != ATSPI_ROLE_TABLE_CELL &&
                         search->role != ATSPI_ROLE_TABLE_COLUMN_HEADER;
        GVariant *found = skips ? NULL : find_under(child, search);
        if (found)
            return found;
    }
    return NULL;
}

static GVariant *find(Search search) {
    g_autoptr(GVariant) desktop =
        g_variant_ref_sink(g_variant_new("(so)", ATSPI_DBUS_NAME_REGISTRY, ATSPI_DBUS_PATH_ROOT));
    return find_under(desktop, &search);
}

static GVariant *await(Search search) {
    GVariant *widget;
    for (gint64 since_us = g_get_monotonic_time(); !(widget = find(search));)
        desktop_keep_waiting(since_us, search.name);
    return widget;
}

gboolean widget_exists(AtspiRole role, const char *name) {
    g_autoptr(GVariant) widget = find((Search){role, name});
    return widget != NULL;
}

/* FALSE until GTK has given it a place, and it stays there. */
static gboolean measure(AtspiRole role, const char *name, GdkRectangle *area) {
    g_autoptr(GVariant) widget = await((Search){role, name});
    g_autoptr(GVariant) extents = call(widget, ATSPI_DBUS_INTERFACE_COMPONENT, "GetExtents",
                                       g_variant_new("(u)", ATSPI_COORD_TYPE_SCREEN));
    GdkRectangle before = *area;
    if (extents)
        g_variant_get(extents, "(iiii)", &area->x, &area->y, &area->width, &area->height);
    return extents && area->x >= 0 && area->width > 1 && gdk_rectangle_equal(area, &before);
}

GdkRectangle widget_get_area(AtspiRole role, const char *name) {
    GdkRectangle area = {0};
    WAIT_UNTIL(measure(role, name, &area));
    return area;
}

char *widget_description_dup(AtspiRole role, const char *name) {
    g_autoptr(GVariant) widget = await((Search){role, name});
    return text_dup(widget, "Description");
}

void widget_click(AtspiRole role, const char *name) {
    GdkRectangle area = widget_get_area(role, name);
    desktop_do("mousemove %d %d click 1", area.x + area.width / 2, area.y + area.height / 2);
}

void widget_press(AtspiRole role, const char *name) {
    g_autoptr(GVariant) widget = await((Search){role, name});
    tell(widget, ATSPI_DBUS_INTERFACE_ACTION, "DoAction", g_variant_new("(i)", 0));
}

static void fill(GVariant *field, const char *text) {
    tell(field, ATSPI_DBUS_INTERFACE_EDITABLE_TEXT, "SetTextContents", g_variant_new("(s)", text));
}

void widget_fill(const char *name, const char *text) {
    g_autoptr(GVariant) field = await((Search){ATSPI_ROLE_TEXT, name});
    tell(field, ATSPI_DBUS_INTERFACE_COMPONENT, "GrabFocus", NULL);
    fill(field, text);
}

void widget_fill_focused(const char *text) {
    g_autoptr(GVariant) field = await((Search){ATSPI_ROLE_TEXT, "", TRUE});
    fill(field, text);
}

void widget_select(const char *name, int index) {
    g_autoptr(GVariant) list = await((Search){ATSPI_ROLE_COMBO_BOX, name});
    tell(list, ATSPI_DBUS_INTERFACE_SELECTION, "SelectChild", g_variant_new("(i)", index));
}

gboolean widget_cell_is(int row, int column, const char *text) {
    g_autoptr(GVariant) table = await((Search){ATSPI_ROLE_TABLE, ""});
    g_autoptr(GVariant) cell = call(table, ATSPI_DBUS_INTERFACE_TABLE, "GetAccessibleAt",
                                    g_variant_new("(ii)", row, column));
    g_autofree char *shown = cell ? text_dup(cell, "Name") : NULL;
    return g_strcmp0(shown, text) == 0;
}

char *widget_list_nameless(void) {
    GString *roles = g_string_new(NULL);
    find((Search){.nameless = roles});
    return g_string_free(roles, FALSE);
}
