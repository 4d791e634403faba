// Compiled with each new surface function, to find its faults before any frame depends on it. It never runs.
#include <tessera.wgsl>

@compute @workgroup_size(1)
fn main() {
#if SURFACES
    _ = tess_host_surface(0u, TessPoint(), TessSurface());
#endif
}
