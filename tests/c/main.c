#include "suite.h"

#include <stdio.h>
#include <stdlib.h>

/* One byte for each skip. It is a file because every test runs in its own process. */
static FILE *skips;

void test_record_skip(const char *reason) {
    printf("skipped %s: %s\n", tcase_name(), reason);
    (void)fputc('s', skips);
    (void)fflush(NULL);
}

int main(int count, char **arguments) {
    (void)count;
    skips = tmpfile();
    if (!skips) {
        perror("cannot make a temporary file");
        return EXIT_FAILURE;
    }
    /* The limit is there to end a hang. Check's 4 s would also fail a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", getenv("SALVO_FULL") ? "3600" : "120", 0);

    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    (void)fseek(skips, 0, SEEK_END);
    int skipped = (int)ftell(skips);
    (void)fclose(skips);
    printf("%s: %d passed, %d failed, %d skipped\n", arguments[0], run - failed - skipped, failed, skipped);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
