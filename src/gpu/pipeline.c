#include "gpu/pipeline.h"

#include <stdio.h>

static void release_pipeline(tess_renderer *renderer, tess_pipeline *pipeline) {
    if (pipeline->compute != NULL) {
        wgpuComputePipelineRelease(pipeline->compute);
    }
    if (pipeline->render != NULL) {
        wgpuRenderPipelineRelease(pipeline->render);
    }
    if (pipeline->layout != NULL) {
        wgpuBindGroupLayoutRelease(pipeline->layout);
    }
    tess_release(&renderer->allocator, pipeline);
}

static WGPUBindGroupLayout create_bind_group_layout(tess_renderer *renderer, const tess_pipeline *pipeline) {
    WGPUBindGroupLayoutEntry entries[TESS_MAX_SHADER_RESOURCES];
    for (uint32_t index = 0; index < pipeline->resource_count; index++) {
        entries[index] = pipeline->resources[index].layout;
        if (!pipeline->kernel->is_render) {
            entries[index].visibility = WGPUShaderStage_Compute;
        } else if (pipeline->resources[index].written) {
            entries[index].visibility = WGPUShaderStage_Fragment;
        } else {
            entries[index].visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
        }
    }
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = pipeline->resource_count, .entries = entries};
    return wgpuDeviceCreateBindGroupLayout(renderer->device, &descriptor);
}

static WGPURenderPipeline create_render_pipeline(tess_renderer *renderer, const char *label, WGPUShaderModule module,
                                                 WGPUPipelineLayout layout) {
    const WGPUColorTargetState target = {.format = TESS_RASTER_TARGET_FORMAT, .writeMask = WGPUColorWriteMask_None};
    const WGPUFragmentState fragment = {
        .module = module,
        .entryPoint = TESS_STRING("fragment_main"),
        .targetCount = 1,
        .targets = &target,
    };
    const WGPURenderPipelineDescriptor descriptor = {
        .label = TESS_STRING(label),
        .layout = layout,
        .vertex = {.module = module, .entryPoint = TESS_STRING("vertex_main")},
        // One draw holds mirrored and two-sided clusters too, so the fragment shader decides about back faces.
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment,
    };
    return wgpuDeviceCreateRenderPipeline(renderer->device, &descriptor);
}

static tess_status compile(tess_renderer *renderer, const char *text, tess_pipeline *pipeline, tess_error *error) {
    const char *label = pipeline->kernel->file;
    tess_gpu_begin_checks(renderer);
    const WGPUShaderSourceWGSL wgsl = {.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = TESS_STRING(text)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        renderer->device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain, .label = TESS_STRING(label)});
    pipeline->layout = create_bind_group_layout(renderer, pipeline);
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        renderer->device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &pipeline->layout});
    if (pipeline->kernel->is_render) {
        pipeline->render = create_render_pipeline(renderer, label, module, layout);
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
    return tess_gpu_end_checks(renderer, error);
}

tess_status tess_kernel_assemble(const tess_allocator *allocator, const tess_shader_file *files,
                                 const tess_kernel *kernel, const char *more_switches, tess_shader_source *source,
                                 tess_error *error) {
    char switches[128];
    snprintf(switches, sizeof switches, "%s %s", kernel->switches != NULL ? kernel->switches : "",
             more_switches != NULL ? more_switches : "");
    return tess_shader_assemble(allocator, files, kernel->file, switches, source, error);
}

tess_status tess_pipeline_get(tess_renderer *renderer, const tess_kernel *kernel, const char *more_switches,
                              const tess_pipeline **pipeline, tess_error *error) {
    for (const tess_pipeline *known = renderer->pipelines; known != NULL; known = known->next) {
        if (known->kernel == kernel && known->more_switches == more_switches) {
            *pipeline = known;
            return TESS_OK;
        }
    }
    tess_pipeline *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a pipeline");
    }
    created->kernel = kernel;
    created->more_switches = more_switches;
    tess_shader_source source;
    tess_status status =
        tess_kernel_assemble(&renderer->allocator, renderer->shader_files, kernel, more_switches, &source, error);
    if (status == TESS_OK) {
        memcpy(created->resources, source.resources, sizeof created->resources);
        created->resource_count = source.resource_count;
        status = compile(renderer, source.text, created, error);
    }
    tess_release(&renderer->allocator, source.text);
    if (status != TESS_OK) {
        release_pipeline(renderer, created);
        return status;
    }
    created->next = renderer->pipelines;
    renderer->pipelines = created;
    *pipeline = created;
    return TESS_OK;
}

void tess_pipelines_release(tess_renderer *renderer) {
    while (renderer->pipelines != NULL) {
        tess_pipeline *pipeline = renderer->pipelines;
        renderer->pipelines = pipeline->next;
        release_pipeline(renderer, pipeline);
    }
}
