#include "sim/hunt/constants.h"

#include <ctype.h>
#include <link.h>
#include <stdio.h>

#include "sim/extensions/libraries.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

enum { LONGEST_WORD = 62, MOST_SECTION_BYTES = 1 << 20 };

static void add_constant(struct constants *constants, const char *text)
{
    size_t length = strlen(text);
    enum kind kind;

    if (!isalnum((unsigned char)*text) || length > LONGEST_WORD ||
        strspn(text, WORD_CHARACTERS) < length || known_kind_from_name(text, &kind) ||
        library_plugin_named(text))
        return;

    char *copy = memcpy(arena_alloc(&constants->arena, length + 2), text, length);

    /* It is a prefix, and no value may end so. */
    if (!isalnum((unsigned char)text[length - 1]))
        copy[length] = '1';
    vector_push(&constants->all, copy);
    vector_push(strchr(copy, '/') ? &constants->keys : &constants->words, copy);
}

static bool read_at(FILE *file, uint64_t offset, void *bytes, size_t size)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(bytes, size, 1, file) == 1;
}

static void read_section(struct constants *constants, FILE *file, const ElfW(Shdr) * section)
{
    size_t size = MIN(section->sh_size, MOST_SECTION_BYTES);
    char *bytes = memory_zeroed(size + 1, 1);

    if (read_at(file, section->sh_offset, bytes, size)) {
        for (const char *text = bytes; text < bytes + size; text += strlen(text) + 1)
            add_constant(constants, text);
    }
    free(bytes);
}

/* Some linkers keep strings apart, in `.rodata.str` and the like. */
static void read_library(struct constants *constants, FILE *file)
{
    static const char prefix[] = ".rodata";
    char name[sizeof prefix - 1];
    ElfW(Ehdr) header;
    ElfW(Shdr) names;
    ElfW(Shdr) section;

    if (!read_at(file, 0, &header, sizeof header) ||
        !read_at(file, header.e_shoff + header.e_shstrndx * sizeof names, &names, sizeof names))
        return;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (read_at(file, header.e_shoff + i * sizeof section, &section, sizeof section) &&
            read_at(file, names.sh_offset + section.sh_name, name, sizeof name) &&
            memcmp(name, prefix, sizeof name) == 0)
            read_section(constants, file, &section);
    }
}

void constants_read(struct constants *constants)
{
    for (size_t i = 0; library_at(i); i++) {
        FILE *file = fopen(library_at(i)->path, "rb");

        if (file) {
            read_library(constants, file);
            fclose(file);
        }
    }
}

const char *constants_word_near(const struct constants *constants, const char *key, int distance)
{
    for (size_t i = 0; i < constants->all.count; i++) {
        size_t near = i + (size_t)distance;

        if (strcmp(constants->all.items[i], key) == 0 && near < constants->all.count &&
            !strchr(constants->all.items[near], '/'))
            return constants->all.items[near];
    }
    return NULL;
}

void constants_free(struct constants *constants)
{
    vector_free(&constants->all);
    vector_free(&constants->words);
    vector_free(&constants->keys);
    arena_free(&constants->arena);
}
