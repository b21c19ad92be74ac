/* A BulletML file as a tree that has been checked, with its references resolved. */
#ifndef SALVO_CLI_BULLETML_DOCUMENT_H
#define SALVO_CLI_BULLETML_DOCUMENT_H

#include "cli/bulletml.h"
#include "cli/bulletml_expression.h"

#include <stddef.h>

/* Each reference comes just after what it refers to, and those that hold a number come last. */
enum tag {
    TAG_BULLETML,
    TAG_ACTION,
    TAG_ACTION_REF,
    TAG_BULLET,
    TAG_BULLET_REF,
    TAG_FIRE,
    TAG_FIRE_REF,
    TAG_REPEAT,
    TAG_CHANGE_DIRECTION,
    TAG_CHANGE_SPEED,
    TAG_ACCEL,
    TAG_VANISH,
    TAG_WAIT,
    TAG_DIRECTION,
    TAG_SPEED,
    TAG_HORIZONTAL,
    TAG_VERTICAL,
    TAG_TERM,
    TAG_TIMES,
    TAG_PARAM,
    TAG_COUNT
};

enum type {
    TYPE_ABSOLUTE,
    TYPE_RELATIVE,
    TYPE_SEQUENCE,
    TYPE_AIM,
    TYPE_NONE,
    TYPE_VERTICAL,
    TYPE_HORIZONTAL,
    TYPE_COUNT
};

struct element {
    enum tag tag;
    enum type type;
    unsigned long line;
    size_t number; /* In the order of the file. */
    char *label;
    struct expression expression;
    int last_parameter; /* The highest n of any $n in it. */
    bool is_referred_to;
    const struct element *replacement; /* A later one with the same label, which references get instead. */
    struct element *target;            /* Of a reference. */
    struct element *parent, *first_child, *last_child, *sibling;
    struct element *next; /* In the order of the file. */
};

/* Gives the root, or NULL. */
struct element *document_read(const char *path, struct bulletml_error *error);
void document_free(struct element *root);

const char *tag_name(enum tag tag);
/* The first with that tag, or NULL. */
const struct element *element_child(const struct element *parent, enum tag tag);
/* Whether it is an action that the emitter runs. */
bool element_is_top(const struct element *element);

#endif
