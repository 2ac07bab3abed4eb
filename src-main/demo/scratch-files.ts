// The only files that the demo really has. They lie in its temporary home.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Scene, ScriptedCall } from './scenes.ts';
import { transcriptsDirOf } from './transcript.ts';

export async function setUpScenes(home: string, scenes: Scene[]): Promise<void> {
  await mkdir(transcriptsDirOf(home), { recursive: true });
  for (const { cwd, files = {} } of scenes) {
    await mkdir(cwd, { recursive: true });
    for (const [name, lines] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(cwd, name)), { recursive: true });
      await writeFile(path.join(cwd, name), `${lines.join('\n')}\n`);
    }
  }
}

/** Does to the scene's files what the call would have done, without running it. */
export async function actOut({ cwd }: Scene, { deletes = [] }: ScriptedCall): Promise<void> {
  for (const name of deletes) await rm(path.join(cwd, name), { recursive: true, force: true });
}
