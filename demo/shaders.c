#include "shaders.h"

#include <stdio.h>

#define QUOTED(...) #__VA_ARGS__
#define GLSL(...) QUOTED(__VA_ARGS__)

/* clang-format off */

/* Colours are given as the screen shows them. Light is summed in their squares, which is near enough. */
static const char shared_source[] = "#version 330 core\n" GLSL(
    layout(std140) uniform Frame {
        mat4 world_to_clip, world_to_shadow;
        vec4 eye_rotation, eye, screen, sky, horizon, sunlight, ambient, sun_direction;
        vec4 light_places[MAX_LIGHTS], light_colors[MAX_LIGHTS];
    };

    const int GLOW = 0, RIBBON = 1, PUFF = 2, RING = 3, LINE = 4;

    vec3 rotated(vec4 q, vec3 v) {
        return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
    }

    vec3 haze(vec3 ray) {
        float sunward = max(dot(ray, sun_direction.xyz), 0.0);
        sunward *= sunward;
        float height = 1.0 - max(ray.y, 0.0);
        height *= height;
        return mix(sky.rgb, horizon.rgb, height * height) + sunlight.rgb * 0.22 * sunward * sunward * sunward;
    }
);

#define SOLID_INPUTS GLSL(                                                                                   \
    layout(location = 0) in vec3 position;                                                                   \
    layout(location = 1) in vec4 rotation;                                                                   \
    layout(location = 2) in vec3 scale;                                                                      \
    layout(location = 3) in vec4 color_and_glow;                                                             \
    layout(location = 4) in vec2 grid_and_held;                                                              \
    layout(location = 5) in vec3 corner;                                                                     \
    layout(location = 6) in vec4 normal_and_bevel;                                                           \
)

static const char shadow_vertex[] = SOLID_INPUTS GLSL(
    void main() {
        gl_Position = world_to_shadow * vec4(position + rotated(rotation, corner * scale), 1.0);
        if (grid_and_held.y > 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    }
);

static const char shadow_fragment[] = GLSL(void main() {});

static const char solid_vertex[] = SOLID_INPUTS GLSL(
    out vec3 place, smooth_normal, local;
    flat out vec4 material, bevel;
    flat out float grid;

    void main() {
        local = corner * scale;
        place = position + rotated(rotation, local);
        smooth_normal = rotated(rotation, normal_and_bevel.xyz / scale) * scale.x;
        material = color_and_glow;
        bevel = vec4(scale, normal_and_bevel.w);
        grid = grid_and_held.x;
        gl_Position = world_to_clip * vec4(place, 1.0);
        if (grid_and_held.y > 0.0) gl_Position.z = mix(-gl_Position.w, gl_Position.z, 0.1);
    }
);

static const char solid_fragment[] = GLSL(
    uniform sampler2DShadow shadow_map;
    in vec3 place, smooth_normal, local;
    flat in vec4 material, bevel;
    flat in float grid;
    out vec4 color;

    float sun_seen(vec3 normal) {
        vec3 at = (world_to_shadow * vec4(place + normal * screen.w * 2.0, 1.0)).xyz;
        float outside = smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
        at = at * 0.5 + 0.5;
        vec3 nudge = vec3(0.5 * sunlight.w, 0.0, 0.0);
        float seen = texture(shadow_map, at + nudge.xxz) + texture(shadow_map, at - nudge.xxz);
        return mix(seen * 0.5, 1.0, outside);
    }

    float lines(vec3 normal, vec3 pixel, float spacing) {
        vec3 gap = abs(fract(place / spacing + 0.5) - 0.5) * spacing;
        vec3 line = clamp(1.0 - (gap - spacing * 0.004) / pixel, 0.0, 1.0);
        line *= clamp(1.0 - 4.0 * pixel / spacing, 0.0, 1.0) * step(abs(normal), vec3(0.6));
        return max(line.x, max(line.y, line.z));
    }

    float box_edge(float pixel) {
        vec3 inset = bevel.xyz - abs(local);
        float middle = max(min(inset.x, inset.y), min(max(inset.x, inset.y), inset.z));
        float width = min(0.03, 0.15 * min(bevel.x, min(bevel.y, bevel.z)));
        return bevel.w * clamp((width - middle) / pixel + 0.5, 0.0, 1.0) * min(1.0, 2.0 * width / pixel);
    }

    void main() {
        float range = distance(place, eye.xyz);
        vec3 ray = (place - eye.xyz) / range;
        vec3 pixel = fwidth(place) + 1e-6;
        vec3 face_normal = cross(dFdx(place), dFdy(place));
        vec3 normal = normalize(smooth_normal == vec3(0.0) ? face_normal : smooth_normal);

        vec3 albedo = material.rgb * (1.0 + 0.25 * box_edge(range * eye.w));
        if (grid > 0.0) albedo *= 1.0 + 0.16 * lines(normal, pixel, grid) + 0.3 * lines(normal, pixel, grid * 5.0);
        albedo *= albedo;

        float sun = max(dot(normal, sun_direction.xyz), 0.0) * sun_seen(normal);
        float facing = max(-dot(normal, ray), 0.0);
        float grounded = 1.0 - 0.45 * (1.0 - abs(normal.y)) * clamp(1.0 - abs(place.y) * 1.2, 0.0, 1.0);
        vec3 light = ambient.rgb * ambient.rgb * (0.75 + 0.3 * normal.y + 0.45 * facing) * grounded;
        light += sunlight.rgb * sunlight.rgb * sun * 1.5;
        for (int index = 0; index < int(screen.z); index++) {
            vec3 offset = (light_places[index].xyz - place) / light_places[index].w;
            float squared = dot(offset, offset) + 1e-6;
            float reach = max(1.0 - squared, 0.0);
            float slant = 0.25 + 0.75 * max(dot(normal, offset) * inversesqrt(squared), 0.0);
            light += light_colors[index].rgb * reach * reach * slant / (0.2 + 4.0 * squared);
        }
        float gloss = pow(max(dot(normal, normalize(sun_direction.xyz - ray)), 0.0), 40.0);
        vec3 lit = albedo * light + sunlight.rgb * gloss * sun * 0.1;
        lit = mix(sqrt(lit / (1.0 + 0.25 * lit)), material.rgb, material.a);

        float depth = range * horizon.w;
        float fog = 1.0 - exp(-depth * (0.4 + depth));
        float dither = fract(dot(gl_FragCoord.xy, vec2(0.75, 0.5))) / 255.0;
        color = vec4(mix(lit, haze(ray), fog) + dither, 1.0);
    }
);

static const char sky_vertex[] = GLSL(
    out vec3 outward;

    void main() {
        vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
        outward = rotated(eye_rotation, vec3(corner * screen.xy / screen.y * ambient.w, -1.0));
        gl_Position = vec4(corner, 1.0, 1.0);
    }
);

static const char sky_fragment[] = GLSL(
    in vec3 outward;
    out vec4 color;

    float star(vec3 ray) {
        float cells = 0.04 / eye.w;
        vec3 cell = floor(ray * cells);
        float chance = fract(sin(dot(cell, vec3(12.99, 78.23, 37.71))) * 4375.85);
        vec3 spot = normalize(cell + 0.2 + 0.6 * fract(chance * vec3(17.0, 131.0, 977.0)));
        return max(1.0 - distance(ray, spot) / (1.3 * eye.w), 0.0) * max(chance * 3.0 - 2.0, 0.0);
    }

    void main() {
        vec3 ray = normalize(outward);
        float off_sun = distance(ray, sun_direction.xyz);
        vec3 sun = sunlight.rgb * (1.0 - smoothstep(0.024, 0.03, off_sun) + 0.5 * exp(-off_sun * 14.0));
        float dither = fract(dot(gl_FragCoord.xy, vec2(0.75, 0.5))) / 255.0;
        color = vec4(haze(ray) + (sky.w > 0.0 ? vec3(star(ray) * sky.w) : sun) + dither, 1.0);
    }
);

static const char sprite_vertex[] = GLSL(
    layout(location = 0) in vec4 start;
    layout(location = 1) in vec4 start_ink;
    layout(location = 2) in vec4 end;
    layout(location = 3) in vec4 end_ink;
    layout(location = 4) in float style_number;
    out vec2 offset;
    out vec4 ink;
    flat out float stretch;
    flat out int style;

    void main() {
        style = int(style_number);
        float head = float(gl_VertexID >> 1);
        float side = float(gl_VertexID & 1) * 2.0 - 1.0;
        vec4 point = mix(start, end, head);
        vec3 ray = normalize(start.xyz + end.xyz - 2.0 * eye.xyz);
        vec3 sideways = cross(end.xyz - start.xyz, ray);
        float seen_length = length(sideways);
        sideways = seen_length > 1e-5 ? sideways / seen_length
                                      : normalize(cross(rotated(eye_rotation, vec3(0.0, 1.0, 0.0)), ray));

        float range = distance(point.xyz, eye.xyz);
        float radius = max(point.w, range * eye.w * (style == LINE ? 1.1 : 1.5));
        ink = mix(start_ink, end_ink, head);
        /* What is close enough to fill the view fades, and so does a ribbon that is seen along its length. */
        float clearance = smoothstep(0.5, style == RIBBON ? 70.0 : style == PUFF ? 9.0 : 14.0, range / radius);
        if (style != LINE) ink *= mix(point.w / radius, 1.0, 0.5) * clearance;
        if (style == RIBBON) ink *= min(1.0, 0.45 + 1.5 * seen_length / (distance(start.xyz, end.xyz) + 1e-6));

        float cap = style == RIBBON || style == LINE ? 0.0 : 2.0 * head - 1.0;
        stretch = seen_length / max(0.5 * (start.w + end.w), distance(end.xyz, eye.xyz) * eye.w * 1.5);
        offset = vec2(side, cap + head * stretch);
        vec3 place = point.xyz + (sideways * side + cross(ray, sideways) * cap) * radius;
        /* Sliding towards the eye changes only the depth, so that a flash is not cut by the wall it is on. */
        place = mix(place, eye.xyz, min(radius / range, 0.5));
        gl_Position = world_to_clip * vec4(place, 1.0);
    }
);

static const char sprite_fragment[] = GLSL(
    in vec2 offset;
    in vec4 ink;
    flat in float stretch;
    flat in int style;
    out vec4 color;

    void main() {
        float away = length(vec2(offset.x, offset.y - clamp(offset.y, 0.0, stretch)));
        float near = max(1.0 - away, 0.0);
        float soft = near * near * (3.0 - 2.0 * near);
        if (style == PUFF) {
            color = ink * soft;
        } else if (style == RING) {
            color = ink * smoothstep(0.6, 0.95, away) * (1.0 - smoothstep(0.95, 1.0, away));
        } else if (style == LINE) {
            color = ink * min(near * 2.0, 1.0);
        } else {
            float core = soft * soft * soft * soft * max(ink.r, max(ink.g, ink.b));
            color = ink * soft + vec4(vec3(core * core * 0.7), 0.0);
        }
    }
);

#define FLAT_INPUTS GLSL(                                                                                    \
    layout(location = 0) in vec3 position;                                                                   \
    layout(location = 1) in vec2 corner_texel;                                                               \
    layout(location = 2) in vec4 corner_ink;                                                                 \
    out vec2 texel;                                                                                          \
    out vec4 ink;                                                                                            \
    void place(vec4 clip) {                                                                                  \
        texel = corner_texel;                                                                                \
        ink = corner_ink;                                                                                    \
        gl_Position = clip;                                                                                  \
    }                                                                                                        \
)

static const char sheet_vertex[] = FLAT_INPUTS GLSL(
    void main() { place(world_to_clip * vec4(position, 1.0)); }
);

static const char hud_vertex[] = FLAT_INPUTS GLSL(
    void main() { place(vec4((position.xy / screen.xy - 0.5) * vec2(2.0, -2.0), 0.0, 1.0)); }
);

static const char flat_fragment[] = GLSL(
    uniform sampler2D atlas;
    in vec2 texel;
    in vec4 ink;
    out vec4 color;

    void main() { color = ink * texelFetch(atlas, ivec2(texel), 0).r; }
);

/* clang-format on */

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){shared_source, source}, NULL);
    glCompileShader(shader);
    GLint is_compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char message[1024];
        glGetShaderInfoLog(shader, sizeof message, NULL, message);
        fprintf(stderr, "salvo-demo: OpenGL cannot compile a shader: %s\n", message);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint shaders_build(enum program which) {
    static const char *const sources[PROGRAM_COUNT][2] = {
        [PROGRAM_SHADOW] = {shadow_vertex, shadow_fragment},
        [PROGRAM_SOLID] = {solid_vertex, solid_fragment},
        [PROGRAM_SKY] = {sky_vertex, sky_fragment},
        [PROGRAM_SPRITE] = {sprite_vertex, sprite_fragment},
        [PROGRAM_SHEET] = {sheet_vertex, flat_fragment},
        [PROGRAM_HUD] = {hud_vertex, flat_fragment},
    };
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, sources[which][0]);
    attach(program, GL_FRAGMENT_SHADER, sources[which][1]);
    glLinkProgram(program);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char message[1024];
        glGetProgramInfoLog(program, sizeof message, NULL, message);
        fprintf(stderr, "salvo-demo: OpenGL cannot link a shader: %s\n", message);
        return 0;
    }
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), 0);
    glUniform1i(glGetUniformLocation(program, "shadow_map"), UNIT_SHADOW);
    glUniform1i(glGetUniformLocation(program, "atlas"), UNIT_ATLAS);
    return program;
}
