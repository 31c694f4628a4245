// One id's row of thumbnails with its timeline, and the pictures that rows show.
import { clock, placeAt, setText, showList } from "./page.js";

const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";

// The JPEGs of sightings that have come from the server, and those that are on the page and have not.
export class Pictures {
  constructor(limit) {
    Object.assign(this, { limit, known: new Map(), missing: new Set() });
  }

  show(image, sighting) {
    const source = this.known.get(sighting) ?? BLANK;
    if (!this.known.has(sighting)) this.missing.add(sighting);
    if (image.source !== source) image.src = image.source = source;
  }

  receive(jpegs) {
    for (const [sighting, jpeg] of Object.entries(jpegs)) {
      this.known.set(Number(sighting), jpeg ? `data:image/jpeg;base64,${jpeg}` : BLANK);
      if (this.known.size > this.limit) this.known.delete(this.known.keys().next().value);
    }
  }
}

export const thumbnails = new Pictures(5000);

// `file` has the first and last frame of all the timelines. `look` says what is particular to this row.
export function showRow(node, entry, file, look) {
  const { strip = entry.thumbnails, cursor, note, button = "", likely = false, onbutton, onthumbnail } = look;
  const [number, name, facts, action] = node.querySelector(".who").children;
  setText(number, String(entry.id));
  setText(name, entry.name);
  setText(facts, note ?? `${clock(entry.seconds)} · ${entry.frames} frame${entry.frames === 1 ? "" : "s"}`);
  setText(action, button);
  action.classList.toggle("likely", likely);
  action.onclick = onbutton;

  showList(node.querySelector(".strip"), strip, (shown) => shown.sighting, "thumbnail", (image, shown, i) => {
    thumbnails.show(image, shown.sighting);
    image.title = `Frame ${shown.frame}`;
    image.setAttribute("aria-current", i === cursor);
    image.onclick = () => onthumbnail(i);
  });
  const frames = file.last - file.first + 1;
  showList(node.querySelector(".timeline"), entry.spans, String, "span", (bar, [first, last]) =>
    placeAt(bar, [(first - file.first) / frames, 0, (last - first + 1) / frames, 1]),
  );
}
