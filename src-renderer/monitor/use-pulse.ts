import { useEffect, useState } from 'react';
import { useConnection } from './hooks.ts';

const ASK_EVERY_MS = 2000;
const PATIENCE_MS = 5000;

/** Whether the monitor answers. A frozen one keeps its connections open and sends no change, so only asking tells. */
export function usePulse(): boolean {
  const connection = useConnection();
  const [isAnswering, setIsAnswering] = useState(true);
  useEffect(() => {
    let isAsking = false;
    async function ask(): Promise<void> {
      if (isAsking || document.hidden) return;
      isAsking = true;
      const deadline = setTimeout(() => setIsAnswering(false), PATIENCE_MS);
      setIsAnswering(
        await connection.call('status', {}).then(
          () => true,
          () => false,
        ),
      );
      clearTimeout(deadline);
      isAsking = false;
    }
    const timer = setInterval(() => void ask(), ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [connection]);
  return isAnswering;
}
