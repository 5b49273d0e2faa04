import type * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as iam from 'aws-cdk-lib/aws-iam';
import type * as lambda from 'aws-cdk-lib/aws-lambda';
import type * as s3 from 'aws-cdk-lib/aws-s3';
import { FILEBUCKET_FOLDER } from '../shared/file-server/filebucket.ts';
import { HISTORY_KINDS } from '../shared/nodes/retention.ts';

export interface AgentResources {
  readonly table: dynamodb.ITable;
  readonly bucket: s3.IBucket;
  readonly eyamlSecretArn: string | undefined;
}

const EXPORT_KINDS = ['exports', 'exported *'];

/** The agent function writes only what agents send. It can change neither code, classification nor certificates. */
export function grantAgent(agent: lambda.IFunction, { table, bucket, eyamlSecretArn }: AgentResources): void {
  const allow = (action: string, resources: string[], conditions?: iam.Conditions): void =>
    agent.addToRolePolicy(new iam.PolicyStatement({ actions: [action], resources, conditions }));
  const allowItems = (action: string, kinds: string[]): void =>
    allow(action, [table.tableArn], { 'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': kinds } });
  const allowObjects = (action: string, folders: string[]): void =>
    allow(
      action,
      folders.map((folder) => bucket.arnForObjects(`${folder}/*`)),
    );

  allow('dynamodb:BatchGetItem', [table.tableArn]);
  allowItems('dynamodb:Query', EXPORT_KINDS);
  allowItems('dynamodb:PutItem', [...HISTORY_KINDS, ...EXPORT_KINDS]);
  allowItems('dynamodb:DeleteItem', EXPORT_KINDS);
  allowObjects('s3:GetObject', ['code', 'facts', FILEBUCKET_FOLDER]);
  allowObjects('s3:PutObject', [...HISTORY_KINDS, FILEBUCKET_FOLDER]);
  // Without this, S3 answers 403 and not 404 for an object that is absent.
  allow('s3:ListBucket', [bucket.bucketArn]);
  if (eyamlSecretArn) allow('secretsmanager:GetSecretValue', [eyamlSecretArn]);
}
