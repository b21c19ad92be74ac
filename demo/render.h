/* Draws a picture with OpenGL. */
#ifndef DEMO_RENDER_H
#define DEMO_RENDER_H

#include "font.h"
#include "picture.h"

struct renderer;

/* Needs a current context, which owns all that it makes in OpenGL. `is_fine` gives every pixel,
 * multisampling and sharper shadows. On failure it says why and gives NULL. */
struct renderer *renderer_create(bool is_fine);
void renderer_destroy(struct renderer *renderer);
/* Leaves the frame in the window's back buffer. */
void renderer_draw(struct renderer *renderer, const struct picture *picture, struct font *font);

#endif
