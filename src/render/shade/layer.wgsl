// A blended or transmissive surface at one pixel, shaded but not yet laid over what is behind it, and stacks of
// them.
#include <fog.wgsl>
#include <lighting.wgsl>
#include <surface_data.wgsl>

// What kind of surface a layer is. The last two are the front and the back of a body that has a thickness.
const LAYER_BLENDED = 0u;
const LAYER_THIN_GLASS = 1u;
const LAYER_ENTRY = 2u;
const LAYER_EXIT = 3u;

struct Layer {
    own: vec3f, // What it adds where it is opaque.
    opacity: f32,
    passing: vec3f, // The share of what is behind that then still shows.
    kind: u32,
    unlit_share: f32, // Of `own`.
    blur: f32,        // As a fraction of the picture's height.
    shift: vec2f,     // Of the picture behind it, in pixels.
}

const MOST_BLUR = 0.25;

fn mean_of(colour: vec3f) -> f32 {
    return (colour.r + colour.g + colour.b) / 3.0;
}

// The refracted ray's way through a body. Its thickness is in the mesh's units, and so follows the instance's scale in
// that direction.
fn way_through(material: u32, hit: Hit, surface: Surface, brdf: Brdf) -> vec3f {
    let inside = refract(-brdf.to_eye, brdf.normal, 1.0 / materials[material].ior);
    let axes = hit.axes * (1.0 / hit.stretch);
    let adjugate = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let scale = hit.stretch * abs(dot(axes[0], adjugate[0])) / max(length(inside * adjugate), 1e-20);
    return inside * (surface.thickness * scale);
}

fn refraction_shift(hit: Hit, way: vec3f) -> vec2f {
    let exit = project_to_picture(hit.point + way);
    return select(vec2f(0.0), ndc_to_pixel(exit.xy / exit.w) - hit.pixel, exit.w > 0.0);
}

fn shade_layer(material: u32, hit: Hit) -> Layer {
    let surface = evaluate_surface(material, hit);
    var brdf = make_brdf(surface, -normalize(pixel_ray(hit.pixel).direction));
    var layer: Layer;
    layer.opacity = surface.opacity;
    if surface.transmission > 0.0 {
        layer.kind = LAYER_THIN_GLASS;
        // As if what lies behind were a fixed part of the picture's height away.
        layer.blur = brdf.roughness * brdf.roughness * saturate(2.0 * materials[material].ior - 2.0) * MOST_BLUR;
        if materials[material].thickness > 0.0 {
            let way = way_through(material, hit, surface, brdf);
            brdf.transmitted *= exp(-min(materials[material].absorption * length(way), vec3f(60.0)));
            layer.kind = select(LAYER_ENTRY, LAYER_EXIT, hit.is_back);
            layer.shift = clamp(refraction_shift(hit, way), vec2f(-FARTHEST_MOVE), vec2f(FARTHEST_MOVE));
        }
    }
    layer.passing = saturate(brdf.transmitted * brdf.below_coats);
    let veil = surface_veil(hit.pixel, hit.point);
    var exposed = surface.base_colour;
    if is_unlit(material) {
        layer.unlit_share = mean_of(veil.through);
    } else {
        exposed = light_surface(surface, brdf, hit, 1.0) * frame.environment.exposure;
    }
    // The fog in front of this surface is already in what lies behind it, so it is added only for the rest.
    let glow = veil.glow * frame.environment.exposure * (1.0 - layer.passing);
    layer.own = min(exposed * veil.through + glow, vec3f(BRIGHTEST));
    return layer;
}

// A forward draw's layers wait like this for their turn. One byte has the kind, and below it the root of the blur or
// the unlit share. A layer that shifts nothing has room for `vertex`, by which a draw's coplanar triangles are ordered.
fn pack_layer(layer: Layer, vertex: u32) -> vec4u {
    let amount = select(sqrt(layer.blur / MOST_BLUR), layer.unlit_share, layer.kind == LAYER_BLENDED);
    let byte = (layer.kind << 6u) | u32(saturate(amount) * 63.0 + 0.5);
    return vec4u(pack2x16float(layer.own.rg), pack2x16float(vec2f(layer.own.b, layer.opacity)),
        pack4x8unorm(vec4f(layer.passing, 0.0)) | (byte << 24u),
        select(vertex, pack2x16float(layer.shift), layer.kind >= LAYER_ENTRY));
}

fn unpack_layer(words: vec4u) -> Layer {
    let rest = unpack2x16float(words.y);
    let kind = words.z >> 30u;
    let amount = f32((words.z >> 24u) & 63u) / 63.0;
    let is_glass = kind != LAYER_BLENDED;
    return Layer(vec3f(unpack2x16float(words.x), rest.x), rest.y, unpack4x8unorm(words.z).rgb, kind,
        select(amount, 0.0, is_glass), select(0.0, MOST_BLUR * amount * amount, is_glass),
        unpack2x16float(select(0u, words.w, kind >= LAYER_ENTRY)));
}

// What any number of layers do together to what is behind them.
struct Stack {
    own: vec3f,
    through: vec3f,
    // What unlit surfaces add to `own`, and their share of the display's range; see unlit.wgsl.
    unlit: vec4f,
    unlit_through: f32, // How much of such a share from behind it leaves.
    bent: f32,          // The part of `through` that has passed glass. The next two are multiplied by it.
    shift: vec2f,
    blur: f32,
}

const EMPTY_STACK = Stack(vec3f(0.0), vec3f(1.0), vec4f(0.0), 1.0, 0.0, vec2f(0.0), 0.0);

fn stack_of(layer: Layer) -> Stack {
    let clear = 1.0 - layer.opacity;
    let passing = mean_of(layer.passing) * layer.opacity;
    let bent = passing / max(passing + clear, 1e-6);
    // A highlight on glass takes as much of the display's range as it is bright.
    let unlit_through = clear + passing * (1.0 - saturate(largest(layer.own)));
    return Stack(layer.own * layer.opacity, clear + layer.passing * layer.opacity,
        vec4f(layer.own, 1.0) * (layer.unlit_share * layer.opacity), unlit_through, bent, layer.shift * bent,
        layer.blur * bent);
}

fn join_stacks(front: Stack, back: Stack) -> Stack {
    return Stack(front.own + front.through * back.own, front.through * back.through,
        front.unlit + vec4f(front.through, front.unlit_through) * back.unlit, front.unlit_through * back.unlit_through,
        mix(front.bent, 1.0, back.bent), front.shift + back.shift, length(vec2f(front.blur, back.blur)));
}
