// three.js as a careful user would tune it: levels of detail at Tessera's pixel error, culled to the frustum, and drawn
// from near to far in as few draws as can be.
import { mergeIntoChunks } from "./chunks.mjs";
import { buildLevels, chooseLevel, weldedIndices } from "./levels.mjs";
import { THREE } from "./packages.mjs";

/** Returns the items whose `box` is in view, nearest first, and notes the `distance` of each. */
function inView(items, { frustum, eye }) {
    const seen = items.filter(({ box }) => frustum.intersectsBox(box));
    for (const item of seen) {
        item.distance = item.box.distanceToPoint(eye);
    }
    return seen.sort((a, b) => a.distance - b.distance);
}

/** One instanced draw for each level of a mesh. */
function instancedLevels({ geometry, material, transforms }) {
    const levels = buildLevels(geometry, weldedIndices(geometry), false);
    const objects = levels.map((level, index) => {
        const draw = new THREE.InstancedMesh(level.geometry, material, transforms.length);
        return Object.assign(draw, { frustumCulled: false, renderOrder: index });
    });
    geometry.computeBoundingBox();
    const copies = transforms.map((transform) => ({
        transform,
        box: geometry.boundingBox.clone().applyMatrix4(transform),
        scale: transform.getMaxScaleOnAxis(),
        distance: 0,
    }));
    const update = (view) => {
        objects.forEach((draw) => (draw.count = 0));
        for (const { transform, scale, distance } of inView(copies, view)) {
            const draw = objects[chooseLevel(levels, (view.errorByDistance * distance) / scale)];
            draw.setMatrixAt(draw.count++, transform);
        }
        for (const draw of objects) {
            draw.visible = draw.count > 0;
            draw.instanceMatrix.needsUpdate = draw.visible;
        }
    };
    return { objects, update };
}

/** One batch for meshes of one material that lie around the camera, with a level for each chunk. */
function batchedChunks(meshes) {
    const { merged, chunks } = mergeIntoChunks(meshes);
    const welded = weldedIndices(merged);
    const items = chunks.map((triangles) => {
        const indices = new Uint32Array(3 * triangles.length);
        indices.forEach((_, i) => (indices[i] = welded[3 * triangles[Math.floor(i / 3)] + (i % 3)]));
        const levels = buildLevels(merged, indices, true);
        return { levels, box: new THREE.Box3().setFromBufferAttribute(levels[0].geometry.attributes.position) };
    });
    const levels = items.flatMap((item) => item.levels);
    const vertexCount = levels.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0);
    const indexCount = levels.reduce((sum, { geometry }) => sum + geometry.index.count, 0);
    const batch = new THREE.BatchedMesh(items.length, vertexCount, indexCount, meshes[0].material);
    Object.assign(batch, { frustumCulled: false, perObjectFrustumCulled: false, sortObjects: false });
    levels.forEach((level) => (level.id = batch.addGeometry(level.geometry)));
    const slots = items.map((item) => batch.addInstance(item.levels[0].id));
    const update = (view) => {
        const seen = inView(items, view);
        slots.forEach((slot, index) => {
            const item = seen[index];
            batch.setVisibleAt(slot, item !== undefined);
            if (item !== undefined) {
                const level = item.levels[chooseLevel(item.levels, view.errorByDistance * item.distance)];
                batch.setGeometryIdAt(slot, level.id);
            }
        });
    };
    // The large meshes are the ground, most of which the small ones stand in front of.
    batch.renderOrder = 1 / meshes.length;
    return { objects: [batch], update };
}

/** A scene of one mesh is seen from outside, where chunks would only add borders. */
function makeParts(meshes) {
    const isInstanced = (mesh) => meshes.length === 1 || mesh.transforms.length !== 1;
    const singles = meshes.filter((mesh) => !isInstanced(mesh));
    const materials = [...new Set(singles.map((mesh) => mesh.material))];
    return [
        ...meshes.filter(isInstanced).map(instancedLevels),
        ...materials.map((material) => batchedChunks(singles.filter((mesh) => mesh.material === material))),
    ];
}

export function buildTuned(source) {
    const parts = makeParts(source.meshes);
    const frustum = new THREE.Frustum();
    const toClip = new THREE.Matrix4();
    const update = (camera) => {
        toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
        frustum.setFromProjectionMatrix(toClip, camera.coordinateSystem);
        const pixelByDistance = (2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2))) / source.height;
        const view = { frustum, eye: camera.position, errorByDistance: source.pixelError * pixelByDistance };
        parts.forEach((part) => part.update(view));
    };
    return { objects: parts.flatMap((part) => part.objects), update };
}
