/* Keeps LeakSanitizer to the demo's own memory. What drivers hold looks lost once they are unloaded. */
#include "demo.h"

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>

/* SDL loses a message when there is no session bus. */
SALVO_API const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so";
}

/* gcc 12's runtime guesses the size of a driver's thread-local block from its address. Now and then it
 * guesses wrong, and the leak check crashes. */
SALVO_API const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

void leaks_check(void) {
    __lsan_do_leak_check();
}
#else
void leaks_check(void) {
}
#endif
