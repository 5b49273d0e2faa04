import { Duration, Stack } from 'aws-cdk-lib';
import * as apigateway from 'aws-cdk-lib/aws-apigateway';
import type * as dynamodb from 'aws-cdk-lib/aws-dynamodb';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import type * as logs from 'aws-cdk-lib/aws-logs';
import type * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import type { Grant } from '../functions/api/operation.ts';
import { OPERATIONS } from '../functions/api/operations/index.ts';
import { grantedRoutes } from '../functions/api/routing.ts';
import { STAGING_PREFIX } from '../shared/code/version/staged.ts';
import { HISTORY_KINDS } from '../shared/nodes/retention.ts';

export interface ApiDoorProps {
  readonly table: dynamodb.ITable;
  readonly bucket: s3.Bucket;
  readonly logGroup: logs.ILogGroup;
  /** The folder that scripts/build-aws.js writes for the API's function. */
  readonly bundle: string;
  /** How the stage chooses environments, as the agent's function is told. */
  readonly environmentPolicy: string;
}

/** For a prune, which deletes objects one by one. */
const TIMEOUT = Duration.minutes(5);

/** The operator API: a function behind a REST API that takes only requests that IAM allows. */
export class ApiDoor extends Construct {
  private readonly api: apigateway.LambdaRestApi;

  constructor(scope: Construct, id: string, { table, bucket, logGroup, bundle, environmentPolicy }: ApiDoorProps) {
    super(scope, id);
    const handler = new lambda.Function(this, 'Function', {
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      code: lambda.Code.fromAsset(bundle),
      handler: 'index.handler',
      memorySize: 1769,
      timeout: TIMEOUT,
      logGroup,
      environment: {
        STRINGLESS_TABLE: table.tableName,
        STRINGLESS_BUCKET: bucket.bucketName,
        STRINGLESS_ENVIRONMENT_POLICY: environmentPolicy,
      },
    });
    const allow = (actions: string[], resources: string[]): void =>
      handler.addToRolePolicy(new iam.PolicyStatement({ actions, resources }));
    const under = (folders: readonly string[]): string[] => folders.map((name) => bucket.arnForObjects(`${name}/*`));
    allow(['dynamodb:BatchGetItem', 'dynamodb:Query', 'dynamodb:PutItem', 'dynamodb:DeleteItem'], [table.tableArn]);
    allow(['s3:ListBucket'], [bucket.bucketArn]);
    allow(['s3:GetObject', 's3:PutObject', 's3:DeleteObject'], under(['code', STAGING_PREFIX]));
    allow(['s3:GetObject', 's3:DeleteObject'], under(HISTORY_KINDS));
    bucket.addLifecycleRule({ prefix: `${STAGING_PREFIX}/`, expiration: Duration.days(1) });

    this.api = new apigateway.LambdaRestApi(this, 'Api', {
      restApiName: `${Stack.of(this).stackName}-api`,
      handler,
      defaultMethodOptions: { authorizationType: apigateway.AuthorizationType.IAM },
      integrationOptions: {
        responseTransferMode: apigateway.ResponseTransferMode.STREAM,
        timeout: TIMEOUT,
        allowTestInvoke: false,
      },
      endpointTypes: [apigateway.EndpointType.REGIONAL],
      cloudWatchRole: false,
    });
    this.api.node.tryRemoveChild('Endpoint');
  }

  /** For `--server`. */
  get url(): string {
    return this.api.url;
  }

  /** Lets the grantee call the operations that need this grant, and no others. */
  grant(grantee: iam.IGrantable, grant: Grant): iam.Grant {
    const { stageName } = this.api.deploymentStage;
    const resourceArns = grantedRoutes(OPERATIONS, grant).map(({ method, path }) =>
      this.api.arnForExecuteApi(method, path, stageName),
    );
    return iam.Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns });
  }
}
