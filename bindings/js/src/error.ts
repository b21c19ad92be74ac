import type { Status } from "./raw.js";

/** A call that Salvo refused, with Salvo's own message. The call changed nothing. */
export class SalvoError extends Error {
  override readonly name = "SalvoError";

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}
