// A sample of the model's triangles is cut into patches, the finer the more light may fall there. Each then counts by
// the flux that it gets, so that a wide ground which stays dark has no say.
#include "asset/light_meter.h"

#include "mesh/hierarchy.h"
#include "model/animation.h"
#include "scene/model/model_motion.h"
#include "scene/scene.h"

#include <stdlib.h>

#define MOST_PATCHES 8192u
#define FEWEST_PATCHES 512u
#define MOST_PAIRS (1u << 21) // Of a patch and a light, as far as the fewest patches allow.
#define MOST_ROUNDS 48
#define CLIP_MOMENTS 8u

// A lamp that nearly touches a wall or has a shade puts much of its flux on very little. So what is this many times as
// bright as the dimmest quarter of all flux is left to burn out, and the level is high among the rest.
#define HOT_SPOT_RATIO 64.0
#define DIM_SHARE 0.25
#define LEVEL_SHARE 0.8

// Where the lights leave most of the area dark, a subject in the middle of their pool is brighter than that. Its share
// of the triangles then raises the level, up to a point.
#define POOL_COVERAGE 0.2f
#define SUBJECT_SHARE 0.1
#define MOST_SUBJECT_RATIO 2.5f

typedef struct patch {
    tess_vec3 corners[3];
    const tess_model_material *material;
    double triangles;  // How many of the model's it counts for.
    double area;       // That it counts for, which is more than its own if it is a sample of many.
    double irradiance; // At its centre.
    double doubt;      // The flux that it might get beyond that.
} patch;

typedef struct meter {
    tess_model_desc desc; // At the moment that is being read.
    tess_model_material no_material;
    uint32_t copy_step, most_pairs;
    tess_light_record *lights;
    uint32_t light_count;
    patch *patches;
    uint32_t patch_count, most_patches;
    tess_box bounds; // Of the patches.
} meter;

// What lights only at night was made for the presets, and needs no metering.
static void place_lights(meter *work) {
    const tess_model *model = work->desc.model;
    for (uint32_t copy = 0; copy < tess_model_copy_count(&work->desc); copy += work->copy_step) {
        for (uint32_t index = 0; index < model->light_count; index++) {
            const tess_light_desc light = tess_model_place_light(&work->desc, copy, index);
            const bool is_repeated = copy > 0 && light.kind == TESS_LIGHT_DIRECTIONAL;
            if (!is_repeated && !light.night_only && tess_brightness(light.intensity) > 0.0f) {
                work->lights[work->light_count++] = tess_light_describe(&light, model->up);
            }
        }
    }
}

static float cone_factor(const tess_light_record *light, float cosine) {
    const float factor = tess_within(cosine * light->cone_scale + light->cone_offset, 0.0f, 1.0f);
    return factor * factor;
}

static double falloff(const tess_light_record *light, double distance) {
    const double squared = distance * distance;
    const double reach = light->has_default_range != 0 ? 0.0 : squared / ((double)light->range * light->range);
    return reach < 1.0 ? (1.0 - reach * reach) / squared : 0.0;
}

static float facing(const patch *part, tess_vec3 normal, tess_vec3 travel) {
    const float cosine = -tess_vec3_dot(normal, travel);
    return part->material->desc.two_sided ? fabsf(cosine) : tess_greater(cosine, 0.0f);
}

// As lighting.wgsl has it. Shadows are left out, since it is the lit side that must not burn out.
static void add_lamp(const tess_light_record *light, tess_vec3 centre, tess_vec3 normal, float radius, patch *part) {
    const tess_vec3 offset = tess_vec3_subtract(centre, light->position);
    const float distance = tess_greater(tess_vec3_length(offset), 0.01f * radius);
    const tess_vec3 travel = tess_vec3_scale(offset, 1.0f / distance);
    const float along = tess_vec3_dot(travel, light->direction);
    const float spread = radius / distance;
    const double strength = tess_brightness(light->intensity);
    const double here = strength * cone_factor(light, along) * facing(part, normal, travel) * falloff(light, distance);
    // The cosine from the cone's axis grows by no more than this across the patch.
    const float nearer_axis = spread * (sqrtf(tess_greater(1.0f - along * along, 0.0f)) + spread);
    const double most = strength * cone_factor(light, spread < 1.0f ? tess_lesser(along + nearer_axis, 1.0f) : 1.0f) *
                        falloff(light, tess_greater(distance - radius, 0.1f * distance));
    part->irradiance += here;
    part->doubt += most * tess_lesser(spread + facing(part, normal, travel), 1.0f) - here;
}

static void light_patch(const meter *work, patch *part) {
    const tess_vec3 *corners = part->corners;
    const tess_vec3 centre = tess_vec3_mix(tess_vec3_mix(corners[0], corners[1], 0.5f), corners[2], 1.0f / 3.0f);
    const tess_vec3 normal =
        tess_vec3_normalise(tess_vec3_cross(tess_vec3_normalise(tess_vec3_subtract(corners[1], corners[0])),
                                            tess_vec3_normalise(tess_vec3_subtract(corners[2], corners[0]))));
    float radius = 1e-18f;
    for (size_t corner = 0; corner < 3; corner++) {
        radius = tess_greater(radius, tess_vec3_distance(corners[corner], centre));
    }
    part->irradiance = part->doubt = 0.0;
    for (const tess_light_record *light = work->lights; light < work->lights + work->light_count; light++) {
        if (light->range > 0.0f) {
            add_lamp(light, centre, normal, radius, part);
        } else {
            // Something always faces the sun, and a ground on which it sets should be dim.
            const float share = light->may_be_sun != 0 ? 1.0f : facing(part, normal, light->direction);
            part->irradiance += (double)tess_brightness(light->intensity) * share;
        }
    }
    part->doubt *= part->area;
}

static const tess_model_material *material_of(const meter *work, const tess_model_instance *instance, uint32_t slot) {
    const tess_model *model = work->desc.model;
    const tess_model_mesh *mesh = &model->meshes[instance->mesh];
    const uint32_t own = slot < mesh->material_count ? mesh->materials[slot] : TESS_NO_INDEX;
    const uint32_t material = instance->material != TESS_NO_INDEX ? instance->material : own;
    return material < model->material_count ? &model->materials[material] : &work->no_material;
}

// A lamp's glass is meant to glow, and an unlit surface shows no light, so they count only if there is nothing else.
static double say_of(const tess_material_desc *material) {
    const bool is_see_through = material->alpha_mode == TESS_ALPHA_BLEND || material->transmission > 0.0f;
    return material->unlit ? 1e-12 : (is_see_through ? 1e-6 : 1.0);
}

// Takes every `step`th triangle of an instance, each of which stands for `weight` of them.
typedef struct sampling {
    const tess_model_instance *instance;
    tess_mat4 transform;
    uint32_t step, count;
    double weight;
} sampling;

static void sample_cluster(meter *work, sampling *from, const tess_cluster_record *cluster) {
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    const tess_model_material *material = material_of(work, from->instance, cluster->material_slot);
    const double weight = from->weight * say_of(&material->desc);
    const bool is_mirrored = tess_mat4_determinant(&from->transform) < 0.0f;
    for (uint32_t triangle = 0; triangle < decoded.triangle_count; triangle++) {
        if (from->count++ % from->step != 0 || work->patch_count == work->most_patches) {
            continue;
        }
        patch part = {.material = material, .triangles = weight};
        for (size_t corner = 0; corner < 3; corner++) {
            const tess_vec3 position =
                decoded.positions[decoded.triangles[triangle][is_mirrored ? 2 - corner : corner]];
            part.corners[corner] = tess_mat4_transform_point(from->transform, position);
        }
        part.area = weight * 0.5 *
                    tess_vec3_hypot(tess_vec3_cross(tess_vec3_subtract(part.corners[1], part.corners[0]),
                                                    tess_vec3_subtract(part.corners[2], part.corners[0])));
        if (part.area > 0.0 && isfinite(part.area)) {
            work->bounds = tess_box_include(work->bounds, part.corners[0]);
            light_patch(work, &part);
            work->patches[work->patch_count++] = part;
        }
    }
}

static void sample_instance(meter *work, uint32_t copy, uint32_t index, uint32_t most_triangles, double weight) {
    sampling from = {.instance = &work->desc.model->instances[index],
                     .transform = tess_model_place_instance(&work->desc, copy, index)};
    const tess_hierarchy *hierarchy = work->desc.hierarchies[from.instance->mesh];
    from.step = tess_max_u32(tess_divide_up((uint32_t)hierarchy->info.root_triangles, most_triangles), 1);
    from.weight = weight * from.step;
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    for (uint32_t group = 0; group < hierarchy->pinned_groups && groups[group].error == TESS_ROOT_ERROR; group++) {
        for (uint32_t cluster = 0; cluster < groups[group].cluster_count; cluster++) {
            sample_cluster(work, &from, tess_group_clusters(hierarchy->block, &groups[group]) + cluster);
        }
    }
}

static double size_of(const tess_model_desc *desc, uint32_t index) {
    const tess_model_instance *instance = &desc->model->instances[index];
    const tess_box box = desc->hierarchies[instance->mesh]->info.bounds;
    const double diagonal =
        (double)tess_vec3_distance(box.min, box.max) * tess_mat4_largest_stretch(&instance->transform);
    return isfinite(diagonal) ? diagonal * diagonal : 0.0;
}

// Half of the patches are for this, and half for the cuts. Of many instances, the larger are the likelier to be taken.
static void sample_model(meter *work) {
    const uint32_t count = work->desc.model->instance_count;
    const uint32_t copies = tess_divide_up(tess_model_copy_count(&work->desc), work->copy_step);
    const double all = (double)count * copies;
    const double wanted = fmin(all, work->most_patches / 32.0);
    double total = DBL_MIN;
    for (uint32_t index = 0; index < count; index++) {
        total += size_of(&work->desc, index) * copies;
    }
    double due = 0.5;
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (uint32_t index = 0; index < count; index++) {
            const double share = 0.5 * (size_of(&work->desc, index) / total + 1.0 / all);
            const double chance = wanted < all ? fmin(share * wanted, 1.0) : 1.0;
            due += chance;
            if (due >= 1.0) {
                due -= 1.0;
                sample_instance(work, copy * work->copy_step, index, (uint32_t)(0.5 * work->most_patches / wanted),
                                1.0 / chance);
            }
        }
    }
}

// Across its longest edge.
static void cut_patch(meter *work, patch *part) {
    size_t longest = 0;
    float lengths[3];
    for (size_t edge = 0; edge < 3; edge++) {
        lengths[edge] = tess_vec3_distance(part->corners[edge], part->corners[(edge + 1) % 3]);
        longest = lengths[edge] > lengths[longest] ? edge : longest;
    }
    const size_t next = (longest + 1) % 3;
    part->area /= 2.0;
    part->triangles /= 2.0;
    patch *other = &work->patches[work->patch_count++];
    *other = *part;
    other->corners[longest] = part->corners[next] = tess_vec3_mix(part->corners[longest], part->corners[next], 0.5f);
    light_patch(work, part);
    light_patch(work, other);
}

// Each round cuts the patches that are most in doubt.
static void refine(meter *work) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const uint32_t count = work->patch_count;
        double greatest = 0.0;
        for (uint32_t index = 0; index < count; index++) {
            greatest = fmax(greatest, work->patches[index].doubt);
        }
        for (uint32_t index = 0; index < count && work->patch_count < work->most_patches; index++) {
            if (work->patches[index].doubt > greatest / 8.0) {
                cut_patch(work, &work->patches[index]);
            }
        }
    }
}

static int by_irradiance(const void *first, const void *second) {
    const double difference = ((const patch *)first)->irradiance - ((const patch *)second)->irradiance;
    return (difference > 0.0) - (difference < 0.0);
}

// The irradiance below which lies `share` of the flux on the patches that are no brighter than `limit`. They are
// sorted.
static double flux_quantile(const meter *work, double share, double limit) {
    const patch *patches = work->patches;
    double flux = 0.0;
    uint32_t end = 0;
    for (; end < work->patch_count && patches[end].irradiance <= limit; end++) {
        flux += patches[end].area * patches[end].irradiance;
    }
    double left = share * flux;
    uint32_t index = 0;
    for (; index < end && left > 0.0; index++) {
        left -= patches[index].area * patches[index].irradiance;
    }
    return index > 0 ? patches[index - 1].irradiance : 0.0;
}

// The irradiance that the brightest SUBJECT_SHARE of the triangles reach. The patches are sorted.
static double subject_irradiance(const meter *work) {
    double left = 0.0;
    for (uint32_t index = 0; index < work->patch_count; index++) {
        left += SUBJECT_SHARE * work->patches[index].triangles;
    }
    uint32_t index = work->patch_count;
    while (index > 0 && left > 0.0) {
        left -= work->patches[--index].triangles;
    }
    return index < work->patch_count ? work->patches[index].irradiance : 0.0;
}

// For lights that reach nothing now, and may yet be turned to the model.
static double irradiance_if_aimed(const meter *work) {
    const tess_box bounds = work->patch_count > 0 ? work->bounds : (tess_box){0};
    const float radius = fmaxf(tess_vec3_distance(bounds.min, bounds.max) / 2.0f, 1e-6f);
    double sum = 0.0;
    for (const tess_light_record *light = work->lights; light < work->lights + work->light_count; light++) {
        const double distance = fmaxf(tess_vec3_distance(light->position, tess_box_centre(bounds)), radius);
        sum += tess_brightness(light->intensity) / (light->range > 0.0f ? distance * distance : 1.0);
    }
    return sum;
}

// Of the area or else of the triangles, which tell where the subject is on a wide ground.
static float lit_share(const meter *work, double level, bool by_area) {
    double all = 0.0;
    double lit = 0.0;
    for (const patch *part = work->patches; part < work->patches + work->patch_count; part++) {
        const double weight = by_area ? part->area : part->triangles;
        all += weight;
        lit += weight * fmin(part->irradiance / level, 1.0);
    }
    return (float)(lit / all);
}

// A map is taken to leave half.
static float metal_share(const meter *work) {
    double all = 0.0;
    double metal = 0.0;
    for (const patch *part = work->patches; part < work->patches + work->patch_count; part++) {
        const bool has_map = part->material->images[TESS_MAP_METAL_ROUGHNESS] != TESS_NO_INDEX;
        all += part->area;
        metal += part->area * part->material->desc.metalness * (has_map ? 0.5 : 1.0);
    }
    return (float)(metal / all);
}

static tess_light_reading read_patches(meter *work) {
    qsort(work->patches, work->patch_count, sizeof *work->patches, by_irradiance);
    double level = flux_quantile(work, LEVEL_SHARE, HOT_SPOT_RATIO * flux_quantile(work, DIM_SHARE, DBL_MAX));
    if (!(level > 0.0)) {
        return (tess_light_reading){.level = (float)fmin(irradiance_if_aimed(work) / TESS_PI, FLT_MAX)};
    }
    const float lit_area = lit_share(work, level, true);
    const float coverage = fmaxf(lit_area, lit_share(work, level, false));
    const float subject = tess_clamp((float)(subject_irradiance(work) / level), 1.0f, MOST_SUBJECT_RATIO);
    level *= tess_mix(subject, 1.0f, tess_smoothstep(0.0f, POOL_COVERAGE, lit_area));
    return (tess_light_reading){
        .level = (float)fmin(level / TESS_PI, FLT_MAX), .coverage = coverage, .metal = metal_share(work)};
}

static tess_light_reading read_moment(meter *work) {
    work->light_count = work->patch_count = 0;
    work->bounds = tess_box_empty();
    place_lights(work);
    if (work->light_count == 0) {
        return (tess_light_reading){0};
    }
    work->most_patches = tess_min_u32(tess_max_u32(work->most_pairs / work->light_count, FEWEST_PATCHES), MOST_PATCHES);
    sample_model(work);
    refine(work);
    return read_patches(work);
}

static int by_falling_level(const void *first, const void *second) {
    const float difference = ((const tess_light_reading *)second)->level - ((const tess_light_reading *)first)->level;
    return (difference > 0.0f) - (difference < 0.0f);
}

// Lights may move, or start out dark. The brightest moments are passed over, as a lamp may brush past a wall.
static bool read_clips(tess_arena *scratch, meter *work, tess_light_reading *reading) {
    const tess_model *model = work->desc.model;
    tess_mat4 *nodes = tess_arena_allocate(scratch, model->node_count, sizeof *nodes);
    float *scalars = tess_arena_allocate(scratch, model->scalar_count, sizeof *scalars);
    tess_model_clip clip;
    if (nodes == NULL || scalars == NULL || !tess_join_clips(model, scratch, &clip)) {
        return false;
    }
    work->most_pairs /= CLIP_MOMENTS;
    work->desc.nodes = nodes;
    work->desc.scalars = scalars;
    tess_light_reading readings[CLIP_MOMENTS + 1] = {*reading};
    size_t lit = reading->level > 0.0f;
    for (uint32_t moment = 1; moment <= CLIP_MOMENTS; moment++) {
        const double seconds = (double)clip.duration * moment / CLIP_MOMENTS;
        tess_place_nodes_but(model, clip, seconds, NULL, nodes);
        tess_place_scalars(model, clip, seconds, scalars);
        readings[moment] = read_moment(work);
        lit += readings[moment].level > 0.0f;
    }
    qsort(readings, TESS_COUNT(readings), sizeof *readings, by_falling_level);
    *reading = readings[lit / 4];
    return true;
}

// False if there is no memory.
static bool read_lights(tess_arena *scratch, meter *work, tess_light_reading *reading) {
    const tess_model *model = work->desc.model;
    const uint64_t lights = (uint64_t)model->light_count * tess_model_copy_count(&work->desc);
    // The scene is about to refuse more.
    if (lights == 0 || lights > UINT32_MAX) {
        return true;
    }
    work->copy_step = tess_divide_up((uint32_t)lights, TESS_MAX_LIGHTS);
    work->lights =
        tess_arena_allocate(scratch, (size_t)lights / work->copy_step + model->light_count, sizeof *work->lights);
    work->patches = tess_arena_allocate(scratch, MOST_PATCHES, sizeof *work->patches);
    if (work->lights == NULL || work->patches == NULL) {
        return false;
    }
    *reading = read_moment(work);
    return model->light_mount_count == 0 || model->clip_count == 0 || read_clips(scratch, work, reading);
}

tess_status tess_meter_model(const tess_allocator *allocator, const tess_model_desc *desc, tess_light_reading *reading,
                             tess_error *error) {
    meter work = {.desc = *desc, .no_material = tess_model_material_defaults(), .most_pairs = MOST_PAIRS};
    work.desc.nodes = NULL;
    work.desc.scalars = NULL;
    *reading = (tess_light_reading){0};
    tess_arena scratch = tess_arena_make(allocator);
    const bool is_read = read_lights(&scratch, &work, reading);
    tess_arena_release(&scratch);
    for (uint32_t index = 0; index < desc->model->material_count; index++) {
        const tess_material_desc *material = &desc->model->materials[index].desc;
        reading->emission = fmaxf(reading->emission, material->night_only ? 0.0f : tess_brightness(material->emission));
    }
    return is_read ? TESS_OK : TESS_OUT_OF_MEMORY(error, "metering a model's lights");
}
