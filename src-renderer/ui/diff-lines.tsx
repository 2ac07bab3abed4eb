import type { ReactNode } from 'react';

const LINE_TONES: Record<string, string> = { '+': 'good', '-': 'danger', '@': 'neutral' };

/** The hunks of a unified diff. The caller has made the lines inert. */
export function DiffLines({ lines }: { lines: string[] }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
    <pre className="quoted diff-lines" tabIndex={0}>
      {lines.map((line, index) => (
        <span key={index} data-tone={LINE_TONES[line.charAt(0)]}>
          {line.replace(/^@@ .*\+(\d+).*/, 'From line $1')}
        </span>
      ))}
    </pre>
  );
}
