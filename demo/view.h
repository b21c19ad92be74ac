/* Reads the free-form tables of scripts. What is missing or of the wrong type gives the fallback. */
#ifndef DEMO_VIEW_H
#define DEMO_VIEW_H

#include "maths.h"

/* A table inside a definition, or inside an object if `world` is set. */
struct view {
    salvo_engine *engine;
    const char *kind, *name;
    salvo_world *world;
    salvo_id object;
    char path[64];
};

struct view view_of_definition(salvo_engine *engine, const char *kind, const char *name, const char *path);
/* The table at a list position from 0, and optionally at a field of that. */
struct view view_item(const struct view *list, size_t index, const char *field);

/* An empty field is the table itself. */
salvo_value view_value(const struct view *view, const char *field);
size_t view_length(const struct view *list);
float view_number(const struct view *view, const char *field, float fallback);
bool view_flag(const struct view *view, const char *field, bool fallback);
/* Valid until the next call on the engine. */
const char *view_text(const struct view *view, const char *field, const char *fallback);
vec3s view_vector(const struct view *view, const char *field, vec3s fallback);
/* From 0xRRGGBB, or from three numbers of 0 to 1. */
vec3s view_color(const struct view *view, const char *field, vec3s fallback);
bool color_of_number(double number, vec3s *color);

#endif
