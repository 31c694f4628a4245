// Skeletons on a canvas, and name straps as elements that a style sheet can change.

// COCO's joints: 0 to 4 are the face, then shoulders, elbows, wrists, hips, knees and ankles.
const LIMBS = [[5, 6], [11, 12], [5, 11], [6, 12], [5, 7], [7, 9], [6, 8], [8, 10], [11, 13], [13, 15], [12, 14], [14, 16]];
const RIM = "rgb(0 0 0 / 55%)";

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const mix = (a, b, share) => ({
  x: a.x + (b.x - a.x) * share,
  y: a.y + (b.y - a.y) * share,
  opacity: Math.min(a.opacity, b.opacity),
});
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function stroke(opacity, width, trace) {
  const path = new Path2D();
  trace(path);
  return { path, opacity, width };
}
const line = (a, b, width) =>
  stroke(Math.min(a.opacity, b.opacity), width, (path) => (path.moveTo(a.x, a.y), path.lineTo(b.x, b.y)));
const ring = (at, radius, width) => stroke(at.opacity, width, (path) => path.arc(at.x, at.y, radius, 0, 2 * Math.PI));

// One person's graphics, smoothed over the last frames so that they do not jitter.
class PersonGraphics {
  constructor(stage) {
    this.strap = stage.appendChild(document.createElement("div"));
    this.strap.className = "strap";
    this.joints = [];
    this.lift = 0;
  }

  observe(person) {
    this.person = person;
    const { x, y, width, height } = person.box;
    this.size = Math.max(width, height);
    this.joints = person.joints.map((joint, i) => {
      const opacity = clamp((joint.confidence - 0.18) / 0.2, 0, 1);
      const before = this.joints[i] ?? { ...joint, opacity };
      return { ...(opacity > 0 ? joint : before), opacity: before.opacity + 0.35 * (opacity - before.opacity) };
    });
    const [nose] = this.joints;
    const top = { x: x + width / 2, y };
    const crown = nose ? mix(top, { x: clamp(nose.x, x, x + width), y }, 0.8 * nose.opacity) : top;
    const gap = this.crown ? distance(this.crown, crown) / (0.025 * this.size + 1) : Infinity;
    this.crown = mix(this.crown ?? crown, crown, Math.min(1, 0.12 * (1 + gap * gap)));
  }

  skeleton(width) {
    const { joints } = this;
    const strokes = LIMBS.map(([a, b]) => line(joints[a], joints[b], width));
    const face = joints.slice(0, 5).filter((joint) => joint.opacity > 0.1);
    if (face.length === 0) return strokes;
    const head = face.reduce((mean, joint, i) => mix(mean, joint, 1 / (i + 1)));
    head.opacity = Math.max(...face.map((joint) => joint.opacity));
    const radius = Math.max(0.062 * this.size, ...face.map((joint) => 1.1 * distance(joint, head)));
    this.headRadius = 0.85 * (this.headRadius ?? radius) + 0.15 * radius;
    const neck = mix(joints[5], joints[6], 0.5);
    const chin = this.headRadius / distance(head, neck);
    if (chin < 1) strokes.push(line(neck, mix(head, neck, chin), width));
    return [...strokes, ring(head, this.headRadius, 0.7 * width)];
  }

  paint(context, unit, { skeletons, boxes }) {
    const { box, colour } = this.person;
    const width = Math.max(2, Math.min(0.9 * unit + 0.0116 * this.size, 10 * unit));
    const posed = skeletons && this.joints.length > 0;
    const strokes = posed ? this.skeleton(width) : [];
    if (boxes || (skeletons && !posed)) {
      strokes.push(stroke(1, 0.6 * width, (path) => path.rect(box.x, box.y, box.width, box.height)));
    }
    const dots = posed && width > 3 ? this.joints.slice(5, 17).map((joint) => ring(joint, 0.4 * width, width)) : [];
    const pass = (list, style, widthOf) => {
      context.strokeStyle = style;
      for (const item of list) {
        context.globalAlpha = item.opacity;
        context.lineWidth = widthOf(item.width);
        context.stroke(item.path);
      }
    };
    pass([...strokes, ...dots], RIM, (w) => 1.2 * w + 1.4);
    pass([...strokes, ...dots], colour, (w) => w);
    context.fillStyle = "white";
    for (const dot of dots) {
      context.globalAlpha = dot.opacity;
      context.fill(dot.path);
    }
  }
}

export class Graphics {
  // `stage` keeps the picture's shape, and fills as much of its parent as it can.
  constructor(stage, options) {
    Object.assign(this, { stage, options, figures: new Map() });
    this.canvas = stage.appendChild(document.createElement("canvas"));
  }

  draw({ aspect, frames: [frame] }, people) {
    const width = frame.width * aspect;
    this.stage.style.setProperty("--aspect", width / frame.height);
    this.scale = this.stage.clientWidth / width;
    this.updatePeople(people);

    this.canvas.width = this.stage.clientWidth * devicePixelRatio;
    this.canvas.height = this.stage.clientHeight * devicePixelRatio;
    const context = this.canvas.getContext("2d");
    context.scale(this.canvas.width / width, this.canvas.height / frame.height);
    context.lineCap = context.lineJoin = "round";
    for (const figure of this.figures.values()) {
      const { viewport } = figure.person;
      figure.unit = Math.sqrt((viewport.width * viewport.height) / (1920 * 1080));
      context.save();
      context.beginPath();
      context.rect(viewport.x, viewport.y, viewport.width, viewport.height);
      context.clip();
      figure.paint(context, figure.unit, this.options);
      context.restore();
    }
    if (this.options.labels) this.label();
  }

  clear() {
    this.updatePeople([]);
    this.canvas.width = 0;
  }

  updatePeople(people) {
    const before = this.figures;
    this.figures = new Map(people.map(({ key }) => [key, before.get(key) ?? new PersonGraphics(this.stage)]));
    for (const person of people) this.figures.get(person.key).observe(person);
    for (const [key, { strap }] of before) {
      if (this.figures.has(key)) continue;
      strap.classList.remove("shown");
      setTimeout(() => strap.remove(), 1000);
    }
  }

  // The picked and the named choose first. A strap that finds no room, even a little higher, fades out.
  label() {
    const rank = ({ person }) => (person.picked ? -2 : person.name ? -1 : person.id);
    const figures = [...this.figures.values()].filter(({ person }) => person.id).sort((a, b) => rank(a) - rank(b));
    for (const { strap, person, size, unit } of figures) {
      const text = person.name ?? person.number;
      if (strap.textContent !== text) strap.textContent = text;
      strap.classList.toggle("picked", Boolean(person.picked));
      strap.style.setProperty("--colour", person.colour);
      strap.style.setProperty("--size", `${Math.max(11, clamp(12 * unit + 0.04 * size, 18 * unit, 32 * unit) * this.scale)}px`);
    }
    const sizes = figures.map(({ strap }) => [strap.offsetWidth / this.scale, strap.offsetHeight / this.scale]);
    const taken = [];
    figures.forEach((figure, i) => {
      const [width, height] = sizes[i];
      const { viewport } = figure.person;
      // With no room above the head, it goes beside it.
      const squeeze = clamp((viewport.y + 1.2 * height - figure.crown.y) / height, 0, 1);
      if (squeeze === 0 || !figure.side) figure.side = figure.crown.x < viewport.x + viewport.width / 2 ? 1 : -1;
      const middle = figure.crown.x + figure.side * squeeze * (1.2 * (figure.headRadius ?? 0.07 * figure.size) + width / 2);
      const at = (lift) => ({
        x: clamp(middle - width / 2, viewport.x, viewport.x + viewport.width - width),
        y: clamp(figure.crown.y - (1.45 + lift) * height, viewport.y, viewport.y + viewport.height - height),
        width,
        height,
      });
      const lift = [0, 0.6, 1.2].find((choice) => !taken.some((other) => overlap(at(choice), other)));
      const shown = lift !== undefined || rank(figure) < 0;
      if (shown) taken.push(at(lift ?? 0));
      figure.lift += 0.25 * ((lift ?? figure.lift) - figure.lift);
      figure.strap.classList.toggle("shown", shown);
      const { x, y } = at(figure.lift);
      figure.strap.style.transform = `translate(${Math.round(x * this.scale)}px, ${Math.round(y * this.scale)}px)`;
    });
  }
}
