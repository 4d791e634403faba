export class TesseraError extends Error {
    /** @param {string} code @param {string} message */
    constructor(code, message) {
        super(message);
        this.name = "TesseraError";
        this.code = code;
    }
}

/** @param {string} message */
export function fileError(message) {
    return new TesseraError("TESS_ERROR_FILE", message);
}

/** @param {unknown} thrown */
export function messageOf(thrown) {
    return thrown instanceof Error ? thrown.message : String(thrown);
}

/** @param {unknown} thrown */
export function asTesseraError(thrown) {
    return thrown instanceof TesseraError ? thrown : new TesseraError("TESS_ERROR_UNSUPPORTED", messageOf(thrown));
}
