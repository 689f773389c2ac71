#include "core/api/object.h"

#include <string.h>

static void count_references(const struct object *object, int change)
{
    const struct kind_descriptor *kind = kind_descriptor(object->kind);

    if (kind->count_references)
        kind->count_references(object, change);
}

/* Copies the structure from `model`, or zeroes it if there is none. */
static struct object *allocate(const void *model, size_t size, const char *name)
{
    size_t name_size = strlen(name) + 1;
    struct object *object = memory_alloc(size + name_size);

    if (model)
        memcpy(object, model, size);
    else
        memset(object, 0, size);
    object->references = 1;
    object->size = (uint32_t)size;
    object->name = memcpy((char *)object + size, name, name_size);
    return object;
}

void *object_new(enum kind kind, size_t size, symbol namespace, const char *name)
{
    struct object *object = allocate(NULL, size, name);

    object->kind = kind;
    object->namespace = namespace;
    return object;
}

void *object_clone_as(const void *object, const char *name)
{
    count_references(object, 1);
    return allocate(object, ((const struct object *)object)->size, name);
}

void *object_clone(const void *object)
{
    return object_clone_as(object, ((const struct object *)object)->name);
}

void object_release(const void *object)
{
    struct object *released = (struct object *)object;

    if (!released || --released->references)
        return;
    count_references(released, -1);
    free(released);
}

/* The stride is prime to the number of suffixes. */
void object_name_append_suffix(struct text *name, uint64_t serial)
{
    enum { SUFFIX_LENGTH = 5, STRIDE = 8868101 };
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789";
    uint64_t number = serial * STRIDE;

    for (int i = 0; i < SUFFIX_LENGTH; i++, number /= strlen(letters))
        text_append_bytes(name, &letters[number % strlen(letters)], 1);
}
