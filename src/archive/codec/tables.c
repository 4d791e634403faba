#include "archive/codec/tables.h"

#include "archive/codec/transfer.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "model/animation.h"

#include <tessera/archive.h>

static void transfer_mesh(tess_transfer *io, void *record) {
    tess_model_mesh *mesh = record;
    tess_transfer_name(io, &mesh->name);
    mesh->material_count = tess_transfer_number(io, mesh->material_count, 4);
    if (io->writer != NULL) {
        tess_transfer_require(io, mesh->materials != NULL || mesh->material_count == 0, "materials", "is NULL");
        for (uint32_t slot = 0; mesh->materials != NULL && slot < mesh->material_count; slot++) {
            tess_transfer_number(io, mesh->materials[slot], 4);
        }
    } else if (mesh->material_count > 0) {
        uint32_t *materials = tess_transfer_room(io, mesh->material_count, 4, sizeof *materials);
        for (uint32_t slot = 0; materials != NULL && slot < mesh->material_count; slot++) {
            materials[slot] = tess_transfer_number(io, 0, 4);
        }
        mesh->materials = materials;
    }
}

static void transfer_instance(tess_transfer *io, void *record) {
    tess_model_instance *instance = record;
    instance->mesh = tess_transfer_number(io, instance->mesh, 4);
    instance->material = tess_transfer_number(io, instance->material, 4);
    TESS_TRANSFER_FLOATS(io, instance, transform, 16);
}

static void transfer_light(tess_transfer *io, void *record) {
    tess_light_desc *light = record;
    light->kind = tess_transfer_choice(io, "kind", light->kind, TESS_LIGHT_DIRECTIONAL);
    tess_transfer_flag(io, "night_only", &light->night_only);
    TESS_TRANSFER_FLOATS(io, light, position, 3);
    TESS_TRANSFER_FLOATS(io, light, direction, 3);
    TESS_TRANSFER_FLOATS(io, light, intensity, 3);
    TESS_TRANSFER_FLOATS(io, light, range, 1);
    TESS_TRANSFER_FLOATS(io, light, inner_angle, 1);
    TESS_TRANSFER_FLOATS(io, light, outer_angle, 1);
    if (io->version >= 2) {
        tess_transfer_flag(io, "is_sun", &light->is_sun);
    }
}

static void transfer_camera(tess_transfer *io, void *record) {
    tess_camera *camera = record;
    TESS_TRANSFER_FLOATS(io, camera, eye, 3);
    TESS_TRANSFER_FLOATS(io, camera, target, 3);
    TESS_TRANSFER_FLOATS(io, camera, up, 3);
    TESS_TRANSFER_FLOATS(io, camera, fov_degrees, 1);
    TESS_TRANSFER_FLOATS(io, camera, ortho_height, 1);
    TESS_TRANSFER_FLOATS(io, camera, near_plane, 1);
    if (io->version >= 2) {
        TESS_TRANSFER_FLOATS(io, camera, far_plane, 1);
        TESS_TRANSFER_FLOATS(io, camera, aspect, 1);
    }
}

static void transfer_node(tess_transfer *io, void *record) {
    tess_model_node *node = record;
    tess_transfer_name(io, &node->name);
    node->parent = tess_transfer_number(io, node->parent, 4);
    TESS_TRANSFER_FLOATS(io, node, translation, 3);
    TESS_TRANSFER_FLOATS(io, node, rotation, 4);
    TESS_TRANSFER_FLOATS(io, node, scale, 3);
    TESS_TRANSFER_FLOATS(io, node, frame, 16);
}

static void transfer_link(tess_transfer *io, void *record) {
    tess_node_link *link = record;
    link->node = tess_transfer_number(io, link->node, 4);
    TESS_TRANSFER_FLOATS(io, link, to_node, 16);
}

// An array within a record.
typedef struct item_kind {
    const char *field;
    void (*transfer_item)(tess_transfer *io, void *item);
    size_t least_stored_size, size;
} item_kind;

// Returns the items that it was given to write, or those that it has read.
static const void *items(tess_transfer *io, item_kind kind, const void *given, uint64_t count) {
    if (io->writer == NULL) {
        char *read = count > 0 ? tess_transfer_room(io, count, kind.least_stored_size, kind.size) : NULL;
        for (size_t index = 0; read != NULL && index < count; index++) {
            kind.transfer_item(io, read + index * kind.size);
        }
        return read;
    }
    tess_transfer_require(io, given != NULL || count == 0, kind.field, "is NULL");
    for (size_t index = 0; given != NULL && index < count; index++) {
        union {
            tess_node_link link;
            tess_clip_channel channel;
            tess_material_swap swap;
        } copy;
        memcpy(&copy, (const char *)given + index * kind.size, kind.size);
        kind.transfer_item(io, &copy);
    }
    return given;
}

static void transfer_skin(tess_transfer *io, void *record) {
    tess_model_skin *skin = record;
    TESS_TRANSFER_FLOATS(io, skin, to_mesh, 16);
    skin->joint_count = tess_transfer_number(io, skin->joint_count, 4);
    skin->joints =
        items(io, (item_kind){"joints", transfer_link, 68, sizeof(tess_node_link)}, skin->joints, skin->joint_count);
}

static void transfer_time(tess_transfer *io, void *time) {
    tess_transfer_floats(io, "key's time", time, 1);
}

static void transfer_value(tess_transfer *io, void *value) {
    tess_transfer_floats(io, "key's value", value, 4);
}

static void transfer_channel(tess_transfer *io, void *record) {
    tess_clip_channel *channel = record;
    channel->node = tess_transfer_number(io, channel->node, 4);
    channel->property = tess_transfer_choice(io, "channel's property", channel->property, TESS_PROPERTY_SCALAR);
    if (channel->property == TESS_PROPERTY_SCALAR) {
        channel->scalar = tess_transfer_number(io, channel->scalar, 4);
    }
    channel->interpolation =
        tess_transfer_choice(io, "channel's interpolation", channel->interpolation, TESS_INTERPOLATION_CUBIC);
    channel->key_count = tess_transfer_number(io, channel->key_count, 4);
    channel->times =
        items(io, (item_kind){"times", transfer_time, 4, sizeof(float)}, channel->times, channel->key_count);
    channel->values = items(io, (item_kind){"values", transfer_value, 16, sizeof(tess_vec4)}, channel->values,
                            (uint64_t)channel->key_count * tess_values_a_key(channel->interpolation));
}

static void transfer_clip(tess_transfer *io, void *record) {
    tess_model_clip *clip = record;
    tess_transfer_name(io, &clip->name);
    TESS_TRANSFER_FLOATS(io, clip, duration, 1);
    clip->channel_count = tess_transfer_number(io, clip->channel_count, 4);
    clip->channels = items(io, (item_kind){"channels", transfer_channel, 10, sizeof(tess_clip_channel)}, clip->channels,
                           clip->channel_count);
}

static void transfer_owner(tess_transfer *io, void *record) {
    uint32_t *node = record;
    *node = tess_transfer_number(io, *node, 4);
}

static void transfer_scalar(tess_transfer *io, void *value) {
    tess_transfer_floats(io, "value", value, 1);
}

static void transfer_morph(tess_transfer *io, void *record) {
    tess_model_morph *morph = record;
    morph->target_count = tess_transfer_number(io, morph->target_count, 4);
    morph->first_scalar = tess_transfer_number(io, morph->first_scalar, 4);
}

static void transfer_mount(tess_transfer *io, void *record) {
    tess_model_mount *mount = record;
    transfer_link(io, &mount->link);
    mount->first_scalar = tess_transfer_number(io, mount->first_scalar, 4);
}

static void transfer_swap(tess_transfer *io, void *record) {
    tess_material_swap *swap = record;
    swap->mesh = tess_transfer_number(io, swap->mesh, 4);
    swap->slot = tess_transfer_number(io, swap->slot, 4);
    swap->material = tess_transfer_number(io, swap->material, 4);
}

static void transfer_variant(tess_transfer *io, void *record) {
    tess_model_variant *variant = record;
    tess_transfer_name(io, &variant->name);
    variant->swap_count = tess_transfer_number(io, variant->swap_count, 4);
    variant->swaps = items(io, (item_kind){"swaps", transfer_swap, 12, sizeof(tess_material_swap)}, variant->swaps,
                           variant->swap_count);
}

typedef union any_record {
    tess_model_mesh mesh;
    tess_model_instance instance;
    tess_model_material material;
    tess_light_desc light;
    tess_camera camera;
    tess_model_node node;
    tess_model_skin skin;
    tess_node_link attachment;
    tess_model_clip clip;
    uint32_t owner;
    tess_model_mount mount;
    tess_model_variant variant;
} any_record;

typedef struct table_kind {
    uint32_t chunk;
    const char *record_name;
    void (*transfer_record)(tess_transfer *io, void *record);
    size_t least_stored_size;
    size_t record_size;
    size_t count_offset, records_offset; // In a tess_model.
} table_kind;

#define ARRAY(type, count, records) sizeof(type), offsetof(tess_model, count), offsetof(tess_model, records)

static const table_kind kinds[TESS_TABLE_COUNT] = {
    {TESS_CHUNK_MESHES, "mesh", transfer_mesh, 8, ARRAY(tess_model_mesh, mesh_count, meshes)},
    {TESS_CHUNK_INSTANCES, "instance", transfer_instance, 72, ARRAY(tess_model_instance, instance_count, instances)},
    {TESS_CHUNK_MATERIALS, "material", tess_transfer_material, 488,
     ARRAY(tess_model_material, material_count, materials)},
    {TESS_CHUNK_LIGHTS, "light", transfer_light, 50, ARRAY(tess_light_desc, light_count, lights)},
    {TESS_CHUNK_CAMERAS, "camera", transfer_camera, 48, ARRAY(tess_camera, camera_count, cameras)},
    {TESS_CHUNK_NODES, "node", transfer_node, 112, ARRAY(tess_model_node, node_count, nodes)},
    {TESS_CHUNK_SKINS, "skin", transfer_skin, 68, ARRAY(tess_model_skin, skin_count, skins)},
    {TESS_CHUNK_ATTACHMENTS, "attachment", transfer_link, 68, ARRAY(tess_node_link, attachment_count, attachments)},
    {TESS_CHUNK_CLIPS, "clip", transfer_clip, 12, ARRAY(tess_model_clip, clip_count, clips)},
    {TESS_CHUNK_OWNERS, "owner", transfer_owner, 4, ARRAY(uint32_t, owner_count, owners)},
    {TESS_CHUNK_SCALARS, "scalar", transfer_scalar, 4, ARRAY(float, scalar_count, scalars)},
    {TESS_CHUNK_MORPHS, "morph", transfer_morph, 8, ARRAY(tess_model_morph, morph_count, morphs)},
    {TESS_CHUNK_LIGHT_MOUNTS, "light_mount", transfer_mount, 72,
     ARRAY(tess_model_mount, light_mount_count, light_mounts)},
    {TESS_CHUNK_CAMERA_MOUNTS, "camera_mount", transfer_mount, 72,
     ARRAY(tess_model_mount, camera_mount_count, camera_mounts)},
    {TESS_CHUNK_VARIANTS, "variant", transfer_variant, 8, ARRAY(tess_model_variant, variant_count, variants)},
};

uint32_t tess_model_table_chunk(uint32_t table) {
    return kinds[table].chunk;
}

uint32_t tess_model_table_length(uint32_t table, const tess_model *model) {
    uint32_t count;
    memcpy(&count, (const char *)model + kinds[table].count_offset, sizeof count);
    return count;
}

static tess_status transfer_record(const table_kind *kind, tess_transfer *io, uint32_t index, void *record,
                                   tess_error *error) {
    kind->transfer_record(io, record);
    if (io->lacks_memory) {
        return TESS_OUT_OF_MEMORY(error, "a model's tables");
    }
    if (io->field != NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's %s %u: its %s %s", kind->record_name, index,
                         io->field, io->fault);
    }
    return TESS_OK;
}

tess_status tess_model_table_write(uint32_t table, const tess_model *model, tess_byte_writer *writer,
                                   tess_error *error) {
    const table_kind *kind = &kinds[table];
    const uint32_t count = tess_model_table_length(table, model);
    const char *records;
    memcpy(&records, (const char *)model + kind->records_offset, sizeof records);
    if (count > 0 && records == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's %s_count is %u, but that array is NULL",
                         kind->record_name, count);
    }
    tess_transfer io = {.writer = writer, .version = TESS_ARCHIVE_VERSION};
    tess_put(writer, count, 4);
    for (uint32_t index = 0; index < count; index++) {
        any_record record;
        memcpy(&record, records + index * kind->record_size, kind->record_size);
        TESS_TRY(transfer_record(kind, &io, index, &record, error));
    }
    return writer->failed ? TESS_OUT_OF_MEMORY(error, "a model's tables") : TESS_OK;
}

tess_status tess_model_table_read(uint32_t table, uint32_t version, tess_cursor *cursor, tess_arena *storage,
                                  tess_model *model, tess_error *error) {
    const table_kind *kind = &kinds[table];
    tess_transfer io = {.cursor = cursor, .storage = storage, .version = version};
    const uint32_t count = tess_get(cursor, 4);
    char *records = tess_transfer_room(&io, count, kind->least_stored_size, kind->record_size);
    if (records == NULL) {
        return io.lacks_memory ? TESS_OUT_OF_MEMORY(error, "a model's tables")
                               : TESS_FAIL(error, TESS_ERROR_MALFORMED, "it is too short for %u records", count);
    }
    for (uint32_t index = 0; index < count && !cursor->failed; index++) {
        TESS_TRY(transfer_record(kind, &io, index, records + index * kind->record_size, error));
    }
    memcpy((char *)model + kind->count_offset, &count, sizeof count);
    memcpy((char *)model + kind->records_offset, &records, sizeof records);
    return TESS_OK;
}

static void transfer_facts(tess_transfer *io, tess_model *model) {
    if (io->version >= 2) {
        model->up = tess_transfer_choice(io, "up", model->up, TESS_UP_X);
        tess_transfer_name(io, &model->loss);
    }
}

void tess_summary_write(const tess_model_summary *summary, const tess_model *model, tess_byte_writer *writer) {
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t bits;
        memcpy(&bits, &model->origin[axis], sizeof bits);
        tess_put(writer, bits, sizeof bits);
    }
    tess_put(writer, summary->triangle_count, 8);
    tess_put_floats(writer, &summary->bounds, 6);
    tess_put(writer, summary->extremes.count, 4);
    tess_put_floats(writer, summary->extremes.points, (size_t)summary->extremes.count * 3);
    tess_model copy = *model;
    transfer_facts(&(tess_transfer){.writer = writer, .version = TESS_ARCHIVE_VERSION}, &copy);
}

tess_status tess_summary_read(uint32_t version, tess_cursor *cursor, tess_arena *storage, tess_model_summary *summary,
                              tess_model *model, tess_error *error) {
    bool is_valid = true;
    for (size_t axis = 0; axis < 3; axis++) {
        const uint64_t bits = tess_get_u64(cursor);
        memcpy(&model->origin[axis], &bits, sizeof bits);
        is_valid = is_valid && isfinite(model->origin[axis]);
    }
    summary->triangle_count = tess_get_u64(cursor);
    is_valid = tess_get_floats(cursor, &summary->bounds, 6) && is_valid;
    const tess_vec3 size = tess_vec3_subtract(summary->bounds.max, summary->bounds.min);
    is_valid = is_valid && size.x >= 0.0f && size.y >= 0.0f && size.z >= 0.0f;
    summary->extremes.count = tess_get(cursor, 4);
    if (!is_valid || summary->extremes.count > TESS_MAX_EXTREME_POINTS ||
        !tess_get_floats(cursor, summary->extremes.points, (size_t)summary->extremes.count * 3)) {
        return TESS_FAIL(error, TESS_ERROR_MALFORMED, "its origin, its bounds or its outline are out of range");
    }
    tess_transfer io = {.cursor = cursor, .storage = storage, .version = version};
    transfer_facts(&io, model);
    if (io.lacks_memory) {
        return TESS_OUT_OF_MEMORY(error, "a model's summary");
    }
    return io.field == NULL ? TESS_OK : TESS_FAIL(error, TESS_ERROR_MALFORMED, "its %s %s", io.field, io.fault);
}

static tess_status check_index(const char *owner, uint32_t owner_index, const char *target, uint32_t index,
                               uint32_t count, tess_error *error) {
    if (index < count) {
        return TESS_OK;
    }
    return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's %s %u names %s %u, but it has %u", owner,
                     owner_index, target, index, count);
}

static tess_status check_optional_indices(const char *owner, uint32_t owner_index, const char *target,
                                          const uint32_t *indices, uint32_t length, uint32_t count, tess_error *error) {
    for (uint32_t place = 0; place < length; place++) {
        if (indices[place] != TESS_NO_INDEX) {
            TESS_TRY(check_index(owner, owner_index, target, indices[place], count, error));
        }
    }
    return TESS_OK;
}

static tess_status check_variant(const tess_model *model, uint32_t index, tess_error *error) {
    if (model->variants == NULL || (model->variants[index].swap_count > 0 && model->variants[index].swaps == NULL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model counts variants or swaps whose array is NULL");
    }
    for (uint32_t place = 0; place < model->variants[index].swap_count; place++) {
        const tess_material_swap swap = model->variants[index].swaps[place];
        TESS_TRY(check_index("variant", index, "mesh", swap.mesh, model->mesh_count, error));
        TESS_TRY(check_index("variant", index, "slot", swap.slot, model->meshes[swap.mesh].material_count, error));
        TESS_TRY(check_index("variant", index, "material", swap.material, model->material_count, error));
    }
    return TESS_OK;
}

tess_status tess_check_references(const tess_model *model, tess_error *error) {
    if ((uint32_t)model->up > TESS_UP_X) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's up is %u, which names no axis", model->up);
    }
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        const tess_model_mesh *mesh = &model->meshes[index];
        TESS_TRY(check_optional_indices("mesh", index, "material", mesh->materials, mesh->material_count,
                                        model->material_count, error));
    }
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        TESS_TRY(check_index("instance", index, "mesh", instance->mesh, model->mesh_count, error));
        TESS_TRY(check_optional_indices("instance", index, "material", &instance->material, 1, model->material_count,
                                        error));
    }
    for (uint32_t index = 0; index < model->material_count; index++) {
        TESS_TRY(check_optional_indices("material", index, "image", model->materials[index].images, TESS_MAP_COUNT,
                                        model->image_count, error));
    }
    for (uint32_t index = 0; index < model->variant_count; index++) {
        TESS_TRY(check_variant(model, index, error));
    }
    return tess_check_animation(model, error);
}

tess_status tess_check_material_slots(const tess_model_mesh *mesh, uint32_t slots, tess_error *error) {
    if (mesh->material_count > 0 && mesh->material_count < slots) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "its geometry has %u material slots, but it lists %u",
                         slots, mesh->material_count);
    }
    return TESS_OK;
}
