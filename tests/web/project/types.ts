// Only compiled: the package's types accept what the manual shows, and refuse mistakes.
import { TesseraError, TesseraViewer, type Point } from "tessera-viewer";

const viewer: TesseraViewer = document.createElement("tessera-viewer");
viewer.addEventListener("tessera-pick", ({ detail }) => {
    const position: Point | undefined = detail?.position;
    document.title = String(position);
});
try {
    const triangles: number = (await viewer.load("model.tess")).triangles;
    await viewer.lookAt([0, 0, triangles], [0, 0, 0]);
} catch (error) {
    document.title = error instanceof TesseraError ? error.code : "";
}

// @ts-expect-error: there is no such view.
viewer.show = "wireframe";
// @ts-expect-error: a source is a URL or a blob.
await viewer.load(7);
