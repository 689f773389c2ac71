#include "sim/manifests/dumps/dump.h"

#include <string.h>

#include "sim/formats/sieve.h"
#include "sim/formats/syntax_advice.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/dumps/embedded_config.h"
#include "sim/manifests/dumps/unread_parts.h"
#include "sim/manifests/manifest.h"

#define BLANKS " \t\r\n"

struct dump {
    struct dump_visitor visitor;
    const char *file;
    struct error *error;
    struct json_stream *json; /* or NULL, and then there is `yaml` */
    struct yaml_stream *yaml;
    struct arena scratch;     /* for one record */
    const char *kind_by_path; /* for objects that lack theirs, or NULL */
    bool was_named;
    bool is_yaml;
    bool has_lists;
    bool has_modelled_kinds;
    int64_t document_count;
};

/* What follows the next `key:` in JSON or YAML, as opposed to the mere word; or NULL. */
static const char *after_key(const char *head, const char *from, const char *key)
{
    for (const char *at = from; (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);

        after += *after == '"';
        after += strspn(after, " ");
        if ((at == head || strchr(BLANKS "\"{,", at[-1])) && *after == ':')
            return after + 1;
    }
    return NULL;
}

static bool has_key(const char *head, const char *key)
{
    return after_key(head, head, key) != NULL;
}

bool dump_is_recognised(const char *head)
{
    bool is_typed = has_key(head, "kind") || has_key(head, "apiVersion");

    return has_key(head, "auditID") || strstr(head, "KubeSchedulerConfiguration") ||
           strstr(head, KUEUE_CONFIG_GROUP) ||
           /* Sorted keys put a ConfigMap's data, however long, before its kind and metadata. */
           (is_typed &&
            (has_key(head, "items") || has_key(head, "data") || has_key(head, "binaryData"))) ||
           (has_key(head, "metadata") && (is_typed || has_key(head, "uid")));
}

static bool is_event(const struct value *record)
{
    return value_get(record, "auditID") ||
           (value_get(record, "type") && value_at(record, "object.metadata")) ||
           (value_get(record, "event") && value_at(record, "resource.metadata"));
}

/* Controllers log in JSON too, and quote objects. */
static bool starts_with_a_message(const char *head)
{
    struct arena arena = {0};
    const struct value *first = document_parse_head(&arena, head);
    bool is_message = value_get(first, "msg") || value_get(first, "message");
    bool is_object = value_get(first, "metadata");

    arena_free(&arena);
    return is_message && !is_object;
}

bool dump_is_log(const struct stream *stream)
{
    const char *file = stream_origin(stream).file;
    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    const char *head = stream_head(stream);

    if (!path_has_extension(name, NAMES(".log")) && strcmp(name, "logs.txt") != 0)
        return false;
    return *head != '{' || !(has_key(head, "auditID") || has_key(head, "resourceVersion")) ||
           starts_with_a_message(head);
}

bool dump_is_preamble(const struct value *document)
{
    return value_get(document, "Pulled") && value_get(document, "Digest");
}

static bool mentions_a_modelled_kind(const char *head)
{
    for (const char *at = head; (at = after_key(head, at, "kind"));) {
        at += strspn(at, " \"'");
        for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
            size_t length = strcspn(at, BLANKS "\"',}");

            if (length == strlen(kind_name(kind)) && strncmp(at, kind_name(kind), length) == 0)
                return true;
        }
    }
    return false;
}

static bool is_named_after(const char *name, size_t length, const char *plural)
{
    for (; length && (*name == '-' || *name == *plural); name++, length--)
        plural += *name != '-';
    return !length && !*plural;
}

/* Older support bundles leave kinds out, in files such as nodes.json and pods/NAMESPACE.json. */
static const char *kind_of_path(const char *path)
{
    static const char folder[] = "cluster-resources/";
    const char *name = strstr(path, folder);

    if (!name)
        return NULL;
    name += strlen(folder);

    size_t length = strcspn(name, "./");

    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        const char *plural = kind == KIND_VOLUME  ? "pvs"
                             : kind == KIND_CLAIM ? "pvcs"
                                                  : kind_descriptor(kind)->plural;

        if (is_named_after(name, length, plural))
            return kind_name(kind);
    }
    return NULL;
}

/* `helm template` prints the hooks of tests, deletions and rollbacks too, which no install runs. */
static bool is_idle_helm_hook(const struct value *manifest)
{
    const struct value *annotations = value_get(value_get(manifest, "metadata"), "annotations");
    const char *hooks = value_text(value_get(annotations, "helm.sh/hook"), NULL);

    return hooks && !strstr(hooks, "install") && !strstr(hooks, "upgrade") &&
           !manifest_is_dumped(manifest);
}

/* For the next items, which are likely to be of the last one's sort. */
static void share_repeats(const struct dump *dump, struct value_pool *pool)
{
    if (dump->json)
        json_stream_share_repeats(dump->json, pool);
    else
        yaml_stream_share_repeats(dump->yaml, pool);
}

static void visit_record(struct dump *dump, const struct value *record, const struct value *list)
{
    struct arena *scratch = &dump->scratch;
    enum kind kind = KIND_POD;

    arena_reset(scratch);
    record = manifest_in_list(scratch, record, list);
    if (dump->kind_by_path && !value_get(record, "kind") && value_at(record, "metadata.name"))
        record =
            value_with(scratch, record, "kind", value_of_text(scratch, dump->kind_by_path, record));
    record = kueue_config_as_manifest(scratch, record, dump->error);
    if (!dump->was_named && !is_event(record) &&
        !(value_get(record, "kind") && value_get(record, "metadata")))
        return;

    bool is_modelled = manifest_kind(record, &kind);

    dump->has_modelled_kinds = dump->has_modelled_kinds || is_modelled || is_event(record);
    if (list)
        share_repeats(dump, is_modelled && manifest_is_dumped(record) ? dump->visitor.pool : NULL);
    if (!is_idle_helm_hook(record))
        dump->visitor.take(dump->visitor.context, record, list != NULL);
}

/* `list` is the List that holds the document, or NULL. */
static void visit(struct dump *dump, const struct value *document, const struct value *list)
{
    bool is_list = manifest_is_list(document);
    const struct value *items = is_list ? value_get(document, "items") : document;

    if (!is_list && document->type != VALUE_LIST) {
        visit_record(dump, document, list);
        return;
    }
    value_expect(items, VALUE_LIST, dump->error);
    FOR_EACH (item, value_items(items)) {
        if (!error_is_set(dump->error))
            visit(dump, item, is_list ? document : NULL);
    }
}

/* An item that lacks its kind waits for that of its list, which YAML has at the end. */
static bool take_item(void *context, const struct value *item, const struct value *holder)
{
    struct dump *dump = context;

    dump->has_lists = true;
    if (value_get(holder, "kind") ? !manifest_is_list(holder) : holder && !value_get(item, "kind"))
        return false;
    visit(dump, item, holder);
    return true;
}

/* kubectl sorts keys, so that a List in YAML stops with its kind and metadata. */
static bool is_cut_short(const struct value *document)
{
    const char *kind = value_text(value_get(document, "kind"), "");

    return value_get(document, "apiVersion") && value_member(document, "items") &&
           !value_member(document, "metadata") && (!*kind || !manifest_is_list(document));
}

static void visit_document(struct dump *dump, const struct value *document)
{
    dump->document_count++;
    if (dump->is_yaml && is_cut_short(document))
        error_at(dump->error, value_origin(document),
                 "the dump is cut short: `kind: List` does not follow its items");
    else if (document->type != VALUE_NULL && !dump_is_preamble(document))
        visit(dump, document, NULL);
}

static void read_json(struct dump *dump, struct sieve *sieve)
{
    struct json_stream *json = dump->json = json_stream_open(dump->file, sieve_read, sieve);

    json_stream_take_items(json, (struct item_taker){take_item, dump});
    while (!error_is_set(dump->error) && !json_stream_was_cut_short(json)) {
        const struct value *document = json_stream_next(json, dump->error);

        if (document) {
            visit_document(dump, document);
            continue;
        }
        if (!error_is_set(dump->error) || !dump->visitor.recover)
            break;
        dump->visitor.recover(dump->visitor.context, json_stream_was_cut_short(json) &&
                                                         dump->document_count && !dump->has_lists);
        json_stream_skip_line(json);
    }
    json_stream_close(json);
}

static void read_yaml(struct dump *dump, struct sieve *sieve)
{
    struct yaml_stream *yaml = dump->yaml =
        yaml_stream_open(dump->file, sieve_read, sieve, (struct item_taker){take_item, dump});

    for (const struct value *document;
         !error_is_set(dump->error) && (document = yaml_stream_next(yaml, dump->error));)
        visit_document(dump, document);
    yaml_stream_close(yaml);
}

bool dump_read(struct stream *stream, bool was_named, struct dump_visitor visitor,
               struct error *error)
{
    const char *file = stream_origin(stream).file;
    const char *head = stream_head(stream);
    struct dump dump = {visitor,
                        file,
                        error,
                        .kind_by_path = kind_of_path(file),
                        .was_named = was_named,
                        .is_yaml = !document_head_is_json(file, head)};
    const struct value *first = document_parse_head(&dump.scratch, head);
    struct sieve *sieve = sieve_open(stream, !dump.is_yaml, value_member(first, "items"));

    /* A page of HTML may quote manifests too, but does not start as one. */
    dump.has_modelled_kinds =
        !was_named && value_get(first, "apiVersion") && mentions_a_modelled_kind(head);
    (dump.is_yaml ? read_yaml : read_json)(&dump, sieve);
    sieve_close(sieve);
    arena_free(&dump.scratch);
    if (error->status == EXIT_BAD_INPUT && !was_named && !dump.has_modelled_kinds &&
        !dump.kind_by_path)
        *error = (struct error){0};
    syntax_advise_on_head(file, head, error);
    return !error_is_set(error);
}

const struct value *manifest_keep(struct value_pool *pool, struct arena *scratch,
                                  const struct value *manifest)
{
    return value_pool_keep(pool, manifest_without_unread_parts(scratch, manifest),
                           manifest_is_dumped(manifest));
}

struct collection {
    struct value_pool *pool;
    struct arena scratch;
    VECTOR(struct value) manifests;
};

static void collect(void *context, const struct value *record, bool is_listed)
{
    struct collection *collection = context;

    (void)is_listed;
    arena_reset(&collection->scratch);
    vector_push(&collection->manifests,
                *manifest_keep(collection->pool, &collection->scratch, record));
}

const struct value *dump_load(struct arena *arena, const char *path, struct origin named_at,
                              bool was_named, struct digest *digest, struct error *error)
{
    struct stream *stream = stream_open_named(path, named_at, arena, error);
    struct collection collection = {value_pool_create(arena)};
    struct value place = {.file = arena_copy_string(arena, path, strlen(path))};
    const struct value *list = NULL;
    bool has_list = false;

    while (stream && !error_is_set(error) && stream_next_member(stream, error)) {
        bool is_found = stream_is_archive(stream) || !was_named;

        has_list |= has_key(stream_head(stream), "items") || *stream_head(stream) == '[';
        if (!is_found || (!dump_is_log(stream) && dump_is_recognised(stream_head(stream))))
            dump_read(stream, !is_found,
                      (struct dump_visitor){collect, NULL, &collection, collection.pool}, error);
    }
    /* An empty List is an answer. An empty file is more likely a command that failed. */
    if (stream && was_named && !collection.manifests.count && !has_list)
        error_at(error, named_at, "%s holds no manifests", path);
    if (stream && document_finish(stream, digest, error))
        list =
            value_of_items(arena, collection.manifests.items, collection.manifests.count, &place);
    stream_close(stream);
    value_pool_destroy(collection.pool);
    arena_free(&collection.scratch);
    vector_free(&collection.manifests);
    return list;
}
