/* Swaps whole numbers for ones from the edges of their ranges, as changed bytes seldom do. */
#include <ctype.h>
#include <string.h>

#include "core/base/hash.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

// clang-format off
static const char *const edges[] = {
    "-1", "0", "1", "2", "100", "100%", "null",
    "1e-9", "1e-300", "1e308", "NaN", "+Inf",
    "1ns", "1h", "18249d", "18250d", "1576800000", "9223372036",
    "1000000", "2147483647", "2147483648", "-2147483648",
    "8Pi", "9007199254740", "9007199254740992", "9223372036854775807", "-9223372036854775808",
};
// clang-format on

static bool is_in_number(uint8_t letter)
{
    return isalnum(letter) || letter == '.' || letter == '%';
}

static bool starts_number(const uint8_t *data, size_t at)
{
    return isdigit(data[at]) && (at == 0 || strchr(" \n\",;[", data[at - 1]));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    enum { ONE_IN = 3 };
    uint64_t draw = hash_word(seed);
    const char *edge = edges[draw % COUNT_OF(edges)];
    size_t edge_size = strlen(edge);

    if (seed % ONE_IN || !size || size + edge_size > room)
        return LLVMFuzzerMutate(data, size, room);

    size_t start = hash_word(draw) % size;

    while (start < size && !starts_number(data, start))
        start++;
    if (start == size)
        return LLVMFuzzerMutate(data, size, room);

    size_t end = start;

    while (end < size && is_in_number(data[end]))
        end++;
    memmove(data + start + edge_size, data + end, size - end);
    for (size_t i = 0; i < edge_size; i++)
        data[start + i] = (uint8_t)edge[i];
    return size - (end - start) + edge_size;
}
