// The material table.
#include <scene_shared.wgsl>

#resource var<storage, read> materials: array<MaterialRecord>;

fn is_two_sided(material: u32) -> bool {
    return (materials[material].flags & MATERIAL_TWO_SIDED) != 0u;
}
