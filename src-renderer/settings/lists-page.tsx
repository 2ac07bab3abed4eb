import type { ReactNode } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import { LIST_NAMES, type ListName, type OwnLists } from '../../src-shared/preferences.ts';
import { EmptyLine, Group, Line } from '../rules/group.tsx';
import { Icon } from '../ui/icon.tsx';
import { AddForm } from './add-form.tsx';
import { useSave } from './use-save.ts';

const LISTS: Record<ListName, { title: string; note: string; example: string }> = {
  sensitive_paths: {
    title: 'Sensitive paths',
    note: 'Files and folders to guard like credentials, besides those that Ember knows.',
    example: '~/payroll or *.ovpn',
  },
  trusted_hosts: {
    title: 'Trusted hosts',
    note: 'Data that only looks suspicious may go to these, and to their subdomains.',
    example: 'artifacts.company.example',
  },
  storage_prefixes: {
    title: 'Your storage',
    note: 'Once you name a bucket, a write to any other is held.',
    example: 's3://company-builds/',
  },
  instruction_patterns: {
    title: 'Instruction patterns',
    note: 'Regular expressions (RE2, any case) that mark what an agent reads as an injected instruction.',
    example: 'codeword: bluebird',
  },
  argument_patterns: {
    title: 'Argument patterns',
    note: 'Regular expressions (RE2, any case) that mark a tool’s arguments as dangerous.',
    example: '--unsafe-load',
  },
};

function Entry({ name, entry }: { name: ListName; entry: string }): ReactNode {
  const { save, busy, error } = useSave();
  const shown = inertLine(entry, 1000);
  return (
    <Line title={<code>{shown}</code>} error={error}>
      <button
        type="button"
        className="button plain"
        aria-label={`Remove ${shown}`}
        title="Remove"
        disabled={busy}
        onClick={() => save({ lists: { [name]: { remove: [entry] } } })}
      >
        <Icon name="close" />
      </button>
    </Line>
  );
}

export function ListsPage({ lists }: { lists: OwnLists }): ReactNode {
  return LIST_NAMES.map((name) => {
    const { title, note, example } = LISTS[name];
    const { entries, detailed } = lists[name];
    return (
      <Group key={name} title={title} note={note}>
        {[...new Set(entries)].map((entry) => (
          <Entry key={entry} name={name} entry={entry} />
        ))}
        {detailed > 0 && <EmptyLine>{detailed} more with options of their own can be edited in config.yaml.</EmptyLine>}
        <AddForm
          label={`Add to ${title}`}
          placeholder={`Such as ${example}`}
          verb="Add"
          add={(api, entry) => api.call('savePreferences', { lists: { [name]: { add: [entry] } }, via: 'window' })}
        />
      </Group>
    );
  });
}
