import { CfnOutput, Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as logs from 'aws-cdk-lib/aws-logs';
import * as s3 from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { OPERATIONS } from '../functions/api/operations/index.ts';
import { HISTORY_KINDS } from '../shared/nodes/retention.ts';
import { TABLE_SCHEMA } from '../shared/storage/table-schema.ts';
import { AgentDoor } from './agent-door.ts';
import { grantAgent } from './agent-grants.ts';
import { ApiDoor } from './api-door.ts';
import type { StageSettings } from './stage.ts';

export interface StringlessStackProps {
  readonly stage: StageSettings;
  /** The folders that scripts/build-aws.js writes for the functions. */
  readonly agentBundle: string;
  readonly apiBundle: string;
}

/** So that a compile that overruns is answered by the function, and not cut off by Lambda. */
const SPARE_SECONDS = 30;
/** Enough to stream the largest file, at Lambda's 2 MB a second. */
const MIN_SECONDS = 120;

/** One stage: its storage, the function that agents talk to, and the operator API. */
export class StringlessStack extends Stack {
  constructor(scope: Construct, id: string, { stage, agentBundle, apiBundle }: StringlessStackProps) {
    super(scope, id, { env: { account: stage.account, region: stage.region } });
    const removalPolicy = stage.retainData ? RemovalPolicy.RETAIN : RemovalPolicy.DESTROY;

    const table = new dynamodb.Table(this, 'Table', {
      partitionKey: { name: TABLE_SCHEMA.partitionKey, type: dynamodb.AttributeType.STRING },
      sortKey: { name: TABLE_SCHEMA.sortKey, type: dynamodb.AttributeType.STRING },
      timeToLiveAttribute: TABLE_SCHEMA.timeToLive,
      billingMode: dynamodb.BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy,
    });
    const bucket = new s3.Bucket(this, 'Bucket', {
      blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
      encryption: s3.BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      lifecycleRules: HISTORY_KINDS.map((kind) => ({
        prefix: `${kind}/`,
        expiration: Duration.days(stage.retentionDays),
      })),
      autoDeleteObjects: !stage.retainData,
      removalPolicy,
    });

    const timeout = Duration.seconds(Math.max(stage.compileSeconds + SPARE_SECONDS, MIN_SECONDS));
    const agent = new lambda.Function(this, 'Agent', {
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      code: lambda.Code.fromAsset(agentBundle),
      handler: 'index.handler',
      memorySize: stage.memoryMb,
      timeout,
      logGroup: new logs.LogGroup(this, 'AgentLog', { retention: logs.RetentionDays.ONE_MONTH, removalPolicy }),
      environment: {
        STRINGLESS_TABLE: table.tableName,
        STRINGLESS_BUCKET: bucket.bucketName,
        STRINGLESS_SERVER_NAME: stage.domain,
        STRINGLESS_ENVIRONMENT_POLICY: JSON.stringify(stage.environmentPolicy),
        STRINGLESS_RETENTION_DAYS: String(stage.retentionDays),
        STRINGLESS_TIME_LIMIT: String(stage.compileSeconds),
        ...(stage.eyamlSecretArn && { STRINGLESS_EYAML_SECRET: stage.eyamlSecretArn }),
      },
    });
    grantAgent(agent, { table, bucket, eyamlSecretArn: stage.eyamlSecretArn });
    agent.logGroup.addMetricFilter('Faults', {
      filterPattern: logs.FilterPattern.exists('$.fault'),
      metricNamespace: this.stackName,
      metricName: 'Faults',
      dimensions: { fault: '$.fault' },
    });

    const door = new AgentDoor(this, 'AgentDoor', { stage, handler: agent, timeout });

    const api = new ApiDoor(this, 'ApiDoor', {
      table,
      bucket,
      logGroup: new logs.LogGroup(this, 'ApiLog', { retention: logs.RetentionDays.ONE_YEAR, removalPolicy }),
      bundle: apiBundle,
      environmentPolicy: JSON.stringify(stage.environmentPolicy),
    });
    for (const grant of new Set(OPERATIONS.map((operation) => operation.grant))) {
      const policy = new iam.ManagedPolicy(this, `${grant}Grant`);
      api.grant(policy, grant);
      new CfnOutput(this, `${grant}Policy`, {
        value: policy.managedPolicyArn,
        description: `Gives the grant '${grant}'`,
      });
    }

    new CfnOutput(this, 'ApiUrl', { value: api.url, description: 'For --server' });
    new CfnOutput(this, 'TableName', { value: table.tableName, description: 'For --table' });
    new CfnOutput(this, 'BucketName', { value: bucket.bucketName, description: 'For --bucket' });
    new CfnOutput(this, 'EnvironmentPolicy', {
      value: JSON.stringify(stage.environmentPolicy),
      description: 'For STRINGLESS_ENVIRONMENT_POLICY',
    });
    new CfnOutput(this, 'DomainTarget', { value: door.target, description: `Point ${stage.domain} here in DNS` });
  }
}
