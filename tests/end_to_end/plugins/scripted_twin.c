/* The same plugin under another name, for what takes two. */
#define NAME "Twin"
#include "scripted.c" // NOLINT(bugprone-suspicious-include)
