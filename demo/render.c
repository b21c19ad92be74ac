#include "render.h"

#include "models.h"
#include "shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEAR_PLANE 0.08f
#define FAR_PLANE 4000.0f
#define COARSE_HEIGHT 400
#define FIRST_VERTEX_ATTRIBUTE 5

struct attribute {
    GLint size;
    GLenum type;
    size_t offset;
};

/* A vertex array, and the buffer that is filled again for each frame. */
struct batch {
    GLuint array, buffer;
    GLsizei vertex_count;
};

struct kept_mesh {
    uint64_t key;
    struct batch batch;
    GLuint triangles;
    bool is_used;
};

struct renderer {
    GLuint programs[PROGRAM_COUNT];
    struct batch models[MODEL_COUNT * DETAIL_COUNT], sprites, flats, sky;
    LIST(struct kept_mesh) meshes;
    GLuint uniforms, shadow_target, target, color, depth, resolved_target, resolved_color;
    int width, height, samples, shadow_size;
};

static GLuint new_buffer(const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

/* The list ends with a size of 0. */
static void describe(GLuint location, const struct attribute *attribute, size_t stride, bool is_instanced) {
    for (; attribute->size; attribute++, location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, attribute->size, attribute->type, attribute->type != GL_FLOAT,
                              (GLsizei)stride, (const void *)attribute->offset);
        glVertexAttribDivisor(location, is_instanced);
    }
}

static struct batch new_batch(const struct attribute *attributes, size_t stride, bool is_instanced) {
    struct batch batch = {0};
    glGenVertexArrays(1, &batch.array);
    glBindVertexArray(batch.array);
    batch.buffer = new_buffer(NULL, 0);
    describe(0, attributes, stride, is_instanced);
    return batch;
}

static struct batch new_solid_batch(void) {
    static const struct attribute attributes[] = {
        {3, GL_FLOAT, offsetof(struct solid, pose.position)},
        {4, GL_FLOAT, offsetof(struct solid, pose.rotation)},
        {3, GL_FLOAT, offsetof(struct solid, scale)},
        {4, GL_FLOAT, offsetof(struct solid, surface.color)},
        {2, GL_FLOAT, offsetof(struct solid, surface.grid)},
        {0},
    };
    return new_batch(attributes, sizeof(struct solid), true);
}

static void create_batches(struct renderer *renderer) {
    static const struct attribute of_model[] = {
        {3, GL_FLOAT, offsetof(struct model_vertex, position)},
        {4, GL_FLOAT, offsetof(struct model_vertex, normal)},
        {0},
    };
    static const struct attribute of_sprite[] = {
        {4, GL_FLOAT, offsetof(struct sprite, from)},
        {4, GL_UNSIGNED_BYTE, offsetof(struct sprite, from.ink)},
        {4, GL_FLOAT, offsetof(struct sprite, to)},
        {4, GL_UNSIGNED_BYTE, offsetof(struct sprite, to.ink)},
        {1, GL_FLOAT, offsetof(struct sprite, style)},
        {0},
    };
    static const struct attribute of_flat[] = {
        {3, GL_FLOAT, offsetof(struct flat_vertex, position)},
        {2, GL_FLOAT, offsetof(struct flat_vertex, texel)},
        {4, GL_UNSIGNED_BYTE, offsetof(struct flat_vertex, ink)},
        {0},
    };
    for (int model = 0; model < MODEL_COUNT * DETAIL_COUNT; model++) {
        struct model_vertex vertices[MAX_MODEL_VERTICES];
        size_t count = model_build(model / DETAIL_COUNT, model % DETAIL_COUNT, vertices);
        renderer->models[model] = new_solid_batch();
        renderer->models[model].vertex_count = (GLsizei)count;
        new_buffer(vertices, count * sizeof *vertices);
        describe(FIRST_VERTEX_ATTRIBUTE, of_model, sizeof *vertices, false);
    }
    renderer->sprites = new_batch(of_sprite, sizeof(struct sprite), true);
    renderer->flats = new_batch(of_flat, sizeof(struct flat_vertex), false);
    glGenVertexArrays(1, &renderer->sky.array);
}

static GLuint new_texture(enum texture_unit unit, GLint storage, GLenum format, int size) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, storage, size, size, 0, format, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static void create_targets(struct renderer *renderer) {
    GLuint shadow = new_texture(UNIT_SHADOW, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, renderer->shadow_size);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glGenFramebuffers(1, &renderer->target);
    glGenFramebuffers(1, &renderer->resolved_target);
    glGenRenderbuffers(1, &renderer->resolved_color);
    glGenRenderbuffers(1, &renderer->color);
    glGenRenderbuffers(1, &renderer->depth);
    /* It is made last so that its unit stays the active one, for uploads. */
    new_texture(UNIT_ATLAS, GL_R8, GL_RED, ATLAS_SIZE);
}

struct renderer *renderer_create(bool is_fine) {
    struct renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        fprintf(stderr, "salvo-demo: out of memory\n");
        return NULL;
    }
    for (int program = 0; program < PROGRAM_COUNT; program++) {
        renderer->programs[program] = shaders_build(program);
        if (!renderer->programs[program]) {
            free(renderer);
            return NULL;
        }
    }
    renderer->samples = is_fine ? 4 : 0;
    renderer->shadow_size = is_fine ? 3072 : 1024;
    create_batches(renderer);
    create_targets(renderer);
    glGenBuffers(1, &renderer->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniforms);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthFunc(GL_LEQUAL);
    glPolygonOffset(1.5f, 4);
    return renderer;
}

void renderer_destroy(struct renderer *renderer) {
    if (renderer) free(renderer->meshes.items);
    free(renderer);
}

static void attach_storage(const struct renderer *renderer, GLenum attachment, GLuint buffer, int samples) {
    GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, renderer->width, renderer->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void bind_target(struct renderer *renderer, int width, int height) {
    if (width != renderer->width || height != renderer->height) {
        renderer->width = width;
        renderer->height = height;
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->resolved_target);
        attach_storage(renderer, GL_COLOR_ATTACHMENT0, renderer->resolved_color, 0);
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->target);
        attach_storage(renderer, GL_COLOR_ATTACHMENT0, renderer->color, renderer->samples);
        attach_storage(renderer, GL_DEPTH_ATTACHMENT, renderer->depth, renderer->samples);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->target);
    glViewport(0, 0, width, height);
}

/* OpenGL 3.3 resolves samples only into the same format, and the window's is not ours to choose. */
static void copy_to_window(const struct renderer *renderer, const struct picture *picture) {
    int width = renderer->width, height = renderer->height;
    if (renderer->samples) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, renderer->resolved_target);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->resolved_target);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, picture->width, picture->height, GL_COLOR_BUFFER_BIT,
                      height == picture->height ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, picture->width, picture->height);
}

/* The map covers what lies before the camera, and moves by whole texels so that edges do not crawl. */
static mat4s shadow_matrix(const struct picture *picture, float texel) {
    float radius = picture->scenery.shadow_radius;
    struct pose eye = picture->camera.pose;
    vec3s sun = picture->scenery.sun_direction;
    mat4s view = glms_look(xyz(0, 0, 0), glms_vec3_negate(sun), across(sun));
    vec3s focus = glms_mat4_mulv3(view, pose_point(eye, xyz(0, 0, -0.75f * radius)), 1);
    float x = roundf(focus.x / texel) * texel, y = roundf(focus.y / texel) * texel;
    return glms_mat4_mul(glms_ortho(x - radius, x + radius, y - radius, y + radius, -focus.z - 4 * radius,
                                    -focus.z + 4 * radius),
                         view);
}

static void upload_uniforms(const struct renderer *renderer, const struct picture *picture,
                            int world_height) {
    const struct scenery *scenery = &picture->scenery;
    struct pose eye = picture->camera.pose;
    float lens = picture_lens(picture), texel = 2 * scenery->shadow_radius / renderer->shadow_size;
    struct frame_uniforms frame = {
        .eye_rotation = {{eye.rotation.x, eye.rotation.y, eye.rotation.z, eye.rotation.w}},
        .eye = glms_vec4(eye.position, 2 * lens / world_height),
        .screen = {{picture->width, picture->height, picture->light_count, texel}},
        .sky = glms_vec4(scenery->sky, scenery->stars),
        .horizon = glms_vec4(scenery->horizon, 1 / scenery->fog_distance),
        .sunlight = glms_vec4(scenery->sunlight, 1.0f / renderer->shadow_size),
        .ambient = glms_vec4(scenery->ambient, lens),
        .sun_direction = glms_vec4(scenery->sun_direction, 0),
    };
    mat4s projection =
        glms_perspective(2 * atanf(lens), (float)picture->width / picture->height, NEAR_PLANE, FAR_PLANE);
    mat4s to_clip = glms_mat4_mul(projection, glms_quat_look(eye.position, eye.rotation));
    mat4s to_shadow = shadow_matrix(picture, texel);
    memcpy(frame.world_to_clip, to_clip.raw, sizeof frame.world_to_clip);
    memcpy(frame.world_to_shadow, to_shadow.raw, sizeof frame.world_to_shadow);
    for (int index = 0; index < picture->light_count; index++) {
        frame.light_places[index] = glms_vec4(picture->lights[index].position, picture->lights[index].radius);
        frame.light_colors[index] = glms_vec4(picture->lights[index].color, 0);
    }
    glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
}

static void fill(const struct batch *batch, const void *items, size_t size) {
    glBindVertexArray(batch->array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, items, GL_STREAM_DRAW);
}

static struct kept_mesh *keep_mesh(struct renderer *renderer, const struct mesh_solid *mesh) {
    for (size_t index = 0; index < renderer->meshes.count; index++)
        if (renderer->meshes.items[index].key == mesh->key) return &renderer->meshes.items[index];
    if (!list_reserve(&renderer->meshes, renderer->meshes.count + 1)) return NULL;
    struct kept_mesh *kept = &renderer->meshes.items[renderer->meshes.count++];
    *kept = (struct kept_mesh){.key = mesh->key, .batch = new_solid_batch()};
    kept->batch.vertex_count = (GLsizei)(3 * mesh->triangle_count);
    kept->triangles = new_buffer(mesh->triangles, mesh->triangle_count * 9 * sizeof(float));
    describe(FIRST_VERTEX_ATTRIBUTE, (struct attribute[]){{3, GL_FLOAT, 0}, {0}}, 3 * sizeof(float), false);
    return kept;
}

static void drop_unused_meshes(struct renderer *renderer) {
    for (size_t index = renderer->meshes.count; index-- > 0;) {
        struct kept_mesh *kept = &renderer->meshes.items[index];
        if (!kept->is_used) {
            glDeleteVertexArrays(1, &kept->batch.array);
            glDeleteBuffers(2, (GLuint[]){kept->batch.buffer, kept->triangles});
            *kept = renderer->meshes.items[--renderer->meshes.count];
        }
        kept->is_used = false;
    }
}

static void draw_solids(struct renderer *renderer, const struct picture *picture, enum program program) {
    glUseProgram(renderer->programs[program]);
    glEnable(GL_CULL_FACE);
    for (int model = MODEL_COUNT * DETAIL_COUNT - 1; model >= 0; model--) {
        size_t count = picture->solids[model].count;
        if (count == 0) continue;
        fill(&renderer->models[model], picture->solids[model].items, count * sizeof(struct solid));
        glDrawArraysInstanced(GL_TRIANGLES, 0, renderer->models[model].vertex_count, (GLsizei)count);
    }
    glDisable(GL_CULL_FACE);
    /* A mesh has two sides and no normals, so the shader takes them from its faces. */
    glVertexAttrib4f(FIRST_VERTEX_ATTRIBUTE + 1, 0, 0, 0, 0);
    for (size_t index = 0; index < picture->meshes.count; index++) {
        struct kept_mesh *kept = keep_mesh(renderer, &picture->meshes.items[index]);
        if (!kept) continue;
        kept->is_used = true;
        fill(&kept->batch, &picture->meshes.items[index].solid, sizeof(struct solid));
        glDrawArraysInstanced(GL_TRIANGLES, 0, kept->batch.vertex_count, 1);
    }
}

static void draw_flats(const struct renderer *renderer, const flat_list *list, enum program program) {
    glUseProgram(renderer->programs[program]);
    fill(&renderer->flats, list->items, list->count * sizeof *list->items);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)list->count);
}

static void draw_shadow_map(struct renderer *renderer, const struct picture *picture) {
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    glViewport(0, 0, renderer->shadow_size, renderer->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    draw_solids(renderer, picture, PROGRAM_SHADOW);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void renderer_draw(struct renderer *renderer, const struct picture *picture, struct font *font) {
    /* Without a graphics card each pixel is dear, so the world gets fewer than the text. */
    int coarseness = renderer->samples ? 1 : 1 + (picture->height - 1) / COARSE_HEIGHT;
    int rows, width = (picture->width + coarseness - 1) / coarseness, height = picture->height / coarseness;
    const uint8_t *atlas = font_atlas(font, &rows);
    if (rows) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ATLAS_SIZE, rows, GL_RED, GL_UNSIGNED_BYTE, atlas);
    upload_uniforms(renderer, picture, height);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    draw_shadow_map(renderer, picture);

    bind_target(renderer, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_solids(renderer, picture, PROGRAM_SOLID);
    drop_unused_meshes(renderer);
    glDepthMask(GL_FALSE);
    glUseProgram(renderer->programs[PROGRAM_SKY]);
    glBindVertexArray(renderer->sky.array);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glEnable(GL_BLEND);
    draw_flats(renderer, &picture->sheets, PROGRAM_SHEET);
    glUseProgram(renderer->programs[PROGRAM_SPRITE]);
    fill(&renderer->sprites, picture->sprites.items, picture->sprites.count * sizeof(struct sprite));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)picture->sprites.count);
    glDisable(GL_DEPTH_TEST);
    if (coarseness == 1) draw_flats(renderer, &picture->hud, PROGRAM_HUD);
    copy_to_window(renderer, picture);
    if (coarseness > 1) draw_flats(renderer, &picture->hud, PROGRAM_HUD);
}
