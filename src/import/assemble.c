#include "import/assemble.h"

#include "base/maths.h"
#include "import/common/origin.h"
#include "import/common/skin.h"
#include "mesh/source.h"
#include "model/animation.h"

#include <string.h>

// A model's nodes, skins, attachments and clips, and sample poses for the builder.

#define MOST_POSES 256u
#define MOST_POSES_A_CLIP 64u

// From the model's origin, as a share of how far that is from the file's.
#define FARTHEST_PIVOT 0.01

static const double no_origin[3] = {0.0, 0.0, 0.0};

static bool is_far(const double origin[3]) {
    return origin[0] != 0.0 || origin[1] != 0.0 || origin[2] != 0.0;
}

static bool is_finite(const tess_mat4 *matrix) {
    bool finite = true;
    for (size_t entry = 0; entry < TESS_COUNT(matrix->m); entry++) {
        finite &= fabsf(matrix->m[entry]) <= FLT_MAX;
    }
    return finite;
}

// A group often stands at the zero of a survey's coordinates. Its pivot then moves to the model's origin.
static tess_affine with_near_pivot(tess_affine world, const double origin[3]) {
    double *pivot = world.columns[3];
    const double apart = hypot(hypot(pivot[0] - origin[0], pivot[1] - origin[1]), pivot[2] - origin[2]);
    if (apart > FARTHEST_PIVOT * hypot(hypot(origin[0], origin[1]), origin[2])) {
        memcpy(pivot, origin, 3 * sizeof *origin);
    }
    return world;
}

// Floats could not carry a far-off place down the tree. Bones and clips need their nodes' true pivots, so where there
// are any, each node that stands still becomes a root instead.
static tess_model_node far_node(const tess_raw_node *raw, const tess_raw_node *all, const double origin[3],
                                bool needs_pivots) {
    const tess_affine world = needs_pivots ? raw->world : with_near_pivot(raw->world, origin);
    if (needs_pivots || raw->node.parent == TESS_NO_INDEX) {
        return tess_fixed_node(raw->node.name, TESS_NO_INDEX, tess_affine_to_mat4(&world, origin));
    }
    const tess_affine parent = with_near_pivot(all[raw->node.parent].world, origin);
    const tess_affine to_parent = tess_affine_inverse(&parent);
    const tess_affine local = tess_affine_multiply(&to_parent, &world);
    return tess_fixed_node(raw->node.name, raw->node.parent, tess_affine_to_mat4(&local, no_origin));
}

static tess_model_node finish_node(const tess_raw_node *raw, const tess_raw_node *all, const double origin[3],
                                   bool is_animated) {
    tess_model_node node = raw->node;
    node.frame = tess_affine_to_mat4(&raw->frame, node.parent == TESS_NO_INDEX ? origin : no_origin);
    if (is_far(origin) && !raw->moves) {
        node = far_node(raw, all, origin, is_animated);
    }
    // Whatever such a node places has been left out, with a warning.
    const bool is_usable = is_finite(&node.frame) && tess_vec3_is_finite(node.translation) &&
                           tess_vec3_is_finite(node.scale) && tess_vec3_is_finite(tess_vec4_xyz(node.rotation)) &&
                           isfinite(node.rotation.w);
    return is_usable ? node : tess_fixed_node(node.name, TESS_NO_INDEX, tess_mat4_identity());
}

static tess_status assemble_nodes(tess_importer *importer, tess_model *model, bool is_animated) {
    tess_model_node *nodes = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, nodes, importer->nodes.count));
    for (size_t i = 0; i < importer->nodes.count; i++) {
        nodes[i] = finish_node(&importer->nodes.items[i], importer->nodes.items, model->origin, is_animated);
    }
    model->node_count = (uint32_t)importer->nodes.count;
    model->nodes = nodes;

    uint32_t *owners = NULL;
    model->owner_count = model->node_count > 0 ? model->instance_count : 0;
    TESS_TRY(TESS_NEW(&importer->kept, owners, model->owner_count));
    for (size_t i = 0; i < model->owner_count; i++) {
        owners[i] = importer->instances.items[i].owner;
    }
    model->owners = owners;
    return TESS_OK;
}

// For positions from which the mesh's offset has been taken.
static tess_node_link finish_link(const tess_raw_link *link, const tess_raw_mesh *mesh) {
    const tess_affine offset = tess_affine_translation(mesh->offset);
    const tess_affine to_node = tess_affine_multiply(&link->to_node, &offset);
    return (tess_node_link){link->node, tess_affine_to_mat4(&to_node, no_origin)};
}

static tess_status assemble_attachments(tess_importer *importer, tess_model *model) {
    if (importer->attachments.count == 0) {
        return TESS_OK;
    }
    tess_node_link *attachments = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, attachments, model->instance_count));
    for (size_t i = 0; i < model->instance_count; i++) {
        attachments[i].node = TESS_NO_INDEX;
    }
    for (size_t i = 0; i < importer->attachments.count; i++) {
        const tess_raw_attachment *raw = &importer->attachments.items[i];
        attachments[raw->instance] =
            finish_link(&raw->link, &importer->meshes.items[model->instances[raw->instance].mesh]);
    }
    model->attachment_count = model->instance_count;
    model->attachments = attachments;
    return TESS_OK;
}

static tess_status finish_skin(tess_importer *importer, const tess_raw_mesh *raw, const double origin[3],
                               tess_model_skin *skin) {
    tess_node_link *joints = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, joints, raw->bone_count));
    for (size_t i = 0; i < raw->bone_count; i++) {
        joints[i] = finish_link(&raw->links[i], raw);
    }
    const tess_affine to_file = tess_affine_translation(origin);
    const tess_affine to_mesh = tess_affine_multiply(&raw->skin->to_mesh, &to_file);
    *skin = (tess_model_skin){raw->bone_count, joints, tess_affine_to_mat4(&to_mesh, raw->offset)};
    return TESS_OK;
}

static tess_status assemble_skins(tess_importer *importer, tess_model *model) {
    tess_model_skin *skins = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, skins, model->mesh_count));
    for (size_t i = 0; i < model->mesh_count; i++) {
        if (importer->meshes.items[i].bone_count > 0) {
            TESS_TRY(finish_skin(importer, &importer->meshes.items[i], model->origin, &skins[i]));
        }
    }
    model->skin_count = model->mesh_count;
    model->skins = skins;
    return TESS_OK;
}

static tess_status assemble_morphs(tess_importer *importer, tess_model *model, tess_geometry *geometries) {
    tess_model_morph *morphs = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, morphs, model->mesh_count));
    for (size_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const tess_raw_mesh *raw = &importer->meshes.items[mesh];
        if (raw->target_count == 0) {
            continue;
        }
        tess_morph_target *targets = NULL;
        TESS_TRY(TESS_NEW(&importer->kept, targets, raw->target_count));
        for (size_t i = 0; i < raw->target_count; i++) {
            targets[i] =
                (tess_morph_target){raw->targets[i].positions, raw->targets[i].normals, raw->targets[i].tangents};
        }
        geometries[mesh].morph_target_count = raw->target_count;
        geometries[mesh].morph_targets = targets;
        morphs[mesh] = (tess_model_morph){raw->target_count, raw->first_scalar};
        model->morph_count = model->mesh_count;
        model->morphs = morphs;
    }
    return TESS_OK;
}

// Appends the pose that these nodes give each skin, unless the builder could not measure it.
static void add_poses(const tess_model *model, const tess_mat4 *nodes, tess_geometry *geometries) {
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        tess_skin *skin = &geometries[mesh].skin;
        if (skin->bone_count > 0) {
            tess_bone *pose = (tess_bone *)skin->poses + (size_t)skin->pose_count * skin->bone_count;
            tess_model_mesh_bones(model, nodes, mesh, pose);
            const tess_skin single = {.bone_count = skin->bone_count, .poses = pose, .pose_count = 1};
            skin->pose_count += tess_check_poses(&single, NULL) == TESS_OK ? 1 : 0;
        }
    }
}

// The rest pose, and then moments spread evenly over each clip.
static tess_status sample_poses(tess_importer *importer, const tess_model *model, tess_geometry *geometries) {
    const uint32_t count = (uint32_t)tess_min_u64((uint64_t)model->clip_count * MOST_POSES_A_CLIP, MOST_POSES - 1);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        tess_skin *skin = &geometries[mesh].skin;
        if (skin->bone_count > 0) {
            const size_t bones = (size_t)(count + 1) * skin->bone_count;
            TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, bones * sizeof(tess_bone)));
            TESS_TRY(TESS_NEW(&importer->kept, skin->poses, bones));
        }
    }
    tess_mat4 *nodes = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, nodes, model->node_count));
    tess_model_place_nodes(model, TESS_NO_INDEX, 0.0, nodes);
    add_poses(model, nodes, geometries);
    for (uint32_t sample = 0; sample < count; sample++) {
        const double place = (sample + 0.5) * model->clip_count / count;
        const uint32_t clip = (uint32_t)place;
        tess_model_place_nodes(model, clip, (place - clip) * model->clips[clip].duration, nodes);
        add_poses(model, nodes, geometries);
    }
    return TESS_OK;
}

// Its last step. `geometries` are the model's, and get their poses.
static tess_status assemble_animation(tess_importer *importer, tess_model *model, tess_geometry *geometries) {
    bool has_skins = false;
    for (size_t i = 0; i < model->mesh_count; i++) {
        has_skins |= geometries[i].skin.bone_count > 0;
    }
    const bool is_animated = has_skins || importer->clips.count > 0;
    TESS_TRY(assemble_nodes(importer, model, is_animated));
    if (!is_animated) {
        return TESS_OK;
    }
    model->clip_count = (uint32_t)importer->clips.count;
    model->clips = importer->clips.items;
    TESS_TRY(assemble_morphs(importer, model, geometries));
    TESS_TRY(assemble_attachments(importer, model));
    if (!has_skins) {
        return TESS_OK;
    }
    TESS_TRY(assemble_skins(importer, model));
    return sample_poses(importer, model, geometries);
}

static tess_status check_drawable(tess_importer *importer) {
    if (importer->instances.count == 0) {
        const char *reason = "its scene has no triangles";
        if (importer->has_lines) {
            reason = "it has lines but no faces, and only triangles are drawn";
        } else if (importer->has_points) {
            reason = "it is a point cloud with no faces, and only triangles are drawn; reconstruct a surface first";
        }
        return TESS_FAIL(importer->error, TESS_ERROR_NOTHING_TO_DRAW, "nothing to draw: %s", reason);
    }
    if (importer->has_points) {
        tess_import_warn(importer, "points are not drawn");
    }
    if (importer->has_lines) {
        tess_import_warn(importer, "lines are not drawn");
    }
    return TESS_OK;
}

static tess_file_extent measure_mesh(const tess_raw_mesh *raw) {
    tess_box box = tess_box_empty();
    for (size_t corner = 0; corner < 3 * (size_t)raw->triangle_count; corner++) {
        box = tess_box_include(box, tess_vec3_load(raw->positions + 3 * (size_t)raw->indices[corner]));
    }
    return (tess_file_extent){{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

// The instance's transform for positions from which the mesh's offset has been taken.
static tess_affine offset_transform(const tess_importer *importer, const tess_placed_mesh *instance) {
    tess_affine transform = instance->transform;
    tess_affine_apply(&instance->transform, importer->meshes.items[instance->mesh].offset, 1.0, transform.columns[3]);
    return transform;
}

static tess_file_extent measure_world(const tess_importer *importer, const tess_file_extent *meshes) {
    tess_file_extent world = tess_file_extent_empty();
    for (size_t i = 0; i < importer->instances.count; i++) {
        const tess_file_extent *mesh = &meshes[importer->instances.items[i].mesh];
        const tess_affine transform = offset_transform(importer, &importer->instances.items[i]);
        for (unsigned corner = 0; corner < 8; corner++) {
            const double local[3] = {(corner & 1u) ? mesh->max[0] : mesh->min[0],
                                     (corner & 2u) ? mesh->max[1] : mesh->min[1],
                                     (corner & 4u) ? mesh->max[2] : mesh->min[2]};
            double point[3];
            tess_affine_apply(&transform, local, 1.0, point);
            tess_file_extent_include(&world, point);
        }
    }
    return world;
}

// Large positions that an instance's large translation cancels would cost the device all its precision.
static void recentre_mesh(tess_raw_mesh *raw, const tess_file_extent *extent, double world_size) {
    double shift[3];
    if (!tess_file_extent_choose_origin(extent, shift) ||
        hypot(hypot(shift[0], shift[1]), shift[2]) < 4.0 * world_size) {
        return;
    }
    for (size_t i = 0; i < 3 * (size_t)raw->vertex_count; i++) {
        raw->positions[i] = (float)(raw->positions[i] - shift[i % 3]);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        raw->offset[axis] += shift[axis];
    }
}

static tess_status choose_origin(tess_importer *importer, tess_file_extent *world, double origin[3]) {
    tess_file_extent *meshes = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, meshes, importer->meshes.count));
    for (size_t i = 0; i < importer->meshes.count; i++) {
        meshes[i] = measure_mesh(&importer->meshes.items[i]);
    }
    *world = measure_world(importer, meshes);
    tess_file_extent_choose_origin(world, origin);
    double size = 0.0;
    for (size_t axis = 0; axis < 3; axis++) {
        size = fmax(size, world->max[axis] - world->min[axis]);
    }
    if (!(size < FLT_MAX)) {
        return TESS_FAIL(importer->error, TESS_ERROR_INVALID_GEOMETRY, "it is larger than floats can measure");
    }
    for (size_t i = 0; i < importer->meshes.count; i++) {
        recentre_mesh(&importer->meshes.items[i], &meshes[i], size);
    }
    return TESS_OK;
}

static tess_status assemble_meshes(tess_importer *importer, tess_model *model, tess_geometry *geometries) {
    tess_model_mesh *meshes = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, meshes, importer->meshes.count));
    for (size_t i = 0; i < importer->meshes.count; i++) {
        const tess_raw_mesh *raw = &importer->meshes.items[i];
        meshes[i] =
            (tess_model_mesh){.name = raw->name, .material_count = raw->material_count, .materials = raw->materials};
        geometries[i] =
            (tess_geometry){.vertex_count = raw->vertex_count,
                            .triangle_count = raw->triangle_count,
                            .positions = raw->positions,
                            .normals = raw->normals,
                            .tangents = raw->tangents,
                            .colours = raw->colours,
                            .uvs = {raw->uvs[0], raw->uvs[1]},
                            .indices = raw->indices,
                            .material_slots = raw->material_count > 1 ? raw->material_slots : NULL,
                            .flat = raw->flat,
                            .position_step = raw->position_step,
                            .keep_borders = raw->keep_borders,
                            .skin = {.bone_count = raw->bone_count, .bones = raw->bones, .weights = raw->weights}};
    }
    model->mesh_count = (uint32_t)importer->meshes.count;
    model->meshes = meshes;
    model->geometries = geometries;
    return TESS_OK;
}

static tess_status assemble_instances(tess_importer *importer, tess_model *model) {
    tess_model_instance *instances = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, instances, importer->instances.count));
    for (size_t i = 0; i < importer->instances.count; i++) {
        const tess_placed_mesh *placed = &importer->instances.items[i];
        const tess_affine transform = offset_transform(importer, placed);
        instances[i] = (tess_model_instance){.mesh = placed->mesh,
                                             .material = placed->material,
                                             .transform = tess_affine_to_mat4(&transform, model->origin)};
    }
    model->instance_count = (uint32_t)importer->instances.count;
    model->instances = instances;
    return TESS_OK;
}

// Those of each variant lie together.
static tess_status assemble_variants(tess_importer *importer, tess_model *model) {
    tess_model_variant *variants = importer->variants.items;
    const tess_raw_mesh *meshes = importer->meshes.items;
    for (uint32_t mesh = 0; mesh < importer->meshes.count; mesh++) {
        for (uint32_t i = 0; i < meshes[mesh].swap_count; i++) {
            variants[meshes[mesh].swaps[i].variant].swap_count++;
        }
    }
    for (size_t i = 0; i < importer->variants.count; i++) {
        TESS_TRY(TESS_NEW(&importer->kept, variants[i].swaps, variants[i].swap_count));
        variants[i].swap_count = 0;
    }
    for (uint32_t mesh = 0; mesh < importer->meshes.count; mesh++) {
        for (uint32_t i = 0; i < meshes[mesh].swap_count; i++) {
            const tess_raw_swap swap = meshes[mesh].swaps[i];
            tess_model_variant *variant = &variants[swap.variant];
            ((tess_material_swap *)variant->swaps)[variant->swap_count++] =
                (tess_material_swap){mesh, swap.slot, swap.material};
        }
    }
    model->variant_count = (uint32_t)importer->variants.count;
    model->variants = variants;
    return TESS_OK;
}

// A node that stands still far from the origin may have been given another pivot.
static tess_model_mount finish_mount(const tess_importer *importer, const tess_raw_mount *raw, const double origin[3]) {
    tess_model_mount mount = {{.node = TESS_NO_INDEX}, raw->has_scalars ? raw->first_scalar : TESS_NO_INDEX};
    if (raw->has_link && (importer->nodes.items[raw->link.node].moves || !is_far(origin))) {
        mount.link = (tess_node_link){raw->link.node, tess_affine_to_mat4(&raw->link.to_node, no_origin)};
    }
    return mount;
}

static tess_vec3 forward_of(const tess_mat4 *transform) {
    return tess_vec3_normalise(tess_vec3_scale(tess_mat4_column(transform, 2), -1.0f));
}

static tess_status assemble_lights(tess_importer *importer, tess_model *model) {
    tess_light_desc *lights = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, lights, importer->lights.count));
    tess_model_mount *mounts = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, mounts, importer->lights.count));
    model->lights = lights;
    model->light_mounts = mounts;
    for (size_t i = 0; i < importer->lights.count; i++) {
        const tess_placed_light *placed = &importer->lights.items[i];
        if (!tess_affine_is_finite(&placed->transform)) {
            tess_import_warn(importer, "lights whose transform is not finite are left out");
            continue;
        }
        const tess_mat4 transform = tess_affine_to_mat4(&placed->transform, model->origin);
        mounts[model->light_mount_count++] = finish_mount(importer, &placed->mount, model->origin);
        tess_light_desc *light = &lights[model->light_count++];
        *light = placed->light;
        light->position = tess_mat4_column(&transform, 3);
        light->direction = forward_of(&transform);
    }
    return TESS_OK;
}

static tess_status assemble_cameras(tess_importer *importer, const tess_file_extent *world, tess_model *model) {
    tess_camera *cameras = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, cameras, importer->cameras.count));
    tess_model_mount *mounts = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, mounts, importer->cameras.count));
    model->cameras = cameras;
    model->camera_mounts = mounts;
    for (size_t i = 0; i < importer->cameras.count; i++) {
        tess_placed_camera *placed = &importer->cameras.items[i];
        tess_mat4 transform = tess_affine_to_mat4(&placed->transform, model->origin);
        if (!tess_affine_is_finite(&placed->transform) || tess_vec3_length(forward_of(&transform)) < 0.5f) {
            // Leaving it out would change the numbers of the rest.
            tess_import_warn(importer, "cameras whose transform gives them no direction stand at the origin");
            placed->transform = tess_affine_translation(model->origin);
            transform = tess_mat4_identity();
        }
        mounts[model->camera_mount_count++] = finish_mount(importer, &placed->mount, model->origin);
        // Files give only a direction. A target about as far away as the model makes a good centre to orbit.
        double distance = 0.0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double half_size = 0.5 * (world->max[axis] - world->min[axis]);
            const double to_centre = fabs(world->min[axis] + half_size - placed->transform.columns[3][axis]);
            distance = hypot(distance, fmax(to_centre, 0.1 * half_size));
        }
        tess_camera *camera = &cameras[model->camera_count++];
        *camera = placed->camera;
        camera->eye = tess_mat4_column(&transform, 3);
        camera->target = tess_vec3_add(camera->eye, tess_vec3_scale(forward_of(&transform), (float)distance));
        camera->up = tess_vec3_normalise(tess_mat4_column(&transform, 1));
    }
    return TESS_OK;
}

tess_status tess_assemble_model(tess_importer *importer, tess_model *model) {
    TESS_TRY(check_drawable(importer));
    tess_file_extent world;
    TESS_TRY(tess_settle_skins(importer));
    TESS_TRY(choose_origin(importer, &world, model->origin));
    TESS_TRY(tess_number_bones(importer));
    model->scalar_count = (uint32_t)importer->scalars.count;
    model->scalars = importer->scalars.items;
    model->up = importer->options.has_up ? importer->options.up : importer->up;
    model->file_count = (uint32_t)importer->files.count;
    model->files = importer->files.items;
    model->loss = importer->loss;
    model->material_count = (uint32_t)importer->materials.count;
    model->materials = importer->materials.items;
    model->image_count = (uint32_t)importer->images.count;
    model->images = importer->images.items;
    tess_geometry *geometries = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, geometries, importer->meshes.count));
    TESS_TRY(assemble_meshes(importer, model, geometries));
    TESS_TRY(assemble_instances(importer, model));
    TESS_TRY(assemble_variants(importer, model));
    TESS_TRY(assemble_lights(importer, model));
    TESS_TRY(assemble_cameras(importer, &world, model));
    return assemble_animation(importer, model, geometries);
}
