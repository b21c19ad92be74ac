#include "cli/bulletml_document.h"

#include "base/compiler.h"

#include <errno.h>
#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE = 1 << 20,
    LONGEST_EXPRESSION = 4096,
    DEEPEST = 60,
    DEEPEST_REPEATS = 8,
    NAMESPACE_END = '|'
};

#define BIT(n) (1U << (n))
#define ACTIONS (BIT(TAG_ACTION) | BIT(TAG_ACTION_REF))
#define BULLETS (BIT(TAG_BULLET) | BIT(TAG_BULLET_REF))
#define COURSE (BIT(TAG_DIRECTION) | BIT(TAG_SPEED))
#define COMMANDS                                                                                             \
    (ACTIONS | BIT(TAG_FIRE) | BIT(TAG_FIRE_REF) | BIT(TAG_REPEAT) | BIT(TAG_CHANGE_DIRECTION) |             \
     BIT(TAG_CHANGE_SPEED) | BIT(TAG_ACCEL) | BIT(TAG_VANISH) | BIT(TAG_WAIT))
#define MEASURES (BIT(TYPE_ABSOLUTE) | BIT(TYPE_RELATIVE) | BIT(TYPE_SEQUENCE))

/* The sets of tags are of its children: any number, at most one each, and exactly one from each of two. */
static const struct rule {
    const char *name;
    unsigned many, optional, needed[2];
    unsigned types;
} RULES[TAG_COUNT] = {
    [TAG_BULLETML] = {"bulletml", BIT(TAG_ACTION) | BIT(TAG_BULLET) | BIT(TAG_FIRE),
                      .types = BIT(TYPE_NONE) | BIT(TYPE_VERTICAL) | BIT(TYPE_HORIZONTAL)},
    [TAG_ACTION] = {"action", .many = COMMANDS},
    [TAG_ACTION_REF] = {"actionRef", .many = BIT(TAG_PARAM)},
    [TAG_BULLET] = {"bullet", .many = ACTIONS, .optional = COURSE},
    [TAG_BULLET_REF] = {"bulletRef", .many = BIT(TAG_PARAM)},
    [TAG_FIRE] = {"fire", .optional = COURSE, .needed = {BULLETS}},
    [TAG_FIRE_REF] = {"fireRef", .many = BIT(TAG_PARAM)},
    [TAG_REPEAT] = {"repeat", .needed = {BIT(TAG_TIMES), ACTIONS}},
    [TAG_CHANGE_DIRECTION] = {"changeDirection", .needed = {BIT(TAG_DIRECTION), BIT(TAG_TERM)}},
    [TAG_CHANGE_SPEED] = {"changeSpeed", .needed = {BIT(TAG_SPEED), BIT(TAG_TERM)}},
    [TAG_ACCEL] = {"accel", .optional = BIT(TAG_HORIZONTAL) | BIT(TAG_VERTICAL), .needed = {BIT(TAG_TERM)}},
    [TAG_VANISH] = {.name = "vanish"},
    [TAG_WAIT] = {.name = "wait"},
    [TAG_DIRECTION] = {"direction", .types = MEASURES | BIT(TYPE_AIM)},
    [TAG_SPEED] = {"speed", .types = MEASURES},
    [TAG_HORIZONTAL] = {"horizontal", .types = MEASURES},
    [TAG_VERTICAL] = {"vertical", .types = MEASURES},
    [TAG_TERM] = {.name = "term"},
    [TAG_TIMES] = {.name = "times"},
    [TAG_PARAM] = {.name = "param"},
};

static const char *const TYPE_NAMES[TYPE_COUNT] = {"absolute", "relative", "sequence",  "aim",
                                                   "none",     "vertical", "horizontal"};

struct reader {
    const char *path;
    struct bulletml_error *error;
    XML_Parser parser;
    bool has_failed;
    struct element *root, *open, *last;
    size_t count, length;
    char text[LONGEST_EXPRESSION + 1];
};

const char *tag_name(enum tag tag) {
    return RULES[tag].name;
}

static struct element *child_among(const struct element *parent, unsigned tags) {
    struct element *child = parent->first_child;
    while (child && !(BIT(child->tag) & tags))
        child = child->sibling;
    return child;
}

const struct element *element_child(const struct element *parent, enum tag tag) {
    return child_among(parent, BIT(tag));
}

bool element_is_top(const struct element *element) {
    return element->tag == TAG_ACTION && element->label && strncmp(element->label, "top", 3) == 0;
}

static bool is_reference(enum tag tag) {
    return tag == TAG_ACTION_REF || tag == TAG_BULLET_REF || tag == TAG_FIRE_REF;
}

/* Only the first counts. Line 0 is the whole file. */
PRINTF_LIKE(3, 4) static void fail(struct reader *reader, unsigned long line, const char *format, ...) {
    if (reader->has_failed) return;
    reader->has_failed = true;
    char *message = reader->error->message;
    size_t room = sizeof reader->error->message;
    int used = line ? snprintf(message, room, "%.1024s:%lu: ", reader->path, line)
                    : snprintf(message, room, "%.1024s: ", reader->path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, room - (size_t)used, format, arguments);
    va_end(arguments);
    if (reader->parser) XML_StopParser(reader->parser, XML_FALSE);
}

static unsigned long line_of(const struct reader *reader) {
    return (unsigned long)XML_GetCurrentLineNumber(reader->parser);
}

static void check_place(struct reader *reader, enum tag tag) {
    const struct element *parent = reader->open;
    if (!parent) {
        if (tag != TAG_BULLETML) fail(reader, line_of(reader), "the file must start with <bulletml>");
        return;
    }
    const struct rule *rule = &RULES[parent->tag];
    unsigned rivals = rule->needed[0] & BIT(tag)   ? rule->needed[0]
                      : rule->needed[1] & BIT(tag) ? rule->needed[1]
                                                   : rule->optional & BIT(tag);
    if (!rivals && !(rule->many & BIT(tag)))
        fail(reader, line_of(reader), "<%s> cannot be inside <%s>", tag_name(tag), rule->name);
    const struct element *rival = rivals ? child_among(parent, rivals) : NULL;
    if (rival)
        fail(reader, line_of(reader), "this <%s> has a <%s> already", rule->name, tag_name(rival->tag));
    int depth = 1, repeats = tag == TAG_REPEAT;
    for (; parent; parent = parent->parent, depth++)
        repeats += parent->tag == TAG_REPEAT;
    if (depth > DEEPEST) fail(reader, line_of(reader), "elements are nested more than %d deep", DEEPEST);
    if (repeats > DEEPEST_REPEATS)
        fail(reader, line_of(reader), "<repeat> is nested more than %d deep", DEEPEST_REPEATS);
}

static void read_attribute(struct reader *reader, struct element *element, const char *name,
                           const char *value) {
    const struct rule *rule = &RULES[element->tag];
    if (strcmp(name, "label") == 0 && element->tag >= TAG_ACTION && element->tag <= TAG_FIRE_REF) {
        element->label = strdup(value);
        if (!element->label) fail(reader, 0, "out of memory");
    } else if (strcmp(name, "type") == 0 && rule->types) {
        int type = 0;
        while (type < TYPE_COUNT && !(rule->types & BIT(type) && strcmp(TYPE_NAMES[type], value) == 0))
            type++;
        if (type == TYPE_COUNT) fail(reader, element->line, "<%s> has no type '%.80s'", rule->name, value);
        element->type = (enum type)type;
    } else if (!strchr(name, NAMESPACE_END)) { /* Those such as xsi:schemaLocation are for other readers. */
        fail(reader, element->line, "<%s> has no attribute '%.80s'", rule->name, name);
    }
}

static void XMLCALL open_element(void *context, const char *name, const char **attributes) {
    struct reader *reader = context;
    if (strrchr(name, NAMESPACE_END)) name = strrchr(name, NAMESPACE_END) + 1;
    int tag = 0;
    while (tag < TAG_COUNT && strcmp(RULES[tag].name, name) != 0)
        tag++;
    if (tag == TAG_COUNT)
        fail(reader, line_of(reader), "BulletML has no element <%.80s>", name);
    else
        check_place(reader, (enum tag)tag);
    struct element *element = reader->has_failed ? NULL : malloc(sizeof *element), *parent = reader->open;
    if (!element) {
        fail(reader, 0, "out of memory");
        return;
    }
    *element = (struct element){(enum tag)tag, tag == TAG_DIRECTION ? TYPE_AIM : TYPE_ABSOLUTE,
                                line_of(reader), reader->count++, .parent = parent};
    *(reader->last ? &reader->last->next : &reader->root) = element;
    if (parent) {
        *(parent->last_child ? &parent->last_child->sibling : &parent->first_child) = element;
        parent->last_child = element;
    }
    reader->open = reader->last = element;
    reader->length = 0;
    for (; *attributes; attributes += 2)
        read_attribute(reader, element, attributes[0], attributes[1]);
    if (is_reference(element->tag) && !element->label)
        fail(reader, element->line, "<%s> needs a label", name);
}

static void XMLCALL add_text(void *context, const char *text, int length) {
    struct reader *reader = context;
    for (int i = 0; i < length && !reader->has_failed; i++) {
        bool is_space = strchr(" \t\r\n", text[i]) != NULL;
        if (reader->open->tag < TAG_WAIT) {
            if (!is_space)
                fail(reader, line_of(reader), "<%s> cannot hold text", tag_name(reader->open->tag));
        } else if (reader->length == LONGEST_EXPRESSION) {
            fail(reader, reader->open->line, "an expression has more than %d characters", LONGEST_EXPRESSION);
        } else if (!is_space || reader->length > 0) {
            reader->text[reader->length++] = (char)(is_space ? ' ' : text[i]);
        }
    }
}

static void XMLCALL close_element(void *context, const char *name) {
    (void)name;
    struct reader *reader = context;
    if (reader->has_failed) return;
    struct element *element = reader->open;
    const struct rule *rule = &RULES[element->tag];
    for (int i = 0; i < 2; i++)
        if (rule->needed[i] && !child_among(element, rule->needed[i]))
            fail(reader, element->line, "<%s> lacks its <%s>", rule->name,
                 tag_name((enum tag)lowest_bit(rule->needed[i])));
    if (element->tag >= TAG_WAIT) {
        reader->text[reader->length] = '\0';
        const char *problem = expression_parse(reader->text, &element->expression);
        if (problem) fail(reader, element->line, "<%s> has '%.80s': %s", rule->name, reader->text, problem);
        element->last_parameter = element->expression.last_parameter;
    }
    reader->open = element->parent;
    if (reader->open && reader->open->last_parameter < element->last_parameter)
        reader->open->last_parameter = element->last_parameter;
}

/* expat fetches nothing by itself, so the text of an entity from outside would silently be missing. */
static void XMLCALL refuse_entity(void *context, const char *name, int is_parameter) {
    (void)is_parameter;
    fail(context, line_of(context), "the entity '%.80s' cannot be used: no DTD is read", name);
}

static void XMLCALL refuse_declaration(void *context, const char *name, int is_parameter, const char *value,
                                       int length, const char *base, const char *system_id,
                                       const char *public_id, const char *notation) {
    (void)value, (void)length, (void)base, (void)system_id, (void)public_id, (void)notation;
    refuse_entity(context, name, is_parameter);
}

static void parse(struct reader *reader, FILE *file) {
    XML_Parser parser = reader->parser;
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    XML_SetSkippedEntityHandler(parser, refuse_entity);
    XML_SetEntityDeclHandler(parser, refuse_declaration);
    void *buffer = XML_GetBuffer(parser, LARGEST_FILE + 1);
    size_t size = buffer ? fread(buffer, 1, LARGEST_FILE + 1, file) : 0;
    if (!buffer || ferror(file)) fail(reader, 0, "%s", buffer ? strerror(errno) : "out of memory");
    if (size > LARGEST_FILE) fail(reader, 0, "a BulletML file can have at most 1 MiB");
    if (reader->has_failed || XML_ParseBuffer(parser, (int)size, XML_TRUE) == XML_STATUS_OK) return;
    enum XML_Error code = XML_GetErrorCode(parser);
    bool is_encoding = code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING;
    fail(reader, line_of(reader), "%s%s", XML_ErrorString(code),
         is_encoding                       ? "; save it as UTF-8"
         : code == XML_ERROR_INVALID_TOKEN ? "; is it XML, and saved as UTF-8?"
                                           : "");
}

static int by_label(const void *left, const void *right) {
    const struct element *a = *(struct element *const *)left, *b = *(struct element *const *)right;
    return a->tag != b->tag ? (int)a->tag - (int)b->tag : strcmp(a->label, b->label);
}

static int by_label_and_place(const void *left, const void *right) {
    const struct element *a = *(struct element *const *)left, *b = *(struct element *const *)right;
    int order = by_label(left, right);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* Sorts them, and of those with one label keeps the last, as libBulletML does. */
static size_t list_labelled(const struct reader *reader, struct element **list) {
    size_t count = 0, kept = 0;
    for (struct element *element = reader->root; element; element = element->next)
        if (element->label && !is_reference(element->tag)) list[count++] = element;
    qsort((void *)list, count, sizeof *list, by_label_and_place);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && by_label((void *)&list[i], (void *)&list[i + 1]) == 0)
            list[i]->replacement = list[i + 1];
        else
            list[kept++] = list[i];
    }
    return kept;
}

static void resolve(struct reader *reader, struct element *reference, struct element **labelled,
                    size_t count) {
    struct element wanted = {.tag = reference->tag - 1, .label = reference->label}, *key = &wanted;
    struct element **found =
        (struct element **)bsearch((void *)&key, (void *)labelled, count, sizeof key, by_label);
    if (!found) {
        fail(reader, reference->line, "no <%s> has the label '%.80s'", tag_name(wanted.tag), wanted.label);
        return;
    }
    reference->target = *found;
    reference->target->is_referred_to = true;
    int given = 0;
    for (const struct element *param = reference->first_child; param; param = param->sibling)
        given++;
    if (given < reference->target->last_parameter)
        fail(reader, reference->line, "'%.80s' uses $%d, but this gives it %d <param>", wanted.label,
             reference->target->last_parameter, given);
}

static void resolve_all(struct reader *reader) {
    struct element **labelled = (struct element **)malloc(reader->count * sizeof *labelled);
    if (!labelled) {
        fail(reader, 0, "out of memory");
        return;
    }
    size_t count = list_labelled(reader, labelled);
    bool has_top = false;
    for (struct element *element = reader->root; element; element = element->next) {
        if (is_reference(element->tag)) resolve(reader, element, labelled, count);
        has_top |= element_is_top(element);
        if (element_is_top(element) && element->last_parameter > 0)
            fail(reader, element->line, "'%.80s' uses $%d, but a top action has no parameters",
                 element->label, element->last_parameter);
    }
    if (!has_top) fail(reader, reader->root->line, "no <action> has a label that starts with 'top'");
    free((void *)labelled);
}

struct element *document_read(const char *path, struct bulletml_error *error) {
    struct reader reader = {.path = path, .error = error};
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail(&reader, 0, "%s", strerror(errno));
        return NULL;
    }
    reader.parser = XML_ParserCreateNS(NULL, NAMESPACE_END);
    if (reader.parser)
        parse(&reader, file);
    else
        fail(&reader, 0, "out of memory");
    fclose(file);
    XML_ParserFree(reader.parser);
    reader.parser = NULL;
    if (!reader.has_failed && reader.root) resolve_all(&reader);
    if (!reader.has_failed) return reader.root;
    document_free(reader.root);
    return NULL;
}

void document_free(struct element *root) {
    for (struct element *element = root, *next; element; element = next) {
        next = element->next;
        free(element->label);
        free(element->expression.lua);
        free(element);
    }
}
