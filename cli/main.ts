import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { DEFAULT_RETENTION_DAYS } from '../shared/nodes/retention.ts';
import { addCaCommands } from './commands/ca-program.ts';
import { addClassificationCommands, withPolicy } from './commands/classification-program.ts';
import type { CompileOptions } from './commands/compile.ts';
import { startCompiler } from './compiler.ts';
import * as options from './options.ts';
import { reportError } from './report.ts';

// Each command imports its own code when it runs, so that none pays for another's dependencies.
const program = new Command('stringless')
  .description("Puppet's catalog compiler, with no server")
  .version(manifest.version)
  .showHelpAfterError('(add --help for usage)');

program
  .command('compile')
  .description("compile a node's catalog from code on disk")
  .addOption(options.pathOption('--environment-dir <dir>', 'the environment (default: the current folder)'))
  .option('--facts <file>', "the node's facts, as JSON or YAML")
  .option('--node <certname>', "the node's name (default: the one in its facts)")
  .addOption(options.basemodulepath())
  .addOption(options.hieraConfig())
  .addOption(
    new Option('--batch', 'answer JSON requests on standard input, one a line').conflicts([
      'environmentDir',
      'facts',
      'node',
      'basemodulepath',
      'hieraConfig',
    ]),
  )
  .addOption(options.timeLimit())
  .addOption(options.memoryLimit())
  .action(async (given: CompileOptions & options.LimitOptions & { batch?: true }) => {
    const compiler = startCompiler(given);
    if (given.batch) await (await import('./commands/batch.ts')).batch(compiler);
    else await (await import('./commands/compile.ts')).compileNode(compiler, given);
  });

program
  .command('validate')
  .description('say what is broken, unsupported or slow in an environment')
  .argument('<dir>', 'the environment', (path) => resolve(path))
  .addOption(options.basemodulepath())
  .addOption(options.hieraConfig())
  .addOption(options.format())
  .action(async (directory, given) => (await import('./commands/validate.ts')).validate(directory, given));

options
  .withStorage(program.command('deploy'))
  .description('upload an environment as a code version, and serve it')
  .addOption(options.pathOption('--environment-dir <dir>', 'the environment (default: the current folder)'))
  .option('--environment <name>', "the name to deploy it under (default: the folder's)")
  .addOption(options.basemodulepath())
  .addOption(options.hieraConfig())
  .option('--no-validate', 'skip the check, which refuses code that no node could compile')
  .option('--repair', 'upload every object again, in place of any that is damaged')
  .action(async (given) => (await import('./commands/deploy.ts')).deployEnvironment(given));

withPolicy(program.command('serve'))
  .description('answer agents on this machine, with the same handlers as on AWS')
  .addOption(options.pathOption('--environments <dir>', 'deploy each folder in here as an environment'))
  .addOption(options.basemodulepath())
  .addOption(options.hieraConfig())
  .addOption(options.pathOption('--state <dir>', 'where to keep code, nodes and the CA').makeOptionMandatory())
  .option('--port <number>', 'the HTTPS port on 127.0.0.1; 0 takes a free one', options.wholeNumber(0, 65_535), 8140)
  .option('--ca-port <number>', 'give the CA a port of its own, as on AWS', options.wholeNumber(0, 65_535))
  .addOption(options.pathOption('--eyaml-keys <file>', 'a private key in PEM, or JSON from key paths to keys'))
  .option('--autosign', 'sign every acceptable certificate request')
  .addOption(options.pathOption('--tls-cert <file>', "the server's certificate, if it is from the site's own CA"))
  .addOption(options.pathOption('--tls-key <file>', "that certificate's key"))
  .option('--workers <number>', 'the most compiles at once (default: one a core, up to 4)', options.wholeNumber(1, 256))
  .option(
    '--retention-days <days>',
    'how long to keep facts and reports',
    options.wholeNumber(1, 3650),
    DEFAULT_RETENTION_DAYS,
  )
  .addOption(options.timeLimit())
  .addOption(options.memoryLimit())
  .action(async (given) => (await import('./commands/serve.ts')).serve(given));

addClassificationCommands(program);

const environments = program.command('environments').description('manage what is deployed');
const environmentsCommands = () => import('./commands/environments.ts');

options
  .withStorage(environments.command('list [name]', { isDefault: true }))
  .description("each environment's code version, or one environment's history")
  .addOption(options.format())
  .action(async (name, given) => (await environmentsCommands()).listEnvironments(name, given));

options
  .withStorage(environments.command('rollback <name>'))
  .description('serve an earlier code version again')
  .option('--to <code_id>', 'one from its history, or the start of one (default: the one before this)')
  .action(async (name, given) => (await environmentsCommands()).rollBackEnvironment(name, given));

options
  .withStorage(environments.command('remove <name>'))
  .description('stop serving an environment; its code stays until it is pruned')
  .option('--force', 'even if nodes are classified into it')
  .action(async (name, given) => (await environmentsCommands()).removeEnvironment(name, given));

options
  .withStorage(environments.command('prune'))
  .description('delete code that no environment or node needs')
  .option('--keep <number>', 'earlier versions to keep for each environment', options.wholeNumber(0, 20), 5)
  .option('--dry-run', 'only say what would go')
  .action(async (given) => (await environmentsCommands()).pruneEnvironments(given));

const nodes = program.command('nodes').description('see what agents have sent');
const nodesCommands = () => import('./commands/nodes.ts');

options
  .withStorage(nodes.command('list', { isDefault: true }))
  .description("each node's last run, status, environment and code version")
  .addOption(options.format())
  .action(async (given) => (await nodesCommands()).listNodes(given));

options
  .withStorage(nodes.command('facts <certname>'))
  .description("print a node's latest facts, in a form that `compile --facts` takes")
  .action(async (certname, given) => (await nodesCommands()).showLatest('facts', certname, given));

options
  .withStorage(nodes.command('report <certname>'))
  .description("print a node's last report")
  .action(async (certname, given) => (await nodesCommands()).showLatest('report', certname, given));

addCaCommands(program);

// The SDK's notice about its own future releases is not for the users of this one.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch(reportError);
