#include "sim/cluster/api/applying.h"
#include "tests/support/deployment.h"

START_TEST(a_second_apply_removes_only_what_the_first_wrote)
{
    struct story *story = story_play("objects:\n" NODE(
        "n1", "4") "events:\n"
                   "- {at: 1s, apply: " DEPLOYMENT(
                       "", "replicas: 0", "1",
                       NOWHERE) "}\n"
                                "- {at: 2s, patch: {kind: Deployment, name: api}, with: {spec: "
                                "{template: {spec: "
                                "{priority: 7}}}}}\n"
                                "- {at: 3s, apply: " DEPLOYMENT("", "replicas: 1", "1", "") "}\n");
    const struct story_pod *pod = story_nth_pod(story, "api-", 0);

    ck_assert_str_eq(pod->node, "n1");
    ck_assert_int_eq(pod->last->shape->priority, 7);
    story_free(story);
}
END_TEST

START_TEST(a_controllers_pod_has_its_template_as_a_manifest)
{
    struct story *story = story_play("objects: [" DEPLOYMENT(DUMPED, "", "3", NOWHERE) "]");
    const struct pod *pod = story_nth_pod(story, "api-", 0)->last;
    struct world world = {.catalog = &story->catalog,
                          .api = (struct api_server *)simulation_api(story->simulation)};
    const struct value *manifest = world_manifest_of(&world, &pod->meta, &story->arena);

    ck_assert_str_eq(value_get(manifest, "kind")->text, "Pod");
    ck_assert_str_eq(value_at(manifest, "metadata.name")->text, pod->meta.name);
    ck_assert_str_eq(value_at(manifest, "spec.nodeSelector.disk")->text, "tape");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_second_apply_removes_only_what_the_first_wrote);
    tcase_add_test(tests, a_controllers_pod_has_its_template_as_a_manifest);
}
