import { Command, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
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

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch(reportError);
