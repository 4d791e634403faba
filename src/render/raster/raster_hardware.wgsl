// The hardware rasteriser: one indirect draw, with an instance for each queued cluster. It pulls its own vertices, and
// writes fragments to the same buffers as the compute rasterisers, so the two can share a frame. Since its
// attachment is never written, all views draw over the same one.
#include <raster_fragment.wgsl>

#resource var<storage, read> queues: array<u32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) id: u32,
    @location(1) @interpolate(flat) is_two_sided: u32,
    @location(2) @interpolate(flat) view: u32,
#if TESTED
    @location(3) @interpolate(flat) material: u32,
    @location(4) opacity_inputs: vec3f,
#endif
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) entry: u32) -> Varyings {
    let candidate = queues[args.first + entry];
    let drawn = open_candidate(candidate);
    let triangle = index / 3u;
    var varyings: Varyings;
    if triangle >= drawn.cluster.triangle_count {
        varyings.position = vec4f(0.0, 0.0, -1.0, 1.0);
        return varyings;
    }
    let vertex = drawn_triangle(drawn, triangle)[index % 3u];
    varyings.position = hardware_position(clip_position(drawn, vertex));
    varyings.id = make_pixel_id(candidate, triangle);
    varyings.view = view_number;
    varyings.is_two_sided = u32(drawn.is_two_sided);
#if TESTED
    varyings.material = drawn.material;
    varyings.opacity_inputs = vertex_opacity_inputs(drawn, vertex);
#endif
    return varyings;
}

@fragment
fn fragment_main(varyings: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    select_view(varyings.view);
    let pixel = vec2u(varyings.position.xy);
#if TESTED
    let inputs = varyings.opacity_inputs;
    let opacity = OpacityPlanes(varyings.material, vec2i(pixel), vec4f(inputs, 1.0), vec4f(dpdxFine(inputs), 0.0),
        vec4f(dpdyFine(inputs), 0.0));
#else
    let opacity = OpacityPlanes();
#endif
    if is_front || varyings.is_two_sided != 0u {
        draw_fragment(pixel, varyings.position.z, varyings.id, opacity);
    }
    return vec4f(0.0);
}
