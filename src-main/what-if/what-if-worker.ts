import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../src-shared/errors.ts';
import type { Proposal, WhatIfReport } from '../../src-shared/what-if.ts';
import { ruleFileSchema } from '../engine/index.ts';
import type { Policy } from '../policy/scopes.ts';
import { loadConfig, loadUserRulebook } from '../settings/config-file.ts';
import { readWorkspaceSettings } from '../settings/workspace-file.ts';
import { readYamlFile } from '../settings/yaml-file.ts';
import { openForReading } from '../store/database.ts';
import { replay } from './replay.ts';

export interface Job {
  dataDir: string;
  user: Policy;
  proposal: Proposal;
}

export type Done = { report: WhatIfReport } | { error: string };

function work({ dataDir, user, proposal }: Job): Done {
  try {
    const config = loadConfig(dataDir);
    const rulebook = loadUserRulebook(dataDir, config);
    const { rule_file } = proposal;
    const proposedRulebook = rule_file
      ? loadUserRulebook(dataDir, config, readYamlFile(rule_file, ruleFileSchema))
      : rulebook;
    using parts = new DisposableStack();
    const db = parts.adopt(openForReading(dataDir), (opened) => void opened.close());
    const workspaceSettings = (workspace: string): object => readWorkspaceSettings(workspace, () => {});
    return { report: replay({ db, proposal, user, rulebook, proposedRulebook, workspaceSettings }) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

parentPort?.postMessage(work(workerData as Job));
