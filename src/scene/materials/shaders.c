#include "scene/scene.h"

const tess_kernel tess_surface_trial = {.file = "surface_trial.wgsl", .defines = "TEXTURED", .takes_surfaces = true};

tess_status tess_shaders_create(const tess_allocator *allocator, const char *defines, tess_shaders *shaders,
                                tess_error *error) {
    shaders->permutation = (tess_shader_permutation){.defines = defines, .surfaces = shaders->files};
    return tess_slots_create(allocator, "shader", TESS_MAX_SHADERS, &shaders->slots, error);
}

void tess_shaders_release(tess_renderer *renderer, tess_shaders *shaders) {
    tess_pipelines_release(renderer, shaders->permutation.pipelines);
    for (size_t slot = 0; slot < TESS_MAX_SHADERS; slot++) {
        tess_release(&renderer->allocator, shaders->files[slot].name);
    }
    tess_slots_release(&renderer->allocator, &shaders->slots);
}

// Among the others, since they share directives and the ids of overrides. `replaced` is a slot, or past the last.
static tess_status try_out(const tess_scene *scene, uint32_t replaced, tess_shader_file file, tess_error *error) {
    tess_shader_file files[TESS_MAX_SHADERS + 1] = {0};
    memcpy(files, scene->shaders.files, sizeof scene->shaders.files);
    files[replaced] = (tess_shader_file){0};
    files[TESS_MAX_SHADERS] = file;
    char defines[TESS_DEFINES_BYTES];
    const tess_shader_permutation permutation = {.surfaces = files, .surface_count = TESS_COUNT(files)};
    const tess_program program = tess_kernel_program(&tess_surface_trial, &permutation, NULL, defines);
    tess_pipeline *pipeline = NULL;
    TESS_TRY(tess_pipeline_create(scene->renderer, file.name, &program, NULL, &pipeline, error));
    tess_pipelines_release(scene->renderer, pipeline);
    return TESS_OK;
}

static tess_status copy_if_sound(const tess_scene *scene, uint32_t replaced, const tess_shader_desc *desc,
                                 tess_shader_file *copy, tess_error *error) {
    if (desc->name == NULL || desc->source == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a shader needs a name and a source");
    }
    TESS_TRY(try_out(scene, replaced, (tess_shader_file){desc->name, desc->source}, error));
    const size_t name_bytes = strlen(desc->name) + 1;
    const size_t text_bytes = strlen(desc->source) + 1;
    char *both = tess_allocate(&scene->renderer->allocator, name_bytes + text_bytes, 1);
    if (both == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a shader");
    }
    *copy =
        (tess_shader_file){memcpy(both, desc->name, name_bytes), memcpy(both + name_bytes, desc->source, text_bytes)};
    return TESS_OK;
}

static void replace_file(tess_scene *scene, uint32_t slot, tess_shader_file file) {
    tess_shaders *shaders = &scene->shaders;
    tess_release(&scene->renderer->allocator, shaders->files[slot].name);
    shaders->files[slot] = file;
    tess_pipelines_release(scene->renderer, shaders->permutation.pipelines);
    shaders->permutation.pipelines = NULL;
    shaders->permutation.surface_count = shaders->slots.count > 0 ? shaders->slots.end : 0;
    tess_scene_note_rebinding(scene);
}

tess_status tess_scene_add_shader(tess_scene *scene, const tess_shader_desc *desc, tess_shader *shader,
                                  tess_error *error) {
    tess_slots *slots = &scene->shaders.slots;
    TESS_TRY(tess_slots_check_room(slots, error));
    tess_shader_file file;
    TESS_TRY(copy_if_sound(scene, TESS_MAX_SHADERS, desc, &file, error));
    const uint32_t slot = tess_slots_take(slots);
    replace_file(scene, slot, file);
    if (shader != NULL) {
        *shader = (tess_shader){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_shader(tess_scene *scene, tess_shader shader, const tess_shader_desc *desc,
                                  tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->shaders.slots, shader.slot, shader.generation, error));
    tess_shader_file file;
    TESS_TRY(copy_if_sound(scene, shader.slot, desc, &file, error));
    replace_file(scene, shader.slot, file);
    return TESS_OK;
}

tess_status tess_scene_remove_shader(tess_scene *scene, tess_shader shader, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->shaders.slots, shader.slot, shader.generation, error));
    for (uint32_t index = 1; index <= scene->materials.slots.end; index++) {
        if (scene->materials.links[index].shader == shader.slot + 1) {
            return TESS_FAIL(error, TESS_ERROR_IN_USE, "a material still uses the shader; change or remove that first");
        }
    }
    tess_slots_give_back(&scene->shaders.slots, shader.slot);
    replace_file(scene, shader.slot, (tess_shader_file){0});
    return TESS_OK;
}
