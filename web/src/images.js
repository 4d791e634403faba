// Decodes a model's images for the importer, in two rounds; see src/import/browser/images.c.

/** @typedef {{width: number, height: number, pixels: Uint8Array}} Decoded */

const ROW_ALIGNMENT = 256;
const PLACEHOLDER = { width: 1, height: 1, pixels: new Uint8Array(4) };

/**
 * By way of the device, because a 2D canvas would lose the colour of whatever is transparent.
 * @param {GPUDevice} device @param {ImageBitmap} bitmap @returns {Promise<Decoded>}
 */
async function readPixels(device, bitmap) {
    const { width, height } = bitmap;
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC | GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = device.createTexture({ size: [width, height], format: "rgba8unorm", usage });
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = device.createBuffer({
        size: bytesPerRow * height,
        usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    device.queue.copyExternalImageToTexture({ source: bitmap }, { texture }, [width, height]);
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const rows = new Uint8Array(buffer.getMappedRange());
    const pixels = new Uint8Array(width * height * 4);
    for (let row = 0; row < height; row++) {
        pixels.set(rows.subarray(row * bytesPerRow, row * bytesPerRow + width * 4), row * width * 4);
    }
    buffer.destroy();
    texture.destroy();
    return { width, height, pixels };
}

/** Null if it cannot be done. @param {GPUDevice} device @param {Blob} blob */
async function decode(device, blob) {
    // glTF asks for the values as they are stored.
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" }).catch(
        () => null,
    );
    const fits = bitmap && Math.max(bitmap.width, bitmap.height) <= device.limits.maxTextureDimension2D;
    const decoded = fits ? await readPixels(device, bitmap) : null;
    bitmap?.close();
    return decoded;
}

export class Images {
    /** @type {Blob[]} */
    #seen = [];
    /** @type {(Decoded | null)[] | null} */
    #decoded = null;
    /** @type {Decoded | null} */
    #current = null;

    /** Gives the width and the height. Both rounds ask in the same order. @param {Uint8Array} bytes */
    find(bytes) {
        if (this.#decoded === null) {
            this.#seen.push(new Blob([bytes.slice()]));
        }
        this.#current = this.#decoded === null ? PLACEHOLDER : (this.#decoded.shift() ?? null);
        return [this.#current?.width ?? 0, this.#current?.height ?? 0];
    }

    take() {
        return this.#current?.pixels ?? [];
    }

    /** Ends the first round. @param {GPUDevice} device @param {(fraction: number) => void} onProgress */
    async decodeAll(device, onProgress) {
        const decoded = [];
        for (const blob of this.#seen) {
            onProgress(decoded.length / this.#seen.length);
            decoded.push(await decode(device, blob));
        }
        this.#seen = [];
        this.#decoded = decoded;
    }
}
