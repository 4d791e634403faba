// Reads what bench_export wrote, as three.js's own objects.
import { readFileSync } from "node:fs";
import { THREE } from "./packages.mjs";

const colour = (rgb) => new THREE.Color(...rgb);

/** A sun and a hemisphere of sky. This is less work than Tessera's sky, reflections, fog and tone curve. */
function makeLights(light) {
    const sun = new THREE.DirectionalLight(colour(light.sun_irradiance), light.exposure);
    sun.position.fromArray(light.sun_direction);
    const above = colour(light.sky).lerp(colour(light.horizon), 0.5);
    return [sun, new THREE.HemisphereLight(above, colour(light.ground), Math.PI * light.exposure)];
}

function makeMaterial(source, mesh) {
    return new THREE.MeshStandardMaterial({
        color: colour(source.colour),
        roughness: source.roughness,
        metalness: source.metalness,
        side: source.two_sided ? THREE.DoubleSide : THREE.FrontSide,
        flatShading: mesh.flat,
        vertexColors: mesh.colours !== null,
    });
}

function makeGeometry(mesh, read) {
    const geometry = new THREE.BufferGeometry();
    geometry.setIndex(new THREE.BufferAttribute(read(Uint32Array, mesh.indices), 1));
    geometry.setAttribute("position", new THREE.BufferAttribute(read(Float32Array, mesh.positions), 3));
    if (mesh.colours !== null) {
        const bytes = Uint8Array.from(read(Float32Array, mesh.colours), (value) => Math.round(255 * value));
        geometry.setAttribute("color", new THREE.BufferAttribute(bytes, 4, true));
    }
    if (!mesh.flat) {
        geometry.computeVertexNormals();
    }
    return geometry;
}

/** Each of the result's `meshes` is a geometry, a material and the transforms of its instances. */
export function readScene(descriptionPath, arraysPath) {
    const source = JSON.parse(readFileSync(descriptionPath, "utf8"));
    const { buffer, byteOffset } = readFileSync(arraysPath);
    const read = (Type, { offset, length }) => new Type(buffer, byteOffset + offset, length).slice();
    const materials = new Map();
    const meshes = source.meshes.map((mesh) => {
        const key = [mesh.material, mesh.flat, mesh.colours !== null].join();
        if (!materials.has(key)) {
            materials.set(key, makeMaterial(source.materials[mesh.material], mesh));
        }
        return { geometry: makeGeometry(mesh, read), material: materials.get(key), transforms: [] };
    });
    for (const { mesh, transform } of source.instances) {
        meshes[mesh].transforms.push(new THREE.Matrix4().fromArray(read(Float32Array, transform)));
    }
    const { width, height, cameras } = source;
    return { width, height, cameras, pixelError: source.lod_error, lights: makeLights(source.light), meshes };
}
