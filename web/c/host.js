// The functions of host.h, as an Emscripten library. Each hands plain values to `Module.host`; see ../src/engine.js.
/* global addToLibrary, Module, UTF8ToString, WebGPU, HEAPU8, HEAPU32 */
addToLibrary({
    host_fail: (code, message) => Module["host"].fail(UTF8ToString(code), UTF8ToString(message)),
    host_warn: (message) => Module["host"].warn(UTF8ToString(message)),
    host_progress: (fraction) => Module["host"].progress(fraction),

    host_started__deps: ["$WebGPU"],
    host_started: (device, adapter, isSoftware) =>
        Module["host"].started(WebGPU.mgrDevice.get(device), UTF8ToString(adapter), Boolean(isSoftware)),
    host_opened: (triangles, instances, moves) => Module["host"].opened(triangles, instances, Boolean(moves)),
    host_read: (read, offset, size, destination) => Module["host"].read(read, offset, size, destination),

    host_take_texture: () => WebGPU.mgrTexture.create(Module["host"].texture()),
    host_release_texture: (texture) => WebGPU.mgrTexture.release(texture),

    host_number: (name, value) => Module["host"].number(UTF8ToString(name), value),
    host_pass: (name, milliseconds) => Module["host"].pass(UTF8ToString(name), milliseconds),
    host_point: (name, x, y, z) => Module["host"].point(UTF8ToString(name), [x, y, z]),
    host_picked: (isHit, id) => Module["host"].picked(Boolean(isHit), id >>> 0),

    // These two are src/import/browser/images.c's. The signatures keep pointers beyond 2 GiB from turning negative.
    tess_browser_find_image__sig: "vppp",
    tess_browser_find_image: (bytes, size, sides) => {
        const found = Module["host"].findImage(HEAPU8.subarray(bytes, bytes + size));
        HEAPU32.set(found, sides / 4);
    },
    tess_browser_take_image__sig: "vp",
    tess_browser_take_image: (pixels) => HEAPU8.set(Module["host"].takeImage(), pixels),
});
