import { httpUrl } from '../../src-shared/config.ts';
import { UserError } from '../../src-shared/errors.ts';
import type { UpstreamEdit } from '../../src-shared/preferences.ts';

export function hasCredentials(url: string): boolean {
  const { username, password, search } = new URL(url);
  return Boolean(username || password || search);
}

/** The window never sees a saved address's credentials, so it must say what becomes of them. */
export function editedUpstream(saved: string, { url, credentials }: UpstreamEdit): string {
  if (!httpUrl.safeParse(url).success)
    throw new UserError('expected an http or https URL, such as https://gateway.example');
  if (!hasCredentials(saved) || hasCredentials(url) || credentials === 'drop') return url;
  if (!credentials) throw new UserError('the saved address holds credentials; say whether to keep or drop them');
  const { origin, username, password, search } = new URL(saved);
  if (new URL(url).origin !== origin) {
    throw new UserError(`the saved credentials are for ${origin}; drop them, or type new ones into the address`);
  }
  return Object.assign(new URL(url), { username, password, search }).href;
}
