import { type ReactNode, useState } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { EditableSettings, UpstreamName } from '../../src-shared/preferences.ts';
import { EmptyLine, Group, Line } from '../rules/group.tsx';
import { useSave } from './use-save.ts';

const TITLES: Record<UpstreamName, string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  chatgpt: 'ChatGPT login',
  gemini: 'Gemini',
  code_assist: 'Google login',
};

function Upstream({ name, url, has_credentials }: EditableSettings['upstreams'][number]): ReactNode {
  const { save, clear, busy, error } = useSave();
  const [typed, setTyped] = useState<string>();
  const [keep, setKeep] = useState(true);
  const isEdited = (typed ?? url) !== url || !keep;
  function reset(): void {
    setTyped(undefined);
    setKeep(true);
  }
  const credentials = (
    <label className="inline">
      <input type="checkbox" checked={keep} onChange={(event) => setKeep(event.target.checked)} />
      Keep its hidden credentials
    </label>
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save({ upstreams: { [name]: { url: typed ?? url, credentials: keep ? 'keep' : 'drop' } } }, reset);
      }}
    >
      <Line title={TITLES[name]} note={has_credentials && credentials} error={error}>
        <input
          className="group-field settings-address"
          aria-label={`${TITLES[name]} upstream`}
          aria-invalid={error !== undefined}
          spellCheck={false}
          value={typed ?? url}
          onChange={(event) => {
            setTyped(event.target.value);
            clear();
          }}
        />
        <button type="submit" className="button" disabled={busy || !isEdited}>
          Save
        </button>
      </Line>
    </form>
  );
}

export function UpstreamsPage({ upstreams, upstream_flag }: EditableSettings): ReactNode {
  return (
    <Group
      title="Upstreams"
      note="Where the proxy sends your agents’ requests, with their keys: a provider, a gateway or a local model."
    >
      {upstream_flag !== null && (
        <EmptyLine>
          For this run, <code>--upstream</code> sends everything to <code>{inertLine(upstream_flag)}</code>.
        </EmptyLine>
      )}
      {upstreams.map((upstream) => (
        <Upstream key={upstream.name} {...upstream} />
      ))}
    </Group>
  );
}
