/* What scripts write to `data` and `self` during a prediction is undone at its end. Each is recorded, with
 * all that it holds, when a script first reaches for it. */
#ifndef SALVO_SCRIPT_STATE_UNDO_H
#define SALVO_SCRIPT_STATE_UNDO_H

#include "script/world/handle.h"

/* The bindings' ways to the `data` of the handle or world at index 1. The value to assign is on top of the
 * stack, and is popped. All three may raise. */
void undoable_push_data(lua_State *L, salvo_world *world);
void undoable_set_data(lua_State *L, salvo_world *world);
void undoable_push_self(lua_State *L, struct handle *handle, unsigned part);

/* It has no members, and scripts never see one. */
extern const struct binding undo_binding;

/* For prediction_def's `finish`, with the world as its context. False if memory ran out. */
bool undo_prediction(void *context);

#endif
