/* Writes the script. BulletML's y is down and its angles are clockwise from up, so angles carry over as they
 * are. */
#include "cli/bulletml.h"

#include "cli/bulletml_document.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the script makes a local of, if it uses it. All before WORD_FRAMES are from salvo.steps. */
enum word {
    WORD_FIRE,
    WORD_WAIT,
    WORD_LOOP,
    WORD_TOGETHER,
    WORD_CALL,
    WORD_VANISH,
    WORD_TURN,
    WORD_CHANGE_SPEED,
    WORD_ACCELERATE,
    WORD_AIMED,
    WORD_RELATIVE,
    WORD_FOLLOWING,
    WORD_PER_SECOND,
    WORD_FRAMES,
    WORD_SHORT_WAY,
    WORD_COUNT
};

static const char *const WORDS[WORD_COUNT] = {
    "fire",       "wait",  "loop",     "together",  "call",      "vanish", "turn",    "changeSpeed",
    "accelerate", "aimed", "relative", "following", "perSecond", "frames", "shortWay"};

struct writer {
    FILE *out;
    const struct element *root;
    const struct bulletml_options *options;
    bool uses[WORD_COUNT];
    int depth;
    const char *separator; /* What comes before the next field. */
};

static void put(const struct writer *writer, const char *text) {
    fputs(text, writer->out);
}

static void put_word(struct writer *writer, enum word word, const char *after) {
    writer->uses[word] = true;
    fprintf(writer->out, "%s%s", WORDS[word], after);
}

static void start_line(const struct writer *writer) {
    fprintf(writer->out, "\n%*s", 2 * writer->depth, "");
}

static void put_field(struct writer *writer, const char *name) {
    fprintf(writer->out, "%s%s = ", writer->separator, name);
    writer->separator = ", ";
}

/* ---- Names ---- */

static void put_escaped(const struct writer *writer, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == 127)
            fprintf(writer->out, "\\%03d", *byte);
        else
            fprintf(writer->out, "%s%c", *byte == '"' || *byte == '\\' ? "\\" : "", *byte);
    }
}

static void put_string(const struct writer *writer, const char *text) {
    put(writer, "\"");
    put_escaped(writer, text);
    put(writer, "\"");
}

/* Of the pattern for something with a label, or for a <bulletRef>. */
static void put_pattern_name(const struct writer *writer, const struct element *element) {
    put(writer, "\"");
    put_escaped(writer, writer->options->name);
    if (element->tag == TAG_BULLET_REF)
        fprintf(writer->out, "/shot %zu/", element->number);
    else
        fprintf(writer->out, "/%s/", tag_name(element->tag));
    put_escaped(writer, element->label);
    put(writer, "\"");
}

/* ---- Numbers ---- */

/* How one of the file's numbers becomes one of the step's. */
struct conversion {
    enum {
        AS_IT_IS,
        AS_FRAMES,
        AS_TIMES,
        AS_SHORT_WAY
    } form;
    bool negates, is_absolute_angle;
    const char *unit; /* Such as " * SPEED", or NULL. */
};

static void put_constant(const struct writer *writer, double value, struct conversion conversion) {
    if (conversion.form == AS_FRAMES) value = fmax(0, floor(value));
    if (conversion.form == AS_TIMES) value = fmax(1, floor(value));
    /* Half a turn goes against its sign, as in libBulletML. */
    if (conversion.form == AS_SHORT_WAY) value = fabs(value) == 180 ? -value : remainder(value, 360);
    if (conversion.is_absolute_angle) value -= 90;
    const char *unit = conversion.form == AS_FRAMES ? " * FRAME" : conversion.unit;
    fprintf(writer->out, "%.15g%s", (conversion.negates ? -value : value) + 0.0,
            unit && value != 0 ? unit : "");
}

static void put_number(struct writer *writer, const struct expression *expression,
                       struct conversion conversion) {
    conversion.is_absolute_angle &= writer->root->type == TYPE_HORIZONTAL;
    if (expression->is_constant) {
        put_constant(writer, expression->value, conversion);
        return;
    }
    if (expression->variable && conversion.form == AS_IT_IS && !conversion.is_absolute_angle &&
        !conversion.unit) {
        put_string(writer, expression->variable);
        return;
    }
    bool has_brackets =
        conversion.form != AS_IT_IS || conversion.negates || (conversion.unit && expression->is_sum);
    put(writer, "function(v) return ");
    if (conversion.form == AS_FRAMES) put_word(writer, WORD_FRAMES, "");
    if (conversion.form == AS_SHORT_WAY) put_word(writer, WORD_SHORT_WAY, "");
    fprintf(writer->out, "%s%s%s%s%s%s end", conversion.negates ? "-" : "",
            conversion.form == AS_TIMES ? "math.max(1, "
            : has_brackets              ? "("
                                        : "",
            expression->lua, has_brackets ? ")" : "", conversion.unit ? conversion.unit : "",
            conversion.is_absolute_angle ? " - 90" : "");
}

static void put_frames(struct writer *writer, const struct element *element) {
    put_number(writer, &element->expression, (struct conversion){.form = AS_FRAMES});
}

/* A direction, speed or drift as a field of a shot or of a change, with `number` in place of its own. */
static void put_measure(struct writer *writer, const char *field, const struct element *element,
                        const struct expression *number, bool negates) {
    static const enum word words[] = {
        [TYPE_RELATIVE] = WORD_RELATIVE, [TYPE_SEQUENCE] = WORD_FOLLOWING, [TYPE_AIM] = WORD_AIMED};
    bool is_change = element->parent->tag != TAG_FIRE && element->parent->tag != TAG_BULLET;
    bool is_rate = is_change && element->type == TYPE_SEQUENCE, is_angle = element->tag == TAG_DIRECTION;
    struct conversion conversion = {
        is_angle && is_change && element->type == TYPE_RELATIVE ? AS_SHORT_WAY : AS_IT_IS, negates,
        is_angle && element->type == TYPE_ABSOLUTE, is_angle ? NULL : " * SPEED"};
    if (is_rate) conversion.unit = is_angle ? " / FRAME" : " * SPEED / FRAME";
    put_field(writer, field);
    if (element->type != TYPE_ABSOLUTE)
        put_word(writer, is_rate ? WORD_PER_SECOND : words[element->type], "(");
    put_number(writer, number, conversion);
    if (element->type != TYPE_ABSOLUTE) put(writer, ")");
}

/* The parameters that a reference's target uses, as fields. */
static void put_parameters(struct writer *writer, const struct element *reference, bool hands_on) {
    const struct element *param = reference->first_child;
    for (int number = 1; number <= reference->target->last_parameter; number++, param = param->sibling) {
        const char name[] = {'p', (char)('0' + number), '\0'};
        put_field(writer, name);
        if (hands_on)
            put_string(writer, name);
        else
            put_number(writer, &param->expression, (struct conversion){.form = AS_IT_IS});
    }
}

/* ---- Steps ---- */

static void put_steps(struct writer *writer, const struct element *element);

static void put_indented(struct writer *writer, const struct element *element) {
    writer->depth++;
    put_steps(writer, element);
    writer->depth--;
    start_line(writer);
}

static bool is_action(const struct element *element) {
    return element->tag == TAG_ACTION || element->tag == TAG_ACTION_REF;
}

static bool is_branch(const struct element *element, const struct element *of) {
    return of->tag == TAG_BULLETML ? element_is_top(element) : is_action(element);
}

static const struct element *next_branch(const struct element *of, const struct element *previous) {
    const struct element *element = previous;
    do
        element = !element ? of->first_child : of->tag == TAG_BULLETML ? element->next : element->sibling;
    while (element && !is_branch(element, of));
    return element;
}

/* The top actions, or a bullet's. */
static void put_side_by_side(struct writer *writer, const struct element *of) {
    const struct element *branch = next_branch(of, NULL);
    if (branch && !next_branch(of, branch)) {
        put_steps(writer, branch);
        return;
    }
    start_line(writer);
    put_word(writer, WORD_TOGETHER, " {");
    for (writer->depth++; branch; branch = next_branch(of, branch)) {
        start_line(writer);
        put(writer, "{");
        put_indented(writer, branch);
        put(writer, "},");
    }
    writer->depth--;
    start_line(writer);
    put(writer, "},");
}

/* A parameter is worked out once. So if a bullet's own course uses one, the shot needs a pattern that is
 * given them. */
static bool needs_own_pattern(const struct element *reference) {
    if (!reference || reference->tag != TAG_BULLET_REF) return false;
    for (const struct element *child = reference->target->first_child; child; child = child->sibling)
        if (!is_action(child) && child->last_parameter > 0) return true;
    return false;
}

static const struct element *bullet_of(const struct element *fire) {
    const struct element *reference = element_child(fire, TAG_BULLET_REF);
    return reference ? reference->target : element_child(fire, TAG_BULLET);
}

static const struct course_part {
    enum tag tag;
    const char *field;
    struct expression argument; /* How a shot's own pattern gets that of the <fire>. */
} COURSE[] = {{TAG_DIRECTION, "angle", {.lua = "v.angle", .variable = "angle"}},
              {TAG_SPEED, "speed", {.lua = "v.speed", .variable = "speed"}}};

enum {
    COURSE_PARTS = sizeof COURSE / sizeof *COURSE
};

/* NULL if it has none, or if the bullet's own wins. */
static const struct element *course_of_fire(const struct element *fire, enum tag tag) {
    return element_child(bullet_of(fire), tag) ? NULL : element_child(fire, tag);
}

static void put_play(struct writer *writer, const struct element *reference, bool hands_on) {
    put_field(writer, "play");
    put_pattern_name(writer, reference->target);
    if (reference->target->last_parameter == 0) return;
    writer->separator = ", args = { ";
    put_parameters(writer, reference, hands_on);
    put(writer, " }");
}

static void put_fire(struct writer *writer, const struct element *fire, bool is_in_own_pattern) {
    const struct element *bullet = bullet_of(fire), *reference = element_child(fire, TAG_BULLET_REF);
    put_word(writer, WORD_FIRE, " {");
    writer->separator = " ";
    for (const struct course_part *part = COURSE; part < COURSE + COURSE_PARTS; part++) {
        const struct element *outer = course_of_fire(fire, part->tag);
        const struct element *given = outer ? outer : element_child(bullet, part->tag);
        if (given) {
            put_measure(writer, part->field, given,
                        outer && is_in_own_pattern ? &part->argument : &given->expression, false);
        } else if (part->tag == TAG_SPEED && writer->options->prefab) {
            put_field(writer, "speed");
            put(writer, "SPEED");
        }
    }
    const struct element *action = next_branch(bullet, NULL);
    if (action && reference) {
        put_play(writer, reference, is_in_own_pattern);
    } else if (action && action->tag == TAG_ACTION_REF && !next_branch(bullet, action)) {
        put_play(writer, action, false);
    } else if (action) {
        put_field(writer, "play");
        put(writer, "{");
        put_indented(writer, bullet);
        put(writer, "}");
    }
    put(writer, action || writer->separator[0] == ',' ? " }" : "}");
}

static void put_call(struct writer *writer, const struct element *reference) {
    bool is_shot = reference->tag == TAG_BULLET_REF, has_arguments = reference->target->last_parameter > 0;
    put_word(writer, WORD_CALL, has_arguments ? "(" : " ");
    put_pattern_name(writer, is_shot ? reference : reference->target);
    writer->separator = ", { ";
    put_parameters(writer, reference, false);
    for (const struct course_part *part = COURSE; is_shot && part < COURSE + COURSE_PARTS; part++) {
        const struct element *given = course_of_fire(reference->parent, part->tag);
        if (!given) continue;
        put_field(writer, part->field);
        put_number(writer, &given->expression, (struct conversion){.form = AS_IT_IS});
    }
    if (has_arguments) put(writer, " })");
}

static void put_change(struct writer *writer, const struct element *change, enum word word) {
    bool is_horizontal = writer->root->type == TYPE_HORIZONTAL;
    put_word(writer, word, " {");
    writer->separator = " ";
    for (const struct element *child = change->first_child; child; child = child->sibling) {
        if (child->tag == TAG_TERM) continue;
        bool is_y = child->tag == (is_horizontal ? TAG_HORIZONTAL : TAG_VERTICAL);
        const char *field = word == WORD_TURN           ? "angle"
                            : word == WORD_CHANGE_SPEED ? "speed"
                            : is_y                      ? "y"
                                                        : "x";
        put_measure(writer, field, child, &child->expression, is_y && !is_horizontal);
    }
    put_field(writer, "over");
    put_frames(writer, element_child(change, TAG_TERM));
    put(writer, " }");
}

static void put_step(struct writer *writer, const struct element *element) {
    const struct element *reference = element_child(element, TAG_BULLET_REF);
    switch (element->tag) {
    case TAG_FIRE:
        if (needs_own_pattern(reference))
            put_call(writer, reference);
        else
            put_fire(writer, element, false);
        break;
    case TAG_REPEAT:
        put_word(writer, WORD_LOOP, " { times = ");
        put_number(writer, &element_child(element, TAG_TIMES)->expression,
                   (struct conversion){.form = AS_TIMES});
        put(writer, ",");
        put_indented(writer, next_branch(element, NULL));
        put(writer, "}");
        break;
    case TAG_WAIT:
        put_word(writer, WORD_WAIT, "(");
        put_frames(writer, element);
        put(writer, ")");
        break;
    case TAG_CHANGE_DIRECTION: put_change(writer, element, WORD_TURN); break;
    case TAG_CHANGE_SPEED: put_change(writer, element, WORD_CHANGE_SPEED); break;
    case TAG_ACCEL: put_change(writer, element, WORD_ACCELERATE); break;
    case TAG_VANISH: put_word(writer, WORD_VANISH, "()"); break;
    default: put_call(writer, element);
    }
}

/* Each on a line of its own. */
static void put_steps(struct writer *writer, const struct element *element) {
    if (element->tag == TAG_ACTION) {
        for (const struct element *child = element->first_child; child; child = child->sibling)
            put_steps(writer, child);
    } else if (element->tag == TAG_BULLET || element->tag == TAG_BULLETML) {
        put_side_by_side(writer, element);
    } else if (element->tag != TAG_ACCEL || element->first_child != element->last_child) {
        start_line(writer);
        put_step(writer, element);
        put(writer, ",");
    }
}

/* ---- The script ---- */

static void put_arguments(struct writer *writer, const struct element *element) {
    bool is_shot = element->tag == TAG_BULLET_REF;
    int count = (is_shot ? element->target : element)->last_parameter;
    if (count == 0) return;
    put(writer, "\n  args = {");
    for (int number = 1; number <= count; number++)
        fprintf(writer->out, "%s p%d = 0", number > 1 ? "," : "", number);
    for (const struct course_part *part = COURSE; is_shot && part < COURSE + COURSE_PARTS; part++)
        if (course_of_fire(element->parent, part->tag)) fprintf(writer->out, ", %s = 0", part->field);
    put(writer, " },");
}

static void put_pattern(struct writer *writer, const struct element *element) {
    bool is_main = element == writer->root;
    put(writer, "\nsalvo.pattern ");
    if (is_main)
        put_string(writer, writer->options->name);
    else
        put_pattern_name(writer, element);
    put(writer, " {\n  prefab = BULLET,");
    if (is_main)
        put(writer, "\n  plane = \"xy\",\n  direction = { 0, -1, 0 },");
    else
        put_arguments(writer, element);
    writer->depth = 1;
    if (element->tag == TAG_BULLET_REF) {
        start_line(writer);
        put_fire(writer, element->parent, true);
        put(writer, ",");
    } else {
        put_steps(writer, element);
    }
    put(writer, "\n}\n");
}

static void put_patterns(struct writer *writer) {
    put_pattern(writer, writer->root);
    for (const struct element *element = writer->root->next; element; element = element->next) {
        bool is_wanted =
            element->is_referred_to || (element->parent == writer->root && !element_is_top(element));
        bool has_steps = element->tag != TAG_BULLET || next_branch(element, NULL);
        if (is_wanted && (element->replacement || !element->label))
            fprintf(writer->out, "\n-- The <%s> at line %lu is left out: %s.\n", tag_name(element->tag),
                    element->line, element->label ? "a later one has the same label" : "it has no label");
        else if ((is_wanted && has_steps) || needs_own_pattern(element))
            put_pattern(writer, element);
    }
}

static void put_head(const struct writer *writer) {
    const struct bulletml_options *options = writer->options;
    put(writer, "-- Imported from BulletML. The screen is the xy plane, with +y up.\n"
                "local salvo = require \"salvo\"\n\n");
    for (int word = 0; word < WORD_FRAMES; word++)
        if (writer->uses[word]) fprintf(writer->out, "local %s = salvo.steps.%s\n", WORDS[word], WORDS[word]);
    fprintf(writer->out, "\nlocal FRAME = 1 / 60\nlocal SPEED = %.15g / FRAME -- One unit a frame, in m/s.\n",
            options->scale);
    put(writer, options->prefab ? "local BULLET = " : "local BULLET = salvo.projectile ");
    put_string(writer, options->prefab ? options->prefab : options->name);
    put(writer, options->prefab ? "\n" : " { startSpeed = SPEED, maxLifeTime = false }\n");
    if (writer->uses[WORD_FRAMES] || writer->uses[WORD_SHORT_WAY]) put(writer, "\n");
    if (writer->uses[WORD_FRAMES])
        put(writer, "local function frames(count) return math.floor(count) * FRAME end\n");
    if (writer->uses[WORD_SHORT_WAY])
        put(writer,
            "local function shortWay(angle) return angle == -180 and 180 or (angle + 180) % 360 - 180 end\n");
}

static bool close_text(FILE *stream) {
    bool is_whole = !ferror(stream);
    return fclose(stream) == 0 && is_whole;
}

/* The head lists only what the patterns use, so they are written first. NULL if memory runs out. */
static char *write_script(const struct element *root, const struct bulletml_options *options) {
    char *patterns = NULL, *script = NULL;
    size_t size;
    struct writer writer = {open_memstream(&patterns, &size), root, options, .depth = 0};
    if (!writer.out) return NULL;
    put_patterns(&writer);
    writer.out = close_text(writer.out) && patterns ? open_memstream(&script, &size) : NULL;
    if (writer.out) {
        put_head(&writer);
        put(&writer, patterns);
    }
    free(patterns);
    if (writer.out && close_text(writer.out)) return script;
    free(script);
    return NULL;
}

static char *name_of_file(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return strndup(name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

char *bulletml_import(const char *path, const struct bulletml_options *options,
                      struct bulletml_error *error) {
    struct element *root = document_read(path, error);
    if (!root) return NULL;
    char *file_name = name_of_file(path);
    struct bulletml_options whole = *options;
    if (!whole.name) whole.name = file_name;
    char *script = whole.name ? write_script(root, &whole) : NULL;
    if (!script) snprintf(error->message, sizeof error->message, "%.1024s: out of memory", path);
    free(file_name);
    document_free(root);
    return script;
}
