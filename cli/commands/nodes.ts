import * as api from '../../functions/api/operations/nodes.ts';
import type { HistoryKind } from '../../shared/nodes/retention.ts';
import { generateJson } from '../../shared/values/json.ts';
import { call, list } from '../api/client.ts';
import { indentJson } from '../indent-json.ts';
import type { FormatOptions, StorageOptions } from '../options.ts';
import { printTable, shortId, shortTime } from '../table.ts';

export async function listNodes(options: StorageOptions & FormatOptions): Promise<void> {
  const nodes = await list(options, api.listNodes, {});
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
  const operation = kind === 'facts' ? api.getFacts : api.getReport;
  console.log(indentJson(generateJson(await call(options, operation, { certname }))));
}
