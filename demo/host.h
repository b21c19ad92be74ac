/* The functions that scenes find in salvo.host. */
#ifndef DEMO_HOST_H
#define DEMO_HOST_H

#include "demo.h"

#define MAX_PARAMETERS 8

/* An argument that has been checked. One that was left out is its type's default. */
struct argument {
    bool is_given;
    vec3s vector; /* Also a colour. */
    versors rotation;
    float number; /* Also a flag or a key. */
    const char *text;
    salvo_id body;
};

struct host_function {
    const char *name;
    /* A letter for each: b body, c colour, f flag, k key, n number, o opacity, r rotation, t text, v vector.
     * A capital may be left out. */
    const char *parameters;
    /* One of these is set. Those that draw work only during onDraw. */
    void (*draw)(struct demo *demo, const struct argument *arguments);
    salvo_value (*ask)(struct demo *demo, const struct argument *arguments);
};

/* It ends with an entry that has no name. */
extern const struct host_function host_functions[];

salvo_status host_register(struct demo *demo);

#endif
