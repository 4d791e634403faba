// three.js as it comes: every source triangle, with one instanced draw for a mesh that has many copies.
import { THREE } from "./packages.mjs";

function makeObject({ geometry, material, transforms }) {
    if (transforms.length === 1) {
        const single = new THREE.Mesh(geometry, material);
        single.matrixAutoUpdate = false;
        single.matrix.copy(transforms[0]);
        return single;
    }
    const copies = new THREE.InstancedMesh(geometry, material, transforms.length);
    transforms.forEach((transform, index) => copies.setMatrixAt(index, transform));
    return copies;
}

export function buildPlain(source) {
    return { objects: source.meshes.map(makeObject), update() {} };
}
