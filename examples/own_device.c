// Draws a sphere on the host's own WebGPU device, into the host's own texture. In a window that would be the surface's.
#include <tessera/tessera.h>
#include <webgpu.h>

#include <stdio.h>

static void keep_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message, void *kept,
                         void *unused) {
    (void)message;
    (void)unused;
    *(WGPUAdapter *)kept = status == WGPURequestAdapterStatus_Success ? adapter : NULL;
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *kept,
                        void *unused) {
    (void)message;
    (void)unused;
    *(WGPUDevice *)kept = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

static bool draw(WGPUAdapter adapter, WGPUDevice device, WGPUTexture texture) {
    const tess_view_desc size = {.width = wgpuTextureGetWidth(texture), .height = wgpuTextureGetHeight(texture)};
    tess_shape sphere = {0};
    tess_hierarchy *hierarchy = NULL;
    tess_renderer *renderer = NULL;
    tess_scene *scene = NULL;
    tess_view *view = NULL;
    tess_mesh mesh;
    tess_frame_stats stats;
    tess_error error;
    tess_frame_desc frame = tess_frame_defaults();
    frame.camera = (tess_camera){.eye = {0, 1, 4}, .target = {0, 0, 0}};

    const bool failed =
        tess_renderer_create(&(tess_renderer_desc){.device = device, .adapter = adapter}, &renderer, &error) ||
        tess_shape_sphere(&(tess_sphere_desc){.segments = 32}, &sphere, &error) ||
        tess_hierarchy_build(&sphere.geometry, 1, NULL, &hierarchy, &error) ||
        tess_scene_create(renderer, NULL, &scene, &error) ||
        tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &mesh, &error) ||
        tess_scene_add_instance(scene, &(tess_instance_desc){.mesh = mesh}, NULL, &error) ||
        tess_view_create(renderer, &size, &view, &error) || tess_view_render(view, scene, &frame, &error) ||
        tess_view_copy_to_texture(view, texture, &error) || tess_renderer_wait(renderer, &error) ||
        tess_view_stats(view, &stats, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        printf("The sphere's triangles cover %u pixels of the texture.\n", stats.covered_pixels);
    }
    tess_view_destroy(view);
    tess_scene_destroy(scene);
    tess_renderer_destroy(renderer);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&sphere);
    return !failed;
}

int main(void) {
    // wgpu-native answers both requests before they return.
    WGPUInstance instance = wgpuCreateInstance(NULL);
    WGPUAdapter adapter = NULL;
    WGPUDevice device = NULL;
    wgpuInstanceRequestAdapter(instance, NULL,
                               (WGPURequestAdapterCallbackInfo){.callback = keep_adapter, .userdata1 = &adapter});
    if (adapter != NULL) {
        wgpuAdapterRequestDevice(adapter, NULL,
                                 (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = &device});
    }
    if (device == NULL) {
        fprintf(stderr, "WebGPU has no device\n");
        return 1;
    }
    const WGPUTextureDescriptor descriptor = {
        .usage = WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding,
        .dimension = WGPUTextureDimension_2D,
        .size = {640, 360, 1},
        .format = WGPUTextureFormat_BGRA8UnormSrgb,
        .mipLevelCount = 1,
        .sampleCount = 1,
    };
    WGPUTexture texture = wgpuDeviceCreateTexture(device, &descriptor);
    const bool is_drawn = draw(adapter, device, texture);
    wgpuTextureRelease(texture);
    wgpuDeviceRelease(device);
    wgpuAdapterRelease(adapter);
    wgpuInstanceRelease(instance);
    return is_drawn ? 0 : 1;
}
