// A built hierarchy, which is a mesh's cluster DAG, and how to read its block on the CPU. The block may be the
// builder's or a copy from the device.
#ifndef TESS_MESH_HIERARCHY_H
#define TESS_MESH_HIERARCHY_H

#include "mesh/morph.h"
#include "mesh/skin.h"

#include <tessera/geometry.h>

#define TESS_ROWS_OF(type) ((uint32_t)(sizeof(type) / TESS_ROW_BYTES))
#define TESS_ROW_WORDS (TESS_ROW_BYTES / (uint32_t)sizeof(uint32_t))

// A page that stays in its archive until it is wanted.
typedef struct tess_stored_page {
    uint64_t offset; // In the archive.
    uint64_t checksum;
    uint32_t stored_bytes;
    uint32_t rows; // Once decoded.

    // A run of the hierarchy's `parents`: the groups, all earlier, that hold the clusters made from this page's.
    uint32_t first_parent, parent_count;
} tess_stored_page;

struct tess_hierarchy {
    tess_allocator allocator;
    tess_hierarchy_info info;
    uint32_t group_count;
    uint32_t root_clusters;

    // `info.pinned_bytes` long: all group records, the pages of the first `pinned_groups`, and a spare row. Those are
    // all the groups of a built hierarchy, and at least the roots of an archive's.
    tess_mesh_record *block;
    uint32_t pinned_groups;

    // For a skin: around the vertices that each bone moves, at rest and over all levels; empty if it moves none.
    const tess_box *bone_boxes;
    tess_box reach;          // Around the mesh at rest and in all of the skin's poses, with any one morph target.
    tess_morph_table morphs; // Its words lie in the block.

    // The rest is for a hierarchy that an archive owns, and zero otherwise.
    struct tess_archive *archive;
    const tess_stored_page *pages; // One for each group that is not pinned.
    const uint32_t *parents;
    bool has_lid; // Within the archive's model; see enclosure.h.
};

// A cluster with everything decoded. Attributes that it lacks are zero.
typedef struct tess_decoded_cluster {
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t attributes; // TESS_HAS_ bits.
    uint8_t triangles[TESS_CLUSTER_TRIANGLES][3];
    tess_vec3 positions[TESS_CLUSTER_VERTICES];
    tess_vec3 normals[TESS_CLUSTER_VERTICES];
    tess_vec4 colours[TESS_CLUSTER_VERTICES]; // Linear.
    tess_vec2 uvs[TESS_UV_SETS][TESS_CLUSTER_VERTICES];
    tess_vec4 tangents[TESS_CLUSTER_VERTICES];
    tess_influence influences[TESS_CLUSTER_VERTICES];
} tess_decoded_cluster;

// The first of the morph table, from the mesh record.
static inline uint32_t tess_morph_table_row(uint32_t material_slots) {
    return TESS_ROWS_OF(tess_mesh_record) + tess_divide_up(material_slots, TESS_ROW_WORDS);
}

// The mesh's `group_count` groups.
const tess_group_record *tess_mesh_groups(const tess_mesh_record *mesh);

// The group's `cluster_count` clusters.
const tess_cluster_record *tess_group_clusters(const tess_mesh_record *mesh, const tess_group_record *group);

// The group whose error is the cluster's parent error.
const tess_group_record *tess_cluster_group(const tess_mesh_record *mesh, const tess_cluster_record *cluster);

// The group whose error is the cluster's own error, or NULL for source triangles.
const tess_group_record *tess_cluster_source_group(const tess_mesh_record *mesh, const tess_cluster_record *cluster);

tess_box tess_cluster_box(const tess_cluster_record *cluster);
tess_vec3 tess_cluster_cone_axis(const tess_cluster_record *cluster);
void tess_cluster_decode(const tess_cluster_record *cluster, tess_decoded_cluster *decoded);

// Carries the positions, normals and tangents of one that has a skin.
void tess_cluster_deform(tess_decoded_cluster *decoded, const tess_morphing *morphing, const tess_bone *pose);

#endif
