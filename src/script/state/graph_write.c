#include "script/state/graph_write.h"

#include "script/state/graph_text.h"
#include "script/state/handle_archive.h"

#include <stdlib.h>

struct place {
    const struct node *value;
    uint32_t node;
};

/* A load makes values in this order. Those that it only finds come first, as their ages vary by engine. */
static int by_age(const void *left, const void *right) {
    const struct place *a = left, *b = right;
    bool is_found = a->value->is_found;
    if (is_found != b->value->is_found) return is_found ? -1 : 1;
    int order = is_found ? item_compare(&a->value->name, &b->value->name) : 0;
    if (order) return order;
    if (a->value->created != b->value->created) return a->value->created < b->value->created ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static salvo_status refuse(const struct graph *graph, uint32_t number, struct error *error) {
    const struct node *node = &graph->nodes.items[number], *parent = &graph->nodes.items[node->parent];
    bool is_callback =
        node->key.type == ITEM_SLOT && parent->kind == NODE_HANDLE && node->key.as.integer != HANDLE_DATA;
    struct text path = {0};
    text_add_path(&path, graph, number);
    return error_set(error, SALVO_ERROR_ARGUMENT, "%s is %s, which cannot be saved%s", path.characters,
                     node->name.as.text, is_callback ? "; define the target with salvo.target" : "");
}

static void write_text(struct archive *archive, const struct item *text) {
    size_t length = text->size;
    archive_bytes(archive, "a string", text->as.text, &length);
}

static void write_handle(struct references *references, struct handle *handle) {
    struct archive *archive = references->archive;
    archive_integer(archive, "a class", handle_class_number(handle->class), UINT8_MAX);
    archive_integer(archive, "id", handle->id, UINT64_MAX);
    archive_flag(archive, "dead", handle->is_released);
    reference_prefab(references, "definition", handle->compiled ? &handle->compiled->prefab : NULL);
    archive_handle(references, handle);
}

static void write_head(struct references *references, const struct node *node) {
    struct archive *archive = references->archive;
    const double *numbers = node->address;
    archive_integer(archive, "a kind of value", node->kind, UINT8_MAX);
    if (node->kind == NODE_NAMED) {
        write_text(archive, &node->name);
        write_text(archive, &node->detail);
    }
    for (int i = 0; i < (node->kind == NODE_VECTOR ? 3 : node->kind == NODE_ROTATION ? 4 : 0); i++)
        archive_any_number(archive, "a coordinate", numbers[i]);
    if (node->kind == NODE_SHAPE) reference_shape(references, "a shape", node->address);
    if (node->kind == NODE_HIT) archive_hit(archive, node->address);
    if (node->kind == NODE_HANDLE) write_handle(references, node->address);
}

static void write_item(struct archive *archive, const struct item *item, const uint32_t *ranks) {
    archive_integer(archive, "a type", item->type, UINT8_MAX);
    if (item->type == ITEM_INTEGER || item->type == ITEM_SLOT) {
        /* The sign goes in the lowest bit, so that a small negative number is short too. */
        uint64_t bits = (uint64_t)item->as.integer;
        archive_integer(archive, "an integer", bits << 1 ^ (0 - (bits >> 63)), UINT64_MAX);
    }
    if (item->type == ITEM_NUMBER) archive_any_number(archive, "a number", item->as.number);
    if (item->type == ITEM_STRING) write_text(archive, item);
    if (item->type == ITEM_NODE) archive_integer(archive, "a reference", ranks[item->as.node], UINT32_MAX);
}

void graph_write(const struct graph *graph, struct references *references) {
    struct archive *archive = references->archive;
    lua_State *L = graph->recording.L;
    size_t count = graph->nodes.count;
    struct place *places = lua_newuserdatauv(L, count * sizeof *places, 0);
    uint32_t *ranks = lua_newuserdatauv(L, count * sizeof *ranks, 0);
    for (uint32_t node = 0; node < count && archive_is_ok(archive); node++) {
        places[node] = (struct place){&graph->nodes.items[node], node};
        if (graph->nodes.items[node].kind == NODE_OPAQUE)
            archive_try(archive, refuse(graph, node, archive->error));
    }
    if (!archive_is_ok(archive)) return;
    qsort(places, count, sizeof *places, by_age);

    archive_count(archive, "values", count, 0);
    for (uint32_t rank = 0; rank < count; rank++) {
        ranks[places[rank].node] = rank;
        write_head(references, &graph->nodes.items[places[rank].node]);
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct node *node = &graph->nodes.items[places[rank].node];
        archive_count(archive, "entries", node->count, 0);
        for (uint32_t i = 0; i < node->count; i++) {
            write_item(archive, &node_entries(graph, node)[i].key, ranks);
            write_item(archive, &node_entries(graph, node)[i].value, ranks);
        }
    }
    archive_integer(archive, "the root", ranks[0], UINT32_MAX);
    lua_pop(L, 2);
}
