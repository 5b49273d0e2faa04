import type { Log } from '../../functions/http/log.ts';
import { DAY_MS, HISTORY_KINDS } from '../../shared/nodes/retention.ts';
import type { FolderStore } from '../../shared/storage/folder-store.ts';

/** Removes old facts and reports now and every hour, in place of the bucket's lifecycle rules. */
export function startExpiry(objects: FolderStore, retentionDays: number, log: Log): { close(): Promise<void> } {
  async function sweep(): Promise<void> {
    try {
      for (const kind of HISTORY_KINDS) await objects.expire(kind, Date.now() - retentionDays * DAY_MS);
    } catch (error) {
      log.error(`Old facts and reports were not removed: ${String(error)}`, {});
    }
  }
  void sweep();
  const timer = setInterval(sweep, DAY_MS / 24);
  return { close: async () => clearInterval(timer) };
}
