import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import type { Sources } from '../../shared/code/sources.ts';
import { buildVersion } from '../../shared/code/version/build.ts';
import { deploy } from '../../shared/code/version/deploy.ts';
import { InputError } from '../../shared/input.ts';
import { deployThrough } from '../api/deploy.ts';
import { usingServer } from '../api/remote.ts';
import type { SharedCodeOptions, StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';

export interface DeployOptions extends SharedCodeOptions, StorageOptions {
  readonly environmentDir?: string;
  readonly environment?: string;
  readonly validate: boolean;
  readonly repair?: boolean;
}

async function check(sources: Sources, name: string): Promise<void> {
  const { describeFinding, validateSources } = await import('./validate.ts');
  const findings = validateSources(sources, { name }).filter(({ severity }) => severity !== 'slow');
  for (const finding of findings) console.error(describeFinding(finding));
  if (findings.some(({ fatal }) => fatal)) {
    throw new InputError('Nothing was deployed, since no node could get a catalog. --no-validate deploys it anyway');
  }
}

export async function deployEnvironment(options: DeployOptions): Promise<void> {
  const { environmentDir: directory = process.cwd(), basemodulepath = [], hieraConfig, state } = options;
  const name = options.environment ?? basename(directory);
  const sources = { directory, basemodulepath, hieraConfig };
  if (options.validate) await check(sources, name);
  const version = buildVersion(sources, name, state ? [state] : []);
  for (const note of version.notes) console.error(note);
  if (state !== undefined) mkdirSync(state, { recursive: true, mode: 0o700 });
  const { moved, uploadedFiles } = await (options.server === undefined
    ? usingStorage(options, (storage) => deploy(storage, name, version, options))
    : usingServer(options.server, options, (remote) => deployThrough(remote, name, version, options)));
  console.error(`Uploaded ${uploadedFiles} of ${version.listing.files.length} files`);
  console.log(`${name} ${moved ? 'now' : 'already'} serves ${version.codeId}`);
}
