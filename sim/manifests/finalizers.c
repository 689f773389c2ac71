#include "sim/manifests/finalizers.h"

#include <string.h>

static const char *const prompt_domains[] = {
    "kubernetes.io", "k8s.io",    "x-k8s.io",          "karpenter.sh",
    "k8s.aws",       "cattle.io", "external-attacher", NULL,
};

static bool is_within(const char *host, size_t length, const char *domain)
{
    size_t domain_length = strlen(domain);

    return length >= domain_length &&
           strncmp(host + length - domain_length, domain, domain_length) == 0 &&
           (length == domain_length || host[length - domain_length - 1] == '.');
}

static bool is_prompt(const char *finalizer)
{
    for (const char *const *domain = prompt_domains; *domain; domain++) {
        if (is_within(finalizer, strcspn(finalizer, "/"), *domain))
            return true;
    }
    return names_include(NAMES("", "kubernetes", "orphan", "foregroundDeletion"), finalizer);
}

const char *manifest_lasting_finalizer(const struct value *manifest)
{
    FOR_EACH (finalizer, value_items(value_at(manifest, "metadata.finalizers"))) {
        if (!is_prompt(value_text(finalizer, "")))
            return finalizer->text;
    }
    return NULL;
}

bool manifest_is_terminating(const struct value *manifest)
{
    return value_at(manifest, "metadata.deletionTimestamp") != NULL;
}
