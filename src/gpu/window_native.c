#include "gpu/window_native.h"

#include "base/error.h"

#ifndef __EMSCRIPTEN__

static bool is_of_this_platform(tess_window_system system) {
#if defined(_WIN32)
    return system == TESS_WINDOW_WIN32;
#elif defined(__APPLE__)
    return system == TESS_WINDOW_METAL;
#else
    return system == TESS_WINDOW_XLIB || system == TESS_WINDOW_WAYLAND;
#endif
}

// wgpu-native ends the process over any of these faults.
static tess_status check_desc(const tess_renderer *renderer, const tess_window_desc *desc, tess_error *error) {
    if (renderer->instance == NULL) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a renderer on the host's device cannot open a window");
    }
    if (!is_of_this_platform(desc->system)) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "this platform does not have the window's `system`");
    }
    const bool has_window = desc->system == TESS_WINDOW_XLIB ? desc->number != 0 : desc->handle != NULL;
    if (!has_window || (desc->display == NULL && desc->system != TESS_WINDOW_METAL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the window lacks a handle that its `system` needs");
    }
    return TESS_OK;
}

static WGPUSurface create_surface(WGPUInstance instance, const tess_window_desc *desc) {
    const WGPUSurfaceSourceXlibWindow xlib = {
        .chain.sType = WGPUSType_SurfaceSourceXlibWindow, .display = desc->display, .window = desc->number};
    const WGPUSurfaceSourceWaylandSurface wayland = {
        .chain.sType = WGPUSType_SurfaceSourceWaylandSurface, .display = desc->display, .surface = desc->handle};
    const WGPUSurfaceSourceWindowsHWND win32 = {
        .chain.sType = WGPUSType_SurfaceSourceWindowsHWND, .hinstance = desc->display, .hwnd = desc->handle};
    const WGPUSurfaceSourceMetalLayer metal = {.chain.sType = WGPUSType_SurfaceSourceMetalLayer, .layer = desc->handle};
    const WGPUChainedStruct *const sources[] = {
        [TESS_WINDOW_XLIB] = &xlib.chain,
        [TESS_WINDOW_WAYLAND] = &wayland.chain,
        [TESS_WINDOW_WIN32] = &win32.chain,
        [TESS_WINDOW_METAL] = &metal.chain,
    };
    return wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = sources[desc->system]});
}

static WGPUTextureFormat choose_format(const WGPUSurfaceCapabilities *offered) {
    for (size_t index = 0; index < offered->formatCount; index++) {
        const WGPUTextureFormat format = offered->formats[index];
        if (format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_BGRA8UnormSrgb ||
            format == WGPUTextureFormat_RGBA8Unorm || format == WGPUTextureFormat_RGBA8UnormSrgb) {
            return format;
        }
    }
    return WGPUTextureFormat_Undefined;
}

static tess_status choose_configuration(tess_window *window, tess_error *error) {
    const tess_renderer *renderer = window->renderer;
    WGPUSurfaceCapabilities offered = {0};
    if (window->surface != NULL) {
        wgpuSurfaceGetCapabilities(window->surface, renderer->adapter, &offered);
    }
    window->configuration = (WGPUSurfaceConfiguration){
        .device = renderer->device,
        .format = choose_format(&offered),
        .usage = WGPUTextureUsage_RenderAttachment | (offered.usages & WGPUTextureUsage_CopyDst),
        .alphaMode = WGPUCompositeAlphaMode_Auto,
        .presentMode = WGPUPresentMode_Fifo,
    };
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    if (window->configuration.format == WGPUTextureFormat_Undefined) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "the adapter \"%s\" cannot show pictures in this window",
                         renderer->info.name);
    }
    return TESS_OK;
}

tess_status tess_window_create(tess_renderer *renderer, const tess_window_desc *desc, tess_window **window,
                               tess_error *error) {
    *window = NULL;
    TESS_TRY(check_desc(renderer, desc, error));
    tess_window *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a window");
    }
    *created = (tess_window){.renderer = renderer, .surface = create_surface(renderer->instance, desc)};
    const tess_status status = choose_configuration(created, error);
    if (status != TESS_OK) {
        tess_window_destroy(created);
        return status;
    }
    *window = created;
    return TESS_OK;
}

void tess_window_destroy(tess_window *window) {
    if (window == NULL) {
        return;
    }
    if (window->surface != NULL) {
        tess_gpu_drain(window->renderer);
        wgpuSurfaceRelease(window->surface);
    }
    tess_release(&window->renderer->allocator, window);
}

tess_status tess_window_acquire(tess_window *window, uint32_t width, uint32_t height, WGPUTexture *texture,
                                tess_error *error) {
    WGPUSurfaceConfiguration *configuration = &window->configuration;
    if (configuration->width != width || configuration->height != height) {
        configuration->width = width;
        configuration->height = height;
        tess_gpu_drain(window->renderer);
        wgpuSurfaceConfigure(window->surface, configuration);
    }
    WGPUSurfaceTexture current = {0};
    wgpuSurfaceGetCurrentTexture(window->surface, &current);
    *texture = current.texture;
    if (current.status == WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal ||
        current.status == WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) {
        return TESS_OK;
    }
    configuration->width = 0;
    if (current.status == WGPUSurfaceGetCurrentTextureStatus_Timeout ||
        current.status == WGPUSurfaceGetCurrentTextureStatus_Outdated) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the window is hidden or changing its size");
    }
    return TESS_FAIL(error, TESS_ERROR_DEVICE, "the window has been lost");
}

void tess_window_finish(tess_window *window, WGPUTexture texture) {
    wgpuSurfacePresent(window->surface);
    wgpuTextureRelease(texture);
}

#endif
