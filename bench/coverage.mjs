// Whether a peer drew the same shapes as Tessera.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

function readMask(path, isCovered) {
    const { PNG } = createRequire(import.meta.url)("pngjs");
    const { width, height, data } = PNG.sync.read(readFileSync(path));
    const covered = new Uint8Array(width * height).map((_, pixel) => isCovered(data.readUInt32BE(4 * pixel)));
    return { width, height, covered };
}

function coversNear({ width, height, covered }, column, row) {
    for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, height - 1); y++) {
        for (let x = Math.max(column - 1, 0); x <= Math.min(column + 1, width - 1); x++) {
            if (covered[y * width + x]) {
                return true;
            }
        }
    }
    return false;
}

/** The share of the pixels that `mask` covers which lie within a pixel of one that `other` covers. */
function shareNear(mask, other) {
    let count = 0;
    let near = 0;
    mask.covered.forEach((isCovered, pixel) => {
        count += isCovered;
        near += isCovered && coversNear(other, pixel % mask.width, Math.floor(pixel / mask.width)) ? 1 : 0;
    });
    return count > 0 ? near / count : 0;
}

/** From 0 to 1, taken the worse way round, for Tessera's --ids and a peer's picture. */
export function sharedCoverage(idsPath, picturePath) {
    const ours = readMask(idsPath, (rgba) => rgba !== 0xff);
    const theirs = readMask(picturePath, (rgba) => (rgba & 0xff) !== 0);
    return Math.min(shareNear(ours, theirs), shareNear(theirs, ours));
}
