"""A stand-in for an IP camera: H.264 over RTSP and TCP, on loopback."""

import contextlib
import socketserver
import struct
import threading
import time
from fractions import Fraction

import av

DESCRIPTION = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Table\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
    "a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:video\r\n"
)
PIECE = 1400  # bytes of a picture in one packet


def encoded(frames):
    """Each frame's H.264 units, without their start codes."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, 30)
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": "30"}
    pictures = []
    for number, frame in enumerate(frames):
        if number == 0:
            encoder.width, encoder.height = frame.width, frame.height
        picture = av.VideoFrame.from_ndarray(frame.packed(), "yuv420p")
        picture.pts = number
        for packet in encoder.encode(picture):
            pictures.append([unit.rstrip(b"\0") for unit in bytes(packet).split(b"\0\0\1")[1:]])
    return pictures


def payloads(unit):
    """A unit whole, or in the fragments of RFC 6184."""
    if len(unit) <= PIECE:
        return [unit]
    pieces = [unit[start : start + PIECE] for start in range(1, len(unit), PIECE)]
    ends = [0x80, *[0] * (len(pieces) - 2), 0x40]
    return [
        bytes([unit[0] & 0xE0 | 28, unit[0] & 0x1F | end]) + piece
        for end, piece in zip(ends, pieces, strict=True)
    ]


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            while request := list(iter(lambda: self.rfile.readline().strip().decode(), "")):
                method = request[0].split()[0]
                body = DESCRIPTION if method == "DESCRIBE" else ""
                answer = [
                    "RTSP/1.0 200 OK",
                    *(line for line in request if line.startswith(("CSeq", "Transport"))),
                    "Session: 1",
                    f"Content-Length: {len(body)}",
                    "",
                    body,
                ]
                self.wfile.write("\r\n".join(answer).encode())
                if method == "PLAY":
                    self.play()
                    return

    def play(self):
        sent = 0
        for number, units in enumerate(self.server.pictures):
            parts = [payload for unit in units for payload in payloads(unit)]
            for place, part in enumerate(parts, 1):
                kind = 96 | 0x80 * (place == len(parts))
                packet = struct.pack("!BBHII", 0x80, kind, sent, 3000 * number, 1) + part
                self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)
                sent += 1
            if (number + 1) % self.server.burst == 0:
                time.sleep(self.server.burst / 30)


@contextlib.contextmanager
def rtsp_camera(frames, burst=1):
    """Gives the stream's address. It plays once, ``burst`` frames at a time."""
    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.pictures, server.burst = encoded(frames), burst
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"rtsp://127.0.0.1:{server.server_address[1]}/table"
