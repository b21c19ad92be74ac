/* How a save refers to what its world shares with the engine: prefabs, shapes and layers. */
#ifndef SALVO_SIM_SAVE_REFERENCES_H
#define SALVO_SIM_SAVE_REFERENCES_H

#include "base/pointer_map.h"
#include "geometry/shapes/shape_archive.h"
#include "sim/store/catalog.h"

/* Nothing that a world can reach in play is this far, fast or late. */
#define LARGEST_SAVED 1e18

struct references {
    struct archive *archive;
    struct catalog *catalog;
    /* The catalog's numbers of the prefabs that the save has described, in its order. A hash needs none. */
    ARRAY(uint32_t) prefabs;
    struct known_shapes known;
    uint32_t first_plain_payload; /* Below it, an event's payload means something only in its own world. */

    /* Those met so far. When reading, each has a reference. */
    ARRAY(salvo_shape *) shapes;
    struct pointer_map shape_numbers;
};

void references_free(struct references *references);

/* Both may be NULL. */
struct prefab *reference_prefab(struct references *references, const char *field, struct prefab *prefab);
salvo_shape *reference_shape(struct references *references, const char *field, salvo_shape *shape);
/* For a salvo_prefab, or 0. */
salvo_prefab reference_definition(struct references *references, const char *field, salvo_prefab definition);
/* The catalog's number of some prefab with that definition. */
uint32_t catalog_find_definition(const struct catalog *catalog, salvo_prefab definition);

unsigned reference_layer(struct references *references, const char *field, unsigned layer);
uint64_t reference_mask(struct references *references, const char *field, uint64_t mask);

#endif
