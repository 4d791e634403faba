// The views that one chain of dispatches draws, and their worlds. Each thread selects the view that it works for, and
// all else reads `camera`. Without the define BATCH there is one view, whose camera is then a uniform, which is faster.
#include <visibility_shared.wgsl>

#resource var<uniform> views: ViewsRecord;

#if BATCH
// A line for each view; see cameras.h. It is a texture because some kernels have no storage buffer to spare.
#resource var view_table: texture_2d<u32>;

var<private> view_number: u32;
var<private> camera: CameraRecord;
var<private> lens: LensRecord;

fn view_row(row: u32) -> vec4u {
    return textureLoad(view_table, vec2u(row, view_number), 0);
}

// Compilers drop the loads of what a kernel does not read.
fn select_view(number: u32) {
    view_number = number;
    camera = load_camera_record(0u);
#if LENS
    lens = load_lens_record(LENS_ROW);
#endif
}

fn previous_lens() -> LensRecord {
    return load_lens_record(LENS_ROW + LENS_RECORD_ROWS);
}

fn view_count() -> u32 {
    return views.count;
}

// Where a texel of the view's picture lies in a texture that holds them all, each of this size.
fn grid_texel(texel: vec2u, size: vec2u) -> vec2u {
    let line = view_number / views.grid.x;
    return vec2u(view_number - line * views.grid.x, line) * size + texel;
}
#else
#resource var<uniform> camera: CameraRecord;
#resource var<uniform> lens: LensRecord;
#resource var<uniform> last_lens: LensRecord;

const view_number = 0u;

fn select_view(number: u32) {}

fn previous_lens() -> LensRecord {
    return last_lens;
}

fn view_count() -> u32 {
    return 1u;
}

fn grid_texel(texel: vec2u, size: vec2u) -> vec2u {
    return texel;
}
#endif

// The same in a texture of the scene's resolution.
fn picture_texel(pixel: vec2u) -> vec2u {
    return grid_texel(pixel, views.size);
}

// For a kernel with a thread for each pixel and a layer of workgroups for each view. False beyond the picture.
fn select_pixel(thread: vec3u) -> bool {
    select_view(thread.z);
    return all(thread.xy < views.size);
}

// Over all views.
fn pixel_count() -> u32 {
    return view_count() * views.size.x * views.size.y;
}

fn pair_count() -> u32 {
    return view_count() * views.instance_count;
}

// The instance's slot, for a pair of the view that is selected.
fn pair_instance(pair: u32) -> u32 {
    return pair - view_number * views.instance_count;
}

// Selects a pair's view, and returns its instance's slot.
fn select_pair(pair: u32) -> u32 {
    select_view(pair / views.instance_count);
    return pair_instance(pair);
}

fn is_varied(span: VariedSpan, index: u32) -> bool {
    return index - span.first < span.count;
}

// Where the view's world has what the scene has at this index of a table.
fn in_world(span: VariedSpan, index: u32) -> u32 {
    return select(index, span.copies + camera.world * span.count + index - span.first, is_varied(span, index));
}
