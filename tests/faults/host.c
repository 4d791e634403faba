#include "faults/host.h"

#include "gpu/device_limits.h"
#include "render/fixture.h"

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *user,
                        void *unused) {
    (void)message;
    (void)unused;
    ((host *)user)->device = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

host open_host(WGPUInstance instance) {
    host own = {.instance = instance};
    assert_ok(tess_adapter_choose(own.instance, NULL, &own.adapter, &test_error));
    const WGPULimits limits = tess_default_limits();
    wgpuAdapterRequestDevice(own.adapter, &(WGPUDeviceDescriptor){.requiredLimits = &limits},
                             (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = &own});
    return own;
}

void close_host(const host *own) {
    if (own->device != NULL) {
        wgpuDeviceRelease(own->device);
    }
    if (own->instance != NULL) {
        wgpuAdapterRelease(own->adapter);
        wgpuInstanceRelease(own->instance);
    }
}
