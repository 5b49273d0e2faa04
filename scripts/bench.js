// Measures Stringless beside Puppet Server on the reference fleet, and prints a table. The method is in
// docs/reference/performance.md. Parts can be run alone: `npm run bench -- cold memory`. `--quick` only tries the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Bench } from './bench/bench.js';
import { cold } from './bench/cold.js';
import { redeploy, versions } from './bench/deploys.js';
import { fleet } from './bench/fleet.js';
import { scaling } from './bench/scaling.js';
import { vm } from './bench/vm.js';
import { duration, heavy, memory, warm } from './bench/warm.js';

/** In the order in which they run: the fleet's Puppet Server starts late, so that it takes no time from the rest. */
const PARTS = { fleet, redeploy, versions, vm, duration, heavy, cold, warm, memory, scaling };
const NAMES = [...Object.keys(PARTS), 'diff'];
const SHOWN = ['cold', 'duration', 'memory', 'scaling', 'versions', 'redeploy', 'vm'];

const OPTIONS = {
  quick: { type: 'boolean' },
  'heavy-modules': { type: 'string' },
  'public-modules': { type: 'string' },
};
const { values, positionals } = parseArgs({
  options: OPTIONS,
  allowPositionals: true,
  strict: false,
});
const chosen = positionals.length > 0 ? positionals : NAMES;
if (chosen.some((name) => !NAMES.includes(name)) || Object.keys(values).some((name) => !(name in OPTIONS))) {
  console.error(
    `Usage: npm run bench -- [--quick] [--heavy-modules DIR] [--public-modules DIR] [${NAMES.join('] [')}]`,
  );
  process.exit(1);
}

function printTable(subject, rows, peer = 'Puppet Server') {
  if (rows.length === 0) return;
  const all = [
    [subject, peer, 'Stringless', 'Result', 'Target'],
    ...rows.map(({ cells, target = '', isMet }) => [...cells, isMet === false ? `${target}: MISSED` : target]),
  ];
  console.log();
  const widths = all[0].map((_, column) => Math.max(...all.map((row) => row[column].length)));
  all.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  for (const row of all) console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
}

const measures = new Map();
const bench = new Bench(values.quick === true);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => bench.close().finally(() => process.exit(1)));
try {
  for (const [name, measure] of Object.entries(PARTS)) {
    if (!chosen.includes(name)) continue;
    console.error(`${Math.round(performance.now() / 1000)} s: measuring ${name}`);
    measures.set(name, await measure(bench, values));
  }
} finally {
  await bench.close();
  const [roles, rows] = [['warm', 'heavy'], SHOWN].map((names) => names.flatMap((name) => measures.get(name) ?? []));
  console.log(`\nNode ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
  printTable('Role', roles);
  printTable('Measure', rows);
  printTable('Fleet', measures.get('fleet') ?? [], 'PuppetDB');
  if ([...measures.values()].flat().some(({ isMet }) => isMet === false)) process.exitCode = 2;
}

if (chosen.includes('diff')) {
  const script = fileURLToPath(new URL('bench-diff.js', import.meta.url));
  const args = values.quick ? ['--nodes', '30', '--many', '0', '--no-peer'] : [];
  const [status] = await once(spawn(process.execPath, [script, ...args], { stdio: 'inherit' }), 'close');
  if (status !== 0) process.exitCode = status ?? 1;
}
