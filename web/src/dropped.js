// Files that the user has chosen together: a model, and those that it names.

// The best first: a folder may hold one model in several forms.
const MODEL_EXTENSIONS = ["tess", "glb", "gltf", "obj", "ply", "stl", "off"];

/** @param {readonly File[]} files */
export function chooseModel(files) {
    // macOS leaves a hidden "._NAME" beside each file on other systems' disks.
    const shown = files.filter(({ name }) => !/(^|\/)\./.test(name));
    const withExtension = (/** @type {string} */ extension) =>
        shown.find(({ name }) => name.toLowerCase().endsWith(`.${extension}`));
    return MODEL_EXTENSIONS.map(withExtension).find(Boolean) ?? files[0];
}

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesIn(entry) {
    if (entry.isFile) {
        const file = await new Promise((resolve, reject) =>
            /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
        );
        return [new File([file], entry.fullPath.slice(1))];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {FileSystemEntry[]} */
    const entries = [];
    for (let count = -1; entries.length > count; ) {
        count = entries.length;
        entries.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
    }
    return (await Promise.all(entries.map(filesIn))).flat();
}

/** Those within folders are named by their paths. Call it during the event. @param {DataTransfer} transfer */
export async function filesOf(transfer) {
    const items = [...transfer.items].filter(({ kind }) => kind === "file");
    const lists = items.map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry?.isDirectory ? filesIn(entry) : [/** @type {File} */ (item.getAsFile())];
    });
    return (await Promise.all(lists)).flat();
}
