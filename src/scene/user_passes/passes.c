// Registering passes, and preparing them for a frame.
#include "base/maths.h"
#include "scene/user_passes/pass_rules.h"

#include <stdio.h>

tess_status tess_passes_create(const tess_allocator *allocator, tess_passes *passes, tess_error *error) {
    return tess_slots_create(allocator, "pass", TESS_MAX_SCENE_PASSES, &passes->slots, error);
}

static void hold_resource(const tess_pass_resource *resource) {
    if (resource->buffer != NULL) {
        wgpuBufferAddRef(resource->buffer);
    } else if (resource->texture != NULL) {
        wgpuTextureViewAddRef(resource->texture);
    } else if (resource->sampler != NULL) {
        wgpuSamplerAddRef(resource->sampler);
    }
}

static void let_go_of_resource(const tess_pass_resource *resource) {
    if (resource->buffer != NULL) {
        wgpuBufferRelease(resource->buffer);
    } else if (resource->texture != NULL) {
        wgpuTextureViewRelease(resource->texture);
    } else if (resource->sampler != NULL) {
        wgpuSamplerRelease(resource->sampler);
    }
}

static void release_pass(tess_renderer *renderer, tess_scene_pass *pass) {
    if (pass == NULL) {
        return;
    }
    for (uint32_t index = 0; index < pass->resource_count; index++) {
        let_go_of_resource(&pass->resources[index]);
    }
    tess_pipelines_release(renderer, pass->pipeline);
    tess_pipelines_release(renderer, pass->lens_pipeline);
    tess_buffer_release(renderer, &pass->record);
    tess_buffer_release(renderer, &pass->arguments);
    tess_release(&renderer->allocator, pass);
}

void tess_passes_release(tess_renderer *renderer, tess_passes *passes) {
    for (size_t slot = 0; slot < TESS_MAX_SCENE_PASSES; slot++) {
        release_pass(renderer, passes->by_slot[slot]);
    }
    tess_slots_release(&renderer->allocator, &passes->slots);
}

const char *tess_pass_defines(const tess_pass_desc *desc) {
    if (desc->phase == TESS_PHASE_OVERLAY) {
        return "PASS TEXTURED OVERLAY";
    }
    return desc->kind == TESS_PASS_COMPUTE && (desc->depth & TESS_DEPTH_WRITE) != 0 ? "PASS TEXTURED STORES_DEPTH"
                                                                                    : "PASS TEXTURED";
}

// The source goes after the pass, in its allocation.
static void keep_declaration(tess_scene_pass *pass, const tess_pass_desc *desc) {
    snprintf(pass->name, sizeof pass->name, "%.*s", (int)tess_plain_text_length(desc->name, sizeof pass->name - 1),
             desc->name);
    for (; pass->resource_count < desc->resource_count; pass->resource_count++) {
        tess_pass_resource *resource = &pass->resources[pass->resource_count];
        char *name = pass->resource_names[pass->resource_count];
        *resource = desc->resources[pass->resource_count];
        snprintf(name, TESS_RESOURCE_NAME_BYTES, "%s", resource->name);
        resource->name = name;
        hold_resource(resource);
    }
    pass->desc = *desc;
    pass->desc.name = pass->name;
    pass->desc.source = desc->source != NULL ? memcpy(pass + 1, desc->source, strlen(desc->source) + 1) : NULL;
    pass->desc.resources = pass->resources;
}

static tess_status blame(tess_status status, const tess_pass_desc *desc, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "the pass `%s`: ", desc->name);
    }
    return status;
}

static tess_status create_pipeline(tess_scene *scene, const tess_pass_desc *desc, const tess_scene_pass *pass,
                                   const char *more_defines, tess_pipeline **pipeline, tess_error *error) {
    char defines[TESS_DEFINES_BYTES];
    const tess_kernel kernel = {.file = pass->file, .defines = tess_pass_defines(desc)};
    tess_program program = tess_kernel_program(&kernel, &scene->shaders.permutation, more_defines, defines);
    const tess_shader_file source = {desc->name, desc->source};
    program.host_files = &source;
    program.host_file_count = pass->file == NULL ? 1 : 0;
    tess_bindings hosts = {0};
    tess_pass_bind_resources(scene, pass, &hosts);
    program.hosts = &hosts;
    const tess_render_state state = tess_pass_render_state(desc);
    return tess_pipeline_create(scene->renderer, pass->name, &program, desc->kind == TESS_PASS_RENDER ? &state : NULL,
                                pipeline, error);
}

static tess_status compile_pass(tess_scene *scene, const tess_pass_desc *desc, tess_scene_pass *pass,
                                tess_error *error) {
    TESS_TRY(create_pipeline(scene, desc, pass, NULL, &pass->pipeline, error));
    tess_bindings hosts = {0};
    tess_pass_bind_resources(scene, pass, &hosts);
    TESS_TRY(blame(tess_pass_check_shader(scene, pass, &hosts, error), desc, error));
    const tess_buffer_need needs[] = {
        {&pass->record, "a pass's record", sizeof(tess_pass_record), TESS_USAGE_UNIFORM},
        {&pass->arguments, "a pass's arguments", sizeof(tess_uvec4),
         WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect},
    };
    return tess_buffers_reserve(scene->renderer, needs, TESS_COUNT(needs), NULL, error);
}

static tess_status make_pass(tess_scene *scene, const char *file, const tess_pass_desc *given, tess_scene_pass **made,
                             tess_error *error) {
    if (given->name == NULL || (given->source == NULL && file == NULL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a pass needs a name and a source");
    }
    tess_pass_desc desc = *given;
    TESS_TRY(blame(tess_pass_check_declaration(scene, &desc, error), &desc, error));
    const size_t source_bytes = desc.source != NULL ? strlen(desc.source) + 1 : 0;
    tess_scene_pass *pass = tess_allocate(&scene->renderer->allocator, 1, sizeof *pass + source_bytes);
    if (pass == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a pass");
    }
    keep_declaration(pass, &desc);
    pass->file = file;
    pass->heap_defines = scene->shaders.permutation.defines;
    const tess_status status = compile_pass(scene, &desc, pass, error);
    if (status != TESS_OK) {
        release_pass(scene->renderer, pass);
        return status;
    }
    *made = pass;
    return TESS_OK;
}

static bool runs_before(const tess_scene_pass *first, const tess_scene_pass *second) {
    if (first->desc.phase != second->desc.phase) {
        return first->desc.phase < second->desc.phase;
    }
    return first->desc.order != second->desc.order ? first->desc.order < second->desc.order
                                                   : first->sequence < second->sequence;
}

static void sort_passes(tess_passes *passes) {
    size_t count = 0;
    for (uint8_t slot = 0; slot < TESS_MAX_SCENE_PASSES; slot++) {
        if (passes->by_slot[slot] == NULL) {
            continue;
        }
        size_t place = count++;
        for (; place > 0 && runs_before(passes->by_slot[slot], passes->by_slot[passes->in_order[place - 1]]); place--) {
            passes->in_order[place] = passes->in_order[place - 1];
        }
        passes->in_order[place] = slot;
    }
}

// `pass` may be NULL.
static void replace_pass(tess_scene *scene, uint32_t slot, tess_scene_pass *pass) {
    tess_scene_pass *old = scene->passes.by_slot[slot];
    tess_scene_note_rebinding(scene);
    if (pass != NULL) {
        pass->sequence = old != NULL ? old->sequence : scene->edit_version;
        tess_forward_count_user(&scene->forward, pass->desc.mesh, true);
    }
    if (old != NULL) {
        tess_forward_count_user(&scene->forward, old->desc.mesh, false);
    }
    release_pass(scene->renderer, old);
    scene->passes.by_slot[slot] = pass;
    sort_passes(&scene->passes);
}

tess_status tess_scene_add_built_in_pass(tess_scene *scene, const char *file, const tess_pass_desc *desc,
                                         tess_pass *pass, tess_error *error) {
    tess_slots *slots = &scene->passes.slots;
    TESS_TRY(tess_slots_check_room(slots, error));
    tess_scene_pass *made = NULL;
    TESS_TRY(make_pass(scene, file, desc, &made, error));
    const uint32_t slot = tess_slots_take(slots);
    replace_pass(scene, slot, made);
    if (pass != NULL) {
        *pass = (tess_pass){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_add_pass(tess_scene *scene, const tess_pass_desc *desc, tess_pass *pass, tess_error *error) {
    return tess_scene_add_built_in_pass(scene, NULL, desc, pass, error);
}

tess_status tess_scene_set_pass(tess_scene *scene, tess_pass pass, const tess_pass_desc *desc, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->passes.slots, pass.slot, pass.generation, error));
    tess_scene_pass *made = NULL;
    TESS_TRY(make_pass(scene, NULL, desc, &made, error));
    replace_pass(scene, pass.slot, made);
    return TESS_OK;
}

tess_status tess_scene_set_pass_work(tess_scene *scene, tess_pass pass, const tess_pass_work *work, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->passes.slots, pass.slot, pass.generation, error));
    tess_pass_desc *desc = &scene->passes.by_slot[pass.slot]->desc;
    TESS_TRY(blame(tess_pass_check_work(work, error), desc, error));
    desc->work = *work;
    tess_scene_note_edit(scene);
    return TESS_OK;
}

tess_status tess_scene_remove_pass(tess_scene *scene, tess_pass pass, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->passes.slots, pass.slot, pass.generation, error));
    tess_slots_give_back(&scene->passes.slots, pass.slot);
    replace_pass(scene, pass.slot, NULL);
    return TESS_OK;
}

static void count_work(const tess_pass_work *work, tess_vec2 size, tess_scene_pass *pass) {
    uint32_t *counts = pass->counts;
    if (pass->desc.kind == TESS_PASS_RENDER) {
        counts[0] = work->vertex_count;
        counts[1] = tess_max_u32(work->instance_count, 1);
    } else if (work->per_pixel) {
        counts[0] = tess_divide_up((uint32_t)size.x, TESS_PASS_WORKGROUP);
        counts[1] = tess_divide_up((uint32_t)size.y, TESS_PASS_WORKGROUP);
    } else {
        counts[0] = work->workgroups[0];
        counts[1] = tess_max_u32(work->workgroups[1], 1);
    }
    counts[2] = tess_max_u32(work->per_pixel ? 1 : work->workgroups[2], 1);
}

static void send_record(tess_scene *scene, const tess_pass_work *work, tess_scene_pass *pass) {
    tess_pass_record record = {
        .first_vertex = work->first_vertex,
        .first_instance = work->first_instance,
        .id = pass->desc.id,
    };
    if (pass->desc.mesh.generation != 0) {
        record.mesh_vertex_count = scene->forward.meshes[pass->desc.mesh.slot].vertex_count;
        record.mesh_triangle_count = scene->forward.meshes[pass->desc.mesh.slot].triangle_count;
    }
    if (memcmp(&record, &pass->sent, sizeof record) != 0) {
        pass->sent = record;
        tess_buffer_write(scene->renderer, &pass->record, 0, &record, sizeof record);
        scene->unreported_upload_bytes += sizeof record;
    }
}

// A heap that grows may move into a texture or gain poses, and shaders that read it must then do so in another way.
static tess_status follow_heap(tess_scene *scene, tess_scene_pass *pass, tess_error *error) {
    const char *defines = scene->shaders.permutation.defines;
    if (pass->heap_defines == defines ||
        !(tess_pass_reaches(pass, "geometry") || tess_pass_reaches(pass, "instances"))) {
        return TESS_OK;
    }
    tess_pipeline *old = pass->pipeline;
    pass->pipeline = NULL;
    const tess_status status = compile_pass(scene, &pass->desc, pass, error);
    if (status != TESS_OK) {
        tess_pipelines_release(scene->renderer, pass->pipeline);
        pass->pipeline = old;
        return status;
    }
    tess_pipelines_release(scene->renderer, old);
    tess_pipelines_release(scene->renderer, pass->lens_pipeline);
    pass->lens_pipeline = NULL;
    pass->heap_defines = defines;
    return TESS_OK;
}

tess_status tess_passes_compile_for_lens(tess_scene *scene, uint64_t active, tess_error *error) {
    for (uint32_t slot = 0; slot < TESS_MAX_SCENE_PASSES; slot++) {
        tess_scene_pass *pass = scene->passes.by_slot[slot];
        if ((active >> slot & 1u) != 0 && pass->lens_pipeline == NULL) {
            tess_pipeline *made = NULL;
            const tess_status status = create_pipeline(scene, &pass->desc, pass, "LENS", &made, error);
            if (status != TESS_OK) {
                tess_pipelines_release(scene->renderer, made);
                return status;
            }
            pass->lens_pipeline = made;
        }
    }
    return TESS_OK;
}

tess_status tess_passes_prepare(tess_scene *scene, tess_preparation *preparation, uint64_t *active, tess_error *error) {
    tess_passes *passes = &scene->passes;
    *active = 0;
    for (uint32_t place = 0; place < passes->slots.count && preparation->frame->show == TESS_SHOW_LIT; place++) {
        tess_scene_pass *pass = passes->by_slot[passes->in_order[place]];
        const tess_pass_desc *desc = &pass->desc;
        if ((desc->groups & preparation->frame->hidden_groups) != 0) {
            continue;
        }
        const tess_view_camera *camera =
            desc->phase == TESS_PHASE_OVERLAY ? &preparation->output_camera : &preparation->scene_camera;
        tess_pass_work work = desc->work;
        if (desc->prepare != NULL) {
            passes->preparing = preparation;
            desc->prepare(desc->user, camera, &work);
            passes->preparing = NULL;
            TESS_TRY(blame(tess_pass_check_work(&work, error), desc, error));
        }
        count_work(&work, camera->size, pass);
        if (pass->counts[0] > 0 || desc->indirect.generation != 0) {
            send_record(scene, &work, pass);
            *active |= UINT64_C(1) << passes->in_order[place];
        }
    }
    for (uint32_t place = 0; place < passes->slots.count; place++) {
        TESS_TRY(follow_heap(scene, passes->by_slot[passes->in_order[place]], error));
    }
    return TESS_OK;
}

void tess_pass_bind_resources(const tess_scene *scene, const tess_scene_pass *pass, tess_bindings *bindings) {
    for (const tess_pass_resource *resource = pass->resources; resource < pass->resources + pass->resource_count;
         resource++) {
        if (resource->texture != NULL) {
            tess_bind_texture(bindings, resource->name, resource->texture);
        } else if (resource->sampler != NULL) {
            tess_bind_sampler(bindings, resource->name, resource->sampler);
        } else if (resource->buffer != NULL) {
            tess_bind_buffer(bindings, resource->name,
                             &(tess_buffer){resource->buffer, wgpuBufferGetSize(resource->buffer)});
        } else {
            const uint32_t slot = resource->storage.slot;
            tess_bind_range(bindings, resource->name, &scene->storages.buffers[slot], 0, scene->storages.sizes[slot]);
        }
    }
}

static bool is_same_storage(tess_storage first, tess_storage second) {
    return first.slot == second.slot && first.generation == second.generation;
}

const tess_scene_pass *tess_passes_find_storage_user(const tess_passes *passes, tess_storage storage) {
    for (uint32_t place = 0; place < passes->slots.count; place++) {
        const tess_scene_pass *pass = passes->by_slot[passes->in_order[place]];
        bool uses = is_same_storage(pass->desc.indirect, storage);
        for (uint32_t index = 0; index < pass->resource_count; index++) {
            uses = uses || is_same_storage(pass->resources[index].storage, storage);
        }
        if (uses) {
            return pass;
        }
    }
    return NULL;
}
