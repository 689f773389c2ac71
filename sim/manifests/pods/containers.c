/* The images and host ports of a pod's containers. */
#include <string.h>

#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

enum { HIGHEST_PORT = 65535 };

#define CONTAINER_FIELDS                                                                       \
    NAMES("name", "image", "resources", "ports", "command", "args", "env", "envFrom",          \
          "workingDir", "resizePolicy", "restartPolicy", "restartPolicyRules", "volumeMounts", \
          "volumeDevices", "livenessProbe", "readinessProbe", "startupProbe", "lifecycle",     \
          "terminationMessagePath", "terminationMessagePolicy", "imagePullPolicy",             \
          "securityContext", "stdin", "stdinOnce", "tty")
#define PROTOCOLS NAMES("TCP", "UDP", "SCTP")

struct container_reader {
    struct decoder *decoder;
    struct error *error;
    bool host_network;
    bool restarts_all;
    VECTOR(symbol) images;
    VECTOR(struct host_port) ports;
};

bool container_is_sidecar(const struct value *container)
{
    return strcmp(value_text(value_get(container, "restartPolicy"), ""), "Always") == 0;
}

symbol image_with_tag(struct catalog *catalog, const char *image)
{
    const char *last_part = strrchr(image, '/');
    struct text tagged = {0};

    if (strchr(last_part ? last_part : image, ':'))
        return symbol_intern(catalog, image);
    text_append(&tagged, image);
    text_append(&tagged, ":latest");

    symbol name = symbol_intern(catalog, text_string(&tagged));

    text_free(&tagged);
    return name;
}

static bool read_port(struct container_reader *reader, const struct value *item)
{
    struct field field = field_of(item);
    struct error *error = reader->error;
    struct host_port port = {0};
    int64_t number = 0;
    int protocol = 0;

    if (!manifest_expect_fields(reader->decoder, item,
                                NAMES("containerPort", "hostPort", "protocol", "hostIP", "name"),
                                error) ||
        !value_read_integer(value_get(item, "hostPort"), 0, HIGHEST_PORT, &number, error) ||
        (!number && reader->host_network &&
         !value_read_integer(value_get(item, "containerPort"), 0, HIGHEST_PORT, &number, error)) ||
        !field_read_choice(field_get(field, "protocol"), PROTOCOLS, &protocol, error) ||
        !field_read_symbol(reader->decoder, field_get(field, "hostIP"), SYMBOL_ANY_ADDRESS,
                           &port.address, error))
        return false;
    port.protocol = symbol_intern(reader->decoder->catalog, PROTOCOLS[protocol]);
    port.port = (int32_t)number;
    if (number)
        vector_push(&reader->ports, port);
    return true;
}

static bool read_container(struct container_reader *reader, const struct value *container,
                           bool holds_ports)
{
    const struct value *ports = holds_ports ? value_get(container, "ports") : NULL;
    const char *image = "";

    if (!manifest_expect_fields(reader->decoder, container, CONTAINER_FIELDS, reader->error) ||
        !value_read_string(value_get(container, "image"), &image, reader->error) ||
        !value_read_choice(value_get(container, "restartPolicy"),
                           NAMES("Always", "OnFailure", "Never"), &(int){0}, reader->error) ||
        !manifest_expect_maps(ports, reader->error))
        return false;
    reader->restarts_all |= manifest_find_item(value_get(container, "restartPolicyRules"), "action",
                                               "RestartAllContainers") != NULL;
    vector_push(&reader->images, image_with_tag(reader->decoder->catalog, image));
    FOR_EACH (port, value_items(ports)) {
        if (!read_port(reader, port))
            return false;
    }
    return true;
}

static bool read_list(struct container_reader *reader, const struct value *list, bool initial)
{
    bool counts_sidecars = decoder_features(reader->decoder)->sidecar_host_ports;

    if (!manifest_expect_maps(list, reader->error))
        return false;
    FOR_EACH (container, value_items(list)) {
        if (!read_container(reader, container,
                            !initial || (counts_sidecars && container_is_sidecar(container))))
            return false;
    }
    return true;
}

bool manifest_read_containers(struct decoder *decoder, struct field spec, struct pod_shape *draft,
                              struct error *error)
{
    struct field containers = field_get(spec, "containers");
    struct field initial = field_get(spec, "initContainers");
    struct field host_network = field_get(spec, "hostNetwork");
    struct container_reader reader = {decoder, error, draft->flags & SHAPE_HOST_NETWORK};
    bool host_users = true;

    if (!field_read_bool(host_network, &reader.host_network, error) ||
        !value_read_bool(value_get(spec.value, "hostUsers"), &host_users, error))
        return false;
    shape_set_flag(draft, SHAPE_HOST_NETWORK, reader.host_network);
    if (!containers.mention && !initial.mention && !(host_network.mention && containers.value))
        return true;

    bool ok =
        read_list(&reader, initial.value, true) && read_list(&reader, containers.value, false);

    shape_set_flag(draft, SHAPE_RESTARTS_ALL_CONTAINERS, reader.restarts_all);
    shape_set_flag(draft, SHAPE_HOST_NETWORK_WITHOUT_HOST_USERS,
                   reader.host_network && !host_users);
    slice_intern(decoder->catalog, &draft->images, reader.images.items, reader.images.count);
    slice_intern(decoder->catalog, &draft->host_ports, reader.ports.items, reader.ports.count);
    vector_free(&reader.images);
    vector_free(&reader.ports);
    return ok;
}
