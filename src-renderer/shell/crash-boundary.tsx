import { Component, type ReactNode } from 'react';
import { messageOf } from '../../src-shared/errors.ts';
import { Pending } from '../ui/placeholder.tsx';

/** Keeps the toolbar and the other views usable when one view throws. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return <Pending query={{ error, retry: () => this.setState({ error: undefined }) }} subject="this view" />;
  }
}
