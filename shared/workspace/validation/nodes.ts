import pMap from 'p-map';
import { InputError } from '../../base/input.ts';
import { escapeRegExp } from '../../base/patterns.ts';
import { plural, someOf } from '../../base/wording.ts';
import { provideVersion } from '../../run/requests/derive-version.ts';
import type { Layout } from '../../stage/code/layout.ts';
import { fromListedPath } from '../../stage/code/paths.ts';
import type { NodePair } from '../../tools/diff/comparison.ts';
import { Blockers, type Blocker } from '../../tools/validation/blockers.ts';
import type { Finding } from '../../tools/validation/findings.ts';
import { blockerOf, type NodeBlocker } from '../../tools/validation/node-trial.ts';
import { defaultThreads, startCompiler, type LimitOptions } from '../compiler.ts';
import type { Progress } from '../diff/local.ts';
import { readPairs } from '../diff/nodes.ts';
import type { DiffOptions } from '../diff/options.ts';
import { diskCode } from '../disk-job.ts';
import type { Site, SiteOptions } from './site.ts';

export interface NodesOptions extends SiteOptions, LimitOptions, Pick<DiffOptions, 'node' | 'fact' | 'classification'> {
  readonly nodes: string;
}

/** Whether a site's nodes would get their catalogs. */
export interface NodesReport {
  readonly nodes: { readonly total: number; readonly blocked: number };
  readonly blockers: readonly Blocker[];
  /** Those about files that some node reads. None blocks a node. */
  readonly findings: readonly Finding[];
  readonly unreached: readonly Finding[];
  readonly notes: readonly string[];
}

/** Turns a server's paths in a text into those of this disk. */
function pathsOnDisk({ roots }: Layout): (text: string) => string {
  const disk = new Map(roots.map((root) => [root.virtual, root.disk]));
  const pattern = new RegExp(`(?:${[...disk.keys()].map(escapeRegExp).join('|')})(?![\\w.-])`, 'g');
  return (text) => text.replace(pattern, (virtual) => disk.get(virtual) ?? virtual);
}

function notesOn({ empty, lackedKey, gemWarnings, nodes }: Blockers): string[] {
  const notes = [...gemWarnings]
    .sort()
    .map((warning) => `${warning}. If your present server has it, catalogs may differ.`);
  if (lackedKey.length > 0)
    notes.push(
      `eyaml's private key is not here, so placeholders stood for its values on ${plural(lackedKey.length, 'node')}.`,
    );
  if (empty.length > 0) {
    const which = empty.length === nodes.length ? 'any node' : someOf(empty.sort(), 5);
    notes.push(`No resource is declared for ${which}. If a classifier gives the classes, add --classification.`);
  }
  return notes;
}

/** Compiles every node from the code version that a deploy would make, so that it fails wherever a server would. */
export async function validateNodes(site: Site, options: NodesOptions, progress: Progress): Promise<NodesReport> {
  const { name: environment, provided, built } = site;
  const stopsAll = ({ fatal, stops }: Finding): boolean => fatal || stops === 'deploy';
  const ofAll = site.findings.filter(stopsAll).map(({ message, file, line }) => {
    return { message, file, line, remedy: 'Fix this first: `deploy` refuses the environment' };
  });
  const size = defaultThreads();
  const [blockers, notes, code] = [new Blockers(), new Set<string>(), diskCode(options)];
  const deployed = built && { environment, version: built.version };
  const compiler = startCompiler({ ...options, deployed, conceals: true, warn: (note) => notes.add(note) }, { size });
  const onDisk = built ? pathsOnDisk(built.layout) : (text: string) => text;
  const local = (one: NodeBlocker): NodeBlocker => ({
    ...one,
    message: onDisk(one.message),
    file: one.file && onDisk(one.file),
  });
  if (built) provideVersion(compiler, built.version);

  async function tryOne({ from: node }: NodePair): Promise<void> {
    if ('error' in node) {
      blockers.add(node.certname, { blockers: [...ofAll, { message: node.error, remedy: 'Fix the classification' }] });
    } else if (built) {
      const { codeId, refusedLinks: listed } = built.version;
      const root = built.layout.environment.virtual;
      const refusedLinks = listed.map((link) => ({ ...link, path: fromListedPath(link.path, root) }));
      const version = { kind: 'deployed', environment, codeId } as const;
      const result = await compiler.run('tryNode', { code, node, version, provided, refusedLinks });
      const trial = result.ok ? result : { blockers: [blockerOf(result.error)], read: [] };
      blockers.add(node.certname, {
        ...trial,
        blockers: [...ofAll, ...trial.blockers.map(local)],
        read: trial.read.map(onDisk),
      });
    } else blockers.add(node.certname, { blockers: ofAll });
    progress.advance();
  }

  try {
    await pMap(readPairs(options.nodes, options, notes), tryOne, { concurrency: size });
  } finally {
    await compiler.close();
  }
  if (blockers.nodes.length === 0) throw new InputError(`No node of ${options.nodes} was chosen, so none was compiled`);
  const list = blockers.list();
  const { reached, unreached } = blockers.sort(site.findings.filter((finding) => !stopsAll(finding)));
  return {
    nodes: { total: blockers.nodes.length, blocked: new Set(list.flatMap(({ nodes }) => nodes)).size },
    blockers: list,
    findings: reached,
    unreached,
    notes: [...notes, ...notesOn(blockers)],
  };
}
