// The demo site. ?demo=NAME, with an optional &count=N, or ?src=URL chooses what it opens with.
import "./tessera.js";

const viewer = document.querySelector("tessera-viewer");
const links = [...document.querySelectorAll("nav a")];
const summary = document.querySelector("#summary");
const clusters = document.querySelector("#clusters");
const chooser = document.querySelector("input");

function mark(current) {
    links.forEach((link) => (link.ariaCurrent = String(link === current)));
}

function followAddress() {
    const query = new URLSearchParams(location.search);
    const demo = query.get("demo");
    const link = demo === null ? links[0] : links.find(({ search }) => search === `?demo=${demo}`);
    const src = query.has("count") || !link ? `demo:${demo}?count=${query.get("count")}` : link.dataset.src;
    mark(query.has("src") ? null : link);
    viewer.src = query.get("src") ?? src;
    viewer.focus();
}

for (const link of links) {
    link.addEventListener("click", (event) => {
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
            event.preventDefault();
            history.pushState(null, "", link.href);
            followAddress();
        }
    });
}
addEventListener("popstate", followAddress);

for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => {
        viewer.dispatchEvent(new KeyboardEvent("keydown", { key: button.dataset.key }));
        viewer.focus();
    });
}
clusters.addEventListener("click", () => {
    viewer.show = viewer.show === "cluster" ? "lit" : "cluster";
    viewer.focus();
});
document.querySelector("#open").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
    // The viewer shows its own failures.
    viewer.load(chooser.files).catch(() => {});
    chooser.value = "";
    viewer.focus();
});

viewer.addEventListener("tessera-load", ({ detail }) => {
    document.title = `${detail.name} · Tessera`;
    if (!detail.name.startsWith("demo:")) {
        mark(null);
    }
});
viewer.addEventListener("tessera-frame", ({ detail }) => {
    const { name, triangles, adapter } = viewer.info;
    const [drawn, all] = [detail.triangles, triangles].map((count) => count.toLocaleString("en"));
    summary.textContent = `${name} · ${drawn} of ${all} triangles drawn · ${adapter}`;
    clusters.ariaPressed = String(viewer.show === "cluster");
});
for (const type of ["tessera-progress", "tessera-error"]) {
    viewer.addEventListener(type, () => (summary.textContent = ""));
}

followAddress();
