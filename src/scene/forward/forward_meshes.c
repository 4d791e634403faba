// Adding, replacing and removing the forward pipeline's meshes.
#include "archive/read/source_clusters.h"
#include "base/maths.h"
#include "mesh/source.h"
#include "scene/forward/forward.h"
#include "scene/scene.h"
#include "scene/transforms.h"

// Turning triangles into the forward pipeline's vertices.

// False if there is no memory.
static bool make_room(const tess_allocator *allocator, tess_staged_mesh *staged, size_t vertices, size_t triangles) {
    void *grown[] = {
        tess_grow(allocator, staged->vertices, &staged->vertex_capacity, vertices + 1, sizeof *staged->vertices),
        tess_grow(allocator, staged->indices, &staged->index_capacity, 3 * triangles + 1, sizeof *staged->indices),
        tess_grow(allocator, staged->sorted_indices, &staged->sorted_capacity, 3 * triangles + 1,
                  sizeof *staged->indices),
        tess_grow(allocator, staged->slots, &staged->slot_capacity, triangles + 1, sizeof *staged->slots),
    };
    staged->vertices = grown[0] != NULL ? grown[0] : staged->vertices;
    staged->indices = grown[1] != NULL ? grown[1] : staged->indices;
    staged->sorted_indices = grown[2] != NULL ? grown[2] : staged->sorted_indices;
    staged->slots = grown[3] != NULL ? grown[3] : staged->slots;
    return grown[0] != NULL && grown[1] != NULL && grown[2] != NULL && grown[3] != NULL;
}

static void tess_staged_mesh_release(const tess_allocator *allocator, tess_staged_mesh *staged) {
    tess_release(allocator, staged->vertices);
    tess_release(allocator, staged->indices);
    tess_release(allocator, staged->sorted_indices);
    tess_release(allocator, staged->slots);
    *staged = (tess_staged_mesh){0};
}

static uint32_t pack_pair(float low, float high) {
    return (uint32_t)(tess_clamp(low, 0.0f, 1.0f) * 65535.0f + 0.5f) |
           (uint32_t)(tess_clamp(high, 0.0f, 1.0f) * 65535.0f + 0.5f) << 16;
}

static void set_colour(tess_forward_vertex *vertex, tess_vec4 colour) {
    vertex->red_green = pack_pair(colour.x, colour.y);
    vertex->blue_alpha = pack_pair(colour.z, colour.w);
}

static uint32_t pack_signed_pair(float low, float high) {
    return (uint16_t)(int16_t)rintf(tess_clamp(low, -1.0f, 1.0f) * 32767.0f) |
           (uint32_t)(uint16_t)(int16_t)rintf(tess_clamp(high, -1.0f, 1.0f) * 32767.0f) << 16;
}

static tess_uvec2 pack_tangent(tess_vec4 tangent) {
    const tess_vec3 direction = tess_vec3_normalise(tess_vec4_xyz(tangent));
    return (tess_uvec2){pack_signed_pair(direction.x, direction.y), pack_signed_pair(direction.z, tangent.w)};
}

static tess_uvec2 pack_influence(tess_influence influence) {
    return (tess_uvec2){influence.bones, influence.weights};
}

static tess_vec4 load_four(const float *array, size_t index, tess_vec4 otherwise) {
    return array != NULL ? tess_vec4_make(tess_vec3_load(array + 4 * index), array[4 * index + 3]) : otherwise;
}

static tess_vec2 load_two(const float *array, size_t index) {
    return array != NULL ? (tess_vec2){array[2 * index], array[2 * index + 1]} : (tess_vec2){0};
}

static tess_status stage_vertices(const tess_geometry *geometry, tess_staged_mesh *staged, tess_error *error) {
    for (size_t index = 0; index < geometry->vertex_count; index++) {
        const tess_vec2 first = load_two(geometry->uvs[0], index);
        const tess_vec2 second = load_two(geometry->uvs[1], index);
        tess_forward_vertex *vertex = &staged->vertices[index];
        *vertex = (tess_forward_vertex){
            .position = tess_vec3_load(geometry->positions + 3 * index),
            .uvs = {first.x, first.y, second.x, second.y},
            .tangent = pack_tangent(load_four(geometry->tangents, index, (tess_vec4){0})),
        };
        if (geometry->skin.bone_count > 0) {
            TESS_TRY(tess_influence_check(&geometry->skin, (uint32_t)index, error));
            vertex->influence = pack_influence(tess_influence_encode(&geometry->skin, (uint32_t)index));
        }
        if (geometry->normals != NULL && !geometry->flat) {
            vertex->normal = tess_vec3_load(geometry->normals + 3 * index);
        }
        set_colour(vertex, load_four(geometry->colours, index, (tess_vec4){1, 1, 1, 1}));
        if (!(fabsf(vertex->position.x) + fabsf(vertex->position.y) + fabsf(vertex->position.z) <=
              TESS_LARGEST_COORDINATE)) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "the position of vertex %zu is not a number within %g",
                             index, (double)TESS_LARGEST_COORDINATE);
        }
    }
    return TESS_OK;
}

// Each triangle counts by its area.
static void derive_normals(tess_staged_mesh *staged) {
    tess_forward_vertex *vertices = staged->vertices;
    for (const uint32_t *corners = staged->indices; corners < staged->indices + 3 * staged->triangle_count;
         corners += 3) {
        const tess_vec3 start = vertices[corners[0]].position;
        const tess_vec3 normal = tess_vec3_cross(tess_vec3_subtract(vertices[corners[1]].position, start),
                                                 tess_vec3_subtract(vertices[corners[2]].position, start));
        for (size_t corner = 0; corner < 3; corner++) {
            vertices[corners[corner]].normal = tess_vec3_add(vertices[corners[corner]].normal, normal);
        }
    }
    for (size_t index = 0; index < staged->vertex_count; index++) {
        vertices[index].normal = tess_vec3_normalise(vertices[index].normal);
    }
}

// Each replaces what was staged, and checks what it is given. `pose` may be NULL.
static tess_status tess_stage_geometry(const tess_allocator *allocator, const tess_geometry *geometry,
                                       tess_staged_mesh *staged, tess_error *error) {
    if (geometry->positions == NULL && geometry->vertex_count > 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "the mesh has no positions");
    }
    TESS_TRY(tess_skin_check(&geometry->skin, error));
    if (!make_room(allocator, staged, geometry->vertex_count, geometry->triangle_count)) {
        return TESS_OUT_OF_MEMORY(error, "a forward mesh");
    }
    staged->vertex_count = geometry->vertex_count;
    staged->triangle_count = geometry->triangle_count;
    TESS_TRY(stage_vertices(geometry, staged, error));
    for (size_t corner = 0; corner < 3 * staged->triangle_count; corner++) {
        const size_t vertex = tess_corner_vertex(geometry, corner);
        if (vertex >= geometry->vertex_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "triangle %zu names vertex %zu, but the mesh has %u",
                             corner / 3, vertex, geometry->vertex_count);
        }
        staged->indices[corner] = (uint32_t)vertex;
        staged->slots[corner / 3] = geometry->material_slots != NULL ? geometry->material_slots[corner / 3] : 0;
    }
    if (geometry->normals == NULL && !geometry->flat) {
        derive_normals(staged);
    }
    return TESS_OK;
}

typedef struct staging {
    const tess_allocator *allocator;
    tess_staged_mesh *staged;
    const tess_bone *pose;
    tess_morphing morphing;
} staging;

static tess_status stage_cluster(void *user, const tess_cluster_record *cluster, tess_error *error) {
    const staging *work = user;
    tess_staged_mesh *staged = work->staged;
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    if (work->pose != NULL) {
        tess_cluster_deform(&decoded, &work->morphing, work->pose);
    }
    if (!make_room(work->allocator, staged, staged->vertex_count + decoded.vertex_count,
                   staged->triangle_count + decoded.triangle_count)) {
        return TESS_OUT_OF_MEMORY(error, "a forward mesh");
    }
    for (size_t triangle = 0; triangle < decoded.triangle_count; triangle++, staged->triangle_count++) {
        for (size_t corner = 0; corner < 3; corner++) {
            staged->indices[3 * staged->triangle_count + corner] =
                (uint32_t)staged->vertex_count + decoded.triangles[triangle][corner];
        }
        staged->slots[staged->triangle_count] = (uint16_t)cluster->material_slot;
    }
    for (size_t index = 0; index < decoded.vertex_count; index++) {
        tess_forward_vertex *vertex = &staged->vertices[staged->vertex_count++];
        *vertex = (tess_forward_vertex){
            .position = decoded.positions[index],
            .normal = decoded.normals[index],
            .uvs = {decoded.uvs[0][index].x, decoded.uvs[0][index].y, decoded.uvs[1][index].x, decoded.uvs[1][index].y},
            .tangent = pack_tangent(decoded.tangents[index]),
            .influence = pack_influence(decoded.influences[index]),
        };
        set_colour(vertex,
                   (decoded.attributes & TESS_HAS_COLOUR) != 0 ? decoded.colours[index] : (tess_vec4){1, 1, 1, 1});
    }
    return TESS_OK;
}

static tess_status tess_stage_hierarchy(const tess_allocator *allocator, const tess_hierarchy *hierarchy,
                                        const tess_bone *pose, const float *weights, tess_staged_mesh *staged,
                                        tess_error *error) {
    tess_morph_weight listed[TESS_MAX_MORPH_TARGETS];
    const tess_morphing morphing = {hierarchy->morphs.words, listed,
                                    tess_morph_list_weights(weights, hierarchy->morphs.target_count, listed)};
    staged->vertex_count = 0;
    staged->triangle_count = 0;
    return tess_visit_source_clusters(allocator, hierarchy, stage_cluster,
                                      &(staging){allocator, staged, pose, morphing}, error);
}

static tess_status extend(tess_scene *scene, uint32_t capacity, tess_error *error) {
    tess_forward *forward = &scene->forward;
    if (!TESS_EXTEND(&scene->renderer->allocator, forward->meshes, forward->mesh_slots.capacity, capacity)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's forward meshes");
    }
    return tess_slots_extend(&scene->renderer->allocator, &forward->mesh_slots, capacity, error);
}

tess_status tess_forward_meshes_create(tess_scene *scene, tess_error *error) {
    const uint32_t stated = scene->desc.max_forward_meshes;
    scene->forward.mesh_slots = tess_slots_within("forward mesh", "max_forward_meshes", stated, UINT32_MAX, UINT64_MAX);
    return extend(scene, stated, error);
}

tess_status tess_forward_meshes_reserve(tess_scene *scene, uint32_t more, tess_error *error) {
    const uint32_t capacity = tess_slots_capacity_for(&scene->forward.mesh_slots, more);
    return capacity > scene->forward.mesh_slots.capacity ? extend(scene, capacity, error) : TESS_OK;
}

static void release_mesh(tess_renderer *renderer, tess_plain_mesh *mesh) {
    tess_changing_release(renderer, &mesh->vertices);
    tess_changing_release(renderer, &mesh->indices);
    tess_release(&renderer->allocator, mesh->parts);
    *mesh = (tess_plain_mesh){0};
}

void tess_forward_release(tess_renderer *renderer, tess_forward *forward) {
    const tess_allocator *allocator = &renderer->allocator;
    for (uint32_t slot = 0; slot < forward->mesh_slots.end; slot++) {
        release_mesh(renderer, &forward->meshes[slot]);
    }
    for (uint32_t slot = 0; slot < forward->draw_slots.end; slot++) {
        tess_changing_release(renderer, &forward->draws[slot].copies);
    }
    tess_buffer_release(renderer, &forward->material_numbers);
    tess_staged_mesh_release(allocator, &forward->staged);
    tess_release(allocator, forward->staged_copies);
    tess_release(allocator, forward->meshes);
    tess_release(allocator, forward->draws);
    tess_slots_release(allocator, &forward->mesh_slots);
    tess_slots_release(allocator, &forward->draw_slots);
}

void tess_forward_count_user(tess_forward *forward, tess_forward_mesh mesh, bool adds) {
    if (mesh.generation != 0) {
        uint32_t *users = &forward->meshes[mesh.slot].users;
        *users = adds ? *users + 1 : *users - 1;
    }
}

// Says how many slots the staged triangles use.
static tess_status check_materials(const tess_scene *scene, const tess_material *materials, uint32_t given,
                                   uint32_t *slot_count, tess_error *error) {
    const tess_staged_mesh *staged = &scene->forward.staged;
    *slot_count = 1;
    for (size_t triangle = 0; triangle < staged->triangle_count; triangle++) {
        *slot_count = tess_max_u32(*slot_count, staged->slots[triangle] + 1u);
    }
    return tess_materials_check_slots(&scene->materials, materials, given, *slot_count, error);
}

static tess_status reserve_mesh(tess_scene *scene, tess_plain_mesh *mesh, uint32_t slot_count, tess_error *error) {
    const tess_staged_mesh *staged = &scene->forward.staged;
    tess_mesh_part *parts =
        tess_grow(&scene->renderer->allocator, mesh->parts, &mesh->part_capacity, slot_count, sizeof *parts);
    if (parts == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a forward mesh");
    }
    mesh->parts = parts;
    TESS_TRY(tess_changing_reserve(scene, &mesh->vertices, "the forward mesh's vertices",
                                   staged->vertex_count * sizeof *staged->vertices, true, error));
    return tess_changing_reserve(scene, &mesh->indices, "the forward mesh's triangles",
                                 3 * staged->triangle_count * sizeof *staged->indices, false, error);
}

static void let_go_of_materials(tess_scene *scene, const tess_plain_mesh *mesh) {
    for (size_t slot = 0; slot < mesh->part_count; slot++) {
        tess_materials_let_go(&scene->materials, mesh->parts[slot].material);
    }
}

static void sort_into_parts(const tess_staged_mesh *staged, tess_plain_mesh *mesh) {
    memset(mesh->parts, 0, mesh->part_count * sizeof *mesh->parts);
    for (size_t triangle = 0; triangle < staged->triangle_count; triangle++) {
        mesh->parts[staged->slots[triangle]].triangle_count++;
    }
    uint32_t first = 0;
    for (tess_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        part->first_triangle = first;
        first += part->triangle_count;
        part->triangle_count = 0;
    }
    for (size_t triangle = 0; triangle < staged->triangle_count; triangle++) {
        tess_mesh_part *part = &mesh->parts[staged->slots[triangle]];
        const size_t place = (size_t)part->first_triangle + part->triangle_count++;
        memcpy(&staged->sorted_indices[3 * place], &staged->indices[3 * triangle], 3 * sizeof *staged->indices);
    }
}

static void send_vertices(tess_scene *scene, tess_plain_mesh *mesh) {
    const tess_staged_mesh *staged = &scene->forward.staged;
    mesh->bounds = tess_box_empty();
    for (size_t index = 0; index < staged->vertex_count; index++) {
        mesh->bounds = tess_box_include(mesh->bounds, staged->vertices[index].position);
    }
    tess_changing_write(scene, &mesh->vertices, staged->vertices, staged->vertex_count * sizeof *staged->vertices,
                        true);
}

// Puts what is staged into the mesh, or leaves that as it was.
static tess_status fill_mesh(tess_scene *scene, tess_plain_mesh *mesh, const tess_material *materials, uint32_t given,
                             tess_error *error) {
    const tess_staged_mesh *staged = &scene->forward.staged;
    uint32_t slot_count = 0;
    TESS_TRY(check_materials(scene, materials, given, &slot_count, error));
    TESS_TRY(tess_forward_number_materials(scene, error));
    TESS_TRY(reserve_mesh(scene, mesh, slot_count, error));
    let_go_of_materials(scene, mesh);
    mesh->part_count = slot_count;
    sort_into_parts(staged, mesh);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const tess_material material = materials != NULL ? materials[slot] : (tess_material){0};
        mesh->parts[slot].material = tess_material_index(material, TESS_DEFAULT_MATERIAL);
        tess_materials_hold(&scene->materials, mesh->parts[slot].material);
    }
    mesh->vertex_count = (uint32_t)staged->vertex_count;
    mesh->triangle_count = (uint32_t)staged->triangle_count;
    send_vertices(scene, mesh);
    tess_changing_write(scene, &mesh->indices, staged->sorted_indices,
                        3 * staged->triangle_count * sizeof *staged->indices, false);
    return TESS_OK;
}

static tess_status add_staged(tess_scene *scene, const tess_material *materials, uint32_t given,
                              tess_forward_mesh *mesh, tess_error *error) {
    tess_slots *slots = &scene->forward.mesh_slots;
    TESS_TRY(tess_forward_meshes_reserve(scene, 1, error));
    TESS_TRY(tess_slots_check_room(slots, error));
    tess_plain_mesh made = {0};
    const tess_status status = fill_mesh(scene, &made, materials, given, error);
    if (status != TESS_OK) {
        release_mesh(scene->renderer, &made);
        return status;
    }
    const uint32_t slot = tess_slots_take(slots);
    scene->forward.meshes[slot] = made;
    if (mesh != NULL) {
        *mesh = (tess_forward_mesh){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_add_forward_mesh(tess_scene *scene, const tess_forward_mesh_desc *desc, tess_forward_mesh *mesh,
                                        tess_error *error) {
    TESS_TRY(tess_stage_geometry(&scene->renderer->allocator, &desc->geometry, &scene->forward.staged, error));
    return add_staged(scene, desc->materials, desc->material_count, mesh, error);
}

tess_status tess_scene_add_forward_hierarchy(tess_scene *scene, const tess_mesh_desc *desc, tess_forward_mesh *mesh,
                                             tess_error *error) {
    const tess_allocator *allocator = &scene->renderer->allocator;
    tess_status status = tess_stage_hierarchy(allocator, desc->hierarchy, NULL, NULL, &scene->forward.staged, error);
    status = status != TESS_OK ? status : add_staged(scene, desc->materials, desc->material_count, mesh, error);
    // A model's meshes can be very large, and are not sent again.
    tess_staged_mesh_release(allocator, &scene->forward.staged);
    return status;
}

tess_status tess_scene_pose_forward_mesh(tess_scene *scene, tess_forward_mesh mesh, const tess_hierarchy *hierarchy,
                                         const tess_bone *bones, const float *weights, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->forward.mesh_slots, mesh.slot, mesh.generation, error));
    tess_plain_mesh *found = &scene->forward.meshes[mesh.slot];
    TESS_TRY(
        tess_stage_hierarchy(&scene->renderer->allocator, hierarchy, bones, weights, &scene->forward.staged, error));
    if (scene->forward.staged.vertex_count != found->vertex_count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the forward mesh was not made from this hierarchy");
    }
    TESS_TRY(reserve_mesh(scene, found, (uint32_t)found->part_count, error));
    send_vertices(scene, found);
    return TESS_OK;
}

tess_status tess_scene_set_forward_mesh(tess_scene *scene, tess_forward_mesh mesh, const tess_forward_mesh_desc *desc,
                                        tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->forward.mesh_slots, mesh.slot, mesh.generation, error));
    TESS_TRY(tess_stage_geometry(&scene->renderer->allocator, &desc->geometry, &scene->forward.staged, error));
    return fill_mesh(scene, &scene->forward.meshes[mesh.slot], desc->materials, desc->material_count, error);
}

tess_status tess_scene_remove_forward_mesh(tess_scene *scene, tess_forward_mesh mesh, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->forward.mesh_slots, mesh.slot, mesh.generation, error));
    tess_plain_mesh *found = &scene->forward.meshes[mesh.slot];
    if (found->users > 0) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE,
                         "the forward mesh is still used by draws or passes (%u); change or remove those first",
                         found->users);
    }
    let_go_of_materials(scene, found);
    release_mesh(scene->renderer, found);
    tess_slots_give_back(&scene->forward.mesh_slots, mesh.slot);
    return TESS_OK;
}
