// Serves the example control repo, enrols the example node, and shows the catalog that it gets over HTTPS.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { enrol, requestCatalog, textOf } from './client.js';
import { startServer } from './servers.js';

const examples = fileURLToPath(new URL('../examples', import.meta.url));
const { certname, facts } = JSON.parse(readFileSync(join(examples, 'nodes/web01.example.com.json'), 'utf8'));

function show({ type, title, parameters = {} }) {
  console.log(`\n${type}[${title}]`);
  for (const [name, value] of Object.entries(parameters)) {
    const isText = typeof value === 'string' && value.includes('\n');
    console.log(
      `  ${name} =>${isText ? `\n${value.trimEnd().replace(/^/gm, '    | ')}` : ` ${JSON.stringify(value)}`}`,
    );
  }
}

const state = mkdtempSync(join(tmpdir(), 'stringless-demo-'));
let server;
try {
  server = await startServer(['--environments', join(examples, 'environments'), '--state', state, '--autosign']);
  console.log(`Serving examples/environments on https://localhost:${server.port}`);
  const tls = await enrol(server.port, certname);
  console.log(`Enrolled ${certname}`);

  const catalog = JSON.parse(textOf(await requestCatalog(server.port, tls, certname, JSON.stringify(facts))));
  catalog.resources.filter(({ type }) => !['Stage', 'Class', 'Node'].includes(type)).forEach(show);
  console.log(`\nThe catalog of ${catalog.name} in ${catalog.environment} has ${catalog.resources.length} resources.`);
  console.log(`Classes: ${catalog.classes.join(', ')}`);
  console.log(`Code version: ${catalog.code_id}`);
} finally {
  await server?.stop();
  rmSync(state, { recursive: true, force: true });
}
