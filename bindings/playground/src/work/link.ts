// A link holds its work after the #, which a browser never sends to the server. gzip's checksum shows damage.
import { parseWork, type Work } from "./work";

export const LINK_PREFIX = "#work=";
const MAX_BYTES = 1 << 20;

export async function linkTo(work: Work): Promise<string> {
  const plain = new Blob([JSON.stringify(work)]);
  if (plain.size > MAX_BYTES) throw new Error("A link holds up to 1 MiB of scripts. Download these instead.");
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(
    LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
    location.href,
  ).href;
}

/** Throws if the link is damaged, or too large. */
export async function workIn(hash: string): Promise<Work> {
  const base64 = hash.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error("it is too large");
      output.enqueue(chunk);
    },
  });
  return parseWork(
    await new Response(
      packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit),
    ).text(),
  );
}
