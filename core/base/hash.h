/* Hashes for tables and for naming random streams. Not for digests. */
#ifndef SCHEDSIM_CORE_BASE_HASH_H
#define SCHEDSIM_CORE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* A bijection (the SplitMix64 finaliser), so equal hashes mean equal words. */
static inline uint64_t hash_word(uint64_t word)
{
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

uint64_t hash_bytes(const void *bytes, size_t size);
uint64_t hash_string(const char *string);

#endif
