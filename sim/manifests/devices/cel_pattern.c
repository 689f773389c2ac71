#include "sim/manifests/devices/cel_pattern.h"

#include <ctype.h>
#include <regex.h>

/* regcomp copies what is repeated, and its time grows steeply with loops that can match nothing. */
enum { LARGEST_PATTERN = 500, DEEPEST_GROUP = 10, DECIMAL = 10 };

/* A part of a pattern. */
struct extent {
    long size; /* with its repetitions written out */
    bool may_be_empty;
};

struct translation {
    struct cel_lexer *lexer;
    const char *at;
    struct text *posix;
};

static void refuse(struct translation *translation, const char *what, const char *name)
{
    cel_lexer_refuse(translation->lexer, what, name);
    translation->at = "";
}

static bool skip(struct translation *translation, const char *text)
{
    bool found = strncmp(translation->at, text, strlen(text)) == 0;

    translation->at += found ? strlen(text) : 0;
    return found;
}

static void copy(struct translation *translation, size_t length)
{
    text_append_bytes(translation->posix, translation->at, length);
    translation->at += length;
}

/* What \d and its like stand for inside brackets, or NULL. */
static const char *class_members(int letter)
{
    return letter == 'd'   ? "0-9"
           : letter == 'w' ? "[:alnum:]_"
           : letter == 's' ? "[:space:]"
                           : NULL;
}

/* Inside brackets, [.c.] is the one way to write any character as itself. */
static void translate_escape(struct translation *translation, bool in_brackets)
{
    unsigned char letter = (unsigned char)translation->at[1];
    const char *members = class_members(in_brackets ? letter : tolower(letter));

    translation->at += letter ? 2 : 1;
    if (members && in_brackets)
        text_append(translation->posix, members);
    else if (members)
        text_printf(translation->posix, "[%s%s]", isupper(letter) ? "^" : "", members);
    else if (ispunct(letter))
        text_printf(translation->posix, in_brackets ? "[.%c.]" : "[[.%c.]]", letter);
    else
        refuse(translation, "in a pattern, \\", (char[]){(char)letter, '\0'});
}

static void translate_brackets(struct translation *translation)
{
    copy(translation, translation->at[1] == '^' ? 2 : 1);
    for (bool first = true; *translation->at && (first || *translation->at != ']'); first = false) {
        const char *at = translation->at;
        const char *class_end = at[0] == '[' && at[1] == ':' ? strstr(at, ":]") : NULL;

        if (class_end)
            copy(translation, (size_t)(class_end - at) + strlen(":]"));
        else if (skip(translation, "["))
            text_append(translation->posix, "[.[.]");
        else if (*at == '\\')
            translate_escape(translation, true);
        else
            copy(translation, 1);
    }
    copy(translation, *translation->at ? 1 : 0);
}

static struct extent translate_alternatives(struct translation *translation, int depth);

static struct extent translate_atom(struct translation *translation, int depth)
{
    struct extent extent = {1, strchr("^$", *translation->at)};

    if (*translation->at == '\\') {
        translate_escape(translation, false);
    } else if (*translation->at == '[') {
        translate_brackets(translation);
    } else if (strchr("*+?{", *translation->at)) {
        refuse(translation, "in a pattern, a repetition of nothing or of a repetition", "");
    } else if (!skip(translation, "(")) {
        copy(translation, 1);
    } else if (depth == DEEPEST_GROUP) {
        refuse(translation, "a pattern whose groups nest so deep", "");
    } else if (!skip(translation, "?:") && *translation->at == '?') {
        refuse(translation, "in a pattern, (? other than (?: and a leading (?i)", "");
    } else {
        text_append(translation->posix, "(");
        extent = translate_alternatives(translation, depth + 1);
        extent.size++;
        copy(translation, *translation->at ? 1 : 0);
    }
    return extent;
}

static struct extent translate_repetition(struct translation *translation, struct extent atom)
{
    const char *at = translation->at;
    size_t length = *at == '{' ? strspn(at + 1, "0123456789,") + strlen("{}") : 1;
    long least = *at == '+';
    long most = 1;

    if (!*at || !strchr("*+?{", *at))
        return atom;
    if (*at == '{') {
        char *end = NULL;

        least = strtol(at + 1, &end, DECIMAL);
        most = *end == ',' ? strtol(end + 1, NULL, DECIMAL) : 0;
        if (!isdigit((unsigned char)at[1]) || at[length - 1] != '}')
            refuse(translation, "in a pattern, a { that is no count and has no backslash", "");
    }
    if (atom.may_be_empty)
        refuse(translation, "in a pattern, a repetition of what can be empty", "");
    copy(translation, *translation->at ? length : 0);
    skip(translation, "?"); /* being lazy changes what is matched, and not whether */
    return (struct extent){atom.size * (MIN(MAX(least, most), LARGEST_PATTERN) + 1), !least};
}

static struct extent translate_alternatives(struct translation *translation, int depth)
{
    struct extent whole = {0};
    bool may_be_empty = true;

    while (*translation->at && *translation->at != ')') {
        struct extent part = {1, true};

        if (*translation->at == '|') {
            copy(translation, 1);
            whole.may_be_empty |= may_be_empty;
            may_be_empty = true;
        } else {
            part = translate_repetition(translation, translate_atom(translation, depth));
        }
        may_be_empty &= part.may_be_empty;
        whole.size += part.size;
        if (whole.size > LARGEST_PATTERN)
            refuse(translation, "a pattern so long, with its repetitions written out,", "");
    }
    whole.may_be_empty |= may_be_empty;
    return whole;
}

int cel_pattern_to_posix(struct cel_lexer *lexer, const char *pattern, struct text *posix)
{
    struct translation translation = {lexer, pattern, posix};
    int flags = REG_EXTENDED | REG_NOSUB | (skip(&translation, "(?i)") ? REG_ICASE : 0);
    regex_t compiled;

    translate_alternatives(&translation, 0);
    if (!lexer->failed && !*translation.at && regcomp(&compiled, text_string(posix), flags) == 0)
        regfree(&compiled);
    else
        cel_lexer_fail(lexer, "%s is no regular expression", pattern);
    return flags;
}
