"""Puts TLS before a server on 127.0.0.1, as a camera does before its RTSP: tls_front.py PORT BACK_PORT PEM KEY"""

import asyncio
import contextlib
import ssl
import sys

port, back_port, certificate, key = sys.argv[1:]


async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(sink):
        while data := await source.read(65536):
            sink.write(data)


async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    back_reader, back_writer = await asyncio.open_connection("127.0.0.1", int(back_port))
    await asyncio.gather(carry(reader, back_writer), carry(back_reader, writer))


async def serve() -> None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = await asyncio.start_server(connect, "127.0.0.1", int(port), ssl=context)
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(serve())
