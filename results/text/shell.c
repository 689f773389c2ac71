#include "results/text/shell.h"

#include <ctype.h>
#include <stdbool.h>

void text_append_shell_word(struct text *text, const char *word)
{
    bool plain = *word != '\0';

    for (const char *next = word; *next; next++)
        plain = plain && (isalnum((unsigned char)*next) || strchr("%+,-./:=@_", *next));
    text_append(text, plain ? "" : "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_append(text, "'\\''");
        else
            text_append_bytes(text, word, 1);
    }
    text_append(text, plain ? "" : "'");
}
