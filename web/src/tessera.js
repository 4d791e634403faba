// The package's entry. api.d.ts describes it.
import { TesseraViewer } from "./element.js";

export { TesseraError } from "./error.js";
export { TesseraViewer };

if (customElements.get("tessera-viewer") === undefined) {
    customElements.define("tessera-viewer", TesseraViewer);
}
