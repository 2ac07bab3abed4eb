import type { ImportProgress } from './monitor-api.ts';

const timeLeft = (seconds: number): string =>
  seconds < 90
    ? `about ${Math.max(5, Math.round(seconds / 5) * 5)} seconds`
    : `about ${Math.round(seconds / 60)} minutes`;

/** Such as "120 of 415 transcripts, about 20 seconds left". */
export function describeProgress({ done, total, seconds_left }: ImportProgress): string {
  const files = `${done.toLocaleString('en')} of ${total.toLocaleString('en')} transcript${total === 1 ? '' : 's'}`;
  return seconds_left === undefined ? files : `${files}, ${timeLeft(seconds_left)} left`;
}
