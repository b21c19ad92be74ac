/* "Did you mean". */
#ifndef SALVO_SCRIPT_RUNTIME_SPELLING_H
#define SALVO_SCRIPT_RUNTIME_SPELLING_H

#include <lua.h>
#include <stdbool.h>

/* Edits between two words, ignoring case; swapping neighbours is one. */
unsigned spelling_distance(const char *first, const char *second);

/* Pushes "; did you mean 'x'?" with the nearest of a list of strings. If none is near, it pushes the list
 * itself as text, or with `only_near` an empty string. Both may raise. */
const char *spelling_hint(lua_State *L, const char *word, int list, bool only_near);
/* `names` ends with NULL. */
const char *spelling_hint_among(lua_State *L, const char *word, const char *const *names);
void push_name_list(lua_State *L, const char *const *names);

#endif
