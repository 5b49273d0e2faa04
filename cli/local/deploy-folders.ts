import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../../functions/http/log.ts';
import { requirePath, requireSources } from '../../shared/code/sources.ts';
import { buildVersion } from '../../shared/code/version/build.ts';
import { deploy } from '../../shared/code/version/deploy.ts';
import { PuppetError } from '../../shared/errors.ts';
import { InputError } from '../../shared/input.ts';
import type { Storage } from '../../shared/storage/storage.ts';
import type { SharedCodeOptions } from '../options.ts';

export interface FolderOptions extends SharedCodeOptions {
  readonly environments?: string;
  readonly state: string;
}

/** Deploys each folder as an environment, and gives the places of the eyaml keys that they name. */
export async function deployFolders(storage: Storage, options: FolderOptions, log: Log): Promise<Map<string, string>> {
  const { environments, basemodulepath = [], hieraConfig, state } = options;
  const keys = new Map<string, string>();
  if (environments === undefined) return keys;
  requirePath(environments, 'folder', 'The folder of environments');
  requireSources({ directory: environments, basemodulepath, hieraConfig });

  for (const environment of readdirSync(environments).sort()) {
    const directory = join(environments, environment);
    const isFolder = statSync(directory, { throwIfNoEntry: false })?.isDirectory();
    if (!isFolder || environment.startsWith('.') || directory === state) continue;
    try {
      const version = buildVersion({ directory, basemodulepath, hieraConfig }, environment, [state]);
      await deploy(storage, environment, version);
      for (const [virtual, disk] of version.privateKeys) keys.set(virtual, disk);
      for (const note of version.notes) log.info(note, { environment });
      log.info('Deployed', { environment, code_id: version.codeId });
    } catch (error) {
      // One broken branch must not keep the others from being served.
      if (!(error instanceof InputError || error instanceof PuppetError)) throw error;
      log.error(`Not deployed: ${error.message}`, { environment });
    }
  }
  return keys;
}
