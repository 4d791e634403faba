// Merges meshes that stand still into one, and cuts that into chunks of neighbouring triangles.
import { THREE } from "./packages.mjs";

const CHUNK_TRIANGLES = 24000;

function merge(geometries) {
    const total = (count) => geometries.reduce((sum, geometry) => sum + count(geometry), 0);
    const merged = new THREE.BufferGeometry();
    merged.setIndex(new THREE.BufferAttribute(new Uint32Array(total(({ index }) => index.count)), 1));
    const vertexCount = total(({ attributes }) => attributes.position.count);
    for (const [name, { array, itemSize, normalized }] of Object.entries(geometries[0].attributes)) {
        const values = new array.constructor(vertexCount * itemSize);
        merged.setAttribute(name, new THREE.BufferAttribute(values, itemSize, normalized));
    }
    let firstVertex = 0;
    let firstIndex = 0;
    for (const { attributes, index } of geometries) {
        for (const [name, { array, itemSize }] of Object.entries(attributes)) {
            merged.attributes[name].array.set(array, firstVertex * itemSize);
        }
        merged.index.array.set(
            index.array.map((vertex) => firstVertex + vertex),
            firstIndex,
        );
        firstVertex += attributes.position.count;
        firstIndex += index.count;
    }
    return merged;
}

/** Returns a point for each triangle. Those of a small mesh share one, which keeps the mesh in one piece. */
function findSites(geometries, triangleCount) {
    const sites = new Float32Array(3 * triangleCount);
    let next = 0;
    for (const { attributes, index } of geometries) {
        const isSmall = index.count <= 3 * CHUNK_TRIANGLES;
        for (let corner = 0; corner < index.count; corner += 3) {
            const vertex = index.array[isSmall ? 0 : corner];
            for (let axis = 0; axis < 3; axis++) {
                sites[next++] = attributes.position.array[3 * vertex + axis];
            }
        }
    }
    return sites;
}

/** Halves a list of triangles at its mean, along its longest axis, until the parts are small enough. */
function split(triangles, sites) {
    if (triangles.length <= CHUNK_TRIANGLES) {
        return [triangles];
    }
    const box = new THREE.Box3();
    const mean = new THREE.Vector3();
    const site = new THREE.Vector3();
    for (const triangle of triangles) {
        box.expandByPoint(site.fromArray(sites, 3 * triangle));
        mean.addScaledVector(site, 1 / triangles.length);
    }
    const extents = box.getSize(site).toArray();
    const axis = extents.indexOf(Math.max(...extents));
    const middle = mean.getComponent(axis);
    const low = triangles.filter((triangle) => sites[3 * triangle + axis] < middle);
    const high = triangles.filter((triangle) => sites[3 * triangle + axis] >= middle);
    return low.length > 0 && high.length > 0 ? [...split(low, sites), ...split(high, sites)] : [triangles];
}

/** Returns one geometry in the world's space, and the numbers of the triangles in each of its chunks. */
export function mergeIntoChunks(meshes) {
    const geometries = meshes.map(({ geometry, transforms }) => geometry.applyMatrix4(transforms[0]));
    const merged = merge(geometries);
    const triangles = new Uint32Array(merged.index.count / 3).map((_, index) => index);
    return { merged, chunks: split(triangles, findSites(geometries, triangles.length)) };
}
