// Times the classification of the fleet's `web` node against 1,000 groups, and its compile, alternately.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle, dist, root } from './bundle.js';
import { copyFleet, publicModules } from './reference.js';

const [GROUPS, WARM_UP, ROUNDS] = [1000, 100, 200];
const SOURCES = [
  ...['classifier', 'document', 'operations'].map((name) => `shared/stage/classification/${name}`),
  ...['build', 'deploy'].map((name) => `shared/stage/code/${name}`),
  ...['database', 'folder-store'].map((name) => `shared/storage/local/${name}`),
  ...['json', 'plain-data'].map((name) => `shared/language/values/${name}`),
  ...['pool', 'stage-services'].map((name) => `shared/run/threads/${name}`),
];

/** The command's bundle exports nothing, so the sources are bundled again. */
async function importSources() {
  const contents = SOURCES.map((path) => `export * from './${path}.ts';`).join('\n');
  const outfile = join(dist, 'bench-sources.js');
  await bundle({ stdin: { contents, resolveDir: root }, outdir: undefined, outfile, packages: 'external' });
  return import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
}

/** All are siblings, so that no rule is skipped, and each ends in the comparison that decides. One in 41 matches. */
function group(index) {
  const fits = index % 41 === 0;
  const comparisons = [
    { fact: 'role', equals: fits ? 'web' : `role${index}` },
    { trusted: 'certname', matches: fits ? `^(web|x${index})` : `^(app|db)${index}-\\d+\\.` },
    { fact: 'processors.count', at_least: fits ? 1 : 1000 + index },
    { fact: 'os.release.full', version_at_least: fits ? `1.${index}` : `99.${index}` },
  ];
  const common = { not: { fact: 'os.family', one_of: ['windows', 'Darwin'] } };
  return {
    name: `group ${index}`,
    rule: { and: [common, comparisons[index % comparisons.length]] },
    nodes: [`node${index}.example.com`],
    classes: { [`profile::p${index}`]: { port: index, names: ['a', 'b'] } },
    variables: { [`v${index}`]: index },
  };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const sources = await importSources();
const { scratch, environments } = copyFleet();
const database = await sources.startDatabase();
const { table } = database;
const storage = { table, objects: new sources.FolderStore(join(scratch, 'objects')) };
const compiler = new sources.CompilerPool({
  file: pathToFileURL(join(dist, 'worker.js')),
  services: sources.stageServices(storage),
});

try {
  const directory = join(environments, 'production');
  const version = sources.buildVersion({ directory, basemodulepath: [publicModules()] }, 'production');
  await sources.deploy(storage, 'production', version);
  const groups = sources.readJson(JSON.stringify({ groups: Array.from({ length: GROUPS }, (_, at) => group(at)) }));
  await sources.applyClassification(storage, sources.readDocument(groups, 'The groups'), { by: 'benchmark' });

  const web = sources.readJson(readFileSync(join(directory, 'nodes/web.json'), 'utf8'));
  const subject = { certname: web.get('certname'), facts: web.get('facts') };
  const job = {
    code: { kind: 'deployed', environment: 'production', codeId: version.codeId },
    node: { certname: subject.certname, facts: `{"values":${sources.generateJson(subject.facts)}}` },
  };

  let round;
  const getMany = table.getMany.bind(table);
  table.getMany = async (...addresses) => {
    const start = performance.now();
    const items = await getMany(...addresses);
    round.reads++;
    round.items += addresses.length;
    round.reading += performance.now() - start;
    return items;
  };

  const classifier = new sources.Classifier(table);
  const rounds = [];
  while (rounds.length < WARM_UP + ROUNDS) {
    rounds.push((round = { reads: 0, items: 0, reading: 0 }));
    const start = performance.now();
    round.matched = (await classifier.classify(subject, 'production')).node.classes.size;
    const classified = performance.now();
    const result = await compiler.compile(job);
    if (!result.ok) throw new Error(result.error.message);
    round.compile = performance.now() - classified;
    round.whole = classified - start;
    round.work = round.whole - round.reading;
  }

  const [first, counted] = [rounds[0], rounds.slice(WARM_UP)];
  const typical = (name) => median(counted.map((round) => round[name]));
  const most = (name) => Math.max(...counted.map((round) => round[name]));
  const share = (name) => `${typical(name).toFixed(2)} ms, ${(typical(name) / typical('compile')).toFixed(3)} of that`;
  console.log(`${GROUPS} groups, of which ${first.matched} match; medians of ${ROUNDS} rounds
The compile of the web role:    ${typical('compile').toFixed(2)} ms
Classifying, less the read:     ${share('work')}
With the read, from dynalite:   ${share('whole')}
Batch reads for a node:         at most ${most('reads')}, of ${most('items')} items
The first node of a process:    ${first.whole.toFixed(0)} ms and ${first.reads} batch reads`);
} finally {
  await Promise.all([compiler.close(), database.close()]);
  rmSync(scratch, { recursive: true, force: true });
}
