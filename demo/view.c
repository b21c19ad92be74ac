#include "view.h"

#include <stdio.h>

#define MAX_PATH 128
#define LARGEST_NUMBER 1e9

struct view view_of_definition(salvo_engine *engine, const char *kind, const char *name, const char *path) {
    struct view view = {.engine = engine, .kind = kind, .name = name};
    snprintf(view.path, sizeof view.path, "%s", path);
    return view;
}

struct view view_item(const struct view *list, size_t index, const char *field) {
    struct view item = *list;
    snprintf(item.path, sizeof item.path, "%.32s.%u%s%.16s", list->path, (unsigned)index + 1,
             *field ? "." : "", field);
    return item;
}

salvo_value view_value(const struct view *view, const char *field) {
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s%s%s", view->path, *view->path && *field ? "." : "", field);
    salvo_value value;
    salvo_status status = view->world
                              ? salvo_object_get(view->world, view->object, path, &value)
                              : salvo_definition_get(view->engine, view->kind, view->name, path, &value);
    return status == SALVO_OK ? value : (salvo_value){.type = SALVO_NIL};
}

size_t view_length(const struct view *list) {
    salvo_value value = view_value(list, "");
    return value.type == SALVO_TABLE ? (size_t)value.as.number : 0;
}

float view_number(const struct view *view, const char *field, float fallback) {
    salvo_value value = view_value(view, field);
    return value.type == SALVO_NUMBER && fabs(value.as.number) <= LARGEST_NUMBER ? (float)value.as.number
                                                                                 : fallback;
}

bool view_flag(const struct view *view, const char *field, bool fallback) {
    salvo_value value = view_value(view, field);
    return value.type == SALVO_BOOLEAN ? value.as.boolean : fallback;
}

const char *view_text(const struct view *view, const char *field, const char *fallback) {
    salvo_value value = view_value(view, field);
    return value.type == SALVO_STRING ? value.as.string : fallback;
}

static vec3s vector_in(const struct view *view, const char *field, salvo_value value, vec3s fallback) {
    if (value.type == SALVO_VECTOR) {
        vec3s vector = vector_of(value.as.vector);
        return glms_vec3_isvalid(vector) ? vector : fallback;
    }
    for (int axis = 0; axis < 3 && value.type == SALVO_TABLE; axis++) {
        char part[32];
        snprintf(part, sizeof part, "%s.%d", field, axis + 1);
        fallback.raw[axis] = view_number(view, part, fallback.raw[axis]);
    }
    return fallback;
}

vec3s view_vector(const struct view *view, const char *field, vec3s fallback) {
    return vector_in(view, field, view_value(view, field), fallback);
}

bool color_of_number(double number, vec3s *color) {
    if (!(number >= 0 && number <= 0xFFFFFF)) return false;
    *color = rgb((uint32_t)number);
    return true;
}

vec3s view_color(const struct view *view, const char *field, vec3s fallback) {
    salvo_value value = view_value(view, field);
    if (value.type == SALVO_NUMBER) color_of_number(value.as.number, &fallback);
    return vector_in(view, field, value, fallback);
}
