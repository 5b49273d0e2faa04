import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { importSource } from '../bundle.js';
import { shared } from '../reference.js';
import { ROLES } from './bench.js';
import { count } from './figures.js';

const MOST_PERCENT = 4;

/** Each module's main class and each of its examples, on the `base` node. */
function requestsFor(modules, bench) {
  const directory = join(bench.scratch, 'empty');
  mkdirSync(directory, { recursive: true });
  const manifests = readdirSync(modules).flatMap((name) => {
    const examples = join(modules, name, 'examples');
    const paths = existsSync(examples) ? readdirSync(examples, { recursive: true }) : [];
    return [
      ...(existsSync(join(modules, name, 'manifests/init.pp')) ? [`include ${name}`] : []),
      ...paths.filter((path) => path.endsWith('.pp')).map((path) => readFileSync(join(examples, path), 'utf8')),
    ];
  });
  const common = { ...bench.node('base'), environment_dir: directory, basemodulepath: [modules] };
  return manifests.map((code) => JSON.stringify({ ...common, code }));
}

function rowOf(name, uses, mostPercent) {
  const starting = uses.filter(({ startsVm }) => startsVm).length;
  const percent = (100 * starting) / uses.length;
  const counted = `${count(starting)} of ${count(uses.length)}`;
  return {
    cells: [`Compiles that start the Ruby VM, ${name}`, '', counted, `${percent.toFixed(1)}%`],
    ...(mostPercent && { target: `${mostPercent}%`, isMet: percent <= mostPercent }),
  };
}

export async function vm(bench, { 'public-modules': modules }) {
  const { vmUse } = await importSource('scripts/bench/vm-use.js');
  const { directory, basemodulepath } = bench.fleet;
  const fleet = ROLES.map((role) =>
    JSON.stringify({ ...bench.node(role), environment_dir: directory, basemodulepath }),
  );
  const extract = ['--only', bench.isQuick ? '^modules/a' : '^modules/', '--extract', join(bench.scratch, 'cases')];
  const suite = execFileSync(join(shared, 'conformance/check'), extract, { encoding: 'utf8', maxBuffer: Infinity });
  const rows = [
    rowOf('the fleet', fleet.map(vmUse)),
    rowOf('the `modules` suite', suite.trimEnd().split('\n').map(vmUse)),
  ];
  if (modules === undefined) return rows;
  // Many a class needs parameters, and fails before it reaches any Ruby.
  const compiled = requestsFor(resolve(modules), bench)
    .map(vmUse)
    .filter(({ ok }) => ok);
  return [...rows, rowOf('the given modules', compiled, MOST_PERCENT)];
}
