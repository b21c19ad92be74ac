/* The GLSL programs, and the values that they share. */
#ifndef DEMO_SHADERS_H
#define DEMO_SHADERS_H

#include "picture.h"

#include <epoxy/gl.h>

enum program {
    PROGRAM_SHADOW,
    PROGRAM_SOLID,
    PROGRAM_SKY,
    PROGRAM_SPRITE,
    PROGRAM_SHEET,
    PROGRAM_HUD,
    PROGRAM_COUNT
};

enum texture_unit {
    UNIT_SHADOW,
    UNIT_ATLAS
};

/* The shaders' Frame block, in std140 layout. */
struct frame_uniforms {
    float world_to_clip[16], world_to_shadow[16];
    vec4s eye_rotation;
    vec4s eye;      /* w: the size of a pixel at a distance of 1. */
    vec4s screen;   /* Width, height, the number of lights, and the size of a shadow texel in metres. */
    vec4s sky;      /* w: stars. */
    vec4s horizon;  /* w: 1 over the fog's distance. */
    vec4s sunlight; /* w: the size of a shadow texel as a part of the map. */
    vec4s ambient;  /* w: the lens. */
    vec4s sun_direction;
    vec4s light_places[MAX_LIGHTS]; /* w: the radius. */
    vec4s light_colors[MAX_LIGHTS];
};

/* Prints the compiler's message and gives 0 on failure. */
GLuint shaders_build(enum program which);

#endif
