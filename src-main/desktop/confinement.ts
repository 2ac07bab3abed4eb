import { app, protocol, session } from 'electron';
import { loadPageFiles } from '../control/page-files.ts';

const SCHEME = 'ember';
export const PAGE_URL = `${SCHEME}://app/`;

/** The graph's export. The user still chooses, in the system's dialog, where it goes. */
const isOwnPicture = (item: Electron.DownloadItem): boolean =>
  [`blob:${PAGE_URL}`, 'data:image/png'].some((start) => item.getURL().startsWith(start)) &&
  item.getMimeType() === 'image/png' &&
  item.getFilename().endsWith('.png');

/** Must run before the app is ready. */
export function confineChromium(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  // Chromium can reach no host at all. The proxy uses Node's network stack, which these do not touch.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');

  app.on('session-created', (created) => {
    created.setSpellCheckerLanguages([]);
    created.setSpellCheckerEnabled(false);
    created.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
    created.setPermissionCheckHandler(() => false);
    created.on('will-download', (event, item) => {
      if (!isOwnPicture(item)) event.preventDefault();
    });
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

/** Serves the page with the same policy as in a browser, and lets nothing else load, local files included. */
export function serveWindowPage(): void {
  const files = loadPageFiles();
  protocol.handle(SCHEME, ({ url }) => {
    const file = files.get(new URL(url).pathname);
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
  session.defaultSession.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !url.startsWith(PAGE_URL) }));
}
