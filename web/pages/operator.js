// The operator's page: a click picks a person, and the form names them.
import { Feed, peopleIn } from "./feed.js";
import { Graphics } from "./graphics.js";

const element = (id) => document.getElementById(id);
const graphics = new Graphics(element("stage"), { skeletons: true, boxes: false, labels: true });
const rows = new Map();
let people = [];
let chosen = null; // who the form is about, even after they have left the picture
let decoding = false;
let stalling;

const feed = new Feed("preview", {
  onopen: () => setStatus("Waiting for video"),
  onclose: () => setStatus("Not connected"),
  onmessage: (data) => {
    if (typeof data === "string") element("problem").textContent = JSON.parse(data).error;
    else if (!decoding) show(new Uint8Array(data));
  },
});

function setStatus(text) {
  element("status").textContent = text;
  document.body.classList.toggle("live", text === "Live");
  clearTimeout(stalling);
  if (text === "Live") stalling = setTimeout(setStatus, 3000, "Waiting for video");
}

// A message is a line of JSON, and then a JPEG.
async function show(bytes) {
  const split = bytes.indexOf(10);
  const message = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  decoding = true;
  const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)])).catch(() => null);
  decoding = false;
  if (picture) element("picture").getContext("bitmaprenderer").transferFromImageBitmap(picture);
  if (feed.socket) setStatus("Live");

  const [{ timecode, pts }] = message.frames;
  element("clock").textContent = timecode ?? new Date(Math.max(0, pts) / 1e6).toISOString().slice(11, 22);
  people = peopleIn(message);
  graphics.draw(message, people);
  list(people.filter((person) => person.id));
}

// Rows stay where they are, so that none moves from under the pointer without need.
function list(present) {
  const keys = new Set(present.map((person) => person.key));
  for (const [key, row] of rows) {
    if (keys.has(key)) continue;
    row.remove();
    rows.delete(key);
  }
  for (const person of present) {
    if (!rows.has(person.key)) {
      rows.set(person.key, element("people").appendChild(document.createElement("button")));
    }
    const row = rows.get(person.key);
    const text = person.name ? `${person.number} · ${person.name}` : person.number;
    if (row.textContent !== text) row.textContent = text;
    row.style.setProperty("--colour", person.colour);
    row.setAttribute("aria-pressed", Boolean(person.picked));
    row.onclick = (event) => pick(person, event.shiftKey);
  }
}

function command(person, fields) {
  const sent = feed.send({ id: person?.id, stream: person?.stream, run: person?.run, ...fields });
  element("problem").textContent = sent ? "" : "That was not sent: there is no connection.";
}

function pick(person, several) {
  if (!several) command(null, { picked: false });
  const picked = Boolean(person) && !(several && person.picked);
  if (person) command(person, { picked });
  choose(picked ? person : null);
}

function choose(person) {
  chosen = person;
  element("prompt").textContent = person ? `Name for ${person.number}` : "Click someone to name them";
  element("name").value = person?.name ?? "";
  element("name").disabled = element("save").disabled = !person;
  element("name").focus();
  element("name").select();
}

// A strap comes first. Where boxes overlap, the one whose middle is nearest wins.
function personAt(event) {
  const candidates = people.filter((person) => person.id);
  const strap = event.target.closest(".strap.shown");
  if (strap) return candidates.find((person) => graphics.figures.get(person.key).strap === strap);
  const { left, top } = element("stage").getBoundingClientRect();
  const [x, y] = [(event.clientX - left) / graphics.scale, (event.clientY - top) / graphics.scale];
  const offCentre = ({ box }) => [Math.abs((x - box.x) / box.width - 0.5), Math.abs((y - box.y) / box.height - 0.5)];
  return candidates
    .filter((person) => offCentre(person).every((share) => share < 0.6))
    .sort((a, b) => Math.hypot(...offCentre(a)) - Math.hypot(...offCentre(b)))[0];
}

// People move, so the press counts and not the release. A miss changes nothing on air.
element("stage").onmousedown = (event) => {
  event.preventDefault();
  const person = event.button === 0 && personAt(event);
  if (person) pick(person, event.shiftKey);
};

element("naming").onsubmit = (event) => {
  event.preventDefault();
  const name = element("name").value.trim();
  command(chosen, { name });
  // A name is offered again, for someone who comes back under a new id.
  const offered = [...element("names").options].some((option) => option.value === name);
  if (name && !offered) element("names").prepend(new Option(name, name));
};

element("release").onclick = () => pick(null, false);
document.onkeydown = (event) => {
  if (event.key === "Escape" && !event.isComposing) pick(null, false);
};
// The server makes pictures only while someone is connected.
document.onvisibilitychange = () => feed.pause(document.hidden);
choose(null);
