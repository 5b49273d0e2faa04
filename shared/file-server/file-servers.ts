import { LRUCache } from 'lru-cache';
import type { CodeStore } from '../code/version/code-store.ts';
import { FileServer } from './file-server.ts';

/** The file servers of the code versions that were last asked for. */
export class FileServers {
  private readonly opened = new LRUCache<string, Promise<FileServer>>({ max: 16 });

  constructor(private readonly store: CodeStore) {}

  open(environment: string, codeId: string): Promise<FileServer> {
    const key = `${environment}/${codeId}`;
    let server = this.opened.get(key);
    if (!server) {
      this.opened.set(key, (server = FileServer.open(this.store, environment, codeId)));
      server.catch(() => this.opened.delete(key));
    }
    return server;
  }
}
