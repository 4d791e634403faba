#include "gpu/texture.h"

#include "base/maths.h"
#include "gpu/buffer.h"

static uint32_t texel_bytes(WGPUTextureFormat format) {
    switch (format) {
    case WGPUTextureFormat_R8Unorm:
    case WGPUTextureFormat_BC7RGBAUnorm:
        return 1;
    case WGPUTextureFormat_RG8Unorm:
        return 2;
    case WGPUTextureFormat_RGBA16Float:
    case WGPUTextureFormat_RG32Uint:
        return 8;
    case WGPUTextureFormat_RGBA32Uint:
        return 16;
    default:
        return 4;
    }
}

// With a guard of its own, so that a refusal is raised before the errors that it causes in views.
static WGPUTexture create_texture(tess_renderer *renderer, const WGPUTextureDescriptor *descriptor) {
    tess_gpu_begin_guard(renderer);
    WGPUTexture texture = wgpuDeviceCreateTexture(renderer->device, descriptor);
    tess_gpu_end_guard(renderer);
    return texture;
}

tess_status tess_gpu_texture_create(tess_renderer *renderer, const tess_gpu_texture_desc *desc,
                                    tess_gpu_texture *texture, tess_error *error) {
    const WGPUTextureDescriptor descriptor = {
        .label = TESS_STRING(desc->label),
        .usage = desc->usage != 0 ? desc->usage : WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding,
        .dimension = desc->depth > 0 ? WGPUTextureDimension_3D : WGPUTextureDimension_2D,
        .size = {.width = desc->width,
                 .height = desc->height,
                 .depthOrArrayLayers = tess_max_u32(desc->layers + desc->depth, 1)},
        .format = desc->format != WGPUTextureFormat_Undefined ? desc->format : WGPUTextureFormat_RGBA16Float,
        .mipLevelCount = desc->has_mips ? tess_level_count(desc->width, desc->height) : 1,
        .sampleCount = 1,
        .viewFormatCount = desc->view_format != WGPUTextureFormat_Undefined ? 1 : 0,
        .viewFormats = &desc->view_format,
    };
    tess_gpu_begin_checks(renderer);
    *texture = (tess_gpu_texture){
        .handle = create_texture(renderer, &descriptor),
        .width = desc->width,
        .height = desc->height,
        .levels = descriptor.mipLevelCount,
        .layers = descriptor.size.depthOrArrayLayers,
        .texel_bytes = texel_bytes(descriptor.format),
        .block_size = descriptor.format == WGPUTextureFormat_BC7RGBAUnorm ? TESS_BLOCK_SIZE : 1,
    };
    texture->view = desc->layers > 0 ? tess_gpu_texture_view_layers(renderer, texture, descriptor.format)
                                     : wgpuTextureCreateView(texture->handle, NULL);
    for (uint32_t level = 0; level < texture->levels; level++) {
        texture->bytes += (uint64_t)tess_level_size(desc->width, level) * tess_level_size(desc->height, level) *
                          descriptor.size.depthOrArrayLayers * texture->texel_bytes;
    }
    renderer->device_bytes += texture->bytes;
    const tess_status status = tess_gpu_end_checks(renderer, error);
    if (status != TESS_OK) {
        tess_gpu_texture_release(renderer, texture);
        tess_error_prefix(error, "%s: ", desc->label);
    }
    return status;
}

tess_status tess_gpu_texture_reserve(tess_renderer *renderer, const tess_gpu_texture_desc *desc,
                                     tess_gpu_texture *texture, tess_error *error) {
    return texture->handle != NULL ? TESS_OK : tess_gpu_texture_create(renderer, desc, texture, error);
}

void tess_gpu_texture_release(tess_renderer *renderer, tess_gpu_texture *texture) {
    if (texture->handle != NULL) {
        wgpuTextureViewRelease(texture->view);
        wgpuTextureRelease(texture->handle);
        renderer->device_bytes -= texture->bytes;
    }
    *texture = (tess_gpu_texture){0};
}

void tess_gpu_texture_write(tess_renderer *renderer, const tess_gpu_texture *texture, tess_gpu_texture_region region,
                            const void *texels, size_t row_bytes) {
    const WGPUTexelCopyTextureInfo destination = {
        .texture = texture->handle,
        .mipLevel = region.level,
        .origin = {.x = region.x, .y = region.y, .z = region.layer},
        .aspect = WGPUTextureAspect_All,
    };
    const uint32_t rows = region.height / texture->block_size;
    const WGPUTexelCopyBufferLayout layout = {.bytesPerRow = (uint32_t)row_bytes, .rowsPerImage = rows};
    const WGPUExtent3D size = {.width = region.width, .height = region.height, .depthOrArrayLayers = 1};
    const size_t bytes = row_bytes * (rows - 1) + (size_t)region.width * texture->block_size * texture->texel_bytes;
    tess_gpu_begin_guard(renderer);
    wgpuQueueWriteTexture(renderer->queue, &destination, texels, bytes, &layout, &size);
    tess_gpu_end_guard(renderer);
}

typedef struct texture_copy {
    const tess_gpu_texture *source, *destination;
} texture_copy;

static void encode_copy(const void *context, WGPUCommandEncoder encoder) {
    const texture_copy *copy = context;
    const WGPUTexelCopyTextureInfo source = {.texture = copy->source->handle, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyTextureInfo destination = {.texture = copy->destination->handle,
                                                  .aspect = WGPUTextureAspect_All};
    const WGPUExtent3D size = {copy->source->width, copy->source->height, copy->source->layers};
    wgpuCommandEncoderCopyTextureToTexture(encoder, &source, &destination, &size);
}

void tess_gpu_texture_copy(tess_renderer *renderer, const tess_gpu_texture *source,
                           const tess_gpu_texture *destination) {
    tess_submit_aside(renderer, encode_copy, &(texture_copy){source, destination});
}

size_t tess_gpu_texture_write_solid(tess_renderer *renderer, const tess_gpu_texture *texture, uint32_t z,
                                    tess_uvec3 size, const void *texels) {
    const WGPUTexelCopyTextureInfo destination = {
        .texture = texture->handle, .origin = {.z = z}, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferLayout layout = {.bytesPerRow = size.x * texture->texel_bytes, .rowsPerImage = size.y};
    const size_t bytes = (size_t)layout.bytesPerRow * size.y * size.z;
    tess_gpu_begin_guard(renderer);
    wgpuQueueWriteTexture(renderer->queue, &destination, texels, bytes, &layout,
                          &(WGPUExtent3D){size.x, size.y, size.z});
    tess_gpu_end_guard(renderer);
    return bytes;
}

static WGPUTextureView create_view(tess_renderer *renderer, const tess_gpu_texture *texture,
                                   const WGPUTextureViewDescriptor *descriptor) {
    tess_gpu_begin_guard(renderer);
    WGPUTextureView view = wgpuTextureCreateView(texture->handle, descriptor);
    tess_gpu_end_guard(renderer);
    return view;
}

WGPUTextureView tess_gpu_texture_view_level(tess_renderer *renderer, const tess_gpu_texture *texture, uint32_t level) {
    const WGPUTextureViewDescriptor descriptor = {
        .dimension = WGPUTextureViewDimension_2D,
        .baseMipLevel = level,
        .mipLevelCount = 1,
        .arrayLayerCount = 1,
        .aspect = WGPUTextureAspect_All,
    };
    return create_view(renderer, texture, &descriptor);
}

WGPUTextureView tess_gpu_texture_view_layers(tess_renderer *renderer, const tess_gpu_texture *texture,
                                             WGPUTextureFormat format) {
    const WGPUTextureViewDescriptor descriptor = {
        .format = format,
        .dimension = WGPUTextureViewDimension_2DArray,
        .mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED,
        .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED,
        .aspect = WGPUTextureAspect_All,
    };
    return create_view(renderer, texture, &descriptor);
}
