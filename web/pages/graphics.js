// Paints what the server has laid out, with the code that poseoverlay uses: shapes on a canvas, and name straps as
// elements that a style sheet can change.

// The key's own font, which this machine may lack.
export function loadFont() {
  const font = new FontFace("Followspot", `url(${JSON.stringify(`font${location.search}`)})`, { weight: "1 1000" });
  return font.load().then((loaded) => document.fonts.add(loaded), () => {});
}

// Adds all that lies within `reach` of a stroke's segment, clockwise, so that strokes which overlap fill as one.
function trace(path, [x0, y0, x1, y1, radius, , depth, ring], rim) {
  const reach = ring + radius + rim;
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const [dx, dy] = [-Math.sin(angle) * depth, Math.cos(angle) * depth];
  const corners = [[x1 + dx, y1 + dy], [x0 + dx, y0 + dy], [x0 - dx, y0 - dy], [x1 - dx, y1 - dy]];
  path.moveTo(corners[0][0] + reach * Math.cos(angle), corners[0][1] + reach * Math.sin(angle));
  corners.forEach(([x, y], i) => path.arc(x, y, reach, angle + (i * Math.PI) / 2, angle + ((i + 1) * Math.PI) / 2));
  path.closePath();
  const hole = ring - radius - rim;
  if (hole <= 0) return;
  path.moveTo(x0 + hole, y0);
  path.arc(x0, y0, hole, 2 * Math.PI, 0, true);
}

function paintFigure(context, { strokes, colour, rim, rimColour }) {
  for (const [style, wider] of [[rimColour, rim], [colour, 0]]) {
    const paths = new Map(); // by opacity
    for (const stroke of strokes) {
      const opacity = Math.round(16 * stroke[5]) / 16;
      if (!paths.has(opacity)) paths.set(opacity, new Path2D());
      trace(paths.get(opacity), stroke, wider);
    }
    context.fillStyle = style;
    for (const [opacity, path] of paths) {
      context.globalAlpha = opacity;
      context.fill(path);
    }
  }
}

// A pool's edge is a smooth step over the outer 30% of its radius.
function paintShade(context, { clip, colour, pools }) {
  context.fillStyle = colour;
  context.fillRect(...clip);
  context.globalCompositeOperation = "destination-out";
  const light = context.createRadialGradient(0, 0, 0.7, 0, 0, 1);
  for (let t = 0; t <= 1; t += 0.125) light.addColorStop(t, `rgba(0, 0, 0, ${1 - t * t * (3 - 2 * t)})`);
  context.fillStyle = light;
  for (const [x, y, width, height, strength] of pools) {
    context.save();
    context.transform(width / 2, 0, 0, height / 2, x + width / 2, y + height / 2);
    context.globalAlpha = strength;
    context.fillRect(-1, -1, 2, 2);
    context.restore();
  }
}

function updateStrap(node, { plate: [x, y, width, height], lines, pointer, ...strap }, order) {
  const pixels = { left: x + width / 2, top: y + height / 2, "--width": width, "--height": height, "--size": lines[0].size };
  if (pointer) [pixels["--pointer-x"], pixels["--pointer-y"]] = pointer;
  for (const [name, value] of Object.entries(pixels)) node.style.setProperty(name, `${value}px`);
  node.style.setProperty("--colour", strap.colour);
  node.style.setProperty("--ink", strap.ink);
  Object.assign(node.style, { opacity: strap.opacity, zIndex: order });
  node.className = ["strap", strap.shown && "shown", strap.picked && "picked", pointer && "pointing"].filter(Boolean).join(" ");

  while (node.children.length > lines.length) node.lastChild.remove();
  lines.forEach(({ text, size, height }, i) => {
    const line = node.children[i] ?? node.appendChild(document.createElement(i ? "small" : "span"));
    if (line.textContent !== text) line.textContent = text;
    Object.assign(line.style, { fontSize: `${size / lines[0].size}em`, lineHeight: height / size });
  });
}

export class Graphics {
  // `stage` is an element of class stage.
  constructor(stage) {
    this.stage = stage;
    this.canvas = document.createElement("canvas");
    this.layer = Object.assign(document.createElement("div"), { className: "straps" });
    this.straps = new Map(); // by tile and id
    stage.prepend(this.canvas, this.layer);
  }

  // `picture` goes behind the graphics, if there is one.
  draw({ width, height, layers, straps }, picture) {
    this.stage.style.setProperty("--aspect", width / height);
    const shown = this.stage.getBoundingClientRect();
    this.scale = shown.width / width;
    this.canvas.width = Math.round(shown.width * devicePixelRatio);
    this.canvas.height = Math.round(shown.height * devicePixelRatio);
    const context = this.canvas.getContext("2d");
    context.scale(this.canvas.width / width, this.canvas.height / height);
    for (const layer of layers) {
      context.save();
      context.beginPath();
      context.rect(...layer.clip);
      context.clip();
      if (layer.strokes) paintFigure(context, layer);
      if (layer.pools) paintShade(context, layer);
      context.restore();
    }
    context.globalCompositeOperation = "destination-over";
    if (picture) context.drawImage(picture, 0, 0, width, height);
    this.layer.style.transform = `scale(${this.scale})`;
    this.showStraps(straps);
  }

  clear() {
    this.canvas.width = 0;
    this.showStraps([]);
  }

  showStraps(straps) {
    const before = this.straps;
    this.straps = new Map();
    // The oldest id comes first in the document, whatever lies on top.
    for (const strap of [...straps].sort((a, b) => a.tile - b.tile || a.id - b.id)) {
      const key = `${strap.tile}:${strap.id || -this.straps.size}`;
      const node = before.get(key) ?? this.layer.appendChild(document.createElement("div"));
      updateStrap(node, strap, straps.indexOf(strap));
      this.straps.set(key, node);
    }
    for (const [key, node] of before) if (this.straps.get(key) !== node) node.remove();
  }
}
