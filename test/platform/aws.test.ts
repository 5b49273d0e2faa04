import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import { catalogRequest } from '../../scripts/client.js';
import { runNode, stringless } from './support/command.ts';
import { folderOf } from './support/folders.ts';
import { startS3 } from './support/s3-server.ts';
import { certificateFor, eventFor, startAuthority, startStorage } from './support/stage.ts';

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const { context } = JSON.parse(readFileSync(inRepository('cdk.json'), 'utf8'));

// The app finds aws-cdk-lib beside it, but the function's folder must need nothing from outside.
const modules = join(createRequire(import.meta.url).resolve('constructs/package.json'), '../..');
const built = folderOf({ node_modules: { link: modules }, 'package.json': '{"type":"module"}' });
expect(await runNode([inRepository('scripts/build-aws.js'), built])).toMatchObject({ status: 0 });

async function synthesize(stage: string, stages = context.stages) {
  const CDK_OUTDIR = folderOf();
  const env = { CDK_OUTDIR, CDK_CONTEXT_JSON: JSON.stringify({ stage, stages }) };
  const { status, stderr } = await runNode([join(built, 'app.js')], { env });
  if (status !== 0) throw new Error(stderr);
  const { Resources } = JSON.parse(readFileSync(join(CDK_OUTDIR, `Stringless-${stage}.template.json`), 'utf8'));
  const all = (type: string, construct = '') =>
    Object.entries(Resources).flatMap(([id, found]) =>
      found.Type === `AWS::${type}` && id.startsWith(construct) ? found : [],
    );
  const [agent, api] = ['Agent', 'ApiDoor'].map((construct) => all('Lambda::Function', construct)[0].Properties);
  const bundleOf = ({ Code }) => join(CDK_OUTDIR, `asset.${Code.S3Key.replace('.zip', '')}`);
  return { all, agent, api, bundleOf };
}

const [dev, prod] = await Promise.all([synthesize('dev'), synthesize('prod')]);

test("only clients of the Puppet CA reach the agent's door, and replies stream", () => {
  expect(prod.all('ApiGateway::RestApi', 'AgentDoor')).toMatchObject([
    { Properties: { DisableExecuteApiEndpoint: true } },
  ]);
  expect(prod.all('ApiGateway::DomainName')[0].Properties).toMatchObject({
    DomainName: 'puppet.example.com',
    MutualTlsAuthentication: { TruststoreUri: 's3://example-truststores/prod/ca.pem' },
    OwnershipVerificationCertificateArn: context.stages.prod.ownershipCertificateArn,
  });
  const modes = prod
    .all('ApiGateway::Method', 'AgentDoor')
    .map(({ Properties }) => Properties.Integration.ResponseTransferMode);
  expect(modes).toEqual(['STREAM', 'STREAM']);
});

test("prod's data outlives its stack, and dev's does not", () => {
  const policies = ({ all }) => [...all('DynamoDB::Table'), ...all('S3::Bucket')].map((kept) => kept.DeletionPolicy);
  expect([policies(prod), policies(dev)]).toEqual([
    ['Retain', 'Retain'],
    ['Delete', 'Delete'],
  ]);
});

test('the agent function cannot change code or classification', () => {
  const statements = prod.all('IAM::Policy', 'Agent').flatMap(({ Properties }) => Properties.PolicyDocument.Statement);
  const reads = ['dynamodb:BatchGetItem', 'dynamodb:Query', 's3:GetObject', 's3:ListBucket'];
  const items = (Action: string, kinds: string[]) => ({
    Action,
    Condition: { 'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': kinds } },
  });
  const objects = (pattern: string) => ({ 'Fn::Join': ['', [{}, pattern]] });
  expect(statements.filter(({ Action }) => !reads.includes(Action))).toMatchObject([
    items('dynamodb:PutItem', ['facts', 'report', 'exports', 'exported *']),
    items('dynamodb:DeleteItem', ['exports', 'exported *']),
    { Action: 's3:PutObject', Resource: ['/facts/*', '/report/*', '/filebucket/*'].map(objects) },
    { Action: 'secretsmanager:GetSecretValue', Resource: context.stages.prod.eyamlSecretArn },
  ]);
});

test("the agent function is given the stage's environment policy", () => {
  expect(JSON.parse(prod.agent.Environment.Variables.STRINGLESS_ENVIRONMENT_POLICY)).toEqual({
    order: ['pin', 'group', 'agent', 'fact', 'default'],
    default: 'production',
  });
});

test('the operator API takes only what IAM allows, and each grant has a policy', () => {
  const methods = prod.all('ApiGateway::Method', 'ApiDoor').map(({ Properties }) => Properties.AuthorizationType);
  expect(methods).toEqual(['AWS_IAM', 'AWS_IAM']);
  const [{ Action, Resource }] = prod.all('IAM::ManagedPolicy', 'sign')[0].Properties.PolicyDocument.Statement;
  expect([Action, Resource.map((arn) => arn['Fn::Join'][1].at(-1)).sort()]).toEqual([
    'execute-api:Invoke',
    ['/PATCH/api/v1/ca/*', '/POST/api/v1/ca/*'],
  ]);
});

test('a stage that is unknown or wrong is explained', async () => {
  await expect(synthesize('qa')).rejects.toThrow(/cdk.json has: dev, prod\n$/);
  await expect(synthesize('dev', { dev: { ...context.stages.dev, memoryMb: 1 } })).rejects.toThrow(/memoryMb/);
});

const [storage, s3] = [await startStorage(), await startS3('bucket')];
afterAll(() => Promise.all([storage.close(), s3.close()]));

const RUNTIME = `
  import { createWriteStream, readFileSync } from 'node:fs';
  const from = (stream, prelude) => (stream.write(JSON.stringify(prelude) + '\\0'.repeat(8)), stream);
  globalThis.awslambda = { streamifyResponse: (handler) => handler, HttpResponseStream: { from } };
  const { handler } = await import(process.argv[1]);
  await handler(JSON.parse(readFileSync(0, 'utf8')), createWriteStream(process.argv[2]), {});`;

const env = {
  STRINGLESS_TABLE: 'stringless',
  STRINGLESS_BUCKET: 'bucket',
  AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(prod.agent.MemorySize),
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: storage.endpoint.key,
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_ENDPOINT_URL: `http://127.0.0.1:${storage.endpoint.port}`,
  AWS_ENDPOINT_URL_S3: s3.options.endpoint,
};

async function invoke(lambda, event) {
  const output = join(folderOf(), 'reply');
  const args = ['--input-type=module', '--eval', RUNTIME, join(prod.bundleOf(lambda), 'index.js'), output];
  const options = { env: { ...lambda.Environment.Variables, ...env }, input: JSON.stringify(event) };
  const { stdout, stderr, status } = await runNode(args, options);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  const [prelude, body] = readFileSync(output, 'utf8').split('\0'.repeat(8));
  return { prelude, body, stdout };
}

test("the template's bundle serves what `deploy` put in S3 and DynamoDB", async () => {
  const deployed = await stringless(['deploy', '--environment-dir', inRepository('examples/environments/production')], {
    env,
  });
  expect(deployed).toMatchObject({ status: 0 });

  const { certname, facts } = JSON.parse(readFileSync(inRepository('examples/nodes/web01.example.com.json'), 'utf8'));
  const cert = await certificateFor((await startAuthority(storage.table)).authority, certname);
  const event = eventFor('POST', `/puppet/v3/catalog/${certname}`, {
    ...catalogRequest(certname, JSON.stringify(facts)),
    cert,
  });
  const { prelude, body, stdout } = await invoke(prod.agent, event);
  expect(body).toContain('worker_connections 4096;');
  expect(JSON.parse(prelude).statusCode).toBe(200);
  expect(JSON.parse(stdout)).toMatchObject({ message: 'Compiled a catalog', certname });
});

test("the API's bundle writes, and logs who asked", async () => {
  const userArn = 'arn:aws:iam::123456789012:user/operator';
  const event = eventFor('PATCH', '/api/v1/classification/groups/web', { body: '{"set":{}}' });
  const { body, stdout } = await invoke(prod.api, { ...event, requestContext: { identity: { userArn } } });
  expect(JSON.parse(body)).toMatchObject({ written: true, version: 1 });
  expect(JSON.parse(stdout)).toMatchObject({ message: 'changeGroup', caller: userArn });
});
