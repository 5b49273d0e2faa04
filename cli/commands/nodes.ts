import { InputError } from '../../shared/input.ts';
import { readLatest, summarizeNodes } from '../../shared/nodes/history.ts';
import type { HistoryKind } from '../../shared/nodes/retention.ts';
import { indentJson } from '../indent-json.ts';
import type { StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';

function printTable(rows: readonly string[][]): void {
  const widths = rows.reduce((most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)), [0]);
  for (const row of rows)
    console.log(
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

export async function listNodes(options: StorageOptions & { format: 'text' | 'json' }): Promise<void> {
  const nodes = await usingStorage(options, summarizeNodes);
  if (options.format === 'json') return console.log(JSON.stringify(nodes, undefined, 2));
  printTable([
    ['NODE', 'LAST RUN', 'STATUS', 'ENVIRONMENT', 'CODE VERSION'],
    ...nodes.map((node) => [
      node.certname,
      (node.report_at ?? node.facts_at)?.replace(/\.\d+/, '') ?? '-',
      node.status ?? 'no report',
      node.environment ?? '-',
      node.code_id?.slice(0, 12) ?? '-',
    ]),
  ]);
}

export async function showLatest(kind: HistoryKind, certname: string, options: StorageOptions): Promise<void> {
  const json = await usingStorage(options, (storage) => readLatest(storage, kind, certname));
  if (json === undefined) throw new InputError(`No ${kind} of '${certname}' ${kind === 'facts' ? 'are' : 'is'} stored`);
  console.log(indentJson(json));
}
