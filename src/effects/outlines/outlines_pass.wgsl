// Finds edges from ids, normals and depth, for the ink and for the outlines of chosen ids.
#include <tessera.wgsl>
#include <outlines_shared.wgsl>

#resource var<storage, read> outline_table: OutlineTable;

// A step in depth is a silhouette if it is more than this many pixels' widths deeper than the slopes beside it explain.
const SILHOUETTE_DEPTH = 6.0;

const APRON_SIDE = OUTLINE_TILE_SIDE + 2u * OUTLINE_REACH;

// For the tile and the pixels around it: the number of each one's outline, from 1, or 0.
var<workgroup> chosen: array<u32, APRON_SIDE * APRON_SIDE>;
var<workgroup> has_chosen: atomic<u32>;

fn clamp_pixel(pixel: vec2i) -> vec2u {
    return vec2u(max(pixel, vec2i(0)));
}

fn depth_beside(pixel: vec2u, offset: vec2i) -> f32 {
    return tess_scene_depth(clamp_pixel(vec2i(pixel) + offset));
}

// Depth is linear across a plane at any angle, and the step over a crease lies between the slopes on its two sides.
// Returns how far the step to a neighbour goes beyond those slopes, where 1 is a silhouette. It is positive if the
// neighbour is behind.
fn unexplained_step(pixel: vec2u, direction: vec2i, stride: i32) -> f32 {
    let own = tess_scene_depth(pixel);
    let other = depth_beside(pixel, direction * stride);
    if other == 0.0 {
        return 2.0;
    }
    let slopes = vec2f(depth_beside(pixel, -direction) - own, other - depth_beside(pixel, direction * (stride + 1)));
    let fall = (own - other) / f32(stride);
    let excess = fall - clamp(fall, min(slopes.x, slopes.y), max(slopes.x, slopes.y));
    let view_distance = tess_linear_depth(own);
    let deeper = distance_to_depth(view_distance + SILHOUETTE_DEPTH * pixel_height(vec2f(pixel) + 0.5, view_distance));
    // A surface that curves while seen edge-on changes its slope by a share of itself.
    return excess * f32(stride) / (own - deeper + 0.5 * min(abs(slopes.x), abs(slopes.y)) * f32(stride));
}

// A silhouette is inked on the nearer surface, and a crease on its upper or left side.
fn is_inked(pixel: vec2u, stride: i32) -> bool {
    let own = surface_data_at(pixel);
    var is_edge = false;
    for (var side = 0; side < 4; side++) {
        let direction = vec2i(vec2i(side % 2) == vec2i(0, 1)) * select(1, -1, side >= 2);
        let beside = vec2i(pixel) + direction * stride;
        if any(beside < vec2i(0)) || !tess_is_in_picture(vec2u(beside)) {
            continue;
        }
        let unexplained = unexplained_step(pixel, direction, stride);
        is_edge |= unexplained > 1.0;
        if side < 2 && abs(unexplained) <= 1.0 {
            let other = surface_data_at(vec2u(beside));
            is_edge |= dot(own.normal, other.normal) < outline_table.crease_cosine;
            is_edge |= outline_table.inks_between_ids != 0u && own.id != other.id;
        }
    }
    return is_edge;
}

// Multiplied by its alpha.
fn ink_at(pixel: vec2u) -> vec4f {
    let width = outline_table.ink_width * outline_table.pixel_scale;
    if outline_table.ink_colour.a == 0.0 || tess_scene_depth(pixel) == 0.0 {
        return vec4f(0.0);
    }
    if !is_inked(pixel, max(i32(round(width)), 1)) {
        return vec4f(0.0);
    }
    let position = tess_scene_position(pixel);
    let veil = tess_veil(pixel, position);
    let through_smoke = tess_smoke_transmittance(tess_ray(vec2f(pixel) + 0.5).origin, position);
    let opacity = outline_table.ink_colour.a * min(width, 1.0) * through_smoke;
    return vec4f(outline_table.ink_colour.rgb * veil.through + veil.glow, 1.0) * opacity;
}

fn outline_number(id: u32) -> u32 {
    var range = vec2u(0u, outline_table.count);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        let found = outline_table.outlines[middle].id;
        if found == id {
            return middle + 1u;
        }
        range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), found < id);
    }
    return 0u;
}

fn outline_reach() -> i32 {
    return min(i32(ceil(outline_table.widest * outline_table.pixel_scale)), i32(OUTLINE_REACH));
}

fn find_chosen(tile: vec2u, thread: u32) {
    let side = OUTLINE_TILE_SIDE + 2u * u32(outline_reach());
    for (var index = thread; index < side * side; index += OUTLINE_TILE_SIDE * OUTLINE_TILE_SIDE) {
        let local = vec2i(vec2u(index % side, index / side)) - outline_reach();
        let number = outline_number(tess_scene_id(clamp_pixel(vec2i(tile * OUTLINE_TILE_SIDE) + local)));
        chosen[chosen_index(local)] = number;
        if number != 0u {
            atomicStore(&has_chosen, 1u);
        }
    }
}

fn chosen_index(local: vec2i) -> u32 {
    let place = vec2u(local + i32(OUTLINE_REACH));
    return place.y * APRON_SIDE + place.x;
}

// A chosen surface bears only the outlines of nearer ones, in other colours.
fn bears_outline(pixel: vec2u, own: u32, offset: vec2i, colour: vec4f) -> bool {
    if own == 0u {
        return true;
    }
    let is_nearer = depth_beside(pixel, offset) > tess_scene_depth(pixel);
    return is_nearer && any(outline_table.outlines[own - 1u].colour != colour);
}

// That of the chosen surface whose line this pixel lies deepest within. Multiplied by its alpha.
fn outline_at(pixel: vec2u, local: vec2i) -> vec4f {
    let own = chosen[chosen_index(local)];
    let reach = outline_reach();
    var deepest = 0.0;
    var colour = vec4f(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let number = chosen[chosen_index(local + vec2i(x, y))];
            if number == 0u || number == own {
                continue;
            }
            let outline = outline_table.outlines[number - 1u];
            let within = outline.width * outline_table.pixel_scale + 1.0 - length(vec2f(vec2i(x, y)));
            if within > deepest && bears_outline(pixel, own, vec2i(x, y), outline.colour) {
                deepest = within;
                colour = outline.colour;
            }
        }
    }
    return vec4f(colour.rgb, 1.0) * colour.a * saturate(deepest);
}

@compute @workgroup_size(OUTLINE_TILE_SIDE, OUTLINE_TILE_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&has_chosen, 0u);
    }
    workgroupBarrier();
    if outline_table.count > 0u {
        find_chosen(tile.xy, thread);
    }
    workgroupBarrier();
    if !tess_is_in_picture(id.xy) {
        return;
    }
    var stroke = ink_at(id.xy);
    if atomicLoad(&has_chosen) != 0u {
        let outline = outline_at(id.xy, vec2i(id.xy % OUTLINE_TILE_SIDE));
        stroke = outline + stroke * (1.0 - outline.a);
    }
    if stroke.a > 0.0 {
        tess_store_colour(id.xy, stroke + tess_scene_colour(id.xy) * (1.0 - stroke.a));
    }
}
