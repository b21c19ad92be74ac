import type { Request } from "../protocol";
import { Session } from "./session";

const session = Session.start();

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    self.postMessage((await session).answer(data));
  } catch (error) {
    self.postMessage({ fatal: String(error) });
  }
};
