#include "mesh/hierarchy.h"

#include "base/memory.h"
#include "mesh/packing.h"

#include <string.h>

static const void *rows_after(const void *record, size_t rows) {
    return (const char *)record + rows * TESS_ROW_BYTES;
}

const tess_group_record *tess_mesh_groups(const tess_mesh_record *mesh) {
    return rows_after(mesh, mesh->groups_offset);
}

const tess_cluster_record *tess_group_clusters(const tess_mesh_record *mesh, const tess_group_record *group) {
    return rows_after(mesh, group->clusters_offset);
}

const tess_group_record *tess_cluster_group(const tess_mesh_record *mesh, const tess_cluster_record *cluster) {
    return rows_after(mesh, cluster->group_offset);
}

const tess_group_record *tess_cluster_source_group(const tess_mesh_record *mesh, const tess_cluster_record *cluster) {
    return cluster->source_group_offset != 0 ? rows_after(mesh, cluster->source_group_offset) : NULL;
}

tess_box tess_cluster_box(const tess_cluster_record *cluster) {
    const tess_ivec3 low = cluster->grid_min;
    const tess_uvec3 size = cluster->grid_size;
    const tess_vec3 min = {(float)low.x, (float)low.y, (float)low.z};
    const tess_vec3 max = {(float)(low.x + (int32_t)size.x), (float)(low.y + (int32_t)size.y),
                           (float)(low.z + (int32_t)size.z)};
    return (tess_box){tess_vec3_scale(min, cluster->grid_step), tess_vec3_scale(max, cluster->grid_step)};
}

tess_vec3 tess_cluster_cone_axis(const tess_cluster_record *cluster) {
    return tess_direction_decode(cluster->cone_axis, TESS_CONE_BITS);
}

static void decode_vertex(const tess_vertex_format *format, const tess_vertex *vertex, uint32_t index,
                          tess_decoded_cluster *decoded) {
    decoded->positions[index] = tess_vec3_scale(tess_vertex_position(vertex), format->position_step);
    if (format->attributes & TESS_HAS_NORMAL) {
        decoded->normals[index] = tess_direction_decode(vertex->normal, TESS_NORMAL_BITS);
    }
    if (format->attributes & TESS_HAS_COLOUR) {
        decoded->colours[index] = tess_colour_decode(vertex->colour);
    }
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        const float step = format->uv_steps[set];
        decoded->uvs[set][index] = (tess_vec2){(float)vertex->uvs[set][0] * step, (float)vertex->uvs[set][1] * step};
    }
    decoded->influences[index] = vertex->influence;
    if (format->attributes & TESS_HAS_TANGENT) {
        decoded->tangents[index] = tess_tangent_decode(vertex->tangent);
    }
}

void tess_cluster_decode(const tess_cluster_record *cluster, tess_decoded_cluster *decoded) {
    tess_unpacked_cluster unpacked;
    tess_cluster_unpack(cluster, rows_after(cluster, cluster->data_offset), &unpacked);
    memset(decoded, 0, sizeof(*decoded));
    decoded->vertex_count = unpacked.vertex_count;
    decoded->triangle_count = unpacked.triangle_count;
    decoded->attributes = unpacked.format.attributes;
    memcpy(decoded->triangles, unpacked.triangles, unpacked.triangle_count * sizeof(unpacked.triangles[0]));
    for (uint32_t vertex = 0; vertex < unpacked.vertex_count; vertex++) {
        decode_vertex(&unpacked.format, &unpacked.vertices[vertex], vertex, decoded);
    }
}

tess_hierarchy_info tess_hierarchy_describe(const tess_hierarchy *hierarchy) {
    return hierarchy->info;
}

void tess_hierarchy_destroy(tess_hierarchy *hierarchy) {
    if (hierarchy == NULL || hierarchy->archive != NULL) {
        return;
    }
    const tess_allocator allocator = hierarchy->allocator;
    tess_release(&allocator, hierarchy->block);
    tess_release(&allocator, (void *)hierarchy->bone_boxes);
    tess_release(&allocator, (void *)hierarchy->morphs.extents);
    tess_release(&allocator, hierarchy);
}

void tess_cluster_deform(tess_decoded_cluster *decoded, const tess_morphing *morphing, const tess_bone *pose) {
    for (uint32_t vertex = 0; vertex < decoded->vertex_count; vertex++) {
        const tess_bone blend = tess_influence_blend(decoded->influences[vertex], pose);
        const tess_vec3 x = tess_vec4_xyz(blend.rows[0]);
        const tess_vec3 y = tess_vec4_xyz(blend.rows[1]);
        const tess_vec3 z = tess_vec4_xyz(blend.rows[2]);
        tess_vec3 normal = decoded->normals[vertex];
        tess_vec3 tangent = tess_vec4_xyz(decoded->tangents[vertex]);
        tess_morph_vertex(morphing, decoded->influences[vertex].morph, &decoded->positions[vertex], &normal, &tangent);
        decoded->positions[vertex] = tess_bone_point(&blend, decoded->positions[vertex]);
        decoded->normals[vertex] = tess_vec3_normalise(TESS_VEC3(tess_vec3_dot(tess_vec3_cross(y, z), normal),
                                                                 tess_vec3_dot(tess_vec3_cross(z, x), normal),
                                                                 tess_vec3_dot(tess_vec3_cross(x, y), normal)));
        decoded->tangents[vertex] = (tess_vec4){tess_vec3_dot(x, tangent), tess_vec3_dot(y, tangent),
                                                tess_vec3_dot(z, tangent), decoded->tangents[vertex].w};
    }
}
