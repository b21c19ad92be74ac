/* BulletML's arithmetic. The Lua is written from what was parsed, so none of the file's text reaches it. */
#ifndef SALVO_CLI_BULLETML_EXPRESSION_H
#define SALVO_CLI_BULLETML_EXPRESSION_H

#include <stdbool.h>

#define LARGEST_BULLETML_NUMBER 1e9

struct expression {
    char *lua; /* Of the variables `v`. */
    bool is_constant;
    double value;         /* If it is constant. */
    const char *variable; /* Its name in `lua`, if it is nothing more. */
    bool is_sum;          /* It needs brackets before it is multiplied. */
    int last_parameter;   /* The highest n of its $n, or 0. */
};

/* Gives NULL, or what is wrong. Either way the caller frees `lua`. */
const char *expression_parse(const char *text, struct expression *expression);

#endif
