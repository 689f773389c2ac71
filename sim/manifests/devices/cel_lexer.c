#include "sim/manifests/devices/cel_lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/base/error.h"

enum { DECIMAL = 10, HEXADECIMAL = 16 };

void cel_lexer_fail(struct cel_lexer *lexer, const char *format, ...)
{
    char cause[ERROR_MESSAGE_BYTES];
    va_list arguments;

    if (lexer->failed)
        return;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text_append(lexer->problem, cause);
    lexer->failed = true;
    lexer->token = CEL_TOKEN_END;
}

void cel_lexer_refuse(struct cel_lexer *lexer, const char *what, const char *name)
{
    cel_lexer_fail(lexer, "%s%s is not in the subset of CEL that schedsim evaluates", what, name);
}

void cel_lexer_fail_at_token(struct cel_lexer *lexer, const char *wanted)
{
    if (lexer->token == CEL_TOKEN_END)
        cel_lexer_fail(lexer, "syntax error: it ends where %s should follow", wanted);
    else
        cel_lexer_fail(lexer, "syntax error at character %td: expected %s, not %.*s",
                       lexer->start - lexer->source + 1, wanted, (int)(lexer->end - lexer->start),
                       lexer->start);
}

static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f");
        if (at[0] != '/' || at[1] != '/')
            return at;
        at += strcspn(at, "\n");
    }
}

static bool is_quote(char letter)
{
    return letter == '\'' || letter == '"';
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static void read_escape(struct cel_lexer *lexer, char letter)
{
    static const char written[] = "\\'\"`?abfnrtv";
    static const char meant[] = "\\'\"`?\a\b\f\n\r\t\v";
    const char *known = strchr(written, letter);

    if (known)
        text_append_bytes(&lexer->text, &meant[known - written], 1);
    else if (strchr("xXuU0123", letter))
        cel_lexer_refuse(lexer, "the escape \\", (char[]){letter, '\0'});
    else
        cel_lexer_fail(lexer, "syntax error: \\%c is no escape in a string; write \\\\%c", letter,
                       letter);
}

static const char *read_string(struct cel_lexer *lexer, const char *at, bool raw)
{
    size_t quotes = at[1] == at[0] && at[2] == at[0] ? 3 : 1;
    const char *opening = at;

    lexer->token = CEL_TOKEN_STRING;
    for (at += quotes; strncmp(at, opening, quotes) != 0; at++) {
        if (!*at || (*at == '\n' && quotes == 1)) {
            cel_lexer_fail(lexer, "syntax error at character %td: the string is never closed",
                           opening - lexer->source + 1);
            return at;
        }
        if (*at == '\\' && !raw && at[1])
            read_escape(lexer, *++at);
        else
            text_append_bytes(&lexer->text, at, 1);
    }
    return at + quotes;
}

static const char *read_number(struct cel_lexer *lexer, const char *at)
{
    char *end = NULL;

    errno = 0;
    lexer->token = CEL_TOKEN_INT;
    lexer->number = strtoll(at, &end, at[0] == '0' && at[1] == 'x' ? HEXADECIMAL : DECIMAL);
    if ((*end == '.' || tolower((unsigned char)*end) == 'e') && isdigit((unsigned char)end[1]))
        cel_lexer_refuse(lexer, "a double", "");
    else if (tolower((unsigned char)*end) == 'u')
        cel_lexer_refuse(lexer, "a uint", "");
    else if (errno)
        cel_lexer_fail(lexer, "syntax error: %.*s is too large for an int", (int)(end - at), at);
    return end;
}

static const char *read_word_or_sign(struct cel_lexer *lexer, const char *start)
{
    const char *end = start + 1;

    lexer->token = is_in_name(*start) ? CEL_TOKEN_NAME : CEL_TOKEN_SIGN;
    if (lexer->token == CEL_TOKEN_NAME) {
        while (is_in_name(*end))
            end++;
    } else if ((strchr("=!<>", *start) && *end == '=') ||
               (strchr("&|", *start) && *end == *start)) {
        end++;
    }
    /* A message quotes the token, so it must not end inside a character. */
    while (!isascii(*start) && !isascii(*end))
        end++;
    text_append_bytes(&lexer->text, start, (size_t)(end - start));
    return end;
}

void cel_lexer_advance(struct cel_lexer *lexer)
{
    const char *at = skip_space(lexer->end);

    text_clear(&lexer->text);
    lexer->start = at;
    if (lexer->failed || !*at)
        lexer->token = CEL_TOKEN_END;
    else if (is_quote(*at))
        lexer->end = read_string(lexer, at, false);
    else if (tolower((unsigned char)*at) == 'r' && is_quote(at[1]))
        lexer->end = read_string(lexer, at + 1, true);
    else if (tolower((unsigned char)*at) == 'b' && is_quote(at[1]))
        cel_lexer_refuse(lexer, "a bytes literal", "");
    else if (isdigit((unsigned char)*at))
        lexer->end = read_number(lexer, at);
    else
        lexer->end = read_word_or_sign(lexer, at);
}

struct cel_lexer cel_lexer_start(const char *source, struct text *problem)
{
    struct cel_lexer lexer = {source, problem, .end = source};

    cel_lexer_advance(&lexer);
    return lexer;
}

bool cel_lexer_accept(struct cel_lexer *lexer, const char *text)
{
    if ((lexer->token != CEL_TOKEN_NAME && lexer->token != CEL_TOKEN_SIGN) ||
        strcmp(text_string(&lexer->text), text) != 0)
        return false;
    cel_lexer_advance(lexer);
    return true;
}

void cel_lexer_expect(struct cel_lexer *lexer, const char *sign)
{
    if (!cel_lexer_accept(lexer, sign))
        cel_lexer_fail_at_token(lexer, sign);
}
