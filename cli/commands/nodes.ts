import { InputError } from '../../shared/input.ts';
import { readLatest, summarizeNodes } from '../../shared/nodes/history.ts';
import type { HistoryKind } from '../../shared/nodes/retention.ts';
import { indentJson } from '../indent-json.ts';
import type { FormatOptions, StorageOptions } from '../options.ts';
import { printTable, shortId, shortTime } from '../table.ts';
import { usingStorage } from '../storage.ts';

export async function listNodes(options: StorageOptions & FormatOptions): Promise<void> {
  const nodes = await usingStorage(options, summarizeNodes);
  if (options.format === 'json') return console.log(JSON.stringify(nodes, undefined, 2));
  printTable([
    ['NODE', 'LAST RUN', 'STATUS', 'ENVIRONMENT', 'CODE VERSION'],
    ...nodes.map((node) => [
      node.certname,
      shortTime(node.report_at ?? node.facts_at),
      node.status ?? 'no report',
      node.environment ?? '-',
      shortId(node.code_id),
    ]),
  ]);
}

export async function showLatest(kind: HistoryKind, certname: string, options: StorageOptions): Promise<void> {
  const json = await usingStorage(options, (storage) => readLatest(storage, kind, certname));
  if (json === undefined) throw new InputError(`No ${kind} of '${certname}' ${kind === 'facts' ? 'are' : 'is'} stored`);
  console.log(indentJson(json));
}
