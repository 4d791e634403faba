// What Emscripten makes of ../c, as core.js, importer.js and the site's demos.js. Pointers are numbers.
export interface Module {
    HEAPU8: Uint8Array;
    stringToNewUTF8(text: string): number;
    _malloc(size: number): number;
    _free(pointer: number): void;

    _web_start(): void;
    _web_is_archive(bytes: number, size: number): boolean;
    _web_open_archive(name: number, size: number): void;
    _web_finish_read(read: number, failure: number): void;

    _web_resize(width: number, height: number): void;
    _web_set_looks(...looks: (number | boolean)[]): void;
    _web_draw(seconds: number): boolean;
    _web_report(): boolean;
    _web_is_settled(): boolean;

    _web_steer(...gestures: (number | boolean)[]): boolean;
    _web_frame_all(): void;
    _web_go_home(): void;
    _web_look_at(...eyeAndTarget: number[]): void;
    _web_report_camera(): void;
    _web_pick(x: number, y: number, use: number): void;

    // Only in importer.js.
    FS: FileSystem;
    _web_import_model(path: number): void;
    _web_open_model(): void;

    // Only in demos.js.
    _web_open_demo(input: number, count: number): void;
}

export interface FileSystem {
    stat(path: string, doNotFollow?: boolean): object;
    mkdirTree(path: string): void;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    unlink(path: string): void;
}

export default function create(settings: { host: object; printErr(line: string): void }): Promise<Module>;
