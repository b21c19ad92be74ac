/* salvo.core.sight: a weapon's eye, and the geometry of a shot from it. In Lua each shot made a dozen vectors
 * and two hits that nothing kept. All but objectsOwnedBy take the weapon's handle first. */
#ifndef SALVO_SCRIPT_BIND_SIGHT_H
#define SALVO_SCRIPT_BIND_SIGHT_H

#include "script/world/handle.h"

/* Pushes the module. It may raise. */
void push_sight(lua_State *L);

/* ---- The same for the weapon's twin. Those that take an `L` may raise. ---- */

struct sight {
    struct object_handle *weapon;
    salvo_id owner; /* Rays pass through it. */
    double at;
    bool has_at;
};

/* What is under the crosshair. */
struct view {
    salvo_hit hit;
    vector point;
    bool found;
    bool sees; /* It found something that the eye is not inside. */
};

struct muzzle {
    vector position, direction;
    vector barrel;   /* From the eye to it. */
    bool is_blocked; /* There is something in between, or it is past the aim point. */
};

vector sight_turn(const struct object_handle *weapon, vector direction, double yaw, double pitch);
/* Not of length 1. Misses are even over a disc, or along a line in a 2D world. */
vector sight_scatter(struct object_handle *weapon, vector direction, double spread);
bool sight_cast(lua_State *L, const struct sight *sight, vector origin, vector translation, uint64_t mask,
                salvo_hit *hit);
void sight_look(lua_State *L, const struct sight *sight, vector eye, double distance, uint64_t mask,
                struct view *view);
struct muzzle sight_muzzle(lua_State *L, const struct sight *sight, vector eye, vector offset, vector point,
                           uint64_t mask);
/* Sends the host the `fire` event. The aim point may be NULL. */
void sight_announce(lua_State *L, const struct sight *sight, double mode, vector position, vector direction,
                    const vector *point);

#endif
