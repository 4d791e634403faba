#include "gpu/pipeline.h"

#include "gpu/bindings.h"
#include "gpu/wgsl/shader_errors.h"
#include "gpu/wgsl/shader_link.h"

#include <stdio.h>

// WebGPU's default, which the device is given whatever the adapter offers.
#define STORAGE_BUFFERS_PER_STAGE 8u

void tess_pipelines_release(tess_renderer *renderer, tess_pipeline *first) {
    while (first != NULL) {
        tess_pipeline *pipeline = first;
        first = pipeline->next;
        if (pipeline->compute != NULL) {
            wgpuComputePipelineRelease(pipeline->compute);
        }
        if (pipeline->render != NULL) {
            wgpuRenderPipelineRelease(pipeline->render);
        }
        if (pipeline->layout != NULL) {
            wgpuBindGroupLayoutRelease(pipeline->layout);
        }
        tess_release(&renderer->allocator, pipeline->resources);
        tess_release(&renderer->allocator, pipeline);
    }
}

static WGPUBindGroupLayout create_bind_group_layout(tess_renderer *renderer, const tess_pipeline *pipeline) {
    WGPUBindGroupLayoutEntry entries[TESS_MAX_SHADER_RESOURCES];
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        entries[index] = pipeline->resources[index].layout;
    }
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = pipeline->resource_count, .entries = entries};
    return wgpuDeviceCreateBindGroupLayout(renderer->device, &descriptor);
}

static WGPURenderPipeline create_render_pipeline(tess_renderer *renderer, const char *label, WGPUShaderModule module,
                                                 WGPUPipelineLayout layout, const tess_render_state *state) {
    const WGPUFragmentState fragment = {
        .module = module,
        .entryPoint = TESS_STRING("fragment_main"),
        .targetCount = state->target_count,
        .targets = state->targets,
    };
    const WGPUStencilFaceState no_stencil = {
        .compare = WGPUCompareFunction_Always,
        .failOp = WGPUStencilOperation_Keep,
        .depthFailOp = WGPUStencilOperation_Keep,
        .passOp = WGPUStencilOperation_Keep,
    };
    const WGPUDepthStencilState depth = {
        .format = TESS_DEPTH_FORMAT,
        .depthWriteEnabled = TESS_OPTIONAL_BOOL(state->writes_depth),
        .depthCompare = state->depth_test,
        .stencilFront = no_stencil,
        .stencilBack = no_stencil,
    };
    const WGPURenderPipelineDescriptor descriptor = {
        .label = TESS_STRING(label),
        .layout = layout,
        .vertex = {.module = module,
                   .entryPoint = TESS_STRING("vertex_main"),
                   .bufferCount = state->buffer_count,
                   .buffers = state->buffers},
        .primitive = {.topology = state->topology, .frontFace = WGPUFrontFace_CCW, .cullMode = state->cull},
        .depthStencil = state->depth_test != WGPUCompareFunction_Undefined ? &depth : NULL,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment,
    };
    return wgpuDeviceCreateRenderPipeline(renderer->device, &descriptor);
}

static void create_objects(tess_renderer *renderer, const char *text, const tess_render_state *render,
                           tess_pipeline *pipeline) {
    char label[TESS_RESOURCE_NAME_BYTES];
    snprintf(label, sizeof label, "%.*s", (int)tess_plain_text_length(pipeline->name, sizeof label - 1),
             pipeline->name);
    const WGPUShaderSourceWGSL wgsl = {.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = TESS_STRING(text)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        renderer->device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain, .label = TESS_STRING(label)});
    pipeline->layout = create_bind_group_layout(renderer, pipeline);
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        renderer->device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &pipeline->layout});
    if (render != NULL) {
        pipeline->render = create_render_pipeline(renderer, label, module, layout, render);
    } else {
        const WGPUComputePipelineDescriptor descriptor = {
            .label = TESS_STRING(label),
            .layout = layout,
            .compute = {.module = module, .entryPoint = TESS_STRING("main")},
        };
        pipeline->compute = wgpuDeviceCreateComputePipeline(renderer->device, &descriptor);
    }
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
}

// WebGPU would refuse this too, but could not say which buffers they are.
static tess_status check_buffer_count(const tess_shader_source *source, const char *name, WGPUShaderStage stage,
                                      tess_error *error) {
    char names[512] = "";
    uint32_t count = 0;
    for (uint32_t index = 0; index < source->resource_count; index++) {
        const WGPUBindGroupLayoutEntry *layout = &source->resources[index].layout;
        if ((layout->visibility & stage) != 0 && (layout->buffer.type == WGPUBufferBindingType_Storage ||
                                                  layout->buffer.type == WGPUBufferBindingType_ReadOnlyStorage)) {
            const size_t length = strlen(names);
            snprintf(names + length, sizeof names - length, "%s%s", count++ > 0 ? ", " : "",
                     source->resources[index].name);
        }
    }
    if (count > STORAGE_BUFFERS_PER_STAGE) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "%s: one entry point reaches %u storage buffers, but WebGPU allows %u: %s", name, count,
                         STORAGE_BUFFERS_PER_STAGE, names);
    }
    return TESS_OK;
}

static tess_status compile(tess_renderer *renderer, const tess_program *program, const tess_shader_source *source,
                           const tess_render_state *render, tess_pipeline *pipeline, tess_error *error) {
    const tess_error earlier = tess_gpu_set_fault_aside(renderer);
    tess_gpu_begin_checks(renderer);
    create_objects(renderer, source->text, render, pipeline);
    tess_error fault;
    tess_status status = tess_gpu_end_checks(renderer, &fault);
    tess_gpu_raise(renderer, &earlier);
    if (status == TESS_OK) {
        return TESS_OK;
    }
    if (status == TESS_ERROR_DEVICE && !renderer->lost) {
        const bool has_line = tess_shader_explain(source, pipeline->name, &fault);
        const WGPUShaderStage needed =
            render != NULL ? WGPUShaderStage_Vertex | WGPUShaderStage_Fragment : WGPUShaderStage_Compute;
        if (!has_line && (source->stages & needed) != needed) {
            tess_error_set(&fault, status, "%s: it needs %s", pipeline->name,
                           render != NULL ? "@vertex fn vertex_main and @fragment fn fragment_main"
                                          : "@compute fn main");
        }
        status = program->host_file_count > 0 ? TESS_ERROR_MALFORMED : status;
    }
    return TESS_FAIL(error, status, "%s", fault.message);
}

// With these in the layout, a buffer that is too small for its type fails the pipeline and not each frame.
static void state_sizes(const tess_bindings *hosts, tess_shader_source *source) {
    for (uint32_t index = 0; index < source->resource_count && hosts != NULL; index++) {
        tess_shader_resource *resource = &source->resources[index];
        const WGPUBindGroupEntry *entry = resource->is_hosts ? tess_bindings_find(hosts, resource->name) : NULL;
        resource->layout.buffer.minBindingSize = entry != NULL ? entry->size : 0;
    }
}

static tess_status build(tess_renderer *renderer, const tess_program *program, const tess_render_state *render,
                         tess_shader_source *source, tess_pipeline *pipeline, tess_error *error) {
    TESS_TRY(tess_shader_build(&renderer->allocator, renderer->shader_files, program, source, error));
    state_sizes(program->hosts, source);
    const WGPUShaderStage stages[] = {WGPUShaderStage_Compute, WGPUShaderStage_Vertex, WGPUShaderStage_Fragment};
    for (size_t index = 0; index < TESS_COUNT(stages); index++) {
        TESS_TRY(check_buffer_count(source, pipeline->name, stages[index], error));
    }
    if (renderer->most_uniform_buffers > 0) {
        tess_shader_limit_uniforms(source, renderer->most_uniform_buffers);
    }
    pipeline->resources = tess_allocate(&renderer->allocator, source->resource_count, sizeof *pipeline->resources);
    if (pipeline->resources == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a pipeline");
    }
    pipeline->resource_count = source->resource_count;
    memcpy(pipeline->resources, source->resources, source->resource_count * sizeof *pipeline->resources);
    return compile(renderer, program, source, render, pipeline, error);
}

tess_status tess_pipeline_create(tess_renderer *renderer, const char *name, const tess_program *program,
                                 const tess_render_state *render, tess_pipeline **pipeline, tess_error *error) {
    tess_pipeline *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a pipeline");
    }
    created->name = name;
    tess_shader_source source;
    const tess_status status = build(renderer, program, render, &source, created, error);
    tess_shader_source_release(&renderer->allocator, &source);
    if (status != TESS_OK) {
        tess_pipelines_release(renderer, created);
        return status;
    }
    *pipeline = created;
    return TESS_OK;
}

tess_status tess_resource_try(tess_renderer *renderer, const tess_shader_resource *resource, WGPUBindGroupEntry entry,
                              tess_error *error) {
    entry.binding = resource->layout.binding;
    const tess_error earlier = tess_gpu_set_fault_aside(renderer);
    tess_gpu_begin_checks(renderer);
    WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(
        renderer->device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &resource->layout});
    wgpuBindGroupRelease(wgpuDeviceCreateBindGroup(
        renderer->device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry}));
    wgpuBindGroupLayoutRelease(layout);
    const tess_status status = tess_gpu_end_checks(renderer, error);
    tess_gpu_raise(renderer, &earlier);
    return status;
}

const tess_shader_resource *tess_pipeline_find(const tess_pipeline *pipeline, const char *name) {
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        if (!pipeline->resources[index].is_hosts && strcmp(pipeline->resources[index].name, name) == 0) {
            return &pipeline->resources[index];
        }
    }
    return NULL;
}

tess_program tess_kernel_program(const tess_kernel *kernel, const tess_shader_permutation *permutation,
                                 const char *plan_defines, char defines[TESS_DEFINES_BYTES]) {
    tess_program program = {.file = kernel->file, .defines = defines};
    if (kernel->takes_surfaces && permutation != NULL && permutation->surface_count > 0) {
        program.host_files = permutation->surfaces;
        program.host_file_count = permutation->surface_count;
        program.has_surfaces = true;
    }
    snprintf(defines, TESS_DEFINES_BYTES, "%s %s %s %s", kernel->defines != NULL ? kernel->defines : "",
             permutation != NULL && permutation->defines != NULL ? permutation->defines : "",
             plan_defines != NULL ? plan_defines : "", program.has_surfaces ? "SURFACES" : "");
    return program;
}

tess_status tess_pipeline_get(tess_renderer *renderer, const tess_kernel *kernel, tess_shader_permutation *permutation,
                              const char *plan_defines, const tess_pipeline **pipeline, tess_error *error) {
    char defines[TESS_DEFINES_BYTES] = "";
    const tess_program program = tess_kernel_program(kernel, permutation, plan_defines, defines);
    tess_pipeline **list = program.has_surfaces ? &permutation->pipelines : &renderer->pipelines;
    for (const tess_pipeline *known = *list; known != NULL; known = known->next) {
        if (known->kernel == kernel && strcmp(known->defines, defines) == 0) {
            *pipeline = known;
            return TESS_OK;
        }
    }
    tess_pipeline *created = NULL;
    TESS_TRY(tess_pipeline_create(renderer, kernel->file, &program, kernel->render, &created, error));
    created->kernel = kernel;
    memcpy(created->defines, defines, sizeof defines);
    created->next = *list;
    *list = created;
    *pipeline = created;
    return TESS_OK;
}
