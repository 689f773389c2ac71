#include "core/release/release.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DECIMAL = 10, HIGHEST_MINOR = 999 };

static const char *const names[RELEASE_NEWEST + 1] = {
    [RELEASE_1_31] = "1.31", [RELEASE_1_32] = "1.32", [RELEASE_1_33] = "1.33",
    [RELEASE_1_34] = "1.34", [RELEASE_1_35] = "1.35", [RELEASE_1_36] = "1.36",
    [RELEASE_1_37] = "1.37",
};

const char *release_name(enum release release)
{
    return release <= RELEASE_NEWEST ? names[release] : NULL;
}

int release_minor_of(const char *version)
{
    const char *major = version + (*version == 'v');
    char *rest = NULL;

    if (strncmp(major, "1.", 2) != 0 || !isdigit((unsigned char)major[2]))
        return 0;

    long minor = strtol(major + 2, &rest, DECIMAL);
    bool ends = !*rest || (*rest == '.' && isdigit((unsigned char)rest[1]));

    return ends && minor <= HIGHEST_MINOR ? (int)minor : 0;
}

bool release_from_name(const char *version, enum release *release)
{
    int minor = release_minor_of(version);

    if (minor < RELEASE_OLDEST || minor > RELEASE_NEWEST)
        return false;
    *release = (enum release)minor;
    return true;
}
