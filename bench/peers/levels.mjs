// Levels of detail from meshoptimizer, each with its own vertices, in the order that suits the GPU's caches.
import { MeshoptEncoder, MeshoptSimplifier, THREE } from "./packages.mjs";

// Finer than the usual halving, so that little more is drawn than the error asks for.
const STEP = 0.7;

// A level is made from the one this far before it, so that errors hardly pile up.
const REACH = 3;
const FEWEST_INDICES = 3 * 32;
const UNUSED = 0xffffffff;

/** Returns a geometry of just the vertices that `indices` use. */
function extract(geometry, indices) {
    const ordered = indices.slice();
    const [places, count] = MeshoptEncoder.reorderMesh(ordered, true, false);
    const result = new THREE.BufferGeometry();
    result.setIndex(new THREE.BufferAttribute(count < 0xffff ? Uint16Array.from(ordered) : ordered, 1));
    for (const [name, { array, itemSize, normalized }] of Object.entries(geometry.attributes)) {
        const values = new array.constructor(count * itemSize);
        for (let vertex = 0; vertex < places.length; vertex++) {
            for (let i = 0; i < itemSize && places[vertex] !== UNUSED; i++) {
                values[places[vertex] * itemSize + i] = array[vertex * itemSize + i];
            }
        }
        result.setAttribute(name, new THREE.BufferAttribute(values, itemSize, normalized));
    }
    return result;
}

/** Returns the triangles with one vertex at each position, since seams would hold the simplifier back. */
export function weldedIndices(geometry) {
    const first = MeshoptSimplifier.generatePositionRemap(geometry.attributes.position.array, 3);
    return geometry.index.array.map((vertex) => first[vertex]);
}

/** Returns levels of those triangles, finest first, each a `geometry` and its `error` in the geometry's units. */
export function buildLevels(whole, triangles, lockBorder) {
    const geometry = extract(whole, triangles);
    const positions = geometry.attributes.position.array;
    const flags = ["ErrorAbsolute", lockBorder ? "LockBorder" : "Prune"];
    const levels = [{ geometry, indices: Uint32Array.from(geometry.index.array), error: 0 }];
    const mostError = MeshoptSimplifier.getScale(positions, 3) / 4;
    while (levels.at(-1).indices.length > FEWEST_INDICES) {
        const last = levels.at(-1);
        const base = levels[Math.max(0, levels.length - REACH)];
        const wanted = 3 * Math.floor((STEP * last.indices.length) / 3);
        const [indices, error] = MeshoptSimplifier.simplify(base.indices, positions, 3, wanted, mostError, flags);
        if (indices.length === 0 || indices.length > 0.95 * last.indices.length) {
            break;
        }
        levels.push({ geometry: extract(geometry, indices), indices, error: Math.max(error, last.error) });
    }
    return levels;
}

/** Returns the index of the coarsest level whose error is at most `allowed`. */
export function chooseLevel(levels, allowed) {
    let index = levels.length - 1;
    while (index > 0 && levels[index].error > allowed) {
        index -= 1;
    }
    return index;
}
