// The host's own device, textures, buffers and samplers.
#include "gpu/adapters.h"
#include "gpu/device_limits.h"
#include "gpu/readback.h"
#include "overlay/probes.h"

#define WIDTH 37
#define HEIGHT 21
#define ROW_BYTES 512

typedef struct host {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    uint32_t errors; // That reached the host's own callback.
} host;

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *user,
                        void *unused) {
    (void)message;
    (void)unused;
    ((host *)user)->device = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

static void count_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *user,
                        void *unused) {
    (void)device;
    (void)type;
    (void)message;
    (void)unused;
    ((host *)user)->errors++;
}

static void open_host(host *own, WGPULimits limits, bool has_timer) {
    *own = (host){.instance = tess_instance_open()};
    assert_ok(tess_adapter_choose(own->instance, NULL, &own->adapter, &test_error));
    const WGPUFeatureName timer = WGPUFeatureName_TimestampQuery;
    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = has_timer && wgpuAdapterHasFeature(own->adapter, timer) ? 1 : 0,
        .requiredFeatures = &timer,
        .requiredLimits = &limits,
        .uncapturedErrorCallbackInfo = {.callback = count_error, .userdata1 = own},
    };
    wgpuAdapterRequestDevice(own->adapter, &descriptor,
                             (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = own});
    assert_non_null(own->device);
}

static void close_host(host *own) {
    wgpuDeviceRelease(own->device);
    wgpuAdapterRelease(own->adapter);
    wgpuInstanceRelease(own->instance);
}

static tess_status adopt(const host *own, tess_renderer **renderer) {
    return tess_renderer_create(&(tess_renderer_desc){.device = own->device, .adapter = own->adapter}, renderer,
                                &test_error);
}

static WGPUTexture create_texture(WGPUDevice device, uint32_t width, WGPUTextureFormat format, WGPUTextureUsage usage) {
    const WGPUTextureDescriptor descriptor = {.usage = usage | WGPUTextureUsage_CopySrc,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = {width, HEIGHT, 1},
                                              .format = format,
                                              .mipLevelCount = 1,
                                              .sampleCount = 1};
    return wgpuDeviceCreateTexture(device, &descriptor);
}

static void read_texture(tess_renderer *renderer, WGPUTexture texture, uint8_t rows[HEIGHT][ROW_BYTES]) {
    const size_t bytes = (size_t)HEIGHT * ROW_BYTES;
    tess_buffer buffer;
    assert_ok(tess_buffer_create(renderer, "rows", bytes, TESS_USAGE_STORAGE, &buffer, &test_error));
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(renderer);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &(WGPUTexelCopyTextureInfo){.texture = texture, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){.layout = {.bytesPerRow = ROW_BYTES, .rowsPerImage = HEIGHT},
                                   .buffer = buffer.handle},
        &(WGPUExtent3D){WIDTH, HEIGHT, 1});
    assert_ok(tess_gpu_submit(renderer, encoder, &test_error));
    assert_ok(tess_buffer_read(renderer, &buffer, bytes, rows, &test_error));
    tess_buffer_release(renderer, &buffer);
}

// As TESS_OUTPUT_COLOUR has it.
static float channel_of(const uint8_t *row, WGPUTextureFormat format, size_t x, size_t channel) {
    if (format == WGPUTextureFormat_RGBA16Float) {
        uint16_t half = 0;
        memcpy(&half, &row[8 * x + 2 * channel], sizeof half);
        const float value =
            half >> 10 == 0 ? ldexpf(half, -24) : ldexpf((float)(1024 + (half & 1023)), (half >> 10) - 25);
        return 255 * (channel == 3 ? value : tess_linear_to_srgb(value));
    }
    const bool is_swapped = format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_BGRA8UnormSrgb;
    return row[4 * x + (is_swapped && channel != 3 ? 2 - channel : channel)];
}

static void assert_copied(stage *set, const picture *image, WGPUTextureFormat format, WGPUTextureUsage usage) {
    WGPUTexture texture = create_texture(tess_renderer_device(set->renderer), WIDTH, format, usage);
    assert_ok(tess_view_copy_to_texture(set->view, texture, &test_error));
    uint8_t rows[HEIGHT][ROW_BYTES];
    read_texture(set->renderer, texture, rows);
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++) {
        for (size_t channel = 0; channel < 4; channel++) {
            assert_float_equal(channel_of(rows[pixel / WIDTH], format, pixel % WIDTH, channel),
                               image->colour[pixel][channel], 0.5f);
        }
    }
    wgpuTextureRelease(texture);
}

static void assert_refused(stage *set, WGPUTexture texture, tess_status status, const char *words) {
    assert_fails(tess_view_copy_to_texture(set->view, texture, &test_error), status, words);
    wgpuTextureRelease(texture);
}

static void a_frame_reaches_every_kind_of_texture(void **state) {
    (void)state;
    host own;
    open_host(&own, tess_default_limits(), true);
    tess_renderer *renderer = NULL;
    assert_ok(adopt(&own, &renderer));
    assert_ptr_equal(tess_renderer_device(renderer), own.device);
    assert_false(tess_renderer_describe_adapter(renderer).compressed_textures);
    stage set = open_stage(renderer, WIDTH, HEIGHT, NULL);
    const WGPUTextureFormat plain = WGPUTextureFormat_RGBA8Unorm;
    const WGPUTextureUsage copied = WGPUTextureUsage_CopyDst;
    assert_refused(&set, create_texture(own.device, WIDTH, plain, copied), TESS_ERROR_NOT_READY, "no frame");
    const tess_material_desc orange = matte(0.8f, 0.3f, 0.05f);
    add_instance_of(&set, add_sphere(&set, 12), tess_mat4_translation((tess_vec3){0.5f, 0.3f, 0}), &orange);
    picture image = draw_once(&set);
    assert_true(image.stats.covered_pixels > 50);
    assert_int_equal(image.stats.timed, wgpuDeviceHasFeature(own.device, WGPUFeatureName_TimestampQuery));

    const WGPUTextureFormat formats[] = {plain, WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_RGBA8UnormSrgb,
                                         WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb};
    for (size_t index = 0; index < TESS_COUNT(formats); index++) {
        assert_copied(&set, &image, formats[index], copied);
        assert_copied(&set, &image, formats[index], WGPUTextureUsage_RenderAttachment);
    }
    assert_copied(&set, &image, plain, WGPUTextureUsage_StorageBinding);
    assert_copied(&set, &image, WGPUTextureFormat_RGBA16Float, WGPUTextureUsage_StorageBinding);

    assert_refused(&set, create_texture(own.device, WIDTH + 1, plain, copied), TESS_ERROR_INVALID_ARGUMENT, "size");
    assert_refused(&set, create_texture(own.device, WIDTH, plain, 0), TESS_ERROR_INVALID_ARGUMENT, "usage");
    assert_refused(&set, create_texture(own.device, WIDTH, WGPUTextureFormat_R8Unorm, copied), TESS_ERROR_UNSUPPORTED,
                   "format");
    WGPUTexture destroyed = create_texture(own.device, WIDTH, plain, copied);
    wgpuTextureDestroy(destroyed);
    assert_refused(&set, destroyed, TESS_ERROR_DEVICE, "destroyed");
    assert_copied(&set, &image, plain, copied);
    release_picture(&image);
    close_stage(&set);
    tess_renderer_destroy(renderer);

    // The device still works, and still tells the host of the host's mistakes.
    wgpuTextureRelease(create_texture(own.device, WIDTH, plain, copied));
    assert_int_equal(own.errors, 0);
    wgpuTextureRelease(create_texture(own.device, 0, plain, copied));
    assert_int_equal(own.errors, 1);
    close_host(&own);
}

static void a_weak_device_is_refused_by_the_limits_name(void **state) {
    (void)state;
    WGPULimits limits = tess_default_limits();
    limits.maxStorageBuffersPerShaderStage--;
    host own;
    open_host(&own, limits, false);
    tess_renderer *renderer = NULL;
    assert_fails(adopt(&own, &renderer), TESS_ERROR_UNSUPPORTED, "maxStorageBuffersPerShaderStage is 7");
    assert_fails(tess_renderer_create(&(tess_renderer_desc){.device = own.device}, &renderer, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "adapter");
    close_host(&own);
}

static void a_pass_reads_the_hosts_buffer_texture_and_sampler(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    WGPUDevice device = tess_renderer_device(set.renderer);
    WGPUTexture texture = create_texture(device, WIDTH, WGPUTextureFormat_RGBA8Unorm,
                                         WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding);
    set.frame.background = TESS_BACKGROUND_COLOUR;
    set.frame.background_colour = (tess_vec3){1, 0, 0};
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    assert_ok(tess_view_copy_to_texture(set.view, texture, &test_error));
    const tess_vec4 added = {0, 1, 0, 0};
    const tess_pass_resource resources[] = {
        {"added", .buffer = wgpuDeviceCreateBuffer(
                      device, &(WGPUBufferDescriptor){.usage = TESS_USAGE_UNIFORM, .size = sizeof added})},
        {"image", .texture = wgpuTextureCreateView(texture, NULL)},
        {"filtering", .sampler = wgpuDeviceCreateSampler(device, NULL)},
    };
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueWriteBuffer(queue, resources[0].buffer, 0, &added, sizeof added);
    wgpuQueueRelease(queue);
    const tess_pass_desc desc = {
        .name = "host's",
        .source = "#include <tessera.wgsl>\n#resource var<uniform> added: vec4f;\n"
                  "#resource var image: texture_2d<f32>;\n#resource var filtering: sampler;\n"
                  "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                  "    tess_store_colour(id.xy, textureSampleLevel(image, filtering, vec2f(0.5), 0.0) + added);\n}\n",
        .phase = TESS_PHASE_OVERLAY,
        .resources = resources,
        .resource_count = TESS_COUNT(resources),
        .work = {.per_pixel = true},
    };
    assert_ok(tess_scene_add_pass(set.scene, &desc, NULL, &test_error));
    // The pass has references of its own.
    wgpuBufferRelease(resources[0].buffer);
    wgpuTextureViewRelease(resources[1].texture);
    wgpuSamplerRelease(resources[2].sampler);
    wgpuTextureRelease(texture);
    set.frame.background = TESS_BACKGROUND_TRANSPARENT;
    picture image = draw_once(&set);
    assert_patch(&image, RED | GREEN, 0, 0, WIDTH, HEIGHT);
    release_picture(&image);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_reaches_every_kind_of_texture),
        cmocka_unit_test(a_weak_device_is_refused_by_the_limits_name),
        cmocka_unit_test(a_pass_reads_the_hosts_buffer_texture_and_sampler),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
