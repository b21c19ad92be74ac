/* Invariants. They are checked where SALVO_ASSERTIONS is defined: in test, sanitizer and fuzz builds. */
#ifndef SALVO_BASE_ASSERT_H
#define SALVO_BASE_ASSERT_H

#ifdef SALVO_ASSERTIONS
#define HAS_ASSERTIONS 1
#else
#define HAS_ASSERTIONS 0
#endif

_Noreturn void assertion_failed(const char *file, int line, const char *rule);

/* A release compiles the condition, so that it cannot rot, but never evaluates it. */
#define ASSERT(condition)                                                                                    \
    ((void)(HAS_ASSERTIONS && !(condition) && (assertion_failed(__FILE__, __LINE__, #condition), 0)))

#endif
