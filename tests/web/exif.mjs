// Adding to image files what a camera or an editor would.
import { gzipSync } from "node:zlib";

// A TIFF directory whose one entry is the orientation: to be turned a quarter clockwise.
const TURNED = Buffer.from("4d4d002a00000008" + "0001" + "011200030000000100060000" + "00000000", "hex");

const PNG_HEADER_BYTES = 33;

function word(value, order = "BE") {
    const bytes = Buffer.alloc(4);
    bytes[`writeUInt32${order}`](value);
    return bytes;
}

function withPngChunk(png, name, data) {
    const body = Buffer.concat([Buffer.from(name), data]);
    // A gzip file ends with the same CRC, and the length.
    const crc = gzipSync(body).subarray(-8).readUInt32LE();
    const chunk = [word(data.length), body, word(crc)];
    return Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), ...chunk, png.subarray(PNG_HEADER_BYTES)]);
}

export function turnPng(png) {
    return withPngChunk(png, "eXIf", TURNED);
}

export function callPngLinear(png) {
    return withPngChunk(png, "gAMA", word(100_000));
}

export function turnJpeg(jpeg) {
    const data = Buffer.concat([Buffer.from("Exif\0\0"), TURNED]);
    return Buffer.concat([jpeg.subarray(0, 2), word(0xffe10002 + data.length), data, jpeg.subarray(2)]);
}

// It must start with a VP8X chunk.
export function turnWebp(webp) {
    const turned = Buffer.concat([webp, Buffer.from("EXIF"), word(TURNED.length, "LE"), TURNED]);
    turned.writeUInt32LE(turned.length - 8, 4);
    turned[20] |= 0x08;
    return turned;
}
