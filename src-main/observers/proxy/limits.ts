const MAX_MIB = 128;

/** The most that is read of a model request or reply, before or after decoding. Vendors accept 32 MB. */
export const MAX_BODY_BYTES = MAX_MIB * 1024 * 1024;

export class TooLarge extends Error {
  constructor() {
    super(`it is larger than the limit of ${MAX_MIB} MiB`);
  }
}
