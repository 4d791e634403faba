// Cuts an OBJ file's triangles into its objects, and gives them the normals that its smoothing groups ask for.
#include "import/obj/obj.h"

#include "base/maths.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/normals.h"

#include <string.h>

// Groups stand for objects in a file that has none, unless they are mere patches: CAD programs write one for each face
// of a solid, and a surface that is cut into many cannot be simplified.
#define MOST_GROUPS 16384u
#define MOST_SEAM_POINTS 2048u
#define POINTS_A_SEAM_POINT 8u

typedef struct part {
    const char *name;
    size_t first, count; // Among the sorted triangles.
    size_t seam_corners; // Those at a position that another part has too.
    bool has_normals;    // From the file, on any corner.
    bool is_smooth;      // Anywhere.
} part;

typedef struct splitter {
    tess_obj *obj;
    tess_polygon_mesh *mesh;
    bool is_by_groups, is_whole;
    part *parts; // One for each name, of which some may have no triangles.
    size_t part_count, used_count;
} splitter;

static size_t end_of_run(const tess_obj *obj, size_t run) {
    return run + 1 < obj->runs.count ? obj->runs.items[run + 1].first_triangle : obj->mesh.triangle_count;
}

static uint32_t part_of_run(const splitter *work, size_t run) {
    const tess_obj_run *own = &work->obj->runs.items[run];
    return work->is_whole ? 0 : work->is_by_groups ? own->group : own->object;
}

static bool has_normal(const tess_polygon_mesh *mesh, size_t corner) {
    const tess_polygon_attribute *normals = &mesh->attributes[TESS_ATTRIBUTE_NORMAL];
    return corner < normals->corners.count && normals->corners.items[corner] < normals->values.count / 3;
}

static tess_status count_parts(splitter *work) {
    const tess_obj *obj = work->obj;
    const tess_obj_names *names = work->is_by_groups ? &obj->groups : &obj->objects;
    work->part_count = work->is_whole ? 1 : names->names.count;
    work->used_count = 0;
    TESS_TRY(TESS_NEW(&obj->importer->scratch, work->parts, work->part_count));
    for (size_t run = 0; run < obj->runs.count; run++) {
        part *own = &work->parts[part_of_run(work, run)];
        const size_t first = obj->runs.items[run].first_triangle;
        work->used_count += own->count == 0 ? 1 : 0;
        own->name = names->names.items[part_of_run(work, run)];
        own->count += end_of_run(obj, run) - first;
        own->is_smooth |= obj->runs.items[run].smoothing_group != 0;
        for (size_t corner = 3 * first; corner < 3 * end_of_run(obj, run) && !own->has_normals; corner++) {
            own->has_normals = has_normal(work->mesh, corner);
        }
    }
    return TESS_OK;
}

// Counts each part's `seam_corners`, and says whether seams take up too much of the surface.
static tess_status find_seams(const splitter *work, bool *is_patchwork) {
    const tess_obj *obj = work->obj;
    const tess_polygon_mesh *mesh = work->mesh;
    uint32_t *firsts = NULL;
    uint32_t *users = NULL; // For each first point, one more than its part's number, or TESS_NO_INDEX for several.
    TESS_TRY(TESS_NEW(&obj->importer->scratch, firsts, mesh->point_count));
    TESS_TRY(TESS_NEW(&obj->importer->scratch, users, mesh->point_count));
    TESS_TRY(tess_meshopt_remap_positions(firsts, mesh->positions, mesh->point_count));
    size_t used_count = 0;
    size_t seam_count = 0;
    for (size_t run = 0; run < obj->runs.count; run++) {
        const uint32_t own = part_of_run(work, run) + 1;
        for (size_t corner = 3 * (size_t)obj->runs.items[run].first_triangle; corner < 3 * end_of_run(obj, run);
             corner++) {
            uint32_t *user = &users[firsts[mesh->corners.items[corner]]];
            used_count += *user == 0;
            seam_count += *user != 0 && *user != own && *user != TESS_NO_INDEX;
            *user = *user == 0 || *user == own ? own : TESS_NO_INDEX;
        }
    }
    for (size_t run = 0; run < obj->runs.count; run++) {
        for (size_t corner = 3 * (size_t)obj->runs.items[run].first_triangle; corner < 3 * end_of_run(obj, run);
             corner++) {
            work->parts[part_of_run(work, run)].seam_corners +=
                users[firsts[mesh->corners.items[corner]]] == TESS_NO_INDEX;
        }
    }
    *is_patchwork = seam_count > MOST_SEAM_POINTS && seam_count * POINTS_A_SEAM_POINT > used_count;
    tess_arena_free(&obj->importer->scratch, firsts);
    tess_arena_free(&obj->importer->scratch, users);
    return TESS_OK;
}

static tess_status choose_parts(splitter *work) {
    work->is_by_groups = work->obj->objects.names.count == 1;
    TESS_TRY(count_parts(work));
    bool is_patchwork = work->is_by_groups && work->used_count > MOST_GROUPS;
    if (work->used_count > 1 && !is_patchwork) {
        TESS_TRY(find_seams(work, &is_patchwork));
    }
    work->is_whole = work->is_by_groups && is_patchwork;
    return work->is_whole ? count_parts(work) : TESS_OK;
}

// Normals.

static bool is_flat(const splitter *work, const part *own) {
    return work->obj->has_smoothing_groups && !own->has_normals && !own->is_smooth;
}

// The triangle's normal, as long as its angle at the corner (Thürmer and Wüthrich, 1998).
static tess_vec3 corner_normal(const tess_polygon_mesh *mesh, size_t corner) {
    tess_vec3 points[3];
    for (size_t i = 0; i < 3; i++) {
        const size_t point = mesh->corners.items[corner - corner % 3 + (corner + i) % 3];
        points[i] = tess_vec3_load(mesh->positions + 3 * point);
    }
    const tess_vec3 out = tess_vec3_normalise(tess_vec3_subtract(points[1], points[0]));
    const tess_vec3 back = tess_vec3_normalise(tess_vec3_subtract(points[2], points[0]));
    const tess_vec3 across = tess_vec3_cross(out, back);
    const float sine = tess_vec3_length(across);
    return sine > 0.0f ? tess_vec3_scale(across, atan2f(sine, tess_vec3_dot(out, back)) / sine)
                       : TESS_VEC3(0.0f, 0.0f, 0.0f);
}

// Gives a corner the normal that `key` stands for, and returns where that is. A new one is zero.
static tess_status share_normal(tess_polygon_mesh *mesh, tess_key_set *keys, uint64_t key, size_t corner,
                                float **normal) {
    const size_t first = tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_NORMAL) - keys->count;
    const uint32_t known = keys->count;
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(keys, &key, &number));
    if (number == known) {
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_NORMAL, (const double[]){0.0, 0.0, 0.0}));
    }
    *normal = mesh->attributes[TESS_ATTRIBUTE_NORMAL].values.items + 3 * (first + number);
    return tess_polygon_mesh_set_value(mesh, TESS_ATTRIBUTE_NORMAL, corner, (uint32_t)(first + number));
}

// The corners of one point and one smoothing group share a normal, whatever their angle and their object.
static tess_status smooth_groups(const splitter *work, tess_key_set *keys) {
    const tess_obj *obj = work->obj;
    for (size_t run = 0; run < obj->runs.count; run++) {
        const uint64_t group = obj->runs.items[run].smoothing_group;
        for (size_t corner = 3 * (size_t)obj->runs.items[run].first_triangle;
             group != 0 && corner < 3 * end_of_run(obj, run); corner++) {
            if (!has_normal(work->mesh, corner)) {
                float *sum = NULL;
                TESS_TRY(share_normal(work->mesh, keys, group << 32 | work->mesh->corners.items[corner], corner, &sum));
                tess_vec3_store(sum, tess_vec3_add(tess_vec3_load(sum), corner_normal(work->mesh, corner)));
            }
        }
    }
    return TESS_OK;
}

static bool needs_shared_normals(const part *own) {
    return own->seam_corners > 0 && !own->has_normals;
}

// The builder would derive each part's normals by themselves, and their seams would show. So it does the whole.
static tess_status smooth_seams(const splitter *work, const tess_source *whole, tess_key_set *keys) {
    const tess_obj *obj = work->obj;
    const tess_allocator *allocator = &obj->importer->options.allocator;
    uint32_t *codes = NULL;
    TESS_TRY(TESS_NEW(&obj->importer->scratch, codes, work->mesh->corners.count));
    tess_thread_pool *pool = tess_thread_pool_create(allocator, 1);
    const tess_status status =
        pool != NULL ? tess_derive_normals(pool, allocator, whole, codes) : TESS_ERROR_OUT_OF_MEMORY;
    tess_thread_pool_destroy(pool);
    TESS_TRY(status);
    for (size_t run = 0; run < obj->runs.count; run++) {
        const size_t end = needs_shared_normals(&work->parts[part_of_run(work, run)]) ? 3 * end_of_run(obj, run) : 0;
        for (size_t corner = 3 * (size_t)obj->runs.items[run].first_triangle; corner < end; corner++) {
            float *normal = NULL;
            TESS_TRY(share_normal(work->mesh, keys, codes[corner], corner, &normal));
            tess_vec3_store(normal, tess_direction_decode(codes[corner], TESS_NORMAL_BITS));
        }
    }
    tess_arena_free(&obj->importer->scratch, codes);
    return TESS_OK;
}

// Gives normals to the corners that need them, and the grid on which parts with seams meet, or zero.
static tess_status join_parts(const splitter *work, float *position_step) {
    tess_polygon_mesh *mesh = work->mesh;
    tess_importer *importer = mesh->importer;
    bool has_seams = false;
    bool needs_normals = false;
    for (size_t i = 0; i < work->part_count; i++) {
        has_seams |= work->parts[i].seam_corners > 0;
        needs_normals |= needs_shared_normals(&work->parts[i]);
    }
    const tess_geometry geometry = {.vertex_count = mesh->point_count,
                                    .triangle_count = (uint32_t)mesh->triangle_count,
                                    .positions = mesh->positions,
                                    .indices = mesh->corners.items};
    tess_source whole = {0};
    // Any other failure comes from positions that are not finite, whose triangles will be left out.
    const tess_status status = has_seams ? tess_source_open(&geometry, &importer->options.allocator, &whole, NULL)
                                         : TESS_ERROR_NOTHING_TO_DRAW;
    TESS_TRY(status == TESS_ERROR_OUT_OF_MEMORY ? status : TESS_OK);
    *position_step = whole.format.position_step;
    tess_key_set keys = {.arena = &importer->scratch, .key_size = sizeof(uint64_t)};
    if (tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_NORMAL) == 0) {
        mesh->attributes[TESS_ATTRIBUTE_NORMAL].corners.count = 0; // They count nothing that the file has.
    }
    if (work->obj->has_smoothing_groups) {
        TESS_TRY(smooth_groups(work, &keys));
    } else if (needs_normals && status == TESS_OK) {
        TESS_TRY(smooth_seams(work, &whole, &keys));
    }
    tess_key_set_release(&keys);
    return TESS_OK;
}

// Meshes.

// Lists each part's triangles from its `first` on.
static tess_status sort_triangles(const splitter *work, uint32_t **triangles) {
    const tess_obj *obj = work->obj;
    TESS_TRY(TESS_NEW(&obj->importer->scratch, *triangles, work->mesh->triangle_count));
    size_t end = 0;
    for (size_t i = 0; i < work->part_count; i++) {
        end += work->parts[i].count;
        work->parts[i].first = end;
    }
    for (size_t run = obj->runs.count; run-- > 0;) {
        part *own = &work->parts[part_of_run(work, run)];
        for (size_t triangle = end_of_run(obj, run); triangle-- > obj->runs.items[run].first_triangle;) {
            (*triangles)[--own->first] = (uint32_t)triangle;
        }
    }
    return TESS_OK;
}

// The grid of the whole may be too coarse for a part that is tiny beside it. Such a one keeps its own.
static bool suits_grid(const tess_raw_mesh *raw, float step) {
    const float least_steps = 256.0f;
    tess_box box = tess_box_empty();
    for (size_t vertex = 0; vertex < raw->vertex_count; vertex++) {
        box = tess_box_include(box, tess_vec3_load(raw->positions + 3 * vertex));
    }
    return tess_vec3_distance(box.min, box.max) >= least_steps * step;
}

tess_status tess_obj_add_objects(tess_obj *obj) {
    splitter work = {.obj = obj, .mesh = &obj->mesh};
    float position_step = 0.0f;
    uint32_t *triangles = NULL;
    TESS_TRY(choose_parts(&work));
    TESS_TRY(join_parts(&work, &position_step));
    TESS_TRY(work.used_count > 1 ? sort_triangles(&work, &triangles) : TESS_OK);
    for (const part *own = work.parts; own < work.parts + work.part_count; own++) {
        if (own->count == 0) {
            continue;
        }
        tess_raw_mesh raw;
        TESS_TRY(
            tess_polygon_mesh_extract(work.mesh, triangles != NULL ? triangles + own->first : NULL, own->count, &raw));
        raw.name = own->name;
        raw.flat = is_flat(&work, own);
        raw.keep_borders = own->seam_corners > 0;
        raw.position_step = raw.keep_borders && suits_grid(&raw, position_step) ? position_step : 0.0f;
        TESS_TRY(tess_import_add_object(obj->importer, &raw));
    }
    tess_arena_free(&obj->importer->scratch, triangles);
    tess_polygon_mesh_release(work.mesh);
    return TESS_OK;
}
