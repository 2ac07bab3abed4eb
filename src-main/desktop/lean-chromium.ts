import { app } from 'electron';

/** Leaves out the parts of Chromium that would stay in memory all day for no use. Must run before the app is ready. */
export function keepChromiumLean(): void {
  // The page comes from this process and can reach no host, so a process for the network would have nothing to do.
  app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2');
  // GTK would load the graphics driver into this process, and draws only menus and dialogs here.
  if (process.platform === 'linux') process.env.GDK_GL = 'disable';
}
