/* Turns text as editors save it into UTF-8. */
#ifndef SALVO_BASE_ENCODING_H
#define SALVO_BASE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

bool encoding_has_utf16_mark(const char *text, size_t length);
bool encoding_is_utf8(const char *text, size_t length);

/* Both return the length of the UTF-8, and only measure it if `utf8` is NULL. UTF-16 must start with its byte
 * order mark, which is dropped; half a character becomes U+FFFD. */
size_t encoding_from_utf16(const char *text, size_t length, char *utf8);
size_t encoding_from_windows_1252(const char *text, size_t length, char *utf8);

#endif
