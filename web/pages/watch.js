// The watching page: every camera's picture with its counts, and the latest events.
import { pictureFeed } from "./feed.js";
import { Graphics, loadFont } from "./graphics.js";
import { address, call, clock, element, sentence, setText, showList } from "./page.js";
import { ZoneEditor, drawShapes, shapesOf } from "./zones.js";

const tiles = new Map(); // by camera: its element, graphics and zones
let status = { cameras: [], events: [], waiting: 0 };
let editing = null; // the camera and its editor
let connected = false;
let failure = "";

const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

function complain(error) {
  failure = error.message;
  show();
}

async function edit(camera) {
  const tile = tiles.get(camera);
  const zones = await call("zones", undefined, { camera });
  const close = (saved) => {
    [editing, failure, tile.zones] = [null, "", saved ?? tile.zones];
    show();
  };
  [editing, failure] = [{ camera, editor: new ZoneEditor(tile.svg, camera, zones, { close, complain }) }, ""];
  show();
}

function captionOf(camera, { kind, entry: { name } }) {
  const counted = camera[`${kind}s`].find((other) => other.name === name);
  if (!counted) return name;
  return kind === "zone" ? `${name}: ${counted.inside}` : `${name}: ${counted.in} in, ${counted.out} out`;
}

function showCamera(node, camera) {
  if (tiles.get(camera.name)?.node !== node)
    tiles.set(camera.name, { node, graphics: new Graphics(node.querySelector(".stage")), svg: node.querySelector("svg") });
  const { svg, zones } = tiles.get(camera.name);
  const [name, pill, counts, link, button] = node.querySelector(".bar").children;
  const captions = ["zone", "line"].flatMap((kind) => camera[`${kind}s`].map((entry) => captionOf(camera, { kind, entry })));
  setText(name, camera.name);
  setText(pill, connected && camera.up ? "Live" : "No video");
  setText(counts, [count(camera.people, "person", "people"), ...captions].join(" · "));
  counts.title = counts.textContent;
  link.href = address("operator", { camera: camera.name });
  button.onclick = () => edit(camera.name).catch(complain);
  node.classList.toggle("live", connected && camera.up);
  node.hidden = Boolean(editing) && editing.camera !== camera.name;
  if (editing?.camera === camera.name) editing.editor.draw();
  else drawShapes(svg, zones ? shapesOf(zones) : [], (shape) => captionOf(camera, shape));
}

function showEvent(node, { camera, event: { type, id, name, zone, direction, seconds, utc, pts } }) {
  const deeds = {
    enter: `entered ${zone}`,
    exit: `left ${zone} after ${clock(seconds)}`,
    dwell: `is staying in ${zone}`,
    cross: `went ${direction} at ${zone}`,
    fall: "fell",
    rise: "got up",
  };
  const [time, text, place] = node.children;
  setText(time, utc ? new Date(utc).toLocaleTimeString([], { hourCycle: "h23" }) : clock(pts / 1e9));
  setText(text, `${name ?? `Person ${id}`} ${deeds[type] ?? type}`);
  setText(place, status.cameras.length > 1 ? camera : "");
  text.classList.toggle("bad", type === "fall");
}

function show() {
  const { cameras, events, waiting } = status;
  const down = cameras.filter(({ up }) => !up).length;
  const summary = [count(cameras.length, "camera"), down && `${down} without video`, waiting && `${count(waiting, "event")} not yet delivered`];
  setText(element("summary"), connected ? summary.filter(Boolean).join(" · ") : "Not connected");
  const problem = cameras.find(({ problem }) => problem)?.problem;
  setText(element("problem"), failure || (problem ? sentence(problem) : ""));
  document.body.classList.toggle("editing", Boolean(editing));
  element("editor").hidden = !editing;
  element("log").hidden = Boolean(editing);
  element("cameras").style.setProperty("--columns", editing ? 1 : Math.min(4, Math.ceil(Math.sqrt(cameras.length))));
  showList(element("cameras"), cameras, ({ name }) => name, "camera", showCamera);
  element("no-events").hidden = events.length > 0;
  showList(element("events"), [...events].reverse(), ({ number }) => number, "event", showEvent);
}

// The file may also be edited by hand, or from another page.
async function fetchZones(all) {
  for (const { name, drawable } of status.cameras) {
    const tile = tiles.get(name);
    if (drawable && (all || !tile.zones)) tile.zones = await call("zones", undefined, { camera: name }).catch(() => tile.zones);
  }
}

loadFont();
pictureFeed("pictures", ({ camera, graphics }, picture) => {
  const tile = tiles.get(camera);
  if (tile && !tile.node.hidden) tile.graphics.draw(graphics, picture);
});
window.onresize = show;
for (let round = 0; ; ++round) {
  connected = await call("status").then((answer) => Boolean((status = answer)), () => false);
  show();
  if (connected) await fetchZones(round % 6 === 0);
  await new Promise((wake) => setTimeout(wake, 500));
}
