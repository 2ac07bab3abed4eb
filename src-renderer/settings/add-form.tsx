import { type ReactNode, useState } from 'react';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { Fault } from '../rules/group.tsx';
import { useAction } from '../rules/use-action.ts';

interface Props {
  label: string;
  placeholder: string;
  verb: string;
  add: (api: MonitorApi, text: string) => Promise<unknown>;
}

/** The last line of a list. What was typed stays until the monitor has taken it. */
export function AddForm({ label, placeholder, verb, add }: Props): ReactNode {
  const [text, setText] = useState('');
  const action = useAction();
  return (
    <form
      className="group-line settings-form"
      onSubmit={(event) => {
        event.preventDefault();
        action.run((api) => add(api, text.trim()).then(() => setText((now) => (now === text ? '' : now))));
      }}
    >
      <input
        className="group-field"
        aria-label={label}
        aria-invalid={action.error !== undefined}
        placeholder={placeholder}
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          action.clear();
        }}
      />
      <button type="submit" className="button" disabled={action.busy || text.trim() === ''}>
        {verb}
      </button>
      <Fault error={action.error} />
    </form>
  );
}
