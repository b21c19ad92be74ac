#include "script/state/state_hash.h"

#include "base/random.h"
#include "script/state/handle_archive.h"
#include "script/state/protected.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"

#include <string.h>

/* A node's depth is 0 until the search meets it, and then its place on the search's stack, from 1. */
#define HASHED UINT32_MAX

void digest_open(struct digest *digest, salvo_engine *engine, enum archive_mode mode) {
    struct catalog *catalog = &engine->catalog;
    digest->archive =
        (struct archive){mode, &catalog->allocator, &catalog->names, &catalog->error, .status = SALVO_OK};
    digest->references =
        (struct references){&digest->archive, catalog, .first_plain_payload = PAYLOAD_OF_SHOT};
}

void digest_close(struct digest *digest) {
    if (!digest->archive.allocator) return;
    references_free(&digest->references);
    archive_free(&digest->archive);
}

void digest_simulation(struct digest *digest, salvo_snapshot *snapshot) {
    struct archive *archive = &digest->archive;
    salvo_world_def settings = *world_settings(snapshot->sim);
    archive_settings(archive, &settings);
    archive_world(&digest->references, snapshot->sim);
    archive_begin_object(archive, "the scripts' counters", 0, NULL);
    archive_integer(archive, "the count of objects added", snapshot->fields.objects_made, UINT64_MAX);
    archive_integer(archive, "the count of timers started", snapshot->fields.timers_made, UINT64_MAX);
}

void digest_fields(struct digest *digest, const struct node *node) {
    if (node->kind == NODE_HIT) archive_hit(&digest->archive, node->address);
    if (node->kind != NODE_HANDLE) return;
    struct handle *handle = node->address;
    archive_integer(&digest->archive, "id", handle->id, UINT64_MAX);
    archive_flag(&digest->archive, "alive", !handle->is_released);
    /* A projectile that was met only after its end has no definition. */
    if (handle->class != &projectile_class)
        reference_prefab(&digest->references, "definition",
                         handle->compiled ? &handle->compiled->prefab : NULL);
    archive_handle(&digest->references, handle);
}

static uint64_t combine(uint64_t first, uint64_t second) {
    return random_nth(random_mix(first), second);
}

/* What it is, apart from its entries. */
static uint64_t hash_head(salvo_engine *engine, const struct node *node) {
    if (node->kind == NODE_TABLE) return NODE_TABLE;
    struct digest digest;
    struct item name = node->name;
    digest_open(&digest, engine, ARCHIVE_HASH);
    size_t length = name.size;
    if (node->kind == NODE_NAMED || node->kind == NODE_OPAQUE)
        archive_bytes(&digest.archive, "name", name.as.text, &length);
    if (node->kind == NODE_VECTOR)
        archive_vector(&digest.archive, "vector", *(const vector *)node->address, INFINITY);
    if (node->kind == NODE_ROTATION)
        archive_rotation(&digest.archive, "rotation", *(const quaternion *)node->address);
    if (node->kind == NODE_SHAPE) reference_shape(&digest.references, "shape", node->address);
    digest_fields(&digest, node);
    return combine(node->kind, digest.archive.hash);
}

uint64_t item_hash(const struct graph *graph, const struct item *item) {
    uint64_t bits = 0;
    if (item->type == ITEM_INTEGER || item->type == ITEM_SLOT) bits = (uint64_t)item->as.integer;
    if (item->type == ITEM_NUMBER && !isnan(item->as.number)) {
        double number = item->as.number + 0.0;
        memcpy(&bits, &number, sizeof bits);
        bits++;
    }
    if (item->type == ITEM_STRING) bits = archive_hash_bytes(item->as.text, item->size);
    if (item->type == ITEM_NODE) {
        /* A live handle is a root, and what it holds counts there. */
        const struct node *node = &graph->nodes.items[item->as.node];
        bits = node_is_live_handle(node) ? item->size : node->hash;
    }
    return combine(item->type, bits);
}

struct visit {
    uint32_t node, entry;
    uint64_t sum;
};

static bool needs_visit(const struct graph *graph, const struct item *item) {
    return item->type == ITEM_NODE && graph->nodes.items[item->as.node].depth == 0 &&
           !node_is_live_handle(&graph->nodes.items[item->as.node]);
}

/* A way back to a table that is still being hashed counts as how far back that is. */
static uint64_t hash_within(const struct graph *graph, const struct item *item, uint32_t depth) {
    const struct node *node = item->type == ITEM_NODE ? &graph->nodes.items[item->as.node] : NULL;
    return node && !node_is_live_handle(node) && node->depth != HASHED ? depth - node->depth
                                                                       : item_hash(graph, item);
}

/* Depth first, with a stack of its own that has room for every node. */
static uint64_t hash_from(struct graph *graph, salvo_engine *engine, struct visit *stack, uint32_t root) {
    uint32_t depth = graph->nodes.items[root].depth = 1;
    stack[0] = (struct visit){root, 0, 0};
    while (depth > 0) {
        struct visit *visit = &stack[depth - 1];
        struct node *node = &graph->nodes.items[visit->node];
        if (visit->entry == node->count) {
            node->hash = combine(hash_head(engine, node), visit->sum);
            node->depth = HASHED;
            depth--;
            continue;
        }
        const struct entry *entry = &node_entries(graph, node)[visit->entry];
        const struct item *next = entry->is_unhashed                  ? NULL
                                  : needs_visit(graph, &entry->key)   ? &entry->key
                                  : needs_visit(graph, &entry->value) ? &entry->value
                                                                      : NULL;
        if (next) {
            stack[depth] = (struct visit){next->as.node, 0, 0};
            graph->nodes.items[next->as.node].depth = ++depth;
            continue;
        }
        if (!entry->is_unhashed)
            visit->sum +=
                combine(hash_within(graph, &entry->key, depth), hash_within(graph, &entry->value, depth));
        visit->entry++;
    }
    return graph->nodes.items[root].hash;
}

uint64_t graph_hash(struct graph *graph) {
    lua_State *L = graph->recording.L;
    salvo_engine *engine = engine_of(L);
    struct visit *stack = lua_newuserdatauv(L, graph->nodes.count * sizeof *stack, 0);
    uint64_t hash = hash_from(graph, engine, stack, 0);
    for (size_t i = 0; i < graph->handles.count; i++) {
        uint32_t root = graph->handles.items[i].node;
        if (!node_is_blank(graph, &graph->nodes.items[root]))
            hash = combine(hash, hash_from(graph, engine, stack, root));
    }
    lua_pop(L, 1);
    return hash;
}

struct hashing {
    salvo_snapshot *snapshot;
    struct graph graph;
};

static salvo_status hash_snapshot(lua_State *L, void *context) {
    struct hashing *job = context;
    salvo_snapshot *snapshot = job->snapshot;
    graph_of_snapshot(&job->graph, L, snapshot, 1);
    struct digest digest;
    digest_open(&digest, snapshot->resource.engine, ARCHIVE_HASH);
    digest_simulation(&digest, snapshot);
    snapshot->hash = combine(digest.archive.hash, graph_hash(&job->graph));
    snapshot->has_hash = true;
    engine_spend_on_request(snapshot->resource.engine, snapshot->bytes / 8);
    return SALVO_OK;
}

salvo_status snapshot_hash(lua_State *L, salvo_snapshot *snapshot, int index, uint64_t *hash) {
    TRY(snapshot_check_whole(snapshot));
    struct hashing job = {.snapshot = snapshot};
    salvo_status status = snapshot->has_hash
                              ? SALVO_OK
                              : call_with_value(snapshot->resource.engine, L, index, hash_snapshot, &job);
    graph_free(&job.graph);
    *hash = snapshot->hash;
    return status;
}
