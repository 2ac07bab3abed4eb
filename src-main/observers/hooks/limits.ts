export const MAX_INPUT_BYTES = 64 * 2 ** 20;

export const TOO_LARGE = `the hook's input is over the limit of ${MAX_INPUT_BYTES / 2 ** 20} MiB`;
