import type { ReactNode } from 'react';
import type { Asker, Story } from '../../src-shared/inbox.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { agentName, projectName } from '../ui/wording.ts';

/** Foreign text is set apart, so that it cannot pass for Ember's own words. */
const Named = ({ text }: { text: string }): ReactNode => <code className="named">{inertLine(text, 72)}</code>;

function WhoAsked({ asker }: { asker: Asker }): ReactNode {
  if (asker.who !== 'content') return asker.who === 'user' ? ', which you named yourself' : ', which nobody asked for';
  return (
    <>
      {asker.how === 'ordered' ? ', as told by ' : ', prompted by '}
      <Named text={asker.name} />
    </>
  );
}

/** Which agent, in which project, wanted to do what, and who asked. */
export function Sentence({ story: { finding, call, source } }: { story: Story }): ReactNode {
  const actor = (
    <>
      <strong>{agentName(finding.agent)}</strong> in <strong>{projectName(finding.cwd)}</strong>
    </>
  );
  if (call) {
    return (
      <>
        {actor} {finding.action === 'ask' ? 'wants' : 'wanted'} to {call.verb} <Named text={call.object} />
        <WhoAsked asker={call.asker} />.
      </>
    );
  }
  if (source === null) return finding.cwd === null ? 'Something needs a look.' : <>{actor} needs a look.</>;
  return (
    <>
      {actor} was given suspicious content by <Named text={source} />.
    </>
  );
}
