/* The tokens of CEL, one ahead. A lexer that has failed gives only CEL_TOKEN_END. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_LEXER_H
#define SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_LEXER_H

#include <stdbool.h>

#include "core/base/text.h"

enum cel_token { CEL_TOKEN_END, CEL_TOKEN_NAME, CEL_TOKEN_INT, CEL_TOKEN_STRING, CEL_TOKEN_SIGN };

struct cel_lexer {
    const char *source;
    struct text *problem;
    bool failed;

    enum cel_token token;
    const char *start; /* of the token */
    const char *end;
    struct text text; /* the token; a string's contents */
    int64_t number;
};

/* Reads the first token. Free `text` afterwards. */
struct cel_lexer cel_lexer_start(const char *source, struct text *problem);
void cel_lexer_advance(struct cel_lexer *lexer);
/* Passes the token if it is this name or sign. */
bool cel_lexer_accept(struct cel_lexer *lexer, const char *text);
void cel_lexer_expect(struct cel_lexer *lexer, const char *sign);

/* The first failure stands. */
void cel_lexer_fail(struct cel_lexer *lexer, const char *format, ...) PRINTF_LIKE(2);
/* For valid CEL that is outside the subset. `name` follows `what`. */
void cel_lexer_refuse(struct cel_lexer *lexer, const char *what, const char *name);
/* Says that the token is not `wanted`. */
void cel_lexer_fail_at_token(struct cel_lexer *lexer, const char *wanted);

#endif
