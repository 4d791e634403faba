// What must hold of every model that is accepted.
#include "target.h"

#include "import/common/text.h"
#include "model/animation.h"

#include <tessera/animation.h>

#include <math.h>
#include <stdlib.h>

// More would only make each run slower.
#define MOST_ITEMS_USED 64u

static void require_finite(const float *values, size_t count) {
    for (size_t index = 0; values != NULL && index < count; index++) {
        REQUIRE(isfinite(values[index]));
    }
}

static void require_sound_geometry(const tess_geometry *geometry, uint32_t material_count) {
    const size_t count = geometry->vertex_count;
    REQUIRE(geometry->triangle_count > 0);
    require_finite(geometry->positions, 3 * count);
    require_finite(geometry->normals, 3 * count);
    require_finite(geometry->tangents, 4 * count);
    require_finite(geometry->colours, 4 * count);
    require_finite(geometry->uvs[0], 2 * count);
    require_finite(geometry->uvs[1], 2 * count);
    for (size_t corner = 0; corner < 3 * (size_t)geometry->triangle_count; corner++) {
        REQUIRE(geometry->indices[corner] < count);
        REQUIRE(geometry->material_slots == NULL || geometry->material_slots[corner / 3] < material_count);
    }
    const tess_skin *skin = &geometry->skin;
    for (size_t index = 0; skin->bone_count > 0 && index < TESS_BONES_PER_VERTEX * count; index++) {
        REQUIRE(skin->bones[index] < skin->bone_count && skin->weights[index] >= 0.0f && skin->weights[index] <= 1.0f);
    }
}

static void play_clip(const tess_model *model, uint32_t clip, double seconds) {
    tess_mat4 *nodes = calloc((size_t)model->node_count + 1, sizeof *nodes);
    REQUIRE(nodes != NULL);
    tess_model_place_nodes(model, clip, seconds, nodes);
    for (uint32_t index = 0; index < model->instance_count && index < MOST_ITEMS_USED; index++) {
        tess_bone bones[TESS_MAX_BONES];
        tess_model_instance_transform(model, nodes, index);
        REQUIRE(tess_model_mesh_bones(model, nodes, model->instances[index].mesh, bones) <= TESS_MAX_BONES);
    }
    free(nodes);
}

void use_model(const tess_model *model) {
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        for (uint32_t slot = 0; slot < model->meshes[index].material_count; slot++) {
            REQUIRE(model->meshes[index].materials[slot] < model->material_count);
        }
    }
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        REQUIRE(instance->mesh < model->mesh_count);
        REQUIRE(instance->material < model->material_count || instance->material == TESS_NO_INDEX);
        require_finite(instance->transform.m, 16);
    }
    for (uint32_t index = 0; index < model->material_count; index++) {
        for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
            const uint32_t image = model->materials[index].images[map];
            REQUIRE(image < model->image_count || image == TESS_NO_INDEX);
        }
    }
    REQUIRE(tess_check_animation(model, NULL) == TESS_OK);
    for (uint32_t clip = 0; clip < model->clip_count && clip < MOST_ITEMS_USED; clip++) {
        play_clip(model, clip, 0.4 * model->clips[clip].duration);
    }
    play_clip(model, TESS_NO_INDEX, 0.0);
    tess_model_triangle_count(model);
    tess_model_bounds(model);
}

bool import_unless_for_assimp(const char *name, const void *data, size_t size) {
    const tess_text text = tess_text_of_bytes((tess_bytes){data, size});
    return !tess_text_holds(text, "FBX") && import_and_use(write_input(name, data, size));
}

bool import_and_use(const char *path) {
    const tess_import_options options = confined_options();
    tess_model *model = NULL;
    tess_error error = {0};
    if (!is_accepted(tess_import_model(path, &options, &model, &error), &error)) {
        REQUIRE(model == NULL);
        return false;
    }
    REQUIRE(model->instance_count > 0);
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        require_utf8(model->meshes[index].name);
        require_sound_geometry(&model->geometries[index], model->meshes[index].material_count);
    }
    use_model(model);
    tess_import_release_model(model);
    return true;
}
