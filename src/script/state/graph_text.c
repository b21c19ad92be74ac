#include "script/state/graph_text.h"

#include "script/state/handle_archive.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_CHARACTERS_SHOWN = 60,
    MOST_STEPS_SHOWN = 16
};

void text_add(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->characters + text->length, sizeof text->characters - text->length, format,
                    arguments);
    va_end(arguments);
    text->length += strlen(text->characters + text->length);
}

static void add_string(struct text *text, const char *quote, const struct item *string) {
    size_t shown = string->size < MOST_CHARACTERS_SHOWN ? string->size : MOST_CHARACTERS_SHOWN;
    while (shown > 0 && shown < string->size && (string->as.text[shown] & 0xc0) == 0x80)
        shown--;
    text_add(text, "%s%.*s%s%s", quote, (int)shown, string->as.text, shown < string->size ? "..." : "",
             quote);
}

static void add_numbers(struct text *text, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char number[32];
        archive_spell_number(number, numbers[i]);
        text_add(text, "%s%s%s", i == 0 ? "(" : ", ", number, i + 1 == count ? ")" : "");
    }
}

static void add_node(struct text *text, const struct node *node) {
    switch (node->kind) {
    case NODE_VECTOR: add_numbers(text, node->address, 3); break;
    case NODE_ROTATION: add_numbers(text, node->address, 4); break;
    case NODE_SHAPE: text_add(text, "a shape"); break;
    case NODE_HIT: text_add(text, "a hit"); break;
    case NODE_HANDLE: text_add_root(text, node); break;
    case NODE_NAMED:
    case NODE_OPAQUE: add_string(text, "", &node->name); break;
    default: text_add(text, "a table");
    }
}

void text_add_item(struct text *text, const struct graph *graph, const struct item *item) {
    char number[32];
    switch (item->type) {
    case ITEM_FALSE: text_add(text, "false"); break;
    case ITEM_TRUE: text_add(text, "true"); break;
    case ITEM_INTEGER: text_add(text, LUA_INTEGER_FMT, item->as.integer); break;
    case ITEM_NUMBER:
        archive_spell_number(number, item->as.number);
        text_add(text, "%s%s", number, number[strspn(number, "-0123456789")] ? "" : ".0");
        break;
    case ITEM_STRING: add_string(text, "\"", item); break;
    case ITEM_NODE: add_node(text, &graph->nodes.items[item->as.node]); break;
    case ITEM_WORLD: text_add(text, "the world"); break;
    default: text_add(text, "nil");
    }
}

static bool is_identifier(const struct item *key) {
    static const char characters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return key->type == ITEM_STRING && key->size > 0 && strspn(key->as.text, characters) == key->size &&
           key->as.text[0] > '9';
}

void text_add_key(struct text *text, const struct graph *graph, const struct node *node,
                  const struct item *key, bool is_first) {
    const char *dot = is_first ? "" : ".";
    /* Where lua/salvo/core/selves.lua keeps some fields of a `self`. */
    if (key->type == ITEM_STRING && strcmp(key->as.text, "assigned fields") == 0) return;
    if (key->type == ITEM_SLOT && node->kind == NODE_HIT) {
        text_add(text, "%s%s", dot, key->as.integer == KEEPS_BODY ? "body" : "projectile");
    } else if (key->type == ITEM_SLOT) {
        text_add(text, "%s%s", dot, handle_slot_name(node->address, (int)key->as.integer));
    } else if (key->type == ITEM_METATABLE || key->type == ITEM_NIL) {
        text_add(text, "%s(%s)", dot, key->type == ITEM_NIL ? "a key" : "its metatable");
    } else if (is_identifier(key)) {
        text_add(text, "%s", dot);
        add_string(text, "", key);
    } else {
        text_add(text, "[");
        text_add_item(text, graph, key);
        text_add(text, "]");
    }
}

void text_add_root(struct text *text, const struct node *root) {
    char name[200] = "the world";
    if (root->kind == NODE_HANDLE) handle_spell(root->address, name, sizeof name);
    text_add(text, "%s", name);
}

void text_add_path(struct text *text, const struct graph *graph, uint32_t node) {
    const struct node *steps[MOST_STEPS_SHOWN];
    size_t count = 0;
    /* Of a longer path, the steps nearest the root are shown. */
    for (; graph->nodes.items[node].parent != node; node = graph->nodes.items[node].parent)
        steps[count++ % MOST_STEPS_SHOWN] = &graph->nodes.items[node];
    text_add_root(text, &graph->nodes.items[node]);
    text_add(text, ": ");
    for (size_t i = 0; i < count && i < MOST_STEPS_SHOWN; i++) {
        const struct node *step = steps[(count - 1 - i) % MOST_STEPS_SHOWN];
        text_add_key(text, graph, &graph->nodes.items[step->parent], &step->key, i == 0);
    }
    if (count > MOST_STEPS_SHOWN) text_add(text, "...");
}
