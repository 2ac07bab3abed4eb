import type { ReactNode } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Query } from '../monitor/hooks.ts';
import { Icon, type IconName } from './icon.tsx';

export function Placeholder(props: { icon: IconName; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="placeholder">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

/** Stands in for the answer of a query that has none: loading, or why it failed. */
export function Pending({ query, subject }: { query: Query<unknown>; subject: string }): ReactNode {
  if (query.error === undefined) {
    return (
      <div className="placeholder loading">
        <p role="status">Loading {subject}…</p>
      </div>
    );
  }
  return (
    <Placeholder icon="alert" title={`Could not load ${subject}`}>
      <p role="alert">{inertLine(query.error, 400)}</p>
      <button type="button" className="button" onClick={query.retry}>
        Try again
      </button>
    </Placeholder>
  );
}

/** Says that an answer on screen could not be refreshed. */
export function Outdated({ query }: { query: Query<unknown> }): ReactNode {
  if (query.error === undefined) return null;
  return (
    <p className="banner" data-tone="caution" role="status">
      Not up to date: {inertLine(query.error)}
    </p>
  );
}
