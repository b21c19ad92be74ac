/* What each host function does. docs/demo.md names their arguments. */
#include "base/compiler.h"
#include "host.h"

static salvo_value boolean(bool value) {
    return (salvo_value){SALVO_BOOLEAN, .as.boolean = value};
}

static salvo_value vector(double x, double y, double z) {
    return (salvo_value){SALVO_VECTOR, .as.vector = {x, y, z}};
}

static const salvo_value nothing = {.type = SALVO_NIL};

/* ---- Questions ---- */

#define QUESTION(name) static salvo_value name(struct demo *demo, const struct argument *given MAYBE_UNUSED)

QUESTION(has_player) {
    return boolean(demo->input.stance.has_player);
}

QUESTION(is_down) {
    int key = (int)given[0].number;
    demo->stage.reads_key[key] = true;
    return boolean(demo->input.is_held[key] || demo->input.was_pressed[key]);
}

QUESTION(was_pressed) {
    int key = (int)given[0].number;
    demo->stage.reads_key[key] = true;
    return boolean(demo->input.was_pressed[key]);
}

QUESTION(key_label) {
    (void)demo;
    return (salvo_value){SALVO_STRING, .as.string = input_key_label((int)given[0].number)};
}

QUESTION(mouse_travel) {
    return vector(demo->input.stance.travelled_x, demo->input.stance.travelled_y, 0);
}

QUESTION(pointer_ray) {
    const struct picture *picture = &demo->picture;
    float lens = picture_lens(picture), aspect = (float)picture->width / picture->height;
    vec3s local =
        xyz((2 * demo->input.pointer_x - 1) * lens * aspect, (1 - 2 * demo->input.pointer_y) * lens, -1);
    vec3s ray = glms_vec3_normalize(glms_quat_rotatev(picture->camera.pose.rotation, local));
    return vector(ray.x, ray.y, ray.z);
}

QUESTION(screen_size) {
    return vector(demo->hud.width, demo->hud.height, 0);
}

QUESTION(project) {
    vec3s pixel;
    if (!picture_project(&demo->picture, pose_point(demo->pen.space, given[0].vector), &pixel))
        return nothing;
    return vector(pixel.x / demo->hud.scale, pixel.y / demo->hud.scale, pixel.z);
}

QUESTION(step_time) {
    return (salvo_value){SALVO_NUMBER, .as.number = demo->step_time};
}

QUESTION(frame_time) {
    return (salvo_value){SALVO_NUMBER, .as.number = demo->frame_time};
}

QUESTION(level_path) {
    return demo->scripts.level ? (salvo_value){SALVO_STRING, .as.string = demo->scripts.level} : nothing;
}

/* ---- Drawing in the world ---- */

#define DRAWING(name) static void name(struct demo *demo, const struct argument *given)

static vec3s place(const struct demo *demo, const struct argument *point) {
    return pose_point(demo->pen.space, point->vector);
}

/* From a colour and the glow after it. */
static struct surface surface(const struct demo *demo, const struct argument *color) {
    return (struct surface){color[0].vector, glm_clamp_zo(color[1].number), 0, demo->pen.is_held};
}

/* From a colour and the opacity after it. */
static struct ink ink(const struct argument *color) {
    return paint(color[0].vector, color[1].number);
}

DRAWING(camera) {
    float angle = given[2].is_given ? glm_clamp(given[2].number, 1, 150) : 60;
    demo->picture.camera = (struct camera){{given[0].vector, given[1].rotation}, angle};
}

DRAWING(space) {
    demo->pen.space = (struct pose){given[0].vector, given[1].rotation};
    demo->pen.is_held = given[2].number;
}

DRAWING(body_space) {
    demo->pen.is_held = false;
    const salvo_body_info *info;
    if (!bodies_pose(&demo->stage.bodies, given[0].body, (float)demo->stage.blend, &demo->pen.space) &&
        salvo_body_read(demo->stage.world, given[0].body, &info) == SALVO_OK)
        demo->pen.space = (struct pose){vector_of(info->position), rotation_of(info->rotation)};
}

DRAWING(box) {
    struct pose pose = pose_within(demo->pen.space, (struct pose){given[0].vector, given[4].rotation});
    picture_solid(&demo->picture, MODEL_BOX, pose, glms_vec3_scale(glms_vec3_abs(given[1].vector), 0.5f),
                  surface(demo, given + 2));
}

DRAWING(ball) {
    picture_solid(&demo->picture, MODEL_SPHERE, (struct pose){place(demo, given), demo->pen.space.rotation},
                  glms_vec3_fill(fabsf(given[1].number)), surface(demo, given + 2));
}

static void rod(struct demo *demo, enum model model, const struct argument *given) {
    picture_rod(&demo->picture, model, place(demo, given), place(demo, given + 1), given[2].number,
                surface(demo, given + 3));
}

DRAWING(cylinder) {
    rod(demo, MODEL_CYLINDER, given);
}

DRAWING(cone) {
    rod(demo, MODEL_CONE, given);
}

DRAWING(capsule) {
    picture_capsule(&demo->picture, place(demo, given), place(demo, given + 1), fabsf(given[2].number),
                    surface(demo, given + 3));
}

DRAWING(glow) {
    picture_sprite(&demo->picture, SPRITE_GLOW, place(demo, given), place(demo, given + 1), given[2].number,
                   shine(given[3].vector, given[4].number));
}

DRAWING(line) {
    picture_sprite(&demo->picture, SPRITE_LINE, place(demo, given), place(demo, given + 1), 0,
                   ink(given + 2));
}

DRAWING(circle) {
    picture_circle(&demo->picture, place(demo, given),
                   glms_quat_rotatev(demo->pen.space.rotation, given[1].vector), given[2].number,
                   ink(given + 3));
}

DRAWING(triangle) {
    flat_list *sheets = &demo->picture.sheets;
    if (!list_reserve(sheets, sheets->count + 3)) return;
    for (int corner = 0; corner < 3; corner++) {
        float strength = given[4 + corner].is_given ? given[4 + corner].number : given[4].number;
        sheets->items[sheets->count++] = (struct flat_vertex){.position = place(demo, given + corner),
                                                              .ink = shine(given[3].vector, strength)};
    }
}

DRAWING(light) {
    vec3s color = glms_vec3_scale(glms_vec3_mul(given[2].vector, given[2].vector), given[3].number);
    if (given[1].number > 0 && given[3].number > 0)
        picture_light(&demo->picture, (struct light){place(demo, given), given[1].number, color});
}

/* ---- Drawing on the screen ---- */

static void write_text(struct demo *demo, enum face face, const struct argument *given) {
    const char *side = given[6].text;
    enum alignment alignment = strcmp(side, "center") == 0  ? ALIGN_CENTER
                               : strcmp(side, "right") == 0 ? ALIGN_RIGHT
                                                            : ALIGN_LEFT;
    struct lettering lettering = {glm_clamp(given[3].number, 1, 200), ink(given + 4), face, alignment};
    hud_text(&demo->hud, given[1].number, given[2].number, lettering, given[0].text);
}

DRAWING(text) {
    write_text(demo, FACE_REGULAR, given);
}

DRAWING(bold_text) {
    write_text(demo, FACE_BOLD, given);
}

DRAWING(rectangle) {
    hud_rectangle(&demo->hud,
                  (struct rectangle){given[0].number, given[1].number, given[2].number, given[3].number},
                  ink(given + 4));
}

DRAWING(stroke) {
    hud_line(&demo->hud, (vec2s){{given[0].number, given[1].number}},
             (vec2s){{given[2].number, given[3].number}}, given[4].number, ink(given + 5));
}

const struct host_function host_functions[] = {
    {"hasPlayer", "", .ask = has_player},
    {"isDown", "k", .ask = is_down},
    {"wasPressed", "k", .ask = was_pressed},
    {"keyLabel", "k", .ask = key_label},
    {"mouseTravel", "", .ask = mouse_travel},
    {"pointerRay", "", .ask = pointer_ray},
    {"screenSize", "", .ask = screen_size},
    {"project", "v", .ask = project},
    {"stepTime", "", .ask = step_time},
    {"frameTime", "", .ask = frame_time},
    {"levelPath", "", .ask = level_path},
    {"camera", "vrN", .draw = camera},
    {"space", "VRF", .draw = space},
    {"bodySpace", "b", .draw = body_space},
    {"box", "vvcNR", .draw = box},
    {"ball", "vncN", .draw = ball},
    {"cylinder", "vvncN", .draw = cylinder},
    {"cone", "vvncN", .draw = cone},
    {"capsule", "vvncN", .draw = capsule},
    {"glow", "vvncO", .draw = glow},
    {"line", "vvcO", .draw = line},
    {"circle", "vvncO", .draw = circle},
    {"triangle", "vvvcOOO", .draw = triangle},
    {"light", "vncO", .draw = light},
    {"text", "tnnncOT", .draw = text},
    {"boldText", "tnnncOT", .draw = bold_text},
    {"rectangle", "nnnncO", .draw = rectangle},
    {"stroke", "nnnnncO", .draw = stroke},
    {0},
};
