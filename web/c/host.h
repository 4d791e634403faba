// What the C asks of the JavaScript around it. host.js defines these.
#ifndef WEB_HOST_H
#define WEB_HOST_H

#include <tessera/pick.h>
#include <tessera/reader.h>
#include <tessera/webgpu.h>

#ifdef __EMSCRIPTEN__
#include <emscripten/em_macros.h>
#define WEB_EXPORT EMSCRIPTEN_KEEPALIVE
#else
#define WEB_EXPORT
#endif

// `code` is as tess_status_name gives it.
void host_fail(const char *code, const char *message);
void host_warn(const char *message);
void host_progress(float fraction);

void host_started(struct WGPUDeviceImpl *device, const char *adapter, bool is_software);
void host_opened(double triangles, uint32_t instances, bool moves);

// Answered by web_finish_read.
void host_read(tess_read_request *read, double offset, size_t size, void *destination);

// The canvas's, for this frame.
struct WGPUTextureImpl *host_take_texture(void);
void host_release_texture(struct WGPUTextureImpl *texture);

void host_number(const char *name, double value);
void host_point(const char *name, double x, double y, double z);
void host_pass(const char *name, double milliseconds);

// Answers web_pick.
void host_picked(bool is_hit, uint32_t id);

// Whether a call of the library succeeded. If not, the host has been told.
static inline bool host_check(tess_status status, const tess_error *error) {
    if (status != TESS_OK) {
        host_fail(tess_status_name(status), error->message);
    }
    return status == TESS_OK;
}

#endif
