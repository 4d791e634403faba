#include "gpu/adapters.h"

#ifndef __EMSCRIPTEN__

#include "base/error.h"

#include <ctype.h>
#include <stdio.h>

#define MAX_ADAPTERS 64

#ifdef __linux__
#define NO_DRIVER_REMEDY                                                                                               \
    ", as no Vulkan driver was found that works here. For an AMD or Intel GPU, or to draw in software with lavapipe, " \
    "install Mesa's: `apt install mesa-vulkan-drivers` on Debian and Ubuntu, `dnf install mesa-vulkan-drivers` on "    \
    "Fedora. For an NVIDIA GPU, install NVIDIA's whole driver, not its headless or compute-only part. Start a "        \
    "container with `--gpus all -e NVIDIA_DRIVER_CAPABILITIES=all`, and install libegl1 and libxext6 in it. "          \
    "VK_LOADER_DEBUG=error,warn shows why a driver does not load"
#else
#define NO_DRIVER_REMEDY "; install the GPU's driver"
#endif

static WGPUInstance open_instance(WGPUInstanceBackend backends, WGPUInstanceFlag flags) {
    WGPUInstanceExtras extras = {
        .chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras},
        .backends = backends,
        .flags = flags,
    };
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
}

WGPUInstance tess_instance_open(void) {
    // OpenGL lacks what the shaders need. Naming any flag turns off wgpu's default ones, among them an extra dispatch
    // that checks the arguments of each indirect one; the shaders keep those within the limits themselves.
    return open_instance(WGPUInstanceBackend_Primary, WGPUInstanceFlag_DiscardHalLabels);
}

WGPUInstance tess_instance_open_validating(WGPUInstanceBackend backends) {
    // wgpu-native has no name for that check's flag, so only its defaults have it.
    return open_instance(backends, WGPUInstanceFlag_Default);
}

static const char *backend_name(WGPUBackendType backend) {
    switch (backend) {
    case WGPUBackendType_Vulkan:
        return "vulkan";
    case WGPUBackendType_Metal:
        return "metal";
    case WGPUBackendType_D3D12:
        return "d3d12";
    case WGPUBackendType_WebGPU:
        return "webgpu";
    default:
        return "other";
    }
}

tess_adapter_info tess_adapter_describe(WGPUAdapter adapter) {
    WGPUAdapterInfo source = {0};
    wgpuAdapterGetInfo(adapter, &source);
    tess_adapter_info info = {
        .software = source.adapterType == WGPUAdapterType_CPU,
        .timer = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery) != 0,
        .compressed_textures = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TextureCompressionBC) != 0,
    };
    snprintf(info.name, sizeof info.name, "%.*s", TESS_STRING_ARGUMENTS(source.device));
    snprintf(info.driver, sizeof info.driver, "%.*s", TESS_STRING_ARGUMENTS(source.description));
    snprintf(info.backend, sizeof info.backend, "%s", backend_name(source.backendType));
    wgpuAdapterInfoFreeMembers(source);
    return info;
}

// Lower is faster.
static int speed_rank(WGPUAdapter adapter) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    const WGPUAdapterType type = info.adapterType;
    wgpuAdapterInfoFreeMembers(info);
    switch (type) {
    case WGPUAdapterType_DiscreteGPU:
        return 0;
    case WGPUAdapterType_IntegratedGPU:
        return 1;
    case WGPUAdapterType_CPU:
        return 3;
    default:
        return 2;
    }
}

// The fastest kind comes first, and adapters of one kind keep the driver's order.
static uint32_t enumerate(WGPUInstance instance, WGPUAdapter adapters[MAX_ADAPTERS]) {
    const size_t count = wgpuInstanceEnumerateAdapters(instance, NULL, NULL);
    if (count == 0 || count > MAX_ADAPTERS) {
        return 0;
    }
    wgpuInstanceEnumerateAdapters(instance, NULL, adapters);
    for (size_t sorted = 1; sorted < count; sorted++) {
        WGPUAdapter adapter = adapters[sorted];
        size_t place = sorted;
        for (; place > 0 && speed_rank(adapters[place - 1]) > speed_rank(adapter); place--) {
            adapters[place] = adapters[place - 1];
        }
        adapters[place] = adapter;
    }
    return (uint32_t)count;
}

static bool contains_in_any_case(const char *text, const char *part) {
    for (;; text++) {
        size_t length = 0;
        while (part[length] != '\0' && tolower((unsigned char)text[length]) == tolower((unsigned char)part[length])) {
            length++;
        }
        if (part[length] == '\0') {
            return true;
        }
        if (*text == '\0') {
            return false;
        }
    }
}

static bool matches(const tess_adapter_info *adapter, const char *name) {
    return name == NULL || contains_in_any_case(adapter->name, name);
}

static tess_status refuse_choice(const tess_adapter_info *adapters, uint32_t count, tess_adapter_choice choice,
                                 uint32_t matching, tess_error *error) {
    char listed[512] = "";
    for (uint32_t place = 0; place < count; place++) {
        const size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%u \"%s\"", used > 0 ? ", " : "", place, adapters[place].name);
    }
    if (choice.name == NULL) {
        return TESS_FAIL(error, TESS_ERROR_NO_ADAPTER, "there is no adapter %u; this machine has %s", choice.index,
                         listed);
    }
    if (matching == 0) {
        return TESS_FAIL(error, TESS_ERROR_NO_ADAPTER, "no adapter's name contains \"%s\"; this machine has %s",
                         choice.name, listed);
    }
    return TESS_FAIL(error, TESS_ERROR_NO_ADAPTER,
                     "there is no adapter %u among the %u whose names contain \"%s\"; this machine has %s",
                     choice.index, matching, choice.name, listed);
}

tess_status tess_adapter_find(const tess_adapter_info *adapters, uint32_t count, tess_adapter_choice *choice,
                              uint32_t *place, tess_error *error) {
    if (count == 0) {
        return TESS_FAIL(error, TESS_ERROR_NO_ADAPTER, "there is no WebGPU adapter" NO_DRIVER_REMEDY);
    }
    uint32_t matching = 0;
    for (*place = 0; *place < count; ++*place) {
        if (matches(&adapters[*place], choice->name) && matching++ == choice->index) {
            break;
        }
    }
    if (*place == count) {
        return refuse_choice(adapters, count, *choice, matching, error);
    }
    choice->index = 0;
    for (const tess_adapter_info *earlier = adapters; earlier < adapters + *place; earlier++) {
        choice->index += matches(earlier, choice->name) && strcmp(earlier->backend, adapters[*place].backend) == 0;
    }
    return TESS_OK;
}

tess_status tess_adapter_choose(WGPUInstance instance, tess_adapter_choice *choice, WGPUAdapter *adapter,
                                tess_error *error) {
    WGPUAdapter adapters[MAX_ADAPTERS];
    tess_adapter_info described[MAX_ADAPTERS];
    const uint32_t count = enumerate(instance, adapters);
    for (uint32_t place = 0; place < count; place++) {
        described[place] = tess_adapter_describe(adapters[place]);
    }
    tess_adapter_choice fastest = {0};
    uint32_t chosen = count;
    const tess_status status = tess_adapter_find(described, count, choice != NULL ? choice : &fastest, &chosen, error);
    *adapter = NULL;
    for (uint32_t place = 0; place < count; place++) {
        if (place == chosen) {
            *adapter = adapters[place];
        } else {
            wgpuAdapterRelease(adapters[place]);
        }
    }
    return status;
}

uint32_t tess_list_adapters(tess_adapter_info *adapters, uint32_t capacity) {
    WGPUInstance instance = tess_instance_open();
    if (instance == NULL) {
        return 0;
    }
    WGPUAdapter found[MAX_ADAPTERS];
    const uint32_t count = enumerate(instance, found);
    for (uint32_t index = 0; index < count; index++) {
        if (index < capacity) {
            adapters[index] = tess_adapter_describe(found[index]);
        }
        wgpuAdapterRelease(found[index]);
    }
    wgpuInstanceRelease(instance);
    return count;
}

#endif
