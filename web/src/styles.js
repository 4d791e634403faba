export const styles = new CSSStyleSheet();

styles.replaceSync(`
:host {
    display: block; position: relative; overflow: hidden; contain: strict; aspect-ratio: 16 / 9; outline: none;
    background: radial-gradient(ellipse at 50% 40%, #232a33, #101317 75%); color: #e9ecef;
    font: 13px/1.55 system-ui, sans-serif;
}
:host([hidden]), [hidden], dl:empty { display: none !important; }
.dropping::after {
    content: "Drop to open"; position: absolute; inset: 12px; display: grid; place-content: center; font-size: 20px;
    border: 2px dashed #f0b35a; border-radius: 12px; background: #101317b0; pointer-events: none;
}
.surface, canvas { position: absolute; inset: 0; width: 100%; height: 100%; touch-action: none; user-select: none; }
.surface:has(canvas) { cursor: grab; }
.surface:has(canvas):active { cursor: grabbing; }
.status {
    position: absolute; inset: 0; display: flex; flex-direction: column; align-items: center; justify-content: center;
    gap: 12px; padding: 24px; text-align: center; overflow-wrap: anywhere;
}
.status strong { font-size: 18px; font-weight: 600; }
.status p { margin: 0; max-width: 36em; color: #a9b2bd; font-size: 14px; }
.failure { color: #f0b35a; }
progress { width: min(260px, 70%); height: 8px; accent-color: #f0b35a; color-scheme: dark; }
.panel {
    position: absolute; margin: 0; padding: 10px 14px; max-width: calc(100% - 52px); border-radius: 10px;
    background: #101317d8; box-shadow: 0 0 0 1px #ffffff18; pointer-events: none; overflow-wrap: anywhere;
}
dl { display: grid; grid-template-columns: auto auto; column-gap: 22px; top: 12px; }
dt { color: #a9b2bd; }
dd { margin: 0; }
.statistics { left: 12px; font-variant-numeric: tabular-nums; }
.statistics dd { text-align: right; }
.help { right: 12px; }
.note { left: 50%; bottom: 12px; translate: -50%; width: max-content; padding: 6px 14px; }
`);
