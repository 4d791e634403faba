// A mesh's hierarchy as the device keeps it: one block of 16-byte rows, which can be copied to any address.
//
//   mesh record | material table | morph table | group records | a page for each group, in their order
//
// A page is a group's cluster records and then their data. It too can lie anywhere, or be absent: only its group's
// `clusters_offset` says where it is. Offsets count rows from the mesh record, except `data_offset`, which counts from
// its own cluster record so that the rasteriser needs nothing else.
//
// A group is a set of clusters that were simplified together. The clusters made from it name it as their source. A
// cluster belongs to the cut when its group's error is too large and its source group's error is not. Both sides of
// each choice read the same record, which is what keeps the cut free of cracks.
#ifndef TESS_MESH_HIERARCHY_SHARED_H
#define TESS_MESH_HIERARCHY_SHARED_H

#include "base/shader_types.h"

#define TESS_ROW_BYTES 16u
#define TESS_CLUSTER_TRIANGLES 128u
#define TESS_CLUSTER_VERTICES 128u
#define TESS_GROUP_CLUSTERS 32u

// The error of a group that nothing replaces. Finite, because WGSL may assume that there are no infinities.
#define TESS_ROOT_ERROR 1e30f

// Which attributes a cluster's vertices have besides a position. Without normals, shading is flat.
#define TESS_HAS_NORMAL 1u
#define TESS_HAS_COLOUR 2u
#define TESS_HAS_UV0 4u
#define TESS_HAS_UV1 8u
#define TESS_HAS_TANGENT 16u
#define TESS_HAS_SKIN 32u
#define TESS_HAS_MORPHS 64u // Only with a skin.

// A cluster's data is a run of 32-bit words, read from the lowest bit up. Each part starts on a new word:
//
//   1. Triangles: three vertex numbers of TESS_INDEX_BITS each.
//   2. Positions: x, y, z less `grid_min`, each with just the bits that `grid_size` needs on that axis (0 for 0).
//   3. With a skin, two words whose bytes list the bones that move the cluster, in rising order and with the last
//      repeated. If there are more than TESS_CLUSTER_BONES, they are TESS_MANY_BONES and 0. Then two for each vertex:
//        bones    four of 8 bits, by falling weight. One without weight repeats the first.
//        weights  of the last three bones, TESS_WEIGHT_BITS each. The first has the rest of TESS_WEIGHT_TOTAL.
//      With morph targets, one more for each vertex: the word of the morph table at which its directory starts.
//   4. For each UV set that it has, a tess_uv_range.
//   5. Attributes, vertex after vertex, with those that it has in this order:
//        normal   octahedral u, v of TESS_NORMAL_BITS each; code c means (c - h) / h, where h = 2^(bits - 1) - 1
//        colour   sRGB r, g, b and linear a, 8 bits each
//        uv0, uv1 u, v with the bits that the range gives; code c means minimum + c * step
//        tangent  octahedral u, v of TESS_TANGENT_BITS each, then one bit that is set for a negative bitangent
//
// A reader may load up to two words past the bits that it needs, and ignores them. A spare row ends the block.
#define TESS_INDEX_BITS 7u
#define TESS_NORMAL_BITS 10u
#define TESS_TANGENT_BITS 8u
#define TESS_CONE_BITS 16u
#define TESS_WEIGHT_BITS 10u
#define TESS_WEIGHT_TOTAL 1020u // A multiple of 255, so that weights which were bytes stay exact.
#define TESS_BONE_ROWS 3u
#define TESS_CLUSTER_BONES 8u
#define TESS_MANY_BONES 0xffu

// In device memory: loaded by row.
typedef struct tess_mesh_record {
    tess_vec4 lod_sphere; // Contains every group's lod_sphere.
    tess_vec3 box_centre; // The box holds every level, and coarse ones may reach past the source's.
    uint32_t group_count;
    tess_vec3 box_half_size;
    uint32_t groups_offset; // Groups are sorted by falling error, so the roots come first.
} tess_mesh_record;
// The material table follows: a word for each material slot, which the scene fills in. It sets this bit in the
// first word of a mesh whose inside other meshes hide; see enclosure.h.
#define TESS_MESH_HAS_LID 0x80000000u

// In device memory: loaded by row.
typedef struct tess_group_record {
    tess_vec4 lod_sphere; // Centre and radius. Contains its clusters and the lod_sphere of each of their source groups.
    tess_vec3 box_centre;
    float error; // Of the clusters that replace this group's, in mesh units. Above zero and above each source's.
    tess_vec3 box_half_size;
    float least_own_error;    // The smallest error among its clusters' source groups; 0 if it holds source triangles.
    uint32_t clusters_offset; // Of its page, or 0 if that is absent.
    uint32_t cluster_count;
    uint32_t level;       // 0 for source triangles.
    uint32_t page_number; // A scene fills this in for the pages that come and go. It is 0 for all others.
} tess_group_record;

// In device memory: loaded by row.
typedef struct tess_cluster_record {
    tess_ivec3 grid_min; // A position is (grid_min + code) * grid_step. Magnitudes stay within 2^24, so that is exact.
    float grid_step;
    tess_uvec3 grid_size; // The largest code on each axis, so this also gives the cluster's box.
    uint32_t data_offset;
    uint32_t counts; // From the lowest byte up: vertices, triangles, TESS_HAS_ bits, level.
    uint32_t material_slot;
    uint32_t group_offset;
    uint32_t source_group_offset; // 0 for source triangles, whose error is zero.
    // The sphere is centred on the box, which costs a few per cent in radius and keeps the record to four rows.
    float sphere_radius;
    // Every triangle's normal lies within some angle of the cone's axis. This is the sine of that angle, or 1 if the
    // angle is too wide for the cluster ever to face away as a whole, or it has a skin.
    float cone_sine;
    uint32_t cone_axis; // Octahedral u, v of TESS_CONE_BITS each, coded as normals are.
    uint32_t unused;
} tess_cluster_record;

// The morph table has a directory for each way in which vertices move, the first for those that do not, and then
// entries. A directory has two words for every 32 targets: a bit for each that moves the vertex, and the word at which
// the entries of those start. So a vertex costs nothing for a target without weight. An entry is the position's offset
// as three floats, and a word each for those of the normal and the tangent, with x, y, z of TESS_MORPH_BITS each.
#define TESS_MORPH_ENTRY_WORDS 5u
#define TESS_MORPH_BITS 10u
#define TESS_MORPH_ZERO 512u        // The code of no change, and
#define TESS_MORPH_STEP 0.00390625f // what one more adds.

// In device memory: loaded by row.
typedef struct tess_morph_record {
    tess_vec3 offset_centre; // A box around all that a pose's weights add to a position.
    uint32_t table_word;
    tess_vec3 offset_half_size;
    uint32_t weight_count;
} tess_morph_record;
// That lies just before a pose's bones. The whole rows before it have two words for each target with a weight: its
// number and the weight.

typedef struct tess_uv_range {
    tess_vec2 minimum;
    float step;    // A power of two, the same for the whole mesh.
    uint32_t bits; // For u in the lowest byte and for v in the next.
} tess_uv_range;

#endif
