import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { buildVersion } from '../../shared/code/version/build.ts';
import { deploy } from '../../shared/code/version/deploy.ts';
import type { SharedCodeOptions, StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';

export interface DeployOptions extends SharedCodeOptions, StorageOptions {
  readonly environmentDir?: string;
  readonly environment?: string;
  readonly validate: boolean;
  readonly repair?: boolean;
}

export async function deployEnvironment(options: DeployOptions): Promise<void> {
  const { environmentDir: directory = process.cwd(), basemodulepath = [], hieraConfig, state } = options;
  const name = options.environment ?? basename(directory);
  const version = buildVersion({ directory, basemodulepath, hieraConfig }, name, state ? [state] : []);
  for (const note of version.notes) console.error(note);
  if (state !== undefined) mkdirSync(state, { recursive: true, mode: 0o700 });
  const { moved, uploadedFiles } = await usingStorage(options, (storage) => deploy(storage, name, version, options));
  console.error(`Uploaded ${uploadedFiles} of ${version.listing.files.length} files`);
  console.log(`${name} ${moved ? 'now' : 'already'} serves ${version.codeId}`);
}
