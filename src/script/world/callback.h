/* One call of a script's function on behalf of a world. A failure is reported, and switches off the part that
 * failed. Nothing here raises. */
#ifndef SALVO_SCRIPT_WORLD_CALLBACK_H
#define SALVO_SCRIPT_WORLD_CALLBACK_H

#include "script/runtime/call.h"

enum outcome {
    OUTCOME_RETURNED,
    OUTCOME_FAILED,
    OUTCOME_SKIPPED /* An outer callback has spent the budget. */
};

/* Calls the function that is under its arguments on the engine's thread; failure_capture is at `handler`.
 * Unless it returns, it leaves no results. An error is reported, and switches the part off. */
enum outcome callback_call(struct callback *callback, int handler, int argument_count, int results);
/* The same for a body that pushes and calls the function itself. */
enum outcome callback_run(struct callback *callback, protected_body *body, void *context);
/* Such a body makes its call with this, which is lua_call with no results, unless the function has run away.
 */
void callback_invoke(lua_State *L, salvo_engine *engine, int argument_count);
/* The names that messages and observers use. */
salvo_callback_info callback_describe(const struct callback *callback);

#endif
