// A WebSocket to the server that this page came from. It comes back by itself when the server does.
export class Feed {
  constructor(path, { onmessage, onopen = () => {}, onclose }) {
    Object.assign(this, { path, onmessage, onopen, onclose, paused: false });
    this.connect();
  }

  connect() {
    if (this.paused || this.socket) return;
    // The query holds the token, if there is one.
    this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/${this.path}${location.search}`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = this.onopen;
    this.socket.onmessage = (event) => this.onmessage(event.data);
    this.socket.onclose = () => {
      this.socket = null;
      this.onclose();
      setTimeout(() => this.connect(), 500);
    };
  }

  pause(paused) {
    this.paused = paused;
    if (paused) this.socket?.close();
    this.connect();
  }

  // Returns whether it went.
  send(command) {
    const open = this.socket?.readyState === WebSocket.OPEN;
    if (open) this.socket.send(JSON.stringify(command));
    return open;
  }
}

// Everyone in a message who is to be shown, in pixels that are square.
export function peopleIn({ aspect, colours, frames }) {
  const square = ([x, y, width, height]) => ({ x: x * aspect, y, width: width * aspect, height });
  return frames.flatMap(({ stream, run, people, width, height, viewport }, tile) =>
    people
      .map((person, i) => ({
        ...person,
        stream,
        run,
        key: JSON.stringify([tile, run, person.id ?? -i]),
        number: frames.length > 1 ? `${prefixOf(frames, tile)}${person.id}` : `${person.id}`,
        colour: colours[tile][i],
        box: square(person.box),
        viewport: square(viewport ?? [0, 0, width, height]),
        joints: person.keypoints.map(([x, y, confidence]) => ({ x: x * aspect, y, confidence })),
      }))
      .filter((person) => person.id !== null || run === null),
  );
}

// In a mosaic, an id comes after its stream's name, or after a letter where that name would not do.
function prefixOf(frames, tile) {
  const { stream } = frames[tile];
  const unique = frames.filter((frame) => frame.stream === stream).length === 1;
  return unique && stream && stream.length <= 12 ? `${stream}:` : String.fromCharCode(65 + (tile % 26));
}
