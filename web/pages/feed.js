// A WebSocket to the server that this page came from. It comes back by itself when the server does.
export class Feed {
  constructor(path, { onmessage, onclose = () => {} }) {
    Object.assign(this, { path, onmessage, onclose, paused: false });
    this.connect();
  }

  connect() {
    if (this.paused || this.socket) return;
    // The query holds the token, if there is one. The path is relative, as behind a proxy.
    this.socket = new WebSocket(new URL(this.path + location.search, location.href).href.replace(/^http/, "ws"));
    this.socket.binaryType = "arraybuffer";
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
}

// A feed whose messages are a line of JSON and then a JPEG. `show` gets both, decoded. The server makes pictures
// only while someone is connected, so a hidden page hangs up.
export function pictureFeed(path, show) {
  const decoding = new Set();
  const feed = new Feed(path, {
    async onmessage(data) {
      const bytes = new Uint8Array(data);
      const split = bytes.indexOf(10);
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
      if (decoding.has(message.camera)) return; // a slow browser drops pictures, and never falls behind
      decoding.add(message.camera);
      const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)])).catch(() => null);
      decoding.delete(message.camera);
      show(message, picture);
      picture?.close();
    },
  });
  document.addEventListener("visibilitychange", () => feed.pause(document.hidden));
}
