// The transparent page for OBS, CasparCG or vMix: /overlay?skeletons=0&only-picked=1&delay=120
import { Feed, peopleIn } from "./feed.js";
import { Graphics } from "./graphics.js";

const query = new URLSearchParams(location.search);
const flag = (name, usual) => (query.has(name) ? !/^(0|false|no|off)$/i.test(query.get(name)) : usual);
const delay = Math.min(Number(query.get("delay")) || 0, 60_000);
const onlyPicked = flag("only-picked", false);

const graphics = new Graphics(document.getElementById("stage"), {
  skeletons: flag("skeletons", true),
  boxes: flag("boxes", false),
  labels: flag("labels", true),
});

// Only the latest message is drawn, so a slow browser never falls behind. Null clears the page.
let latest;

function render() {
  const message = JSON.parse(latest);
  latest = undefined;
  if (!message || message.frames.some((frame) => frame.cut)) graphics.clear();
  if (message) graphics.draw(message, peopleIn(message).filter((person) => person.picked || !onlyPicked));
}

function show(text) {
  if (latest === undefined) requestAnimationFrame(render);
  latest = text;
}

const receive = delay > 0 ? (text) => setTimeout(show, delay, text) : show;
new Feed("graphics", { onmessage: receive, onclose: () => receive(null) });
