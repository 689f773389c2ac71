/* Lists of names, and the guess at which one a misspelling means. */
#include <ctype.h>
#include <string.h>

#include "sim/values/value.h"

enum { LONGEST_COMPARED = 63, LETTERS_PER_EDIT = 3 };

bool names_include(const char *const *names, const char *name)
{
    for (; *names; names++) {
        if (**names == *name && strcmp(*names, name) == 0)
            return true;
    }
    return false;
}

/* Case and separators are left out, so that grace_period finds gracePeriod. */
static size_t fold(const char *name, char folded[LONGEST_COMPARED])
{
    size_t length = 0;

    for (; *name && length < LONGEST_COMPARED; name++) {
        if (!strchr("_- ", *name))
            folded[length++] = (char)tolower((unsigned char)*name);
    }
    return length;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;

            if (i && j)
                least = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
                            edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[a_length][b_length];
}

const char *names_nearest(const char *const *names, const char *misspelt)
{
    char written[LONGEST_COMPARED];
    size_t written_length = fold(misspelt, written);
    size_t fewest = MAX(written_length / LETTERS_PER_EDIT, 1) + 1;
    const char *nearest = NULL;

    for (; *names; names++) {
        char known[LONGEST_COMPARED];
        size_t known_length = fold(*names, known);
        size_t edits = count_edits(written, written_length, known, known_length);

        if (edits < fewest) {
            fewest = edits;
            nearest = *names;
        }
    }
    return nearest;
}
