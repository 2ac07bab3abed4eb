import path from 'node:path';
import { type Found, fromSettings, hooksIn, type Inventory, layers, serversIn, skillsIn } from '../inventory.ts';

export const inventory: Inventory = async (site) => {
  const both = (...files: string[]): Found[] =>
    layers(
      site,
      files.map((file) => path.join(site.home, file)),
      files,
    );
  return [
    ...(await fromSettings(site, both('.cursor/mcp.json'), ({ mcpServers }, found) => serversIn(mcpServers, found))),
    ...(await fromSettings(site, both('.cursor/hooks.json'), ({ hooks }, found) => hooksIn(hooks, found))),
    ...(await skillsIn(site, both('.cursor/skills', '.agents/skills'))),
  ];
};
