import { fileURLToPath } from 'node:url';
import { App } from 'aws-cdk-lib';
import { InputError } from '../shared/input.ts';
import { StringlessStack } from './stack.ts';
import { readStage } from './stage.ts';

const app = new App();
try {
  const name: unknown = app.node.tryGetContext('stage');
  const stage = readStage(app.node.tryGetContext('stages'), name);
  const agentBundle = fileURLToPath(new URL('agent', import.meta.url));
  new StringlessStack(app, `Stringless-${String(name)}`, { stage, agentBundle });
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exit(1);
}
