import { UnsupportedError } from '../../base/errors.ts';
import { compile } from '../../compiler/compile.ts';
import type { Outside } from '../../compiler/evaluation/outside.ts';
import { concealing } from '../../compiler/lookup/placeholder.ts';
import { readNode } from '../../compiler/node.ts';
import { compileForStore } from '../../stage/fleet/compile.ts';
import { catalogVersion, openDeployed } from '../threads/deployed-code.ts';
import { openCode } from '../threads/open.ts';
import type { DeployedCode, Job, JobResult } from '../threads/protocol.ts';

/** A compile for someone other than the node's agent. */
export interface Preview extends Job {
  /** Whether the caller may see what eyaml hides. */
  readonly decrypts: boolean;
  /** In place of the main manifest. */
  readonly manifest?: string;
  readonly keepsExported?: boolean;
  /** For a catalog that will be applied. Otherwise what functions write under `vardir` is thrown away. */
  readonly keepsState?: boolean;
  /** Whether the result should have what the fleet keeps of the catalog. */
  readonly isStored?: boolean;
  /** The code as a server would have it. `code` then gives only the keys and the private files of this machine. */
  readonly version?: DeployedCode;
}

/** A name that is looked up can carry anything out, and its answer maps the server's network. */
const OFFLINE: Partial<Outside> = {
  // Given code could run any program there.
  sidecar: undefined,
  resolve(name) {
    throw new UnsupportedError(`A compile of given code gets no DNS, so '${name}' cannot be looked up`);
  },
};

export function run(preview: Preview): JobResult {
  const { code, node, decrypts, manifest, keepsExported, keepsState, isStored, version } = preview;
  const opened = openCode(code, node);
  const whole = version ? openDeployed(version) : opened.environment;
  const environment = manifest === undefined ? whole : whole.variant({ code: manifest });
  const world = decrypts ? opened.outside : concealing(opened.outside);
  const state = keepsState ? world.state : world.state && { ...world.state, commit: undefined };
  const outside = { ...world, state, ...(manifest === undefined ? {} : OFFLINE) };
  const ids = code.kind === 'deployed' && { codeId: code.codeId, version: catalogVersion(code, environment) };
  const options = { ...ids, keepsExported };
  const result = isStored
    ? compileForStore(
        environment,
        () => readNode(node),
        outside,
        options,
        () => undefined,
      )
    : compile(environment, readNode(node), outside, options);
  return result.ok ? { ...result, catalog: new TextEncoder().encode(result.catalog) } : result;
}
