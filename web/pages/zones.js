// Zones and lines over a camera's picture, and the editor that draws them. Points are fractions of the picture.
import { call, element, setText, showList } from "./page.js";

const GRAB = 10; // pixels within which the pointer is on a point or an edge

function svgElement(parent, name, attributes, text = "") {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

// Those of a zones file that apply to one stream.
export const shapesOf = ({ stream, file }) =>
  ["zone", "line"].flatMap((kind) =>
    (file[`${kind}s`] ?? []).filter((entry) => !entry.stream || entry.stream === stream).map((entry) => ({ kind, entry })),
  );

// `caption` gives each one's text. With `handles`, their points can be seen.
export function drawShapes(svg, shapes, caption, handles = false) {
  const { width, height } = svg.getBoundingClientRect();
  svg.replaceChildren();
  for (const shape of shapes) {
    const group = svgElement(svg, "g", { class: shape.kind });
    const points = shape.entry.points.map(([x, y]) => [x * width, y * height]);
    svgElement(group, shape.kind === "zone" ? "polygon" : "polyline", { points: points.join(" ") });
    if (handles) for (const [cx, cy] of points) svgElement(group, "circle", { cx, cy, r: 5 });
    if (points.length < 2) continue;

    let [x, y] = points.reduce(([sx, sy], [px, py]) => [sx + px / points.length, sy + py / points.length], [0, 0]);
    if (shape.kind === "line") {
      // The arrow points in: to the right, for a line that is drawn downwards.
      const [[x0, y0], [x1, y1]] = points.slice(Math.floor(points.length / 2) - 1);
      [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
      const turn = (Math.atan2(x0 - x1, y1 - y0) * 180) / Math.PI;
      svgElement(group, "path", { d: "M0 0H24M17 -6L24 0L17 6", transform: `translate(${x} ${y}) rotate(${turn})` });
      y += x1 > x0 ? 24 : -16;
    }
    const label = svgElement(group, "text", { y: Math.max(14, Math.min(y, height - 6)) }, caption(shape));
    const half = label.getComputedTextLength() / 2 + 4;
    label.setAttribute("x", Math.max(half, Math.min(x, width - half)));
  }
}

export class ZoneEditor {
  // `zones` is the server's answer, and is changed. `close` gets the saved zones, or nothing.
  constructor(svg, camera, zones, { close, complain }) {
    Object.assign(this, { svg, zones, drawing: null, dragged: null, pointer: null });
    svg.onpointerdown = (event) => event.button === 0 && this.press(event);
    svg.onpointermove = (event) => this.move(event);
    svg.onpointerup = () => (this.dragged = null);
    svg.ondblclick = () => this.finish();
    svg.oncontextmenu = (event) => this.removePoint(event);
    document.onkeydown = ({ key }) => (key === "Enter" ? this.finish() : key === "Escape" ? this.abandon() : undefined);
    element("add-zone").onclick = () => this.begin("zone");
    element("add-line").onclick = () => this.begin("line");
    const end = (saved) => {
      svg.onpointerdown = svg.onpointermove = svg.ondblclick = svg.oncontextmenu = document.onkeydown = null;
      close(saved);
    };
    element("cancel").onclick = () => end();
    element("save").onclick = () => {
      this.finish();
      call("zones/save", this.zones, { camera }).then(end, complain);
    };
    element("shapes").replaceChildren();
    this.show();
  }

  begin(kind) {
    this.finish();
    const list = (this.zones.file[`${kind}s`] ??= []);
    let number = 1;
    while (list.some(({ name }) => name === `${kind} ${number}`)) ++number;
    this.drawing = { kind, entry: { name: `${kind} ${number}`, points: [], stream: this.zones.stream || undefined } };
    list.push(this.drawing.entry);
    document.activeElement.blur(); // or Enter would press the button again
    this.show();
  }

  finish() {
    if (!this.drawing) return;
    if (this.drawing.entry.points.length < fewestPoints(this.drawing)) return this.abandon();
    const place = shapesOf(this.zones).findIndex(({ entry }) => entry === this.drawing.entry);
    this.drawing = null;
    this.show();
    const name = element("shapes").children[place].querySelector(".name");
    name.focus();
    name.select();
  }

  abandon() {
    if (this.drawing) this.remove(this.drawing);
  }

  remove({ kind, entry }) {
    const list = this.zones.file[`${kind}s`];
    list.splice(list.indexOf(entry), 1);
    if (this.drawing?.entry === entry) this.drawing = null;
    this.show();
  }

  // Near the picture's border it snaps to it, where an edge is no boundary.
  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    const share = (offset, size) => (offset < GRAB ? 0 : offset > size - GRAB ? 1 : Number((offset / size).toFixed(4)));
    return [share(clientX - left, width), share(clientY - top, height)];
  }

  distance([x0, y0], [x1, y1]) {
    return Math.hypot((x1 - x0) * this.svg.clientWidth, (y1 - y0) * this.svg.clientHeight);
  }

  handleAt(point) {
    for (const shape of shapesOf(this.zones)) {
      const place = shape.entry.points.findIndex((other) => this.distance(point, other) < GRAB);
      if (place >= 0) return { ...shape, place };
    }
  }

  // Puts a new point into the edge that is under the pointer, if one is.
  insertAt(point) {
    for (const shape of shapesOf(this.zones)) {
      const { points } = shape.entry;
      for (let i = shape.kind === "zone" ? 0 : 1; i < points.length; ++i) {
        const [a, b] = [points.at(i - 1), points[i]];
        // The height of the triangle that the point makes with the edge, near enough.
        const [edge, detour] = [this.distance(a, b), this.distance(a, point) + this.distance(point, b)];
        if (Math.sqrt(Math.max(0, detour ** 2 - edge ** 2)) / 2 > GRAB / 2) continue;
        points.splice(i, 0, point);
        return { ...shape, place: i };
      }
    }
  }

  press(event) {
    event.preventDefault();
    const point = this.pointAt(event);
    if (this.drawing) {
      const { points } = this.drawing.entry;
      const closes = points.length > 0 && [points[0], points.at(-1)].some((other) => this.distance(point, other) < GRAB);
      if (closes) return this.finish();
      points.push(point);
    } else {
      this.dragged = this.handleAt(point) ?? this.insertAt(point);
      this.svg.setPointerCapture(event.pointerId);
    }
    this.show();
  }

  move(event) {
    this.pointer = this.pointAt(event);
    if (this.dragged) this.dragged.entry.points[this.dragged.place] = this.pointer;
    this.draw();
  }

  removePoint(event) {
    event.preventDefault();
    const handle = this.handleAt(this.pointAt(event));
    if (handle && handle.entry.points.length > fewestPoints(handle)) handle.entry.points.splice(handle.place, 1);
    this.draw();
  }

  draw() {
    const shapes = shapesOf(this.zones).map(({ kind, entry }) => {
      const grows = entry === this.drawing?.entry && this.pointer;
      return { kind, entry: grows ? { ...entry, points: [...entry.points, this.pointer] } : entry };
    });
    drawShapes(this.svg, shapes, ({ entry }) => entry.name, true);
  }

  show() {
    const hints = {
      zone: "Click each corner of the floor area, then the first again. Esc gives up.",
      line: "Click each end, then press Enter. A crossing along the arrow counts as in.",
      none: "People are counted by their feet. Drag a point to move it, or an edge to bend it. Right-click removes a point.",
    };
    setText(element("hint"), hints[this.drawing?.kind ?? "none"]);
    showList(element("shapes"), shapesOf(this.zones).map((shape, i) => ({ ...shape, i })), ({ i }) => i, "shape", (row, shape) => {
      const { kind, entry } = shape;
      const part = (name) => row.querySelector(`.${name}`);
      row.style.setProperty("--ink", kind === "zone" ? "var(--zone)" : "var(--crossing)");
      Object.assign(part("name"), { value: entry.name, oninput: ({ target }) => ((entry.name = target.value), this.draw()) });
      Object.assign(part("dwell"), { value: entry.dwell || "", oninput: ({ target }) => (entry.dwell = Number(target.value) || undefined) });
      part("dwell").parentElement.hidden = kind !== "zone";
      Object.assign(part("turn"), { hidden: kind !== "line", onclick: () => (entry.points.reverse(), this.draw()) });
      part("remove").onclick = () => this.remove(shape);
    });
    this.draw();
  }
}

const fewestPoints = ({ kind }) => (kind === "zone" ? 3 : 2);
