// A built hierarchy, and how to read its block on the CPU. The block may be the builder's or a copy from the device.
#ifndef TESS_GEOMETRY_HIERARCHY_H
#define TESS_GEOMETRY_HIERARCHY_H

#include "geometry/hierarchy_shared.h"

#include <tessera/geometry.h>

struct tess_hierarchy {
    tess_allocator allocator;
    tess_hierarchy_info info;
    uint32_t group_count;
    uint32_t root_clusters;
    tess_mesh_record *block; // `info.device_bytes` long.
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
} tess_decoded_cluster;

// The mesh's `group_count` groups.
const tess_group_record *tess_mesh_groups(const tess_mesh_record *mesh);

// The group's `cluster_count` clusters.
const tess_cluster_record *tess_group_clusters(const tess_mesh_record *mesh, const tess_group_record *group);

// The group whose error is the cluster's parent error.
const tess_group_record *tess_cluster_group(const tess_cluster_record *cluster);

// The group whose error is the cluster's own error, or NULL for source triangles.
const tess_group_record *tess_cluster_source_group(const tess_cluster_record *cluster);

tess_box tess_cluster_box(const tess_cluster_record *cluster);
tess_vec3 tess_cluster_cone_axis(const tess_cluster_record *cluster);
void tess_cluster_decode(const tess_cluster_record *cluster, tess_decoded_cluster *decoded);

#endif
