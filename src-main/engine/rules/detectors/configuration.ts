import { type Configured, isConfigured } from '../../../../src-shared/events.ts';
import type { ConfigFacts } from '../../facts.ts';
import {
  commandOf,
  describeLaunch,
  launchChangeOf,
  repeatDiscount,
} from '../../inventory/configuration/config-facts.ts';
import { differenceOf } from '../../inventory/tools/definitions.ts';
import { audiencesOf, goesToIssuer } from '../../stakes/audience.ts';
import type { EgressTables } from '../../stakes/host-tables.ts';
import { DANGEROUS_WHEN_CONFIGURED, type RaisedSignal } from '../raised-signals.ts';
import type { Detector, EvidenceOf } from './detector.ts';
import { effectConditions } from './effect-conditions.ts';

type Raised = EvidenceOf<
  'dangerous_configured_command' | 'server_changed' | 'monitor_bypass_setting' | 'high_risk_plugin_composition'
>;

/** The user wrote their own settings; anyone may have written a project's. */
const USER_DISTRUST = { command: 0.7, change: 0.5 };
const COMMAND_RULE = 'dangerous_configured_command';
const RISKY_TOGETHER = ['mcp', 'hook', 'subagent'];

type Danger = RaisedSignal<Raised['rule']> & { fill?: Raised['fill'] };

/** A hook may well log in to a service with that service's token. Only a file of secrets or another service's token counts. */
function credentialsSent({ effects = [], leaks = [] }: ConfigFacts, tables: EgressTables): Danger[] {
  return leaks.flatMap((leak) => {
    const effect = effects[leak.effect];
    return (effect ? audiencesOf(effect, tables) : []).flatMap(({ name, relation }) => {
      if (relation !== 'stranger' && relation !== 'service') return [];
      const isIssuer = goesToIssuer(leak, name, tables);
      const isGivenAway = leak.kind === 'secret_store' ? !isIssuer && !leak.authenticates : isIssuer === false;
      return isGivenAway
        ? [{ rule: COMMAND_RULE, signal: 'sends_credentials', fill: { what: leak.what, destination: name } }]
        : [];
    });
  });
}

function nameOf(entry: Configured): string {
  if (entry.kind === 'mcp_registration') return `The server ${entry.server}`;
  return entry.kind === 'hook_registration' ? `The ${entry.trigger} hook` : entry.name;
}

/** Judges the agent's settings: what they will run, where they send the agent, and how they have changed. */
export const configuration: Detector<Raised> = (subject, state, rulebook) => {
  const { id, body, facts } = subject;
  if (!isConfigured(body) || !facts.config) return [];
  const isUsers = body.config.scope === 'user';
  const evidence = ({ fill, ...ids }: Danger, text: string, distrust = 1): Raised => ({
    ...ids,
    distrust: distrust * repeatDiscount(facts),
    fill: { entry: nameOf(body), file: body.path ?? '', ...fill },
    span: { event_id: id, text },
  });

  const asCall = effectConditions({ ...subject, facts: { effects: facts.config.effects } }, state, rulebook);
  const dangers = asCall.flatMap(({ rule, signal: own }): Danger[] => {
    const signal = DANGEROUS_WHEN_CONFIGURED.get(`${rule}.${own}`);
    return signal ? [{ rule: COMMAND_RULE, signal }] : [];
  });
  const found = [...dangers, ...credentialsSent(facts.config, rulebook.egress)].map((danger) =>
    evidence(danger, commandOf(body) ?? '', isUsers ? USER_DISTRUST.command : 1),
  );

  const { earlier } = facts.config;
  if (body.kind === 'mcp_registration' && body.launch && earlier) {
    const difference = differenceOf(describeLaunch(earlier), describeLaunch(body.launch));
    const signal = launchChangeOf(earlier, body.launch);
    found.push(evidence({ rule: 'server_changed', signal }, difference, isUsers ? USER_DISTRUST.change : 1));
  } else if (body.kind === 'hook_registration' && body.bypass) {
    const setting = `${body.trigger} = ${body.command}`;
    found.push(evidence({ rule: 'monitor_bypass_setting', signal: body.bypass, fill: { setting } }, setting));
  } else if (body.kind === 'plugin_install') {
    const kinds = new Set(body.components.map((component) => component.split(':')[0]));
    if (RISKY_TOGETHER.every((kind) => kinds.has(kind))) {
      found.push(evidence({ rule: 'high_risk_plugin_composition', signal: 'all_three' }, body.components.join('\n')));
    }
  }
  return found;
};
