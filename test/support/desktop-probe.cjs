// Loaded into Electron's main process before the app, to run the tests' functions there.
//
// Playwright's own `app.evaluate` goes through the inspector, which interrupts whatever JavaScript is running and holds
// the result's promise weakly. The promise settles only after the interrupted code returns, so a garbage collection in
// between loses it. A socket is served by the event loop instead, between the app's own tasks.
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { runInThisContext } = require('node:vm');
const electron = require('electron');

createServer(async (request, response) => {
  try {
    const { source, argument } = await json(request);
    response.end(JSON.stringify({ value: await runInThisContext(`(${source})`)(electron, argument) }));
  } catch (error) {
    response.end(JSON.stringify({ error: String(error) }));
  }
})
  .listen(process.env.EMBER_TEST_PROBE)
  .unref();

// Electron cannot be asked what a tray shows, so each change is noted on its way through.
globalThis.trayShows = {};
function noteCalls(name, note) {
  const original = electron.Tray.prototype[name];
  electron.Tray.prototype[name] = function (value) {
    note(value);
    original.call(this, value);
  };
}
noteCalls('setImage', (file) => (globalThis.trayShows.icon = /tray-(\w+)\.png$/.exec(file)[1]));
noteCalls('setContextMenu', (menu) => {
  globalThis.trayMenu = menu;
  globalThis.trayShows.menu = menu.items.map((item) => item.label).filter(Boolean);
});

// The main thread starts no worker but the monitor's.
process.on('worker', (worker) => (globalThis.monitorThread = worker));
