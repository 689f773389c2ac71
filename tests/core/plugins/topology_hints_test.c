/* The hints of the two topology plugins: as 1.34 answers, and as the corrected ones do. */
#include "core/plugins/plugins.h"
#include "core/plugins/pod_terms.h"
#include "sim/formats/document.h"
#include "sim/manifests/manifest.h"
#include "tests/support/default_config.h"
#include "tests/support/story.h"

#define ANY_POD(labels, spec)                                                                      \
    "{kind: Pod, metadata: {name: p, labels: {" labels "}}, spec: {containers: [{name: c}], " spec \
    "}}"
#define PLACED(labels) ANY_POD(labels, "nodeName: host")
#define HOST_WITH(labels, spec) \
    "{kind: Node, metadata: {name: host, labels: {" labels "}}, spec: {" spec "}}"
#define HOST(labels) HOST_WITH(labels, "")
#define TERM(app) "{topologyKey: zone, labelSelector: {matchLabels: {app: " app "}}}"
#define REQUIRED(kind, terms) \
    "affinity: {" kind ": {requiredDuringSchedulingIgnoredDuringExecution: [" terms "]}}"
#define NEAR(terms) REQUIRED("podAffinity", terms)
#define AWAY(terms) REQUIRED("podAntiAffinity", terms)
#define NEAR_DB_BY_NAMESPACE_LABEL                                                          \
    NEAR("{topologyKey: zone, labelSelector: {matchLabels: {app: db}}, namespaceSelector: " \
         "{matchLabels: {kubernetes.io/metadata.name: default}}}")
#define SPREAD(more)                                                                  \
    "topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: " \
    "DoNotSchedule, "                                                                 \
    "labelSelector: {matchLabels: {app: web}}, " more "}]"
#define WEB(spec) ANY_POD("app: web", spec)
#define HOSTILE ANY_POD("", "nodeName: host, " AWAY(TERM("web")))

struct situation {
    const char *name;
    const char *waiting;
    const char *before;
    const char *after;
    enum hint upstream;
    enum hint corrected;
    bool own;
};

static const struct situation affinity_situations[] = {
    {"a peer is placed", WEB(NEAR(TERM("db"))), NULL, PLACED("app: db"), HINT_QUEUE, HINT_QUEUE},
    {"a stranger is placed", WEB(NEAR(TERM("db"))), NULL, PLACED("app: x"), HINT_SKIP, HINT_SKIP},
    {"a pod becomes a peer", WEB(NEAR(TERM("db"))), PLACED(""), PLACED("app: db"), HINT_QUEUE,
     HINT_QUEUE},
    {"a peer by namespace label is placed", WEB(NEAR_DB_BY_NAMESPACE_LABEL), NULL,
     PLACED("app: db"), HINT_SKIP, HINT_QUEUE},
    {"a peer goes", WEB(NEAR(TERM("db"))), PLACED("app: db"), NULL, HINT_SKIP, HINT_SKIP},
    {"a peer of a pod that is its own goes", WEB(NEAR(TERM("web"))), PLACED("app: web"), NULL,
     HINT_SKIP, HINT_QUEUE},
    {"a shunned pod goes", WEB(AWAY(TERM("db"))), PLACED("app: db"), NULL, HINT_QUEUE, HINT_QUEUE},
    {"a pod shunned by one term of two goes", WEB(AWAY(TERM("db") ", " TERM("x"))),
     PLACED("app: db"), NULL, HINT_SKIP, HINT_QUEUE},
    {"a pod that shuns the waiter goes", WEB(""), HOSTILE, NULL, HINT_SKIP, HINT_QUEUE},
    {"the waiter is relabelled", WEB(""), WEB(""), ANY_POD("", ""), HINT_SKIP, HINT_QUEUE, true},
    {"a node with the key joins", WEB(NEAR(TERM("db"))), NULL, HOST("zone: a"), HINT_QUEUE,
     HINT_QUEUE},
    {"a node without the key joins", WEB(NEAR(TERM("db"))), NULL, HOST(""), HINT_SKIP, HINT_SKIP},
    {"a node joins for a pod without terms", WEB(""), NULL, HOST(""), HINT_SKIP, HINT_QUEUE},
    {"a node leaves a shunned domain", WEB(AWAY(TERM("db"))), HOST("zone: a"), HOST(""), HINT_QUEUE,
     HINT_QUEUE},
    {"a node leaves a placed pod's domain", WEB(""), HOST("zone: a"), HOST("zone: b"), HINT_SKIP,
     HINT_QUEUE},
    {"another label changes", WEB(AWAY(TERM("db"))), HOST("zone: a"), HOST("zone: a, disk: ssd"),
     HINT_SKIP, HINT_SKIP},
};

#define TOLERANT "tolerations: [{operator: Exists}]"
#define TAINTED "taints: [{key: a, effect: NoSchedule}]"

static const struct situation spread_situations[] = {
    {"a selected pod is placed", WEB(SPREAD("")), NULL, PLACED("app: web"), HINT_QUEUE},
    {"another pod is placed", WEB(SPREAD("")), NULL, PLACED("app: db"), HINT_SKIP},
    {"a selected pod that only waited goes", WEB(SPREAD("")), WEB(""), NULL, HINT_SKIP},
    {"a pod stays selected", WEB(SPREAD("")), PLACED("app: web"), PLACED("app: web, a: b"),
     HINT_SKIP},
    {"the waiter deselects itself", WEB(SPREAD("")), WEB(""), ANY_POD("", ""), HINT_QUEUE,
     .own = true},
    {"a toleration, with taints ignored", WEB(SPREAD("")), WEB(""), WEB(TOLERANT), HINT_SKIP,
     .own = true},
    {"a toleration, with taints honoured", WEB(SPREAD("nodeTaintsPolicy: Honor")), WEB(""),
     WEB(TOLERANT), HINT_QUEUE, .own = true},
    {"a node with the key goes", WEB(SPREAD("")), HOST("zone: a"), NULL, HINT_QUEUE},
    {"a node without the key joins", WEB(SPREAD("")), NULL, HOST(""), HINT_SKIP},
    {"a node changes zone", WEB(SPREAD("")), HOST("zone: a"), HOST("zone: b"), HINT_QUEUE},
    {"a node is tainted", WEB(SPREAD("")), HOST("zone: a"), HOST_WITH("zone: a", TAINTED),
     HINT_QUEUE},
    {"another label changes", WEB(SPREAD("")), HOST("zone: a"), HOST("zone: a, disk: ssd"),
     HINT_SKIP},
};

static struct catalog catalog;
static struct cache cache;
static struct notes notes;
static struct decoder decoder;
static VECTOR(struct object *) decoded;

static void *decode(const char *yaml)
{
    struct error error = {0};
    struct object *object = NULL;

    if (!yaml)
        return NULL;
    ck_assert_msg(manifest_decode(&decoder,
                                  document_parse_value(&decoder.arena, "test", yaml, &error),
                                  &object, &error),
                  "%s", error.message);
    vector_push(&decoded, object);
    return object;
}

static void set_up(void)
{
    catalog_init(&catalog);
    cache_init(&cache, &catalog);
    decoder = (struct decoder){.catalog = &catalog, .notes = &notes};
    cache_put_node(&cache, decode(HOST("zone: a")));
    cache_put_pod(&cache, decode(HOSTILE));
}

static void tear_down(void)
{
    FOR_EACH (object, decoded)
        object_release(*object);
    vector_free(&decoded);
    cache_free(&cache);
    arena_free(&decoder.arena);
    notes_free(&notes);
    catalog_free(&catalog);
}

static enum hint answer(const struct plugin *plugin, const struct registration *registration,
                        const struct situation *situation)
{
    struct plugin_args args = profile_config_default(&catalog).args;
    struct handle handle = {&catalog, &cache, .args = &args, .config = default_config()};
    const struct pod *waiting = decode(situation->waiting);
    const struct object *before = decode(situation->before);
    const struct object *after = decode(situation->after);
    struct cluster_event event = {.resource = (before ? before : after)->kind,
                                  .own = situation->own,
                                  .old_object = before,
                                  .new_object = after};
    void *self = plugin->create(&handle);

    while (registration->resource != event.resource)
        registration++;

    enum hint hint = registration->hint(self, waiting->shape, &event);

    plugin->destroy(self);
    return hint;
}

START_TEST(affinity_answers)
{
    const struct plugin *plugin = &inter_pod_affinity_plugin;
    const struct situation *situation = &affinity_situations[_i];

    ck_assert_msg(answer(plugin, plugin->hints, situation) == situation->upstream, "%s",
                  situation->name);
    ck_assert_msg(answer(plugin, plugin->corrected_hints, situation) == situation->corrected,
                  "corrected: %s", situation->name);
}

START_TEST(spread_answers)
{
    const struct plugin *plugin = &pod_topology_spread_plugin;
    const struct situation *situation = &spread_situations[_i];

    ck_assert_msg(answer(plugin, plugin->hints, situation) == situation->upstream, "%s",
                  situation->name);
}

START_TEST(older_queues_match_any_one_term_and_see_namespace_labels)
{
    const struct pod *two_terms = decode(WEB(NEAR(TERM("db") ", " TERM("x"))));
    const struct pod *by_label = decode(WEB(NEAR_DB_BY_NAMESPACE_LABEL));

    ck_assert(any_affinity_term_matches(&cache, two_terms->shape, decode(PLACED("app: db"))));
    ck_assert(any_affinity_term_matches(&cache, by_label->shape, decode(PLACED("app: db"))));
    ck_assert(!any_affinity_term_matches(&cache, two_terms->shape, decode(PLACED("app: y"))));
}

START_TEST(corrected_hints_free_the_pods_that_upstream_strands)
{
    struct story *story = story_play_with((struct story_options){
        .path = SOURCE_DIR "/tests/conformance/requeue/anti-affinity-of-placed-pod.yaml",
        .overrides = NAMES("scheduler.requeue=hints", "scheduler.hints.InterPodAffinity=corrected"),
    });

    assert_soon_after(story_pod(story, "convert")->bound_ns, 6);
    assert_soon_after(story_pod(story, "waiter")->bound_ns, 9);
    story_free(story);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, affinity_answers, 0, COUNT_OF(affinity_situations));
    tcase_add_loop_test(tests, spread_answers, 0, COUNT_OF(spread_situations));
    tcase_add_test(tests, older_queues_match_any_one_term_and_see_namespace_labels);
    tcase_add_test(tests, corrected_hints_free_the_pods_that_upstream_strands);
}
