import { summary } from '../effects-support.ts';

/** The summary without the bare fact that a program ran, and with each feeder spelt out by its kind. */
export function outline(found) {
  const lines = summary({ effects: found.effects.map((effect) => ({ ...effect, fed_by: undefined })) });
  return found.effects.flatMap(({ kind, traits, fed_by = [] }, at) => {
    const feeders = [...new Set(fed_by.map((index) => found.effects[index].kind))].filter((each) => each !== 'execute');
    if (kind === 'execute' && traits.length === 0 && feeders.length === 0) return [];
    return [feeders.length > 0 ? `${lines[at]} <${feeders.join()}` : lines[at]];
  });
}
